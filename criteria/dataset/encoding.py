"""A table's columns, encoded and sorted once for every target, choice of features, fold and resample."""

import threading
from collections.abc import Iterable, Sequence, Set
from functools import cached_property

import numpy as np
import pandas as pd

from criteria.dataset.features import Feature, encode
from criteria.errors import InputError
from criteria.formats import listed
from criteria.kernels.cuts import Sorted
from criteria.kernels.sorting import sort_column
from criteria.kernels.threads import share
from criteria.reading import ColumnReading, Table


def named_columns(frame: pd.DataFrame) -> dict[str, pd.Series]:
    named = {str(name): column for name, column in frame.items()}
    if len(named) < frame.shape[1]:
        twice = frame.columns[frame.columns.map(str).duplicated()][0]
        raise InputError(f"Two columns are named {twice!r}. Give each column its own name.")
    return named


class EncodedTable:
    """Each column is encoded when it is first used, and sorted when it is first searched."""

    def __init__(
        self, frame: pd.DataFrame, readings: Sequence[ColumnReading] = (), quantities: Set[str] = frozenset()
    ) -> None:
        self.frame, self.quantities = frame.copy(deep=False), quantities
        self.readings = {reading.name: reading for reading in readings}
        self.named = named_columns(frame)
        self._encoded: dict[str, tuple[Feature, np.ndarray]] = {}
        self._distinct: dict[str, np.ndarray] = {}
        self._slots = {name: slot for slot, name in enumerate(self.named)}
        self._repeats: dict[str, bool] = {}
        self._lock = threading.Lock()

    @classmethod
    def of(cls, table: Table) -> "EncodedTable":
        """With what its file adds: how each column was read, and which are declared to be amounts."""
        return cls(table.frame, table.columns, table.declared_numbers)

    def __reduce__(self) -> tuple[type, tuple]:
        return EncodedTable, (self.frame, tuple(self.readings.values()), self.quantities)

    def column(self, name: str) -> pd.Series:
        if name not in self.named:
            raise InputError(f"There is no column {name!r}. The columns are {listed(self.named, most=12)}.")
        return self.named[name]

    def encoded(self, name: str) -> tuple[Feature, np.ndarray]:
        if name not in self._encoded:
            self._encoded.setdefault(name, encode(name, self.column(name), reading=self.readings.get(name)))
        return self._encoded[name]

    def distinct(self, name: str) -> np.ndarray:
        """A column's finite values, rising."""
        if name not in self._distinct:
            values = self.encoded(name)[1]
            self._distinct[name] = np.unique(values[np.isfinite(values)])
        return self._distinct[name]

    @cached_property
    def _order_and_ranks(self) -> np.ndarray:
        """The rows of columns that are never sorted are never touched, and take no memory."""
        return np.empty((2, len(self.named), len(self.frame)), np.uint32)

    def sorted(self, names: Sequence[str]) -> Sorted:
        with self._lock:
            order, ranks = self._order_and_ranks
            new = [name for name in names if name not in self._repeats]

            def sort(_thread: int, start: int, stop: int) -> None:
                keys = np.empty(len(self.frame), np.uint64)
                for name in new[start:stop]:
                    slot = self._slots[name]
                    self._repeats[name] = sort_column(self.encoded(name)[1], keys, order[slot], ranks[slot]) < len(keys)

            share(sort, len(new), len(new) * len(self.frame))
        slots, features = np.array([self._slots[name] for name in names]), [self.encoded(name)[0] for name in names]
        kinds = np.array([[one.kind == "category" for one in features], [one.is_ordered for one in features]])
        return Sorted(order, ranks, slots, slots, kinds[0], kinds[1], np.array([self._repeats[name] for name in names]))


class Columns:
    """The features in use."""

    def __init__(self, table: EncodedTable, names: Iterable[str]) -> None:
        self.table = table
        self.positions = {name: position for position, name in enumerate(names)}
        encoded = [table.encoded(name) for name in self.positions]
        self.features = tuple(feature for feature, _ in encoded)
        self.values = tuple(values for _, values in encoded)

    def __reduce__(self) -> tuple[type, tuple]:
        return Columns, (self.table, list(self.positions))

    def position(self, name: str) -> int:
        if name not in self.positions:
            raise InputError(f"{name!r} is not among the features: {listed(self.positions, most=8)}.")
        return self.positions[name]

    @cached_property
    def sorted(self) -> Sorted:
        return self.table.sorted(list(self.positions))
