"""The best threshold of one number at one node.

The sorted rows are counted in blocks, and blocks make up stretches. The edges of a stretch's blocks are tried only if a
bound on the whole stretch reaches the best gain so far, and so are the thresholds inside a block. The answer is
therefore that of trying them all.

A cut is `2 * position + side`: rows before `position` go left, and the missing rows too if `side` is 1.
"""

import math

import numpy as np

from criteria.kernels.compiling import inlined, step
from criteria.kernels.rules import Rule, beats, has_enough_rows, has_enough_weight
from criteria.kernels.scratch import ABSENT, BEST, LEFT, TOTAL, Scratch
from criteria.kernels.sorting import MISSING
from criteria.kernels.sums import (
    Answers,
    Parent,
    add,
    add_rows,
    clear,
    copy,
    gain_of,
    pair_gain,
    run_end,
    set_pair,
)

_MOST_CLASSES_FOR_CORNERS = 3
_MOST_BLOCKS_IN_A_STRETCH = 12


@inlined
def count_present(ranks: np.ndarray, rows: np.ndarray) -> int:
    low, high = 0, len(rows)
    if ranks[rows[high - 1]] != MISSING:
        return high
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if ranks[rows[middle]] == MISSING else (middle + 1, high)
    return low


@inlined
def _is_allowed(rule: Rule, position: int, side: int, present: int, n_rows: int) -> bool:
    n_left = position + side * (n_rows - present)
    return position > 0 and has_enough_rows(rule, n_left, n_rows - n_left)


@step
def _is_heavy_enough(
    rule: Rule, scale: np.ndarray, left: np.ndarray, side: int, vectors: np.ndarray, pair: np.ndarray
) -> bool:
    set_pair(rule, scale, left, side, vectors, pair)
    return has_enough_weight(rule, pair)


@inlined
def _count_blocks(
    target: Answers, ranks: np.ndarray, repeats: bool, rows: np.ndarray, present: int, centre: float, scratch: Scratch
) -> int:
    """Running sums at the edges of blocks. A block ends where the value changes, so every edge is a threshold."""
    sums, edges, vectors = scratch.sums, scratch.edges, scratch.vectors
    size, blocks = int(0.6 * math.sqrt(present)) + 4, 0
    edges[0] = 0
    clear(sums[0])
    while edges[blocks] < present:
        end = min(edges[blocks] + size, present)
        end = run_end(ranks, rows, end - 1, present) if repeats else end
        clear(sums[blocks + 1])
        add_rows(target, rows[edges[blocks] : end], centre, sums[blocks + 1])
        add(sums[blocks], sums[blocks + 1], sums[blocks + 1])
        blocks += 1
        edges[blocks] = end
    clear(vectors[ABSENT])
    add_rows(target, rows[present:], centre, vectors[ABSENT])
    add(sums[blocks], vectors[ABSENT], vectors[TOTAL])
    return blocks


@inlined
def _bound_on_side(
    rule: Rule, parent: Parent, scale: np.ndarray, first: int, last: int, side: int, scratch: Scratch
) -> float:
    before, after, vectors, pair = scratch.sums[first], scratch.sums[last], scratch.vectors, scratch.pair
    corner, classes = vectors[LEFT], 0
    for k in range(len(scale)):
        classes += after[k] > before[k]
    if not rule.numeric and classes <= _MOST_CLASSES_FOR_CORNERS:
        # The left counts stay within a box, and a convex gain peaks at one of its corners. Two are the edges.
        bound = max(scratch.marks[side, first], scratch.marks[side, last])
        for choice in range(1, (1 << classes) - 1):
            bits = choice
            for k in range(len(scale)):
                corner[k] = after[k] if bits & 1 else before[k]
                bits >>= 1 if after[k] > before[k] else 0
            bound = max(bound, pair_gain(rule, parent, scale, corner, side, vectors, pair))
        return bound
    if not rule.impurity:
        return np.inf
    # Adding rows never lowers weight × impurity, so leaving these rows out of both branches can only flatter a cut.
    set_pair(rule, scale, after, side, vectors, pair)
    for k in range(len(scale)):
        pair[0, k] = (before[k] + side * vectors[ABSENT, k]) * scale[k]
    return gain_of(rule, parent, pair)


@inlined
def _bound(rule: Rule, parent: Parent, scale: np.ndarray, first: int, last: int, sides: int, scratch: Scratch) -> float:
    """A gain that no threshold between two marked edges exceeds."""
    if not rule.concave:
        return np.inf
    bound = -np.inf
    for side in range(sides):
        bound = max(bound, _bound_on_side(rule, parent, scale, first, last, side, scratch))
    return bound


@inlined
def _mark(
    rule: Rule, parent: Parent, scale: np.ndarray, edge: int, present: int, n_rows: int, scratch: Scratch
) -> float:
    """Note the gains at an edge. Returns the best that is allowed."""
    best = -np.inf
    for side in range(1 + (present < n_rows)):
        gain = pair_gain(rule, parent, scale, scratch.sums[edge], side, scratch.vectors, scratch.pair)
        scratch.marks[side, edge] = gain
        if _is_allowed(rule, scratch.edges[edge], side, present, n_rows) and has_enough_weight(rule, scratch.pair):
            best = max(best, gain)
    return best


@inlined
def _shortlist(
    rule: Rule,
    parent: Parent,
    scale: np.ndarray,
    blocks: int,
    present: int,
    n_rows: int,
    floor: float,
    scratch: Scratch,
) -> tuple[int, float]:
    """List in `scratch.sequence` the blocks that may hold the best cut, with their edges marked. Returns how many
    they are, and the gain that a cut must reach."""
    stride, sides, listed = min(1 + blocks // 12, _MOST_BLOCKS_IN_A_STRETCH), 1 + (present < n_rows), 0
    for edge in range(0, blocks + stride, stride):
        floor = max(floor, _mark(rule, parent, scale, min(edge, blocks), present, n_rows, scratch))
    slack = 4 * parent.tolerance
    for first in range(0, blocks, stride):
        last = min(first + stride, blocks)
        if stride == 1 or _bound(rule, parent, scale, first, last, sides, scratch) >= floor - slack:
            for block in range(first, last):
                if block > first:
                    floor = max(floor, _mark(rule, parent, scale, block, present, n_rows, scratch))
                scratch.sequence[listed] = block
                listed += 1
    return listed, floor - slack


@step
def best_threshold(
    rule: Rule,
    parent: Parent,
    target: Answers,
    ranks: np.ndarray,
    repeats: bool,
    rows: np.ndarray,
    centre: float,
    floor: float,
    scratch: Scratch,
) -> tuple[float, int]:
    """The best gain and its cut, or -inf. Gains clearly below `floor` may be passed over."""
    sums, edges, at_edge, vectors, pair = scratch.sums, scratch.edges, scratch.marks, scratch.vectors, scratch.pair
    scale, left = target.scale, vectors[LEFT]
    present = count_present(ranks, rows) if repeats else len(rows)
    sides = 2 if present < len(rows) else 1
    blocks = _count_blocks(target, ranks, repeats, rows, present, centre, scratch)
    listed, floor = _shortlist(rule, parent, scale, blocks, present, len(rows), floor, scratch)
    best, best_cut = -np.inf, 0
    for block in scratch.sequence[:listed]:
        position, end = edges[block], edges[block + 1]
        inside = not repeats or ranks[rows[position]] != ranks[rows[end - 1]]
        if inside:
            bound = _bound(rule, parent, scale, block, block + 1, sides, scratch)
            inside = bound >= floor and bound > best + parent.tolerance / 2
        copy(sums[block], left)
        while position < end:
            following = end
            if inside:
                following = run_end(ranks, rows, position, end) if repeats else position + 1
            if following < end:
                add_rows(target, rows[position:following], centre, left)
            else:
                copy(sums[block + 1], left)
            position = following
            for side in range(sides):
                if _is_allowed(rule, position, side, present, len(rows)):
                    gain = at_edge[side, block + 1]
                    if position < end:
                        gain = pair_gain(rule, parent, scale, left, side, vectors, pair)
                    if beats(gain, best, parent.tolerance) and (
                        rule.min_weight == 0 or _is_heavy_enough(rule, scale, left, side, vectors, pair)
                    ):
                        best, best_cut = gain, 2 * position + side
                        copy(left, vectors[BEST])
    if best_cut & 1:
        add(vectors[BEST], vectors[ABSENT], vectors[BEST])
    return best, best_cut
