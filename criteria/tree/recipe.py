"""Everything that decides a tree besides its data."""

import math
from dataclasses import dataclass, field
from numbers import Integral, Real

from criteria.errors import InputError
from criteria.measures.criterion import Criterion
from criteria.search.splits import Split, checked
from criteria.tree.nodes import Path


def _require_amount(name: str, value: object) -> None:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise InputError(f"{name} is {value!r}; it must be a number of at least 0.")


@dataclass(frozen=True, slots=True)
class Growth:
    """The limits and modes of automatic growth."""

    max_depth: int | None = None
    min_samples_leaf: int = 1
    min_samples_split: int = 2
    min_gain: float = 0.0
    multiway: bool = False
    split_on_zero_gain: bool = False

    def __post_init__(self) -> None:
        for name, least in (("max_depth", 0), ("min_samples_leaf", 1), ("min_samples_split", 2)):
            value = getattr(self, name)
            if (value is not None or least) and not (isinstance(value, Integral) and least <= int(value) < 2**30):
                raise InputError(f"{name} is {value!r}; it must be a whole number of at least {least}.")
        _require_amount("min_gain", self.min_gain)


@dataclass(frozen=True, slots=True)
class Overrule:
    """A choice made by hand at the node that `path` leads to: this split, or with None, a leaf."""

    path: Path
    split: Split | None

    def __post_init__(self) -> None:
        if self.split is not None:
            checked(self.split)


@dataclass(frozen=True, slots=True)
class Pruning:
    """Cost-complexity pruning: a leaf must save more than `alpha` of the `cost`, an impurity, to stay."""

    alpha: float
    cost: Criterion

    def __post_init__(self) -> None:
        _require_amount("The pruning level", self.alpha)


@dataclass(frozen=True, slots=True)
class Recipe:
    criterion: Criterion
    growth: Growth = field(default_factory=Growth)
    balanced: bool = False
    overrules: tuple[Overrule, ...] = ()
    grow_below: bool = True
    """Whether the branches of a hand-made split grow on by themselves."""
    pruning: Pruning | None = None
