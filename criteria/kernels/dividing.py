"""Carrying out cuts: which rows go down which branch, and moving them there in every feature's order."""

from typing import NamedTuple

import numpy as np

from criteria.kernels.compiling import inlined, kernel, step
from criteria.kernels.cuts import Slices, Sorted, is_grouped
from criteria.kernels.groupings import EACH_LEVEL, count_levels, order_levels
from criteria.kernels.rules import Rule
from criteria.kernels.scratch import Scratch
from criteria.kernels.sums import Answers, bit, set_bit
from criteria.kernels.thresholds import count_present


class Runs(NamedTuple):
    """Cuts spelled out as stretches of the cut feature's order that go down one branch.

    A category has a run for each level. A number has three, which may be empty: low, high and missing.
    """

    first: np.ndarray
    """Cut `i` owns the runs from `first[i]` to `first[i + 1]`."""
    starts: np.ndarray
    ends: np.ndarray
    branches: np.ndarray
    n_branches: np.ndarray


@step
def _spell_grouping(rule: Rule, scale: np.ndarray, cut: int, levels: int, scratch: Scratch, to: np.ndarray) -> None:
    if cut >= 0:
        for level in range(levels):
            to[level] = level if cut == EACH_LEVEL else 1 - (cut >> level & 1)
        return
    order_levels(rule.numeric, scale, -cut // levels, levels, scratch)
    for position in range(levels):
        to[scratch.sequence[position]] = position >= -cut % levels
    flip = to[0]
    for level in range(levels):
        to[level] ^= flip


@kernel
def spell_out(
    rule: Rule,
    target: Answers,
    table: Sorted,
    nodes: Slices,
    features: np.ndarray,
    cuts: np.ndarray,
    scratch: Scratch,
    runs: Runs,
) -> None:
    run = runs.first[0] = 0
    for node in range(len(features)):
        start, feature, cut, edges = nodes.starts[node], features[node], cuts[node], scratch.edges
        rows = table.order[table.order_slots[feature]][start : nodes.ends[node]]
        ranks, branches = table.ranks[table.rank_slots[feature]], runs.branches[run:]
        if is_grouped(rule, table, feature):
            count = count_levels(target, ranks, rows, nodes.means[node], scratch)
            _spell_grouping(rule, target.scale, cut, count, scratch, branches)
            runs.n_branches[node] = count if cut == EACH_LEVEL else 2
        else:
            count, runs.n_branches[node] = 3, 2
            edges[0], edges[1], edges[2], edges[3] = 0, cut >> 1, count_present(ranks, rows), len(rows)
            branches[0], branches[1], branches[2] = 0, 1, 1 - (cut & 1)
        for i in range(count):
            runs.starts[run + i], runs.ends[run + i] = start + edges[i], start + edges[i + 1]
        run += count
        runs.first[node + 1] = run


@kernel
def assign(
    order: np.ndarray, slots: np.ndarray, runs: Runs, sides: np.ndarray, branches: np.ndarray, edges: np.ndarray
) -> None:
    """Note each row's branch, and in `edges` each child's start and end. Two-way cuts use `sides`, a bit a row."""
    child = 0
    for node in range(len(slots)):
        count, rows = runs.n_branches[node], order[slots[node]]
        for run in range(runs.first[node], runs.first[node + 1]):
            branch, inside = runs.branches[run], rows[runs.starts[run] : runs.ends[run]]
            edges[1, child + branch] += len(inside)
            for i in range(len(inside)):
                if count == 2:
                    set_bit(sides, inside[i], branch)
                else:
                    branches[inside[i]] = branch
        position = runs.starts[runs.first[node]]
        for _ in range(count):
            edges[0, child] = position
            position += edges[1, child]
            edges[1, child] = position
            child += 1


@inlined
def _split_in_two(rows: np.ndarray, sides: np.ndarray, to: np.ndarray, spare: np.ndarray) -> np.uint64:
    """Rows of side 0 go to the front of `to`, and the others to `spare`. No jumps: the side is unpredictable."""
    n_left = n_right = np.uint64(0)
    for i in range(len(rows)):
        row = rows[i]
        side = bit(sides, row)
        to[n_left] = spare[n_right] = row
        n_left += np.uint64(1) - side
        n_right += side
    return n_left


@kernel
def partition(
    source: np.ndarray,
    slots: np.ndarray,
    order: np.ndarray,
    first_children: np.ndarray,
    n_branches: np.ndarray,
    edges: np.ndarray,
    sides: np.ndarray,
    branches: np.ndarray,
    spare: np.ndarray,
    cursors: np.ndarray,
) -> None:
    """Regroup each parent's slice by branch, keeping the rows sorted within a branch. `source` may be `order`."""
    for feature in range(len(order)):
        for node in range(len(first_children)):
            child, count = first_children[node], n_branches[node]
            start, end = edges[0, child], edges[1, child + count - 1]
            rows, to = source[slots[feature]][start:end], order[feature][start:end]
            if count == 2:
                to = to[np.int64(_split_in_two(rows, sides, to, spare)) :]
            else:
                for branch in range(count):
                    cursors[branch] = edges[0, child + branch] - start
                for i in range(len(rows)):
                    spare[cursors[branches[rows[i]]]] = rows[i]
                    cursors[branches[rows[i]]] += 1
            for i in range(len(to)):
                to[i] = spare[i]


@kernel
def keep_rows(source: np.ndarray, slots: np.ndarray, order: np.ndarray, copies: np.ndarray) -> None:
    """The sorted order with so many copies of each row, without sorting again."""
    for feature in range(len(order)):
        rows, to, count, i = source[slots[feature]], order[feature], np.uint64(0), np.uint64(0)
        while count < np.uint64(len(to)):
            to[count] = rows[i]
            for extra in range(1, copies[rows[i]]):
                to[count + np.uint64(extra)] = rows[i]
            count += np.uint64(copies[rows[i]])
            i += np.uint64(1)
