"""The one cache: bounded in bytes, shared by all visitors, and keyed on content.

Streamlit's own caches sample large tables when they make a key, so two tables can share one. Here a key is a path:
the owner, the table's hash, then what was made from it. Using an entry refreshes the entries on its path after it,
so whatever was made from a table leaves before the table does. What cannot be made again is *held*: it never leaves
to make room.
"""

import dataclasses
import sys
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from criteria.dataset.dataset import Dataset
from criteria.dataset.features import Feature
from criteria.errors import InputError
from criteria.limits import MB, limits
from criteria.measures.criterion import Criterion
from criteria.progress import checkpoint
from ui.host import turns, visitors

Key = tuple[Hashable, ...]
Value = TypeVar("Value")
_SAMPLE = 8
_LEAST = 2048
_IDLE_SECONDS = 60
_SMALL_SHELF = 8 * MB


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
        return 128 + sum(size_of(getattr(value, part.name)) for part in dataclasses.fields(value))
    items = list(value.values()) if isinstance(value, dict) else value
    if isinstance(items, list | tuple) and items:
        sample = items if isinstance(value, dict) else items[:_SAMPLE]
        return sys.getsizeof(value) + sum(map(size_of, sample)) * len(items) // len(sample)
    return sys.getsizeof(value)


class NoRoom(InputError):
    def __init__(self) -> None:
        super().__init__(
            "The server has no room for this file beside the uploads that it holds. Try a smaller file, try again "
            "later, or ask the host to raise SPLITSCOPE_MAX_CACHE_MB."
        )


@dataclass(slots=True)
class _Stored:
    value: Any
    size: int
    used: float = 0.0


@dataclass(slots=True)
class _Shelf:
    """What was made from one table, the least recently used first."""

    entries: OrderedDict[Key, _Stored] = field(default_factory=OrderedDict)
    bytes: int = 0
    users: set[str | None] = field(default_factory=set)

    @property
    def oldest(self) -> Key:
        return next(iter(self.entries))


class Store:
    def __init__(self, most_bytes: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.most_bytes, self.bytes = most_bytes, 0
        self.freed_bytes = 0
        """All that has ever left."""
        self._clock = clock
        self._held: dict[Key, _Stored] = {}
        self._shelves: dict[Key, _Shelf] = {}
        self._making: dict[Key, threading.Event] = {}
        self._lock = threading.RLock()

    def find(self, key: Key) -> Any | None:
        with self._lock:
            if (entry := self._entry(key)) is None:
                return None
            self._refresh(key)
            return entry.value

    def put(self, key: Key, value: object, size: int | None = None) -> None:
        """For what can be made again. The newest entry and those on its path stay, even if they pass the bound."""
        entry = _Stored(value, max(size_of(value) if size is None else size, _LEAST))
        with self._lock:
            self._remove(key)
            shelf = self._shelves.setdefault(key[:2], _Shelf())
            shelf.entries[key] = entry
            shelf.bytes += entry.size
            self.bytes += entry.size
            self._refresh(key)
            self._make_room(key)

    def hold(self, key: Key, value: object, size: int | None = None) -> None:
        """For what cannot be made again: it stays until it is forgotten. Raises `NoRoom` rather than drop another.

        The last quarter of the room is for owners who hold little, so that a few large files cannot shut out a class.
        """
        entry = _Stored(value, max(size_of(value) if size is None else size, _LEAST))
        with self._lock:
            others = {other: held.size for other, held in self._held.items() if other != key}
            own = entry.size + sum(size for other, size in others.items() if other[0] == key[0])
            room = self.most_bytes if own <= self.most_bytes // 100 else self.most_bytes * 3 // 4
            if sum(others.values()) + entry.size > room:
                raise NoRoom
            self._remove(key)
            self._held[key] = entry
            self.bytes += entry.size
            self._make_room(key)

    def get(self, key: Key, make: Callable[[], Value], size: Callable[[Value], int] = size_of) -> Value:
        """Visitors who ask for the same thing at once wait for one of them to make it. If that one gives up, the
        next makes it."""
        while True:
            with self._lock:
                if (value := self.find(key)) is not None:
                    return value
                if (made := self._making.get(key)) is None:
                    self._making[key] = threading.Event()
                    break
            with turns.aside():
                while not made.wait(0.1):
                    checkpoint()
        try:
            value = make()
            self.put(key, value, size(value))
            return value
        finally:
            with self._lock:
                self._making.pop(key).set()

    def bytes_behind(self, key: Key) -> int:
        """The size of what is on the key's path: the table, in all its forms, that it is made from."""
        with self._lock:
            return sum(entry.size for length in range(2, len(key)) if (entry := self._entry(key[:length])))

    def forget(self, *start: Hashable) -> None:
        """Drop every entry whose key begins so."""
        with self._lock:
            shelves = [shelf for name, shelf in self._shelves.items() if name[: len(start)] == start[:2]]
            for key in [*self._held, *(key for shelf in shelves for key in shelf.entries)]:
                if key[: len(start)] == start:
                    self._remove(key)

    def keep_only_for(self, present: Collection[str]) -> None:
        """Drop the results that none of these visitors owns or has used. A small shared table stays for the next."""
        with self._lock:
            for (owner, *_), shelf in list(self._shelves.items()):
                shelf.users.intersection_update(present)
                is_in_use = owner in present or shelf.users
                if not is_in_use and (owner or shelf.bytes > _SMALL_SHELF):
                    for key in list(shelf.entries):
                        self._remove(key)

    def _entry(self, key: Key) -> _Stored | None:
        shelf = self._shelves.get(key[:2])
        return (shelf and shelf.entries.get(key)) or self._held.get(key)

    def _refresh(self, key: Key) -> None:
        if shelf := self._shelves.get(key[:2]):
            shelf.users.add(visitors.asking())
            for length in range(len(key), 1, -1):
                if entry := shelf.entries.get(key[:length]):
                    entry.used = self._clock()
                    shelf.entries.move_to_end(key[:length])

    def _remove(self, key: Key) -> None:
        if (entry := self._entry(key)) is None:
            return
        self.bytes -= entry.size
        self.freed_bytes += entry.size
        if self._held.pop(key, None) is None:
            shelf = self._shelves[key[:2]]
            shelf.bytes -= shelf.entries.pop(key).size
            if not shelf.entries:
                del self._shelves[key[:2]]

    def _make_room(self, newest: Key) -> None:
        """What has lain idle goes first. After that the table with the most pays, not its small neighbours."""
        while self.bytes > self.most_bytes:
            shelves = [shelf for shelf in self._shelves.values() if shelf.oldest != newest[: len(shelf.oldest)]]
            if not shelves:
                return
            idle = [shelf for shelf in shelves if self._clock() - shelf.entries[shelf.oldest].used > _IDLE_SECONDS]
            self._remove(max(idle or shelves, key=lambda shelf: shelf.bytes).oldest)


store = Store(limits().cache_mb * MB)
visitors.on_leaving.append(store.forget)
