"""Whether a column holds numbers, dates or labels, judged from its own cells."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from criteria.reading import dates, labels, numbers
from criteria.reading.grid import Cells
from criteria.reading.options import Kind

FEW_LEVELS = 12


@dataclass(frozen=True, eq=False)
class Readings:
    """Each distinct value read the usual way (decimal point, month first) and the other; NaN where that fails."""

    usual: np.ndarray
    other: np.ndarray

    @cached_property
    def valid(self) -> np.ndarray:
        return ~(np.isnan(self.usual) & np.isnan(self.other))

    @cached_property
    def only(self) -> tuple[int, int]:
        """How many values can only be read the usual way, and how many only the other."""
        return int((np.isnan(self.other) & self.valid).sum()), int((np.isnan(self.usual) & self.valid).sum())

    @property
    def proves_other(self) -> bool | None:
        """Which way the column's own values show to be right, if they do."""
        return None if self.only[0] == self.only[1] else self.only[1] > self.only[0]

    @cached_property
    def ambiguous(self) -> np.ndarray:
        return ~np.isnan(self.usual) & ~np.isnan(self.other) & (self.usual != self.other)

    def choose(self, other: bool) -> np.ndarray:
        """The values read one way, where they can be."""
        first, second = (self.other, self.usual) if other else (self.usual, self.other)
        return np.where(np.isnan(first), second, first)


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
    words = labels.missing_words(cells.values)
    present = words < 0
    if kind == "category":
        return Column(name, position, cells, words, kind)
    if kind == "date" or (kind is None and dates.resemble(cells.values)):
        readings = Readings(*dates.parse(cells.values))
        if kind or _are_strays(cells, readings.valid, present & ~readings.valid):
            return Column(name, position, cells, words, "date", readings)
    texts, unit = numbers.without_unit(cells)
    readings = Readings(*numbers.parse(texts))
    valid, reason = readings.valid, ""
    if kind or labels.always_missing(words).all():
        return Column(name, position, cells, words, "number", readings, unit)
    if _are_strays(cells, valid, present & ~valid):
        if not (why := numbers.why_codes(texts.filter(valid), readings.usual[valid])):
            return Column(name, position, cells, words, "number", readings, unit)
        return Column(name, position, cells, words, "category", reason=f"its values {why}")
    share = cells.counts[valid].sum() / max(1, cells.counts[present].sum())
    if share > 0.5:
        reason = f"it holds text such as “{cells.values.filter(present & ~valid)[0].as_py()[:40]}” beside its numbers"
    mostly_numbers = share >= 0.8 and valid.sum() > min(FEW_LEVELS, cells.counts[valid].sum() / 2)
    return Column(name, position, cells, words, "category", reason=reason, mostly_numbers=bool(mostly_numbers))


def _are_strays(cells: Cells, valid: np.ndarray, text: np.ndarray) -> bool:
    """Whether the column is one of values, and any text in it a slip and not an answer of its own."""
    if not valid.any() or not text.any():
        return bool(valid.any())
    good, bad, distinct = cells.counts[valid].sum(), cells.counts[text].sum(), valid.sum()
    if distinct <= FEW_LEVELS and (cells.counts[text].max() > 1 + good // 200 > 0 or cells.counts[text].max() > 4):
        return False
    if distinct <= FEW_LEVELS and labels.is_bound(cells.values.filter(text)).any():
        return False
    if good < 19:
        return bool(bad == 1 and distinct >= 5)
    return bool(bad <= max(min(3, (good + bad) // 20), (good + bad) // 50))
