"""What a criterion is, and how it turns the sums of a split's branches into a gain.

*Sums* add up over rows: the count of each class, or for a numeric target the weight, the sum and the sum of
squares. A formula is plain Python over them. It runs as it stands on floats and on fractions, and the split search
compiles the very same function.
"""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from criteria.errors import InputError
from criteria.measures.arithmetic import Sums, apply, tolerance, weight, weighted_impurity

Task = Literal["classification", "regression"]
Shape = Literal["threshold", "two groups", "each level"]
Formula = Callable[[Sums], Any]

_CLASS_COUNTS: list[list[float]] = [[1, 2], [3, 0], [0, 3]]
# Of 1 and 3; of the same less 3; and of a constant, with the rounding error that makes its variance negative.
_REGRESSION_SUMS: list[list[float]] = [[2, 4, 10], [2, -2, 4], [2, 2, 2 - 1e-15]]


@dataclass(frozen=True, slots=True)
class Printout:
    """How another program reports the same gain: times `factor`, and times the node's rows if `by_rows`."""

    program: str
    wording: str
    shapes: tuple[Shape, ...]
    """The splits that the program makes and scores as we do."""
    factor: float = 1.0
    by_rows: bool = False


@dataclass(frozen=True, slots=True)
class Criterion:
    """One way to score a split. It has either an `impurity` or a `statistic`."""

    key: str
    label: str
    impurity: Formula | None = None
    """Of one node's sums, never empty. The gain is the parent's impurity less the weighted children's."""
    statistic: Formula | None = None
    """Of a split: a row of sums for each branch. It is the gain itself."""
    task: Task = "classification"
    two_branches: bool = False
    two_classes: bool = False
    concave: bool = False
    """The impurity is concave and never negative (a statistic: convex in one branch's counts, or a rising function
    of something that is). The search then skips thresholds that provably cannot win."""
    grows_with_rows: bool = False
    """Doubling every count doubles the gain, so it needs no weighting by rows to compare across nodes."""
    cut_by: "Criterion | None" = None
    """C4.5's rule: this other criterion picks each feature's cut, and features below its average gain cannot win."""
    default: bool = False
    in_bits: bool = False
    symbol: str = "I"
    latex: str = ""
    working: Callable[[Sums], str] | None = None
    """The formula in LaTeX with the numbers put in."""
    meaning: str = ""
    source: str = ""
    printouts: tuple[Printout, ...] = ()
    colour: str = "#8A8F98"
    dash: str = "solid"
    marker: str = "circle"

    def __hash__(self) -> int:
        return hash(self.key)

    @property
    def numeric(self) -> bool:
        return self.task == "regression"

    @property
    def formula(self) -> Formula:
        formula = self.impurity or self.statistic
        assert formula is not None
        return formula

    @property
    def name(self) -> str:
        """The label in the middle of a sentence. A person's name, which the source then cites, keeps its capital."""
        return self.label if self.label in self.source or not self.source else self.label.lower()

    def of_node(self, sums: Sums) -> Any:
        assert self.impurity is not None
        return apply(self.impurity, sums) if weight(sums, self.numeric) > 0 else 0

    def of_children(self, branches: Sums) -> Any:
        return weighted_impurity(self.impurity, branches, self.numeric) / weight(branches.sum(axis=0), self.numeric)

    def gain(self, branches: Sums) -> Any:
        """The gain of a split, given a row of sums for each branch. Rounding noise around zero gives 0."""
        total = branches.sum(axis=0)
        if weight(total, self.numeric) <= 0:
            return 0
        gain = apply(self.statistic, branches) if self.statistic else self.of_node(total) - self.of_children(branches)
        return gain if abs(gain) > self.tolerance(total) else 0

    def tolerance(self, total: Sums) -> float:
        """How far apart two gains at a node with these sums may be, and still tie."""
        parent = float(self.of_node(total)) if self.impurity else 1.0
        return tolerance(parent, float(weight(total, self.numeric)), self.numeric, self.grows_with_rows)

    def obstacle(self, task: Task, n_classes: int, n_branches: int = 2) -> str | None:
        """Why this criterion does not apply, or None if it does."""
        if task != self.task:
            return "needs a numeric target" if self.numeric else "needs classes as the target"
        if self.two_classes and n_classes != 2:
            return f"needs exactly two classes, and there are {n_classes}"
        if self.two_branches and n_branches > 2:
            return "needs two branches, not one for each value"
        if n_classes > 2 and not _takes(self.formula, (n_classes,) if self.impurity else (2, n_classes)):
            return f"has a formula that gives no number for {n_classes} classes"
        return self.cut_by.obstacle(task, n_classes, n_branches) if self.cut_by else None

    def check_formula(self) -> None:
        """Try the formula on the sums that formulas trip over. In the search, a NaN would silently lose its split."""
        if (self.impurity is None) == (self.statistic is None):
            raise InputError(f"Give {self.key!r} either an impurity (of a node) or a statistic (of a split).")
        if self.cut_by and (self.cut_by.cut_by or self.cut_by.task != self.task):
            raise InputError(f"The cut_by of {self.label} must be for the same task, and pick its own cuts.")
        formula = self.formula
        mixed, *awkward = _REGRESSION_SUMS if self.numeric else _CLASS_COUNTS
        cases: list[Any] = [mixed, *awkward]
        if self.statistic:
            # Skipping thresholds also scores the split that sends every row one way.
            cases = [[sums, mixed] for sums in ([*cases, [0] * len(mixed)] if self.concave else cases)]
            cases += [[awkward[0], awkward[0]]]
        for sums in cases:
            if not math.isfinite(_tried(formula, sums)):
                advice = "It must take any number of classes, and a count of 0 must contribute 0"
                if self.numeric:
                    advice = "It is given three sums, and rounding can make a variance negative"
                raise InputError(f"The formula of {self.label} gives no finite number for {sums}. {advice}.")
        if self.numeric and self.impurity and not math.isclose(_tried(formula, mixed), _tried(formula, awkward[0])):
            raise InputError(f"{self.label} must not change when a constant is added to the target, which is centred.")


def _tried(formula: Formula, sums: list[Any]) -> float:
    try:
        with np.errstate(all="ignore"):
            return float(formula(np.array(sums, float)))
    except (ArithmeticError, ValueError, IndexError):
        return math.nan


@functools.cache
def _takes(formula: Formula, shape: tuple[int, ...]) -> bool:
    """Compiled code checks no bounds and passes on no error, so a formula is tried on each width beforehand."""
    return math.isfinite(_tried(formula, np.arange(1, 1 + math.prod(shape)).reshape(shape).tolist()))
