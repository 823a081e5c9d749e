"""Best-first order: always split the leaf that gains most, counting its rows."""

import heapq
from collections.abc import Iterator

import numpy as np

from criteria.measures.criterion import Criterion
from criteria.tree.nodes import NodeId


def weighted_gains(criterion: Criterion, gains: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Gains on a scale that compares across nodes."""
    return gains if criterion.grows_with_rows else gains * weights


def priorities(worth: np.ndarray) -> np.ndarray:
    """Rounded to 12 digits, so that gains that are equal but for noise tie."""
    fractions, exponents = np.frexp(worth)
    return np.ldexp(fractions.round(12), exponents)


def best_first(worth: np.ndarray, n_children: np.ndarray) -> Iterator[NodeId]:
    """The forks among nodes in breadth-first order, the first of equals first. The last children may not exist yet."""
    keys, counts = (-priorities(worth)).tolist(), n_children.tolist()
    firsts = (1 + n_children.cumsum() - n_children).tolist()
    waiting = [(keys[0], 0)] if counts[0] else []
    while waiting:
        fork = heapq.heappop(waiting)[1]
        yield fork
        for child in range(firsts[fork], min(firsts[fork] + counts[fork], len(counts))):
            if counts[child]:
                heapq.heappush(waiting, (keys[child], child))


def past_the_limit(worth: np.ndarray, n_children: np.ndarray, most_leaves: int) -> np.ndarray:
    """Which nodes are forks that best-first growth does not reach. It ends at the first split that does not fit."""
    is_past, leaves = n_children > 0, 1
    for fork in best_first(worth, n_children):
        leaves += n_children[fork] - 1
        if leaves > most_leaves:
            break
        is_past[fork] = False
    return is_past
