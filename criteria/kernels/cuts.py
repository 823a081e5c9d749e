"""The one split search: every feature's best cut at each of some nodes, and which feature wins."""

from typing import NamedTuple

import numpy as np

from criteria.kernels.compiling import inlined, kernel, step
from criteria.kernels.groupings import best_grouping, count_levels
from criteria.kernels.rules import Rule, beats, has_enough_rows, has_enough_weight
from criteria.kernels.scratch import BEST, TOTAL, Scratch
from criteria.kernels.sums import RIGHT, Answers, Parent, pair_gain, parent_of, set_pair
from criteria.kernels.thresholds import best_threshold
from criteria.measures.arithmetic import apply, weighted_impurity


class Sorted(NamedTuple):
    """The features in use, sorted. Other choices of features share the first two arrays."""

    order: np.ndarray
    """Rows by rising value, missing last. While a tree grows, each node owns the same slice of every row."""
    ranks: np.ndarray
    order_slots: np.ndarray
    """Each feature's row of `order`."""
    rank_slots: np.ndarray
    is_category: np.ndarray
    is_ordered: np.ndarray
    repeats: np.ndarray
    """Whether any value is repeated or missing. If none is, every position is a threshold."""

    @property
    def n_cells(self) -> int:
        return len(self.order_slots) * self.order.shape[1]

    def rows_by(self, feature: int) -> np.ndarray:
        return self.order[self.order_slots[feature]]

    def with_order(self, order: np.ndarray) -> "Sorted":
        """`order` has a row for each feature in use."""
        return self._replace(order=order, order_slots=np.arange(len(order)))


class Slices(NamedTuple):
    """Nodes, as slices of `Sorted.order`."""

    starts: np.ndarray
    ends: np.ndarray
    sums: np.ndarray
    means: np.ndarray


class Cuts(NamedTuple):
    """The search's result, with a row for each node and a column for each feature."""

    gains: np.ndarray
    """-inf where the feature cannot split."""
    scores: np.ndarray
    """The gains again, unless `Rule.final` scores the cuts."""
    cuts: np.ndarray
    approximate: np.ndarray
    tolerances: np.ndarray


@inlined
def is_grouped(rule: Rule, table: Sorted, feature: int) -> bool:
    """Levels that have an order are cut as a number is, unless each gets a branch."""
    return table.is_category[feature] and (rule.multiway or not table.is_ordered[feature])


@step
def _final_score(rule: Rule, parent: Parent, final_parent: float, branches: np.ndarray) -> float:
    if not rule.final_is_impurity:
        return apply(rule.final, branches)
    gain = final_parent - weighted_impurity(rule.final, branches, rule.numeric) / parent.weight
    return gain if gain > parent.tolerance else 0.0


@kernel
def search(
    rule: Rule,
    target: Answers,
    table: Sorted,
    nodes: Slices,
    floors: np.ndarray,
    start: int,
    stop: int,
    scratch: Scratch,
    found: Cuts,
) -> None:
    """Search the features from `start` to `stop`.

    `floors` is empty, or holds each node's best gain so far, and features that cannot reach it may then report too low
    a gain. Threads share it unguarded: a lost update only lowers a floor, which costs time and changes no winner.
    """
    for node in range(len(nodes.starts)):
        parent = parent_of(rule, target.scale, nodes.sums[node], scratch.pair[0])
        found.tolerances[node] = parent.tolerance
        final_parent = apply(rule.final, scratch.pair[0]) if rule.final_is_impurity else 0.0
        centre, floor = nodes.means[node], floors[node] if len(floors) else -np.inf
        for feature in range(start, stop):
            rows = table.order[table.order_slots[feature]][nodes.starts[node] : nodes.ends[node]]
            ranks = table.ranks[table.rank_slots[feature]]
            levels, approximate = 0, False
            if is_grouped(rule, table, feature):
                levels = count_levels(target, ranks, rows, centre, scratch)
                gain, cut, approximate = best_grouping(rule, parent, target.scale, ranks, rows, levels, scratch)
            else:
                repeats = table.repeats[feature]
                gain, cut = best_threshold(rule, parent, target, ranks, repeats, rows, centre, floor, scratch)
            if -np.inf < gain <= parent.tolerance:
                gain = 0.0
            score = gain
            if rule.final and gain > 0:
                set_pair(rule, target.scale, scratch.vectors[BEST], RIGHT, scratch.vectors, scratch.pair)
                branches = scratch.sums[:levels] if levels and rule.multiway else scratch.pair
                score = _final_score(rule, parent, final_parent, branches)
            if len(floors) and gain > floor:
                floor = floors[node] = gain
            found.gains[node, feature], found.scores[node, feature] = gain, score
            found.cuts[node, feature], found.approximate[node, feature] = cut, approximate


@kernel
def score_cuts(
    rule: Rule,
    scale: np.ndarray,
    lefts: np.ndarray,
    left_rows: np.ndarray,
    n_rows: int,
    scratch: Scratch,
    gains: np.ndarray,
    allowed: np.ndarray,
) -> None:
    """The gain of every two-way split in `lefts`, and whether a tree may take it. The node's sums are in `scratch`."""
    parent = parent_of(rule, scale, scratch.vectors[TOTAL], scratch.pair[0])
    for i in range(len(lefts)):
        gain = pair_gain(rule, parent, scale, lefts[i], RIGHT, scratch.vectors, scratch.pair)
        gains[i] = gain if gain > parent.tolerance else 0.0
        allowed[i] = has_enough_rows(rule, left_rows[i], n_rows - left_rows[i]) and has_enough_weight(
            rule, scratch.pair
        )


@kernel
def judge(rule: Rule, found: Cuts, eligible: np.ndarray, best: np.ndarray, winners: np.ndarray) -> None:
    """Mark the features that may win and those tied for best. The first of these wins, and -1 where none splits."""
    for node in range(len(winners)):
        gains, scores, tolerance = found.gains[node], found.scores[node], found.tolerances[node]
        total, splitting, top = 0.0, 0, -np.inf
        for feature in range(len(gains)):
            if gains[feature] > -np.inf:
                total += gains[feature]
                splitting += 1
        for feature in range(len(gains)):
            below_average = rule.final != 0 and beats(total / max(splitting, 1), gains[feature], tolerance)
            eligible[node, feature] = gains[feature] > -np.inf and not below_average
            if eligible[node, feature]:
                top = max(top, scores[feature])
        winners[node] = -1
        for feature in range(len(gains) - 1, -1, -1):
            best[node, feature] = eligible[node, feature] and not beats(top, scores[feature], tolerance)
            if best[node, feature]:
                winners[node] = feature
