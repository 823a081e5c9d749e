"""The one split search: every feature's best cut at each of some nodes, and which feature wins."""

from typing import NamedTuple

import numpy as np

from criteria.kernels.compiling import kernel
from criteria.kernels.groupings import best_grouping, count_levels
from criteria.kernels.scratch import BEST, Scratch
from criteria.kernels.sums import RIGHT, Rule, Target, parent_of, set_pair
from criteria.kernels.thresholds import best_threshold
from criteria.measures.arithmetic import apply


class Sorted(NamedTuple):
    """The features, encoded. The first two arrays have a row for each feature."""

    order: np.ndarray
    """Rows by rising value, missing last. While a tree grows, each node owns the same slice of every row."""
    ranks: np.ndarray
    is_category: np.ndarray
    repeats: np.ndarray
    """Whether any value is repeated or missing. If none is, every position is a threshold."""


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


@kernel
def search(
    rule: Rule,
    target: Target,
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
        centre, floor = nodes.means[node], floors[node] if len(floors) else -np.inf
        for feature in range(start, stop):
            rows, ranks = table.order[feature][nodes.starts[node] : nodes.ends[node]], table.ranks[feature]
            levels, approximate = 0, False
            if table.is_category[feature]:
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
                score = apply(rule.final, scratch.sums[:levels] if levels and rule.multiway else scratch.pair)
            if len(floors) and gain > floor:
                floor = floors[node] = gain
            found.gains[node, feature], found.scores[node, feature] = gain, score
            found.cuts[node, feature], found.approximate[node, feature] = cut, approximate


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
            below_average = rule.final != 0 and gains[feature] < total / splitting - tolerance
            eligible[node, feature] = gains[feature] > -np.inf and not below_average
            if eligible[node, feature]:
                top = max(top, scores[feature])
        winners[node] = -1
        for feature in range(len(gains) - 1, -1, -1):
            best[node, feature] = eligible[node, feature] and scores[feature] >= top - tolerance
            if best[node, feature]:
                winners[node] = feature
