"""Sending rows down a tree."""

import numpy as np

from criteria.kernels.compiling import inlined, kernel

NODE = np.dtype(
    [
        ("threshold", "f8"),  # of a number; infinite where the question is "is it missing?"
        ("feature", "i4"),
        ("first_child", "i4"),  # children are neighbours, and come after their parent
        ("n_children", "i4"),
        ("missing", "i4"),  # the branch of missing values, or -1 if the node saw none
        ("largest", "i4"),  # the branch of any value that the node never saw
        ("first_level", "i4"),  # a category's slice of the tree's (level, branch) pairs, sorted by level
        ("n_levels", "i4"),
        ("rows", "i4"),
        ("mean", "f8"),
        ("gain", "f8"),
        ("stop", "i1"),
        ("by_hand", "?"),
        ("approximate", "?"),
    ],
    align=True,
)


@inlined
def _level_branch(levels: np.ndarray, low: np.int64, count: int, value: float, unseen: int) -> int:
    end = high = low + np.int64(count)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if levels[middle, 0] < value else (low, middle)
    return levels[low, 1] if low < end and levels[low, 0] == value else unseen


@kernel
def route(
    nodes: np.ndarray, levels: np.ndarray, slots: np.ndarray, values: np.ndarray, leaves: np.ndarray, moving: np.ndarray
) -> None:
    """The leaf of each row. Feature `f` is in `values[slots[f]]`. `moving` is scratch.

    All rows take one step before any takes the next, so that the processor can work on many at once.
    """
    count = len(leaves) if nodes[0]["n_children"] else 0
    for row in range(len(leaves)):
        leaves[row], moving[row] = 0, row
    while count:
        still = np.uint64(0)
        for i in range(count):
            row = moving[i]
            node = nodes[np.uint32(leaves[row])]
            value = values[slots[np.uint32(node["feature"])], row]
            if np.isnan(value):
                branch = node["missing"] if node["missing"] >= 0 else node["largest"]
            elif node["n_levels"]:
                branch = _level_branch(levels, np.int64(node["first_level"]), node["n_levels"], value, node["largest"])
            else:
                branch = np.int64(value > node["threshold"])
            child = np.uint32(node["first_child"] + branch)
            leaves[row], moving[still] = child, row
            still += np.uint64(nodes[child]["n_children"] > 0)
        count = int(np.int64(still))
