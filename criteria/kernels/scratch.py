"""The working memory of one searching thread."""

import math
from typing import NamedTuple

import numpy as np

EXHAUSTIVE_LEVELS = 12

# The rows of `Scratch.vectors`. The stack of partial groups starts at STACK.
TOTAL, ABSENT, LEFT, BEST, STACK = range(5)


class Scratch(NamedTuple):
    sums: np.ndarray
    """A row for each block of a number's sorted rows, or each level of a category."""
    edges: np.ndarray
    """Where each block or level starts."""
    marks: np.ndarray
    """Two rows of numbers, one number for each block or level."""
    sequence: np.ndarray
    vectors: np.ndarray
    pair: np.ndarray


def new_scratch(n_rows: int, most_levels: int, width: int) -> Scratch:
    size = max(4 * math.isqrt(n_rows), min(most_levels, n_rows), EXHAUSTIVE_LEVELS) + 4
    return Scratch(
        np.empty((size, width)),
        np.empty(size, np.int64),
        np.empty((2, size)),
        np.empty(size, np.int64),
        np.empty((STACK + EXHAUSTIVE_LEVELS + 2, width)),
        np.empty((2, width)),
    )
