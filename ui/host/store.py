"""The one cache: bounded in bytes, shared by all visitors, and keyed on content.

Streamlit's own caches sample large tables when they make a key, so two tables can share one. Here a key is a path:
the owner, the table's hash, then what was made from it. Using an entry refreshes the entries on its path after it,
so whatever was made from a table leaves before the table does.
"""

import dataclasses
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from criteria.dataset.dataset import Dataset
from criteria.dataset.features import Feature
from criteria.limits import MB, limits
from criteria.measures.criterion import Criterion
from ui.host import visitors

Key = tuple[Hashable, ...]
Value = TypeVar("Value")
_SAMPLE = 8
_LEAST = 2048


def size_of(value: object) -> int:
    """About how many bytes a value holds, apart from the table that it shares."""
    if isinstance(value, np.ndarray):
        return value.nbytes + 128
    if isinstance(value, pd.DataFrame):
        return int(value.memory_usage(deep=True).sum())
    if isinstance(value, Dataset):
        return value.rows.nbytes
    if isinstance(value, Criterion | Feature):
        return 0
    if dataclasses.is_dataclass(value):
        return 128 + sum(size_of(getattr(value, field.name)) for field in dataclasses.fields(value))
    items = list(value.values()) if isinstance(value, dict) else value
    if isinstance(items, list | tuple) and items:
        sample = items if isinstance(value, dict) else items[:_SAMPLE]
        return sys.getsizeof(value) + sum(map(size_of, sample)) * len(items) // len(sample)
    return sys.getsizeof(value)


class Store:
    def __init__(self, most_bytes: int) -> None:
        self.most_bytes, self.bytes = most_bytes, 0
        self._entries: OrderedDict[Key, tuple[Any, int]] = OrderedDict()
        self._making: dict[Key, threading.Lock] = {}
        self._lock = threading.Lock()

    def find(self, key: Key) -> Any | None:
        with self._lock:
            entry = self._entries.get(key)
            if entry is not None:
                self._refresh(key)
        return entry and entry[0]

    def put(self, key: Key, value: object, size: int | None = None) -> None:
        """The newest entry and those on its path stay, even if they alone are over the bound."""
        size = max(size_of(value) if size is None else size, _LEAST)
        with self._lock:
            self.bytes += size - self._entries.get(key, (None, 0))[1]
            self._entries[key] = value, size
            self._refresh(key)
            while self.bytes > self.most_bytes and next(iter(self._entries)) != key:
                self.bytes -= self._entries.popitem(last=False)[1][1]

    def get(self, key: Key, make: Callable[[], Value], size: Callable[[Value], int] = size_of) -> Value:
        """Visitors who ask for the same thing at once wait for one of them to make it."""
        if (value := self.find(key)) is not None:
            return value
        try:
            with self._making.setdefault(key, threading.Lock()):
                if (value := self.find(key)) is None:
                    value = make()
                    self.put(key, value, size(value))
                return value
        finally:
            self._making.pop(key, None)

    def forget(self, *start: Hashable) -> None:
        """Drop every entry whose key begins so."""
        with self._lock:
            for key in [key for key in self._entries if key[: len(start)] == start]:
                self.bytes -= self._entries.pop(key)[1]

    def _refresh(self, key: Key) -> None:
        for length in range(len(key), 1, -1):
            if key[:length] in self._entries:
                self._entries.move_to_end(key[:length])


store = Store(limits().cache_mb * MB)
visitors.on_leaving.append(store.forget)
