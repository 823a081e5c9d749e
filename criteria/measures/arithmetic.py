"""The arithmetic that Python and the kernels share. It is compiled into them, so a change here compiles them again."""

from typing import Any

import numpy as np
from numba.extending import register_jitable

Sums = np.ndarray
TIE = 1e-12


def apply(formula: Any, sums: Sums) -> Any:
    """`formula(sums)`, on a copy, since a formula may edit its argument. In compiled code it is an address."""
    return formula(sums.copy())


@register_jitable(forceinline=True)
def weight(sums: Sums, numeric: bool) -> Any:
    if numeric:
        return sums[0]
    total = sums[0]
    for k in range(1, len(sums)):
        total = total + sums[k]
    return total


@register_jitable(forceinline=True)
def weighted_impurity(impurity: Any, branches: Sums, numeric: bool) -> Any:
    """Each branch's impurity times its weight, added up."""
    total = 0
    for branch in range(len(branches)):
        sums = branches[branch]
        branch_weight = weight(sums, numeric)
        if branch_weight > 0:
            total += branch_weight * apply(impurity, sums)
    return total


@register_jitable
def tolerance(parent: float, node_weight: float, numeric: bool, grows_with_rows: bool) -> float:
    # Class shares carry rounding errors near 1e-16 however pure the node is, so their scale has a floor.
    scale = abs(parent) if numeric else max(abs(parent), 0.01)
    return TIE * scale * (node_weight if grows_with_rows else 1.0)
