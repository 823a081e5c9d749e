"""A column as the search sees it: floats, with NaN for missing, and what those floats stand for."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api import types

from criteria.errors import InputError
from criteria.formats import Label, exact, label_text
from criteria.reading.labels import match_labels, sorted_levels
from criteria.reading.replay import ColumnReading

Kind = Literal["number", "category", "date", "duration"]

UNSEEN = -1.0
SECOND = 1_000_000
DAY = 86_400 * SECOND

_BY_DTYPE: dict[str, Kind] = {"f": "number", "i": "number", "u": "number", "M": "date", "m": "duration"}
_BY_CONTENT: dict[str, Kind] = {
    **dict.fromkeys(("integer", "floating", "mixed-integer-float", "decimal", "empty"), "number"),
    **dict.fromkeys(("date", "datetime", "datetime64"), "date"),
    **dict.fromkeys(("time", "timedelta", "timedelta64"), "duration"),
}


@dataclass(frozen=True)
class Feature:
    """A number is itself, a date is microseconds since 1970, a duration or a time of day is seconds, and a category is
    its level's position."""

    name: str
    kind: Kind
    levels: tuple[Label, ...] = ()
    is_ordered: bool = False
    """Whether the levels rise, so that a search cuts only between neighbours."""
    reading: ColumnReading | None = field(default=None, compare=False, repr=False)
    """How its file's text became values, if it came from a file."""

    def __hash__(self) -> int:
        """Without the levels, which may be a hundred thousand."""
        return hash((self.name, self.kind))

    @cached_property
    def positions(self) -> dict[Label, int]:
        """Of each level."""
        return {level: position for position, level in enumerate(self.levels)}

    def text(self, value: float) -> str:
        """One encoded value, as people write it."""
        if np.isnan(value):
            return "missing"
        if self.kind == "category":
            return label_text(self.levels[int(value)]) if value != UNSEEN else "a new value"
        if self.kind == "date":
            return date_text(value).removesuffix(" 00:00:00")
        return _duration_text(value) if self.kind == "duration" else exact(value)

    def encode(self, column: pd.Series) -> np.ndarray:
        """Another table's column in this feature's terms. A level that is not among ours becomes `UNSEEN`."""
        if self.kind == "category":
            codes, labels = _factorize(column)
            known = self._codes(labels)
            is_other_kind = column.dtype.kind in "fium" and all(isinstance(level, str) for level in self.levels)
            if is_other_kind and self.levels and set(known) == {UNSEEN}:
                raise InputError(f"{self.name!r} must hold labels such as {self.levels[0]!r}, as it does in the tree.")
            return np.array([*known, np.nan])[codes]
        read, wanted = _READERS[self.kind]
        try:
            return read(column)
        except (TypeError, ValueError):
            raise InputError(f"{self.name!r} must hold {wanted}, as it does in the tree.") from None

    def parse(self, text: str) -> float:
        """One value as someone typed it, encoded. Nothing typed is missing."""
        text = text.strip()
        if not text or self.kind != "number":
            return float(self.encode(pd.Series([text or None], dtype=object))[0])
        if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
            raise InputError(f"“{text}” can be read two ways. Type it with no comma, or with a decimal point.")
        try:
            return float(text.replace(",", ".").replace("−", "-"))
        except ValueError:
            raise InputError(f"{self.name} needs a number such as 2.5, not “{text}”.") from None

    def _codes(self, labels: list[Label]) -> Iterable[float]:
        own, new = self.positions, [label for label in labels if label not in self.positions]
        if not new:
            return [own[label] for label in labels]
        # The same file can give 4 and "4", or True and "TRUE", depending on what read it.
        retyped = {(isinstance(level, str), label_text(level).lower()): level for level in own}
        same = {label: retyped.get((not isinstance(label, str), label_text(label).lower())) for label in new}
        texts = [label for label in new if isinstance(label, str)]
        same.update(match_labels(self.known_texts, texts).items())
        same.update(self.reading.merges if self.reading else ())
        return [own[label] if label in own else own.get(same[label], UNSEEN) for label in labels]  # type: ignore[arg-type]

    @property
    def known_texts(self) -> tuple[str, ...]:
        """The labels that mean themselves, and that another spelling may be taken for."""
        texts = (level for level in self.levels if isinstance(level, str))
        return tuple(dict.fromkeys([*texts, *(self.reading.levels if self.reading else ())]))


def in_order(labels: Collection[Label]) -> list[Label]:
    """Numbers come before text, and codes sort as numbers."""
    texts = sorted(label for label in labels if isinstance(label, str))
    if texts and texts[0] < ":":  # only then can one start with a digit or a minus
        texts = sorted_levels(texts)
    return [*sorted(label for label in labels if not isinstance(label, str)), *texts]


def date_text(value: float) -> str:
    return str(np.datetime64(int(value), "us")).replace("T", " ").removesuffix(".000000")


def _duration_text(seconds: float) -> str:
    """Hours, minutes and seconds, as on a clock: `13:05:00`, `49:00:00.5`."""
    minutes, rest = divmod(round(abs(seconds) * SECOND), 60 * SECOND)
    clock = f"{minutes // 60}:{minutes % 60:02}:{rest / SECOND:09.6f}".rstrip("0").removesuffix(".")
    return f"-{clock}" if seconds < 0 else clock


def kind_of(column: pd.Series) -> Kind:
    kind = column.dtype.kind
    if kind == "O" and types.is_object_dtype(column) | isinstance(column.dtype, pd.ArrowDtype):
        return _BY_CONTENT.get(types.infer_dtype(column, skipna=True), "category")
    if kind == "c":
        raise InputError(f"Column {column.name!r} holds complex numbers, which have no order. Leave it out.")
    return _BY_DTYPE.get(kind, "category")


def encode(
    name: str, column: pd.Series, kind: Kind | None = None, reading: ColumnReading | None = None
) -> tuple[Feature, np.ndarray]:
    """A column's feature and its encoded values."""
    kind = kind or kind_of(column)
    if kind != "category":
        feature = Feature(name, kind, reading=reading)
        return feature, feature.encode(column)
    codes, labels = _factorize(column)
    is_ordered = bool(getattr(column.dtype, "ordered", False))
    feature = Feature(name, kind, tuple(labels if is_ordered else in_order(labels)), is_ordered, reading)
    return feature, np.array([*map(feature.positions.__getitem__, labels), np.nan])[codes]


def _factorize(column: pd.Series) -> tuple[np.ndarray, list[Label]]:
    try:
        if isinstance(column.dtype, pd.CategoricalDtype):  # several times faster than the general way
            codes, uniques = column.array.codes, column.dtype.categories.to_numpy(object)
            if not column.dtype.ordered:  # a level that no row has yet still has its place in an order
                in_use = np.bincount(codes.astype(np.intp) + 1, minlength=len(uniques) + 1)[1:] > 0
                codes, uniques = np.append(in_use.cumsum() - 1, -1)[codes], uniques[in_use]
        else:
            codes, uniques = pd.factorize(column)
    except TypeError:
        raise InputError(f"Column {column.name!r} holds lists or other nested values. Leave it out.") from None
    labels = [_label(value) for value in uniques.tolist()]
    if len(set(labels)) < len(labels):
        raise InputError(f"Column {column.name!r} mixes values that are written alike. Convert it to one type.")
    return codes, labels


def _label(value: Any) -> Label:
    if isinstance(value, np.generic | Decimal):
        value = float(value) if isinstance(value, Decimal) else value.item()
    return value if isinstance(value, Label) else str(value).removesuffix(" 00:00:00")


def _numbers(column: pd.Series) -> np.ndarray:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiub":
        return np.asarray(column.values, np.float64)
    if column.dtype.kind == "M":
        raise TypeError
    seconds = column.astype("timedelta64[us]").dt.total_seconds() if column.dtype.kind == "m" else column
    return seconds.to_numpy(np.float64, na_value=np.nan)


def _dates(column: pd.Series) -> np.ndarray:
    if column.dtype.kind in "fiub" and column.notna().any():
        raise TypeError
    stamps = pd.to_datetime(column, utc=True, format="ISO8601").dt.tz_localize(None).to_numpy("datetime64[us]")
    return np.where(np.isnat(stamps), np.nan, stamps.astype(np.int64))


def _durations(column: pd.Series) -> np.ndarray:
    if column.dtype.kind in "fiub" and column.notna().any():
        raise TypeError
    if column.dtype.kind != "m":
        column = pd.to_timedelta(column.astype("str").str.replace(r"^(-?\d+:\d\d)$", r"\1:00", regex=True))
    return _numbers(column)


_READERS = {
    "number": (_numbers, "numbers"),
    "date": (_dates, "dates such as 2024-01-31"),
    "duration": (_durations, "times such as 13:30:00"),
}
