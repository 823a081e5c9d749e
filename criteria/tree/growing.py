"""Growing a tree, a whole depth at a time: search the open nodes, split them, and move their rows."""

from typing import Any

import numpy as np

from criteria.dataset.dataset import Dataset
from criteria.kernels import dividing
from criteria.kernels.cuts import Slices, Sorted
from criteria.kernels.dividing import Runs
from criteria.kernels.routing import NODE
from criteria.kernels.threads import share
from criteria.measures.criterion import Criterion
from criteria.measures.registry import defaults, find
from criteria.search.searcher import Constraints, Searcher, pick, require_fit, rule_for
from criteria.tree.flat import Flat, Questions, join, linked
from criteria.tree.nodes import Stop
from criteria.tree.ranking import past_the_limit, weighted_gains
from criteria.tree.recipe import Growth, Recipe
from criteria.tree.tree import Tree

_OPEN = 0


def grow(data: Dataset, criterion: str | Criterion | None = None, **growth: Any) -> Tree:
    """The tree that takes the best split at every node. The criterion defaults to Gini, or squared error.

    `growth` takes the fields of `Growth`, such as `max_depth` and `max_leaves`.
    """
    return grow_with(data, defaults(data.task)[0] if criterion is None else find(criterion), Growth(**growth))


def grow_with(data: Dataset, criterion: Criterion, growth: Growth, constraints: Constraints | None = None) -> Tree:
    """`constraints` are for a part of a larger tree, whose rows they were worked out from."""
    require_fit(data, criterion, growth.multiway)
    flat = _Grower(data, criterion, growth, constraints or growth.constraints(data)).grow()
    tree = Tree(flat, Recipe(criterion, growth, data.outcome.weighting), data.columns.features, data.outcome)
    return tree.with_at_most(growth.max_leaves)


class _Grower:
    def __init__(self, data: Dataset, criterion: Criterion, growth: Growth, constraints: Constraints) -> None:
        self.searcher, self.criterion, self.growth, self.outcome = Searcher(data), criterion, growth, data.outcome
        self.rule = rule_for(criterion, constraints)
        self.questions = Questions()
        self.sides, self.branches = np.empty(len(data.y) // 32 + 1, np.uint32), np.empty(len(data.y), np.uint32)
        self.spares: dict[int, tuple[np.ndarray, np.ndarray]] = {}
        self.n_searched, self.next_count = 0, 0.0
        self.generations: list[np.ndarray] = []
        self.sums: list[np.ndarray] = []

    def grow(self) -> Flat:
        slices, pure = self.searcher.root
        if self._add_generation(slices, pure)[0]:
            table = self.searcher.table
            # The whole table's order belongs to the dataset, so the first move is into an array of our own.
            is_shared = table is self.searcher.data.columns.sorted
            order = np.empty((len(table.order_slots), table.order.shape[1]), np.uint32) if is_shared else table.order
            regrouped = table.with_order(order)
            while cut := self._split(table, slices):
                slices, table = self._divide(table, order, *cut), regrouped
        return linked(join(self.generations), np.concatenate(self.sums), self.questions.levels).mark_largest(
            self.outcome
        )

    def _add_generation(self, slices: Slices, pure: np.ndarray) -> np.ndarray:
        """New nodes, each with the reason why it is not worth searching, if there is one. Returns which are open."""
        nodes, rows = np.zeros(len(pure), NODE), slices.ends - slices.starts
        nodes["rows"], nodes["mean"], stops = rows, slices.means, nodes["stop"]
        stops[rows < max(self.growth.min_samples_split, 2 * self.growth.min_samples_leaf)] = Stop.TOO_FEW_ROWS.value
        if len(self.generations) == self.growth.max_depth:
            stops[:] = Stop.DEPTH.value
        stops[pure] = Stop.PURE.value
        self.generations.append(nodes)
        self.sums.append(slices.sums)
        return stops == _OPEN

    def _split(self, table: Sorted, slices: Slices) -> tuple[np.ndarray, Runs] | None:
        """Give each open node its question, or its reason to stop. Returns the winning features and their runs."""
        nodes = self.generations[-1]
        at = (nodes["stop"] == _OPEN).nonzero()[0]
        if not len(at):
            return None
        slices = pick(slices, at)
        found, _, _, winners = self.searcher.search(self.rule, table, slices, winner_only=True)
        won = np.arange(len(at)), winners
        gains, cuts, stops = found.scores[won], found.cuts[won], np.zeros(len(at), np.int8)
        if self.growth.min_gain:
            stops[gains < self.growth.min_gain - found.tolerances] = Stop.SMALL_GAIN.value
        if not self.growth.split_on_zero_gain:
            stops[gains == 0] = Stop.ZERO_GAIN.value
        stops[winners < 0] = Stop.NO_SPLIT.value
        if self._is_time_to_count_leaves(len(at)):
            stops[self._past_the_limit(at, np.where(stops == _OPEN, gains, -1))] = Stop.LEAF_LIMIT.value
        nodes["stop"][at], nodes["approximate"][at] = (
            stops,
            found.approximate.any(axis=1) & (stops != Stop.LEAF_LIMIT.value),
        )
        if stops.any():
            going = stops == _OPEN
            at, slices, winners, gains, cuts = at[going], pick(slices, going), winners[going], gains[going], cuts[going]
        if not len(at):
            return None
        runs = self.searcher.spell_out(self.rule, table, slices, winners, cuts)
        nodes["feature"][at], nodes["gain"][at], nodes["n_children"][at] = winners, gains, runs.n_branches
        self.questions.write(nodes, at, list(self.searcher.splits_of(self.rule, table, runs, winners)))
        return winners, runs

    def _is_time_to_count_leaves(self, n_open: int) -> bool:
        """Ranking every node at every depth would be quadratic in a deep, thin tree, so it waits for a quarter more."""
        self.n_searched += n_open
        if self.growth.max_leaves is None or self.n_searched < max(self.growth.max_leaves, self.next_count):
            return False
        self.next_count = 1.25 * self.n_searched
        return True

    def _past_the_limit(self, at: np.ndarray, gains: np.ndarray) -> np.ndarray:
        """Which of the newest nodes best-first growth cannot reach, given their gains, or -1 where they stop anyway.

        Deeper splits and wider ones can only put a node's turn off, so those that miss it now are out for good. Others
        may still miss it, and are closed when the tree is whole.
        """
        assert self.growth.max_leaves is not None
        nodes, sums = join(self.generations), np.concatenate(self.sums) * self.outcome.scale
        at = at + len(nodes) - len(self.generations[-1])
        nodes["gain"][at], nodes["n_children"][at] = gains, np.where(gains < 0, 0, 2)
        worth = weighted_gains(self.criterion, nodes["gain"], self.outcome.weight(sums))
        return past_the_limit(worth, nodes["n_children"], self.growth.max_leaves)[at]

    def _divide(self, table: Sorted, order: np.ndarray, features: np.ndarray, runs: Runs) -> Slices:
        """Make the children, and regroup `order` so that each of them is a slice of it."""
        counts, slots = runs.n_branches, table.order_slots
        ends = counts.cumsum()
        firsts, edges = ends - counts, np.zeros((2, ends[-1]), np.int64)
        dividing.assign(table.order, slots[features], runs, self.sides, self.branches, edges)
        self._partition(table.order, slots[:1], order[:1], firsts, counts, edges)
        slices, pure = self.searcher.summarise(order[0], edges[0], edges[1])
        # One feature's order is enough to sum the children. The others matter only where growth goes on.
        goes_on = np.logical_or.reduceat(self._add_generation(slices, pure), firsts)
        self._partition(table.order, slots[1:], order[1:], firsts[goes_on], counts[goes_on], edges)
        return slices

    def _partition(
        self,
        source: np.ndarray,
        slots: np.ndarray,
        order: np.ndarray,
        firsts: np.ndarray,
        counts: np.ndarray,
        edges: np.ndarray,
    ) -> None:
        def work(thread: int, start: int, stop: int) -> None:
            if thread not in self.spares:
                cursors = np.empty(self.searcher.most_runs.max(), np.int64)
                self.spares[thread] = np.empty(order.shape[1], np.uint32), cursors
            moves = firsts, counts, edges, self.sides, self.branches
            dividing.partition(source, slots[start:stop], order[start:stop], *moves, *self.spares[thread])

        share(work, len(order), order.size)
