"""The best grouping of one category's levels at one node. Missing counts as a last level.

A cut above 0 is a bit for each level that goes left. A cut below 0 is `-(key * levels + count)`: the first `count`
levels, ordered by their share of class `key`, go one way. `EACH_LEVEL` gives every level its own branch.
"""

import numpy as np

from criteria.kernels.compiling import inlined, step
from criteria.kernels.rules import Rule, beats, has_enough_rows, has_enough_weight
from criteria.kernels.scratch import BEST, EXHAUSTIVE_LEVELS, LEFT, STACK, TOTAL, Scratch
from criteria.kernels.sorting import MISSING
from criteria.kernels.sums import RIGHT, Answers, Parent, add, add_rows, clear, copy, gain_of, pair_gain, run_end
from criteria.measures.arithmetic import weight

EACH_LEVEL = 0


@step
def count_levels(target: Answers, ranks: np.ndarray, rows: np.ndarray, centre: float, scratch: Scratch) -> int:
    sums, edges, total = scratch.sums, scratch.edges, scratch.vectors[TOTAL]
    levels = edges[0] = 0
    clear(total)
    while edges[levels] < len(rows):
        edges[levels + 1] = run_end(ranks, rows, edges[levels], len(rows))
        clear(sums[levels])
        add_rows(target, rows[edges[levels] : edges[levels + 1]], centre, sums[levels])
        add(total, sums[levels], total)
        levels += 1
    return levels


@inlined
def _comes_before(shares: np.ndarray, first: int, second: int) -> bool:
    return shares[first] < shares[second] or (shares[first] == shares[second] and first < second)


@step
def order_levels(numeric: bool, scale: np.ndarray, key: int, levels: int, scratch: Scratch) -> None:
    """Fill `scratch.sequence` with the levels by their share of class `key`, or by their mean."""
    shares, sequence, scaled = scratch.marks[0], scratch.sequence, scratch.pair[0]
    for level in range(levels):
        for k in range(len(scale)):
            scaled[k] = scratch.sums[level, k] * scale[k]
        shares[level], sequence[level] = scaled[key] / weight(scaled, numeric), level
    # Shell's sort, because kernels cannot allocate and numba's own sorts do.
    gap = levels
    while gap > 1:
        gap = max(gap * 5 // 11, 1)
        for position in range(gap, levels):
            level, to = sequence[position], position
            while to >= gap and _comes_before(shares, level, sequence[to - gap]):
                sequence[to] = sequence[to - gap]
                to -= gap
            sequence[to] = level


@inlined
def _every_grouping(rule: Rule, parent: Parent, scale: np.ndarray, levels: int, scratch: Scratch) -> tuple[float, int]:
    """Left groups in dictionary order, each with the first level: {a}, {a, b}, {a, b, c}, {a, c}."""
    sums, edges, vectors, chosen = scratch.sums, scratch.edges, scratch.vectors, scratch.sequence
    best, best_cut = -np.inf, 0
    depth = level = group = n_left = 0
    clear(vectors[STACK])
    while level < levels or depth > 1:
        if level < levels:
            left = vectors[STACK + depth + 1]
            add(vectors[STACK + depth], sums[level], left)
            chosen[depth] = level
            depth += 1
            n_left += edges[level + 1] - edges[level]
            group |= 1 << level
            if has_enough_rows(rule, n_left, edges[levels] - n_left):
                gain = pair_gain(rule, parent, scale, left, RIGHT, vectors, scratch.pair)
                if beats(gain, best, parent.tolerance) and has_enough_weight(rule, scratch.pair):
                    best, best_cut = gain, group
                    copy(left, vectors[BEST])
        else:
            depth -= 1
            level = chosen[depth]
            n_left -= edges[level + 1] - edges[level]
            group ^= 1 << level
        level += 1
    return best, best_cut


@inlined
def _ordered_groupings(
    rule: Rule, parent: Parent, scale: np.ndarray, levels: int, scratch: Scratch
) -> tuple[float, int, bool]:
    sums, edges, vectors = scratch.sums, scratch.edges, scratch.vectors
    total, left = vectors[TOTAL], vectors[LEFT]
    classes = 0
    for k in range(len(scale)):
        classes += total[k] > 0
    one_order = rule.numeric or classes <= 2
    best, best_cut, best_without_limit = -np.inf, 0, -np.inf
    for key in range(len(scale)):
        is_a_key = key == 1 if rule.numeric else total[key] > 0
        if not is_a_key:
            continue
        order_levels(rule.numeric, scale, key, levels, scratch)
        clear(left)
        n_left = 0
        for count in range(1, levels):
            level = scratch.sequence[count - 1]
            add(left, sums[level], left)
            n_left += edges[level + 1] - edges[level]
            gain = pair_gain(rule, parent, scale, left, RIGHT, vectors, scratch.pair)
            best_without_limit = max(best_without_limit, gain)
            is_allowed = has_enough_rows(rule, n_left, edges[levels] - n_left) and has_enough_weight(rule, scratch.pair)
            if is_allowed and beats(gain, best, parent.tolerance):
                best, best_cut = gain, -(key * levels + count)
                copy(left, vectors[BEST])
        if one_order:
            break
    is_exact = one_order and rule.concave and not beats(best_without_limit, best, parent.tolerance)
    return best, best_cut, not is_exact


@step
def best_grouping(
    rule: Rule, parent: Parent, scale: np.ndarray, ranks: np.ndarray, rows: np.ndarray, levels: int, scratch: Scratch
) -> tuple[float, int, bool]:
    """After `count_levels`: the best gain (or -inf), its cut, and whether a better one may have been missed."""
    if rule.multiway:
        for level in range(levels):
            if levels < 2 or not has_enough_rows(rule, scratch.edges[level + 1] - scratch.edges[level], len(rows)):
                return -np.inf, EACH_LEVEL, False
            for k in range(len(scale)):
                scratch.sums[level, k] *= scale[k]
        if not has_enough_weight(rule, scratch.sums[:levels]):
            return -np.inf, EACH_LEVEL, False
        return gain_of(rule, parent, scratch.sums[:levels]), EACH_LEVEL, False
    if levels - (ranks[rows[len(rows) - 1]] == MISSING) <= EXHAUSTIVE_LEVELS:
        gain, cut = _every_grouping(rule, parent, scale, levels, scratch)
        return gain, cut, False
    return _ordered_groupings(rule, parent, scale, levels, scratch)
