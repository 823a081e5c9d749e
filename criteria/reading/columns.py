"""Whether a column holds numbers, dates or labels, judged from its own cells."""

from dataclasses import dataclass

import numpy as np

from criteria.reading import dates, labels, numbers
from criteria.reading.cells import Cells, subset
from criteria.reading.options import Kind
from criteria.reading.table import quoted

FEW_LEVELS = 12


@dataclass(frozen=True, eq=False)
class Readings:
    """Each distinct value read the usual way (decimal point, month first) and the other; NaN where that fails."""

    usual: np.ndarray
    other: np.ndarray
    valid: np.ndarray
    ambiguous: np.ndarray
    only: tuple[int, int]  # How many values can only be read the usual way, and how many only the other.

    @classmethod
    def of(cls, usual: np.ndarray, other: np.ndarray) -> "Readings":
        first, second = ~np.isnan(usual), ~np.isnan(other)
        both = first & second
        only = int(np.count_nonzero(first & ~both)), int(np.count_nonzero(second & ~both))
        return cls(usual, other, first | second, both & (usual != other) if both.any() else both, only)

    @property
    def proves_other(self) -> bool | None:
        """Which way the column's own values show to be right, if they do."""
        return None if self.only[0] == self.only[1] else self.only[1] > self.only[0]

    def choose(self, other: bool) -> np.ndarray:
        """The values read one way, where they can be."""
        first, second = (self.other, self.usual) if other else (self.usual, self.other)
        return np.where(np.isnan(first), second, first) if self.only[not other] else first


@dataclass(frozen=True, eq=False)
class Column:
    """A column and its kind. `words` and `readings` go by distinct value; `reason` says why digits stay text."""

    name: str
    position: int
    cells: Cells
    words: np.ndarray
    kind: Kind
    readings: Readings | None = None
    unit: str = ""
    reason: str = ""
    mostly_numbers: bool = False


def examine(name: str, position: int, cells: Cells, kind: Kind | None) -> Column:
    """Decide the column's kind, unless `kind` gives it."""
    if kind == "category":
        return _category(name, position, cells)
    words = labels.missing_words(cells.values)
    present = words < 0
    if kind == "date" or (kind is None and dates.resemble(cells.values)):
        readings = Readings.of(*dates.parse(cells.values))
        if kind or _are_strays(cells, readings.valid, present & ~readings.valid):
            return Column(name, position, cells, words, "date", readings)
    texts, unit = numbers.without_unit(cells)
    readings = Readings.of(*numbers.parse(texts))
    column, valid = Column(name, position, cells, words, "number", readings, unit), readings.valid
    if kind or labels.always_missing(words).all():
        return column
    if _are_strays(cells, valid, present & ~valid):
        why = numbers.why_codes(subset(texts, valid), readings.usual)
        return _category(name, position, cells, f"its values {why}") if why else column
    numeric = cells.counts[valid].sum()
    if 2 * numeric <= cells.counts[present].sum():
        return _category(name, position, cells)
    reason = f"it holds text such as {quoted(cells.values.filter(present & ~valid)[0].as_py())} beside its numbers"
    mostly_numbers = numeric >= 0.8 * cells.counts[present].sum() and valid.sum() > min(FEW_LEVELS, numeric / 2)
    return _category(name, position, cells, reason, bool(mostly_numbers))


def _category(name: str, position: int, cells: Cells, reason: str = "", mostly_numbers: bool = False) -> Column:
    cells = cells.merged()
    words = labels.missing_words(cells.values)
    return Column(name, position, cells, words, "category", reason=reason, mostly_numbers=mostly_numbers)


def _are_strays(cells: Cells, valid: np.ndarray, text: np.ndarray) -> bool:
    """Whether the column is one of values, and any text in it a slip and not an answer of its own."""
    if not valid.any() or not text.any():
        return bool(valid.any())
    good, bad, distinct = cells.counts[valid].sum(), cells.counts[text].sum(), valid.sum()
    if distinct <= FEW_LEVELS and cells.counts[text].max() > min(4, 1 + good // 200):
        return False
    if distinct <= FEW_LEVELS and labels.is_bound(cells.values.filter(text)).any():
        return False
    if good < 19:
        return bool(bad == 1 and distinct >= 5)
    return bool(bad <= max(min(3, (good + bad) // 20), (good + bad) // 50))
