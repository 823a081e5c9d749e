"""A dataset made ready for the kernels. The gain table, the sweep and the grower all search through this."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from criteria.dataset.dataset import Dataset
from criteria.dataset.features import Feature
from criteria.errors import InputError
from criteria.kernels import dividing, sums
from criteria.kernels.compiling import address
from criteria.kernels.cuts import Cuts, Slices, Sorted, judge, search
from criteria.kernels.dividing import Runs
from criteria.kernels.rules import Rule
from criteria.kernels.scratch import Scratch, new_scratch
from criteria.kernels.sums import Answers
from criteria.kernels.threads import share
from criteria.measures.arithmetic import TIE
from criteria.measures.criterion import Criterion
from criteria.measures.registry import refuse
from criteria.search.splits import Grouping, Split, cut_at, threshold_between

_NO_FLOATS, _NO_LABELS = np.empty(0), np.empty(0, np.uint8)


@dataclass(frozen=True, slots=True)
class Constraints:
    """Which splits a search may choose from."""

    multiway: bool = False
    min_rows: int = 1
    min_weight: float = 0.0


FREE = Constraints()


class Judged(NamedTuple):
    found: Cuts
    eligible: np.ndarray
    best: np.ndarray
    winners: np.ndarray


def judged(rule: Rule, found: Cuts) -> Judged:
    shape = found.gains.shape
    result = Judged(found, np.empty(shape, bool), np.empty(shape, bool), np.empty(shape[0], np.int64))
    judge(rule, *result)
    return result


def rule_for(criterion: Criterion, constraints: Constraints = FREE, *, searching: bool = True) -> Rule:
    """Without `searching`, the rule scores every cut by the criterion itself, even if another one picks its cuts."""
    cutter = criterion.cut_by if searching and criterion.cut_by else criterion
    has_final = cutter is not criterion
    return Rule(
        impurity=address(cutter) if cutter.impurity else 0,
        statistic=address(cutter) if cutter.statistic else 0,
        final=address(criterion) if has_final else 0,
        final_is_impurity=has_final and criterion.impurity is not None,
        numeric=cutter.numeric,
        concave=bool(cutter.concave),
        grows_with_rows=bool(cutter.grows_with_rows),
        multiway=bool(constraints.multiway),
        min_rows=int(constraints.min_rows),
        min_weight=constraints.min_weight * (1 - TIE),
    )


def require_fit(data: Dataset, criterion: Criterion, multiway: bool) -> None:
    refuse(criterion, data.obstacle(criterion, multiway))


def pick(nodes: Slices, which: np.ndarray) -> Slices:
    return Slices(nodes.starts[which], nodes.ends[which], nodes.sums[which], nodes.means[which])


class Searcher:
    def __init__(self, data: Dataset) -> None:
        if not data.n_rows:
            raise InputError("There are no rows to split.")
        self.data = data
        labels, values = (data.y, _NO_FLOATS) if data.y.dtype == _NO_LABELS.dtype else (_NO_LABELS, data.y)
        bits = sums.packed(labels if len(data.classes) == 2 else _NO_LABELS)
        self.target = Answers(labels, bits, values, _NO_FLOATS if data.weights is None else data.weights, data.scale)
        self.most_runs = np.array([max(len(feature.levels) + 1, 3) for feature in data.columns.features])
        self._scratches: dict[int, Scratch] = {}

    @cached_property
    def table(self) -> Sorted:
        """The sorted order of the rows in use. For a whole table it is the dataset's own, so never write to it."""
        if self.data.n_rows == len(self.data.y):
            return self.data.columns.sorted
        kept = np.zeros(len(self.data.y), np.uint8)
        kept[self.data.rows] = 1
        return self.table_of(kept)

    def table_of(self, copies: np.ndarray) -> Sorted:
        """`copies` has a byte for each row of the frame, and adds up to the rows in use."""
        whole = self.data.columns.sorted
        order = np.empty((len(whole.order_slots), self.data.n_rows), np.uint32)

        def work(_thread: int, start: int, stop: int) -> None:
            dividing.keep_rows(whole.order, whole.order_slots[start:stop], order[start:stop], copies)

        share(work, len(order), whole.n_cells)
        return whole.with_order(order)._replace(repeats=whole.repeats | (copies.max() > 1))

    def scratch(self, thread: int) -> Scratch:
        if thread not in self._scratches:
            width = len(self.target.scale)
            self._scratches[thread] = new_scratch(self.data.n_rows, int(self.most_runs.max()), width)
        return self._scratches[thread]

    def summarise(self, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[Slices, np.ndarray]:
        """Slices of `rows` as nodes, and which of them are pure."""
        nodes = Slices(starts, ends, np.zeros((len(starts), len(self.target.scale))), np.empty(len(starts)))
        pure = np.empty(len(starts), bool)
        sums.summarise(self.target, rows, *nodes, pure)
        return nodes, pure

    @cached_property
    def root(self) -> tuple[Slices, np.ndarray]:
        return self.summarise(self.data.rows.astype(np.uint32), np.array([0]), np.array([self.data.n_rows]))

    def sum_slices(self, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The sums of slices of `rows`, before class weights, and centred on the mean of all rows in use."""
        result = np.zeros((len(starts), len(self.target.scale)))
        sums.sum_slices(self.target, rows, starts, ends, self.root[0].means[0], result)
        return result

    def search(self, rule: Rule, table: Sorted, nodes: Slices, winner_only: bool) -> Judged:
        shape = len(nodes.starts), len(table.order_slots)
        found = Cuts(
            np.empty(shape), np.empty(shape), np.empty(shape, np.int64), np.empty(shape, bool), np.empty(shape[0])
        )

        # C4.5's rule needs every feature's own best gain, for the average.
        floors = np.full(shape[0], -np.inf) if winner_only and not rule.final else _NO_FLOATS

        def work(thread: int, start: int, stop: int) -> None:
            search(rule, self.target, table, nodes, floors, start, stop, self.scratch(thread), found)

        share(work, shape[1], table.n_cells)
        return judged(rule, found)

    def spell_out(self, rule: Rule, table: Sorted, nodes: Slices, features: np.ndarray, cuts: np.ndarray) -> Runs:
        """The runs of one cut for each of `nodes`."""
        room = np.empty((3, np.minimum(self.most_runs[features], nodes.ends - nodes.starts + 1).sum()), np.int64)
        runs = Runs(np.empty(len(cuts) + 1, np.int64), room[0], room[1], room[2], np.empty(len(cuts), np.int64))
        dividing.spell_out(rule, self.target, table, nodes, features, cuts, self.scratch(0), runs)
        return runs

    def splits_of(self, rule: Rule, table: Sorted, runs: Runs, positions: np.ndarray) -> Iterator[Split]:
        """The questions that spelled-out cuts ask, given the position of each one's feature."""
        columns, firsts = self.data.columns, runs.first.tolist()
        ends, branches = runs.ends[: firsts[-1]].tolist(), runs.branches[: firsts[-1]].tolist()
        slots, n_branches = table.order_slots.tolist(), runs.n_branches.tolist()
        for position, first, last, count in zip(positions.tolist(), firsts, firsts[1:], n_branches, strict=False):
            feature, values, slot = columns.features[position], columns.values[position], slots[position]
            if feature.kind == "category" and (rule.multiway or not feature.is_ordered):
                levels = values[table.order[slot, runs.starts[first:last]]].tolist()
                yield _grouping(feature, levels, branches[first:last], count)
                continue
            middle, present, end = ends[first:last]
            if middle == present:
                yield cut_at(feature, np.inf, 1)
                continue
            low, high = values.item(table.order.item(slot, middle - 1)), values.item(table.order.item(slot, middle))
            yield cut_at(feature, threshold_between(feature, low, high), branches[last - 1] if present < end else None)


def _grouping(feature: Feature, levels: list[float], branches: list[int], n_branches: int) -> Grouping:
    groups: list[list[int]] = [[] for _ in range(n_branches)]
    missing = None
    for level, branch in zip(levels, branches, strict=True):
        if level == level:
            groups[branch].append(int(level))
        else:
            missing = branch
    return Grouping(feature, tuple(map(tuple, groups)), missing)
