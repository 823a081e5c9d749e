"""Growing a tree, a whole depth at a time: search the open nodes, split them, and move their rows."""

import numpy as np

from criteria.dataset.dataset import Dataset
from criteria.kernels import dividing
from criteria.kernels.cuts import Slices, Sorted
from criteria.kernels.dividing import Runs
from criteria.kernels.routing import NODE
from criteria.kernels.threads import share
from criteria.measures.criterion import Criterion
from criteria.measures.registry import defaults, find
from criteria.search.searcher import Searcher, pick, require_fit, rule_for
from criteria.tree.flat import Flat, Questions, join, linked
from criteria.tree.nodes import Stop
from criteria.tree.recipe import Growth, Recipe
from criteria.tree.tree import Tree

_OPEN = 0


def grow(
    data: Dataset,
    criterion: str | Criterion | None = None,
    *,
    max_depth: int | None = None,
    min_samples_leaf: int = 1,
    min_samples_split: int = 2,
    min_gain: float = 0.0,
    multiway: bool = False,
    split_on_zero_gain: bool = False,
) -> Tree:
    """The tree that takes the best split at every node. The criterion defaults to Gini, or squared error."""
    growth = Growth(max_depth, min_samples_leaf, min_samples_split, min_gain, multiway, split_on_zero_gain)
    return grow_with(data, defaults(data.task)[0] if criterion is None else find(criterion), growth)


def grow_with(data: Dataset, criterion: Criterion, growth: Growth) -> Tree:
    require_fit(data, criterion, growth.multiway)
    flat = _Grower(data, criterion, growth).grow()
    recipe = Recipe(criterion, growth, balanced=data.class_weights is not None)
    return Tree(flat, recipe, data.columns.features, data.target, data.classes, data.scale)


class _Grower:
    def __init__(self, data: Dataset, criterion: Criterion, growth: Growth) -> None:
        self.searcher, self.growth = Searcher(data), growth
        self.rule = rule_for(criterion, growth.multiway, growth.min_samples_leaf)
        self.questions = Questions()
        self.sides, self.branches = np.empty(len(data.y) // 32 + 1, np.uint32), np.empty(len(data.y), np.uint32)
        self.spares: dict[int, tuple[np.ndarray, np.ndarray]] = {}

    def grow(self) -> Flat:
        slices, pure = self.searcher.root
        generations, sums = [self._records(slices, pure, depth=0)], [slices.sums]
        if generations[0]["stop"][0] == _OPEN:
            table = self.searcher.table
            # The whole table's order belongs to the dataset, so the first move is into an array of our own.
            is_shared = table is self.searcher.data.columns.sorted
            order = np.empty_like(table.order) if is_shared else table.order
            while cut := self._split(table, generations[-1], slices):
                children, slices = self._divide(table, order, *cut, depth=len(generations))
                generations.append(children)
                sums.append(slices.sums)
                table = table._replace(order=order)
        return linked(join(generations), np.concatenate(sums), self.questions.levels).mark_largest(self.rule.numeric)

    def _records(self, slices: Slices, pure: np.ndarray, depth: int) -> np.ndarray:
        """New nodes, each either open or with the reason why it is not worth searching."""
        nodes, rows = np.zeros(len(pure), NODE), slices.ends - slices.starts
        nodes["rows"], nodes["mean"], stops = rows, slices.means, nodes["stop"]
        stops[rows < max(self.growth.min_samples_split, 2 * self.growth.min_samples_leaf)] = Stop.TOO_FEW_ROWS.value
        if depth == self.growth.max_depth:
            stops[:] = Stop.DEPTH.value
        stops[pure] = Stop.PURE.value
        return nodes

    def _split(self, table: Sorted, nodes: np.ndarray, slices: Slices) -> tuple[np.ndarray, Runs] | None:
        """Give each open node its question, or its reason to stop. Returns the winning features and their runs."""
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
        nodes["stop"][at], nodes["approximate"][at] = stops, found.approximate[won]
        if stops.any():
            going = stops == _OPEN
            at, slices, winners, gains, cuts = at[going], pick(slices, going), winners[going], gains[going], cuts[going]
        if not len(at):
            return None
        runs = self.searcher.spell_out(self.rule, table, slices, winners, cuts)
        nodes["feature"][at], nodes["gain"][at], nodes["n_children"][at] = winners, gains, runs.n_branches
        splits = [self.searcher.split_of(table, runs, i, f) for i, f in enumerate(winners.tolist())]
        self.questions.write(nodes, at, splits)
        return winners, runs

    def _divide(
        self, table: Sorted, order: np.ndarray, features: np.ndarray, runs: Runs, depth: int
    ) -> tuple[np.ndarray, Slices]:
        """Make the children, and regroup `order` so that each of them is a slice of it."""
        counts = runs.n_branches
        ends = counts.cumsum()
        firsts, edges = ends - counts, np.zeros((2, ends[-1]), np.int64)
        dividing.assign(table.order, features, runs, self.sides, self.branches, edges)
        self._partition(table.order[:1], order[:1], firsts, counts, edges)
        slices, pure = self.searcher.summarise(order[0], edges[0], edges[1])
        children = self._records(slices, pure, depth)
        # One feature's order is enough to sum the children. The others matter only where growth goes on.
        goes_on = np.logical_or.reduceat(children["stop"] == _OPEN, firsts)
        self._partition(table.order[1:], order[1:], firsts[goes_on], counts[goes_on], edges)
        return children, slices

    def _partition(
        self, source: np.ndarray, order: np.ndarray, firsts: np.ndarray, counts: np.ndarray, edges: np.ndarray
    ) -> None:
        def work(thread: int, start: int, stop: int) -> None:
            if thread not in self.spares:
                cursors = np.empty(self.searcher.most_runs.max(), np.int64)
                self.spares[thread] = np.empty(order.shape[1], np.uint32), cursors
            moves = firsts, counts, edges, self.sides, self.branches
            dividing.partition(source[start:stop], order[start:stop], *moves, *self.spares[thread])

        share(work, len(order), order.size)
