"""Remembering what a function returned, keyed on the function and all its arguments.

No caller lists what a result depends on, so none can forget a part. A dataset or a tree stands in a key for the call
that made it, and a result is stored under the first such argument, so that it leaves with its table.
"""

import weakref
from collections.abc import Callable, Hashable
from typing import Any, ParamSpec, TypeVar

import plotly.graph_objects as go

from criteria.dataset.dataset import Dataset
from criteria.dataset.encoding import EncodedTable
from criteria.search.gains import Gains
from criteria.studies.agreement import Agreement
from criteria.tree.building import Built
from criteria.tree.pruning import PruningPath
from criteria.tree.tree import Tree
from ui.host import visitors
from ui.host.store import Key, size_of, store
from ui.host.turns import LARGE_CELLS, turn

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")
_MADE = (EncodedTable, Dataset, Gains, Tree, PruningPath, Agreement)
_BYTES_IN_A_FIGURE = 200_000
_keys: weakref.WeakKeyDictionary[object, Key] = weakref.WeakKeyDictionary()


class _Call(tuple[Hashable, ...]):
    """A part of a key. It is hashed once, since every later key made from its result holds it."""

    _hash: int | None = None

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = super().__hash__()
        return self._hash


def key_of(made: object) -> Key | None:
    return _keys.get(made) if isinstance(made, _MADE) else None


def key_for(function: Callable[..., object], *arguments: Any, **named: Any) -> Key:
    assert "<" not in function.__qualname__, "a closure could depend on something that is not in its key"
    values = (*arguments, *named.values())
    home = next(filter(None, map(key_of, values)), None) or (visitors.current(),)
    return *home, _Call((function, *named, *(key_of(value) or value for value in values)))


def _label(value: object, key: Key) -> None:
    if isinstance(value, _MADE):
        _keys.setdefault(value, key)
    elif isinstance(value, Built):
        _label((value.tree, value.unpruned), key)
    elif isinstance(value, tuple):
        for position, part in enumerate(value):
            _label(part, (*key, position))


def _size(value: object) -> int:
    if isinstance(value, EncodedTable):
        return 16 * value.frame.size  # encoded values, sorted order and ranks
    return _BYTES_IN_A_FIGURE if isinstance(value, go.Figure) else size_of(value)


def is_heavy(*arguments: object) -> bool:
    tables = (argument.data if isinstance(argument, Gains) else argument for argument in arguments)
    return any(isinstance(table, Dataset) and table.n_cells > LARGE_CELLS for table in tables)


def under(key: Key, make: Callable[[], Value], heavy: bool = False) -> Value:
    """For the few results whose key is not a call."""

    def labelled() -> Value:
        _label(value := make(), key)
        return value

    if (found := store.find(key)) is not None:
        return found
    with turn(heavy):
        return store.get(key, labelled, _size)


def remember(function: Callable[Arguments, Value], *arguments: Arguments.args, **named: Arguments.kwargs) -> Value:
    key = key_for(function, *arguments, **named)
    return under(key, lambda: function(*arguments, **named), is_heavy(*arguments))
