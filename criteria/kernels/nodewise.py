"""The impurity of many nodes at once."""

import numpy as np

from criteria.kernels.compiling import address, kernel
from criteria.measures.arithmetic import apply, weight
from criteria.measures.criterion import Criterion


@kernel
def _apply_to_nodes(impurity: int, numeric: bool, sums: np.ndarray, impurities: np.ndarray) -> None:
    for i in range(len(sums)):
        impurities[i] = apply(impurity, sums[i]) if weight(sums[i], numeric) > 0 else 0.0


def impurities(criterion: Criterion, node_sums: np.ndarray) -> np.ndarray:
    """From a row of weighted sums for each."""
    result = np.empty(len(node_sums))
    _apply_to_nodes(address(criterion), criterion.numeric, np.array(node_sums, np.float64, order="C"), result)
    return result
