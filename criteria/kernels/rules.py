"""Which splits are allowed, and when one beats another. Every search of thresholds, groupings or features asks here."""

from typing import NamedTuple

import numpy as np

from criteria.kernels.compiling import inlined, step
from criteria.measures.arithmetic import weight


class Rule(NamedTuple):
    """A criterion and the search's settings. Formulas are addresses, and 0 where there is none."""

    impurity: int
    statistic: int
    final: int
    """Scores each feature's best cut, where another criterion has picked it."""
    final_is_impurity: bool
    numeric: bool
    concave: bool
    grows_with_rows: bool
    multiway: bool
    min_rows: int
    min_weight: float


@inlined
def has_enough_rows(rule: Rule, in_one: int, in_another: int) -> bool:
    return min(in_one, in_another) >= rule.min_rows


@step
def _lightest(branches: np.ndarray, numeric: bool) -> float:
    lightest = np.inf
    for branch in range(len(branches)):
        lightest = min(lightest, weight(branches[branch], numeric))
    return lightest


@inlined
def has_enough_weight(rule: Rule, branches: np.ndarray) -> bool:
    """The rare case is a call, since its loop would slow the innermost ones by a third even where it never runs."""
    return rule.min_weight == 0 or _lightest(branches, rule.numeric) >= rule.min_weight


@inlined
def beats(gain: float, other: float, tolerance: float) -> bool:
    """Of two gains that neither beats, the earlier wins."""
    return gain > other + tolerance
