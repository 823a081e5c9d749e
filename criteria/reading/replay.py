"""How each column's text becomes values, as a value that can be saved, used on another file, or compiled."""

import math
import re
from dataclasses import dataclass, fields, is_dataclass
from types import UnionType
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from criteria.errors import InputError
from criteria.formats import shortened
from criteria.reading.cells import ColumnCells, among
from criteria.reading.dates import DateForm, SpanForm
from criteria.reading.labels import BLANKS, TruthForm, level_order
from criteria.reading.numbers import LARGEST_EXACT, NumberForm

ValueForm = NumberForm | DateForm | SpanForm | TruthForm
Saved = TypeVar("Saved")


@dataclass(frozen=True, slots=True)
class ColumnReading:
    """With a `form`, a cell is trimmed and read in that form, and is missing if it does not fit or is one of `codes`.

    Without one it is a label: trimmed if `trim`, missing if empty or one of `missing`, and then respelled by `merges`.
    """

    name: str
    form: ValueForm | None = None
    codes: tuple[float, ...] = ()
    trim: bool = True
    missing: tuple[str, ...] = BLANKS
    merges: tuple[tuple[str, str], ...] = ()
    levels: tuple[str, ...] = ()
    """They come first, in this order. Other labels follow, sorted."""
    ordered: bool = False

    @property
    def kind(self) -> str:
        """number, date, time, duration, boolean or category."""
        return self.form.kind if self.form else "category"

    def values(self, cells: ColumnCells) -> Any:
        if self.form is None:
            return self._category(cells.as_labels())
        values = cells.read(self.form)
        if self.codes:
            values = np.where(np.isin(values, self.codes), np.nan, values)
        if self.kind == "boolean":
            return pd.arrays.BooleanArray(cells.by_row(values == 1), cells.by_row(np.isnan(values)))
        return np.require(cells.by_row(_narrowed(values) if self.kind == "number" else values), requirements="W")

    def labels(self, cells: ColumnCells) -> pa.Array:
        """The label for each value of the cells, or null."""
        texts = cells.texts if self.trim else cells.saved
        texts = pc.if_else(among(texts, ["", *self.missing]), None, texts)
        if not self.merges:
            return texts
        old, new = map(pa.array, zip(*self.merges, strict=True))
        return pc.coalesce(new.take(pc.index_in(texts, old)), texts)

    def _category(self, cells: ColumnCells) -> pd.Categorical:
        labels = self.labels(cells).dictionary_encode()
        order = level_order(labels.dictionary)
        levels, places = labels.dictionary.take(order), pc.inverse_permutation(order.astype(int)).to_numpy()
        if self.levels:
            levels = pa.concat_arrays([pa.array(self.levels), levels]).unique()
            places = pc.index_in(labels.dictionary, levels).to_numpy()
        codes = np.append(places, -1).astype(np.int32).take(labels.indices.fill_null(-1).to_numpy())
        index = pd.Index(levels, dtype="str")
        return pd.Categorical.from_codes(cells.by_row(codes), index, self.ordered, validate=False)


@dataclass(frozen=True, slots=True)
class Replay:
    """How a table's columns were read. `read_table(..., like=replay)` reads the columns of these names the same way."""

    columns: tuple[ColumnReading, ...]


def _narrowed(values: np.ndarray) -> np.ndarray:
    """Whole numbers as integers."""
    is_whole = values[0] == np.rint(values[0]) and np.array_equal(values, np.rint(values))
    return values.astype(np.int64) if is_whole and np.abs(values).max() < LARGEST_EXACT else values


def to_json(value: Any) -> Any:
    """A replay or a repair as plain dictionaries, lists, text and numbers."""
    if is_dataclass(value):
        return {"type": type(value).__name__} | {one.name: to_json(getattr(value, one.name)) for one in fields(value)}
    return [to_json(item) for item in value] if isinstance(value, tuple) else value


def from_json(wanted: type[Saved], saved: Any) -> Saved:
    """The `Replay` or `Repair` that `to_json` gave `saved` for."""
    try:
        return _restored(wanted, saved)
    except (ValueError, TypeError, re.error) as error:
        raise InputError(f"The saved reading is damaged: {shortened(str(error), 120)}. Save it again.") from error


def _restored(wanted: Any, saved: Any) -> Any:
    for option in get_args(wanted) if isinstance(wanted, UnionType) else [wanted]:
        origin, parts = get_origin(option), get_args(option)
        if origin is tuple and isinstance(saved, list):
            each = [parts[0]] * len(saved) if parts[-1] is ... else parts
            return tuple(_restored(part, item) for part, item in zip(each, saved, strict=True))
        if isinstance(saved, dict) and isinstance(option, type) and saved.get("type") == option.__name__:
            hints = get_type_hints(option)
            return option(**{name: _restored(hints.get(name), item) for name, item in saved.items() if name != "type"})
        if option is float and type(saved) in (int, float) and math.isfinite(saved):
            return float(saved)
        if (origin is Literal and saved in parts) or (type(saved) is option and option is not float):
            return saved
    raise ValueError(f"{saved!r} does not belong there")
