"""The criteria that can be asked for by key, and the two calls that score plain counts."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from criteria.errors import InputError
from criteria.measures.arithmetic import Sums
from criteria.measures.built_in import BUILT_IN
from criteria.measures.criterion import Criterion, Task
from criteria.settings import Context, Form

CRITERIA: dict[str, Criterion] = {criterion.key: criterion for criterion in BUILT_IN}


def register(criterion: Criterion) -> Criterion:
    """Add a criterion of your own, or replace one that you added. Its key then works everywhere."""
    if not re.fullmatch(r"[a-z][a-z0-9_]*", criterion.key):
        raise InputError(f"The key {criterion.key!r} must be made of lower-case letters, digits and underscores.")
    if any(criterion.key == built_in.key for built_in in BUILT_IN):
        raise InputError(f"{criterion.key!r} is a built-in criterion. Choose another key.")
    criterion.check_formula()
    CRITERIA[criterion.key] = criterion
    return criterion


def find(criterion: str | Criterion) -> Criterion:
    if isinstance(criterion, Criterion):
        return criterion
    if criterion not in CRITERIA:
        raise InputError(f"There is no criterion {criterion!r}. Choose from: {', '.join(CRITERIA)}.")
    return CRITERIA[criterion]


def find_all(keys: str | Criterion | Iterable[str | Criterion]) -> tuple[Criterion, ...]:
    found = map(find, [keys] if isinstance(keys, str | Criterion) else keys)
    return tuple(dict.fromkeys(found))


def defaults(task: Task) -> tuple[Criterion, ...]:
    """The criteria shown until others are asked for."""
    return tuple(criterion for criterion in CRITERIA.values() if criterion.default and criterion.task == task)


class ByKey(Form):
    """A setting whose value is a criterion."""

    def wanted(self, value: Any) -> str | None:
        return None if isinstance(value, Criterion) else "a criterion"

    def read(self, text: str, table: Context) -> Criterion:
        return find(text.lower())

    def write(self, value: Criterion, table: Context) -> str:
        return value.key

    def saved(self, value: Criterion) -> str:
        return value.key

    def restored(self, saved: str) -> Criterion:
        return find(saved)


def refuse(criterion: Criterion, obstacle: str | None) -> None:
    if obstacle:
        raise InputError(f"{criterion.label} {obstacle}. Choose another criterion.")


def impurity(criterion: str | Criterion, counts: ArrayLike) -> float:
    """The impurity of a node, from its class counts (regression: its weight, sum and sum of squares)."""
    found = find(criterion)
    if found.impurity is None:
        raise InputError(f"{found.label} scores a whole split and has no impurity of one node. Use score().")
    return float(found.of_node(_checked(found, counts, dimensions=1)))


def score(criterion: str | Criterion, counts: ArrayLike) -> float:
    """The gain of a split, from a row of class counts for each branch."""
    found = find(criterion)
    branches = _checked(found, counts, dimensions=2)
    branches = branches[branches.any(axis=1)]
    if found.two_classes and branches.shape[1] > 2:
        branches = branches[:, branches.any(axis=0)]
    if len(branches) < 2 or branches.shape[1] < 2:
        return 0.0
    refuse(found, found.obstacle(found.task, branches.shape[1], len(branches)))
    return float(found.gain(np.ascontiguousarray(branches)))


def _checked(criterion: Criterion, counts: ArrayLike, dimensions: int) -> Sums:
    shape = "a list of numbers" if dimensions == 1 else "a row of numbers for each branch, all of one length"
    try:
        sums = np.array(counts, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"The counts must be {shape}.") from None
    if sums.ndim != dimensions or not sums.size:
        raise InputError(f"The counts must be {shape}.")
    if criterion.numeric and sums.shape[-1] != 3:
        raise InputError(f"{criterion.label} takes three sums: weight, sum and sum of squares.")
    if not np.isfinite(sums).all() or ((sums[..., ::2] if criterion.numeric else sums) < 0).any():
        raise InputError("Counts must be finite and not negative.")
    return sums
