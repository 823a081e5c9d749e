"""Cost-complexity pruning. One pass finds the level at which every fork collapses; any pruned tree is then a cut."""

import heapq
from dataclasses import dataclass, replace

import numpy as np

from criteria.criterion import TIE, Criterion, Task
from criteria.errors import InputError
from criteria.measures import MISCLASSIFICATION, SQUARED_ERROR
from criteria.registry import find, refuse
from criteria.search.searcher import impurities
from criteria.tree.nodes import Stop
from criteria.tree.recipe import Pruning
from criteria.tree.tree import Tree


def default_cost(task: Task) -> Criterion:
    """The error that the tree makes, as CART and rpart prune by."""
    return SQUARED_ERROR if task == "regression" else MISCLASSIFICATION


@dataclass(frozen=True, eq=False)
class PruningPath:
    """The nested best subtrees of a tree. Subtree `i` is the best from `alphas[i]` up to the next alpha."""

    tree: Tree
    cost: Criterion
    alphas: np.ndarray
    collapses_at: np.ndarray
    """For each fork, in the order of `tree.flat.forks`: the least alpha at which it is gone."""
    tolerance: float

    def total(self, at_nodes: np.ndarray, alphas: np.ndarray | None = None) -> np.ndarray:
        """For each alpha, the sum over that subtree's leaves of a quantity known at every node."""
        alphas, flat = self.alphas if alphas is None else alphas, self.tree.flat
        change = (np.bincount(flat.parents[1:], at_nodes[1:], len(at_nodes)) - at_nodes)[flat.forks]
        order = np.argsort(-self.collapses_at, kind="stable")
        standing = np.searchsorted(-self.collapses_at[order], -(alphas + self.tolerance))
        return at_nodes[0] + np.concatenate([[0], change[order].cumsum()])[standing]

    @property
    def n_leaves(self) -> np.ndarray:
        return self.total(np.ones(self.tree.n_nodes)).round().astype(int)

    def position(self, alpha: float) -> int:
        """Which subtree an alpha selects."""
        return int(np.searchsorted(self.alphas, alpha + self.tolerance, side="right")) - 1

    def pruned(self, alpha: float) -> Tree:
        recipe = replace(self.tree.recipe, pruning=Pruning(alpha, self.cost))
        gone = self.tree.flat.forks[self.collapses_at <= alpha + self.tolerance]
        return replace(self.tree.closed(gone, Stop.PRUNED), recipe=recipe)


def pruning_path(tree: Tree, cost: str | Criterion | None = None) -> PruningPath:
    cost = default_cost(tree.task) if cost is None else find(cost)
    refuse(cost, cost.obstacle(tree.task, len(tree.classes)))
    if cost.impurity is None:
        raise InputError(f"{cost.label} has no impurity of one node, so it cannot be a pruning cost.")
    costs = impurities(cost, tree.sums) * tree.weights / tree.weights[0]
    levels, flat = _own_levels(tree, costs), tree.flat
    for generation in flat.generations[1:]:
        levels[generation] = np.minimum(levels[generation], levels[flat.parents[generation]])
    collapses_at, tolerance = levels[flat.forks], TIE * float(costs[0])
    rising = np.sort(np.concatenate([[0], collapses_at]))
    # Links that are equal but for rounding collapse together.
    alphas = rising[np.concatenate([[True], np.diff(rising) > tolerance])]
    return PruningPath(tree, cost, alphas, collapses_at, tolerance)


def prune(tree: Tree, alpha: float, cost: str | Criterion | None = None) -> Tree:
    """The smallest subtree with the least `cost + alpha × leaves`."""
    return pruning_path(tree, cost).pruned(alpha)


def _own_levels(tree: Tree, costs: np.ndarray) -> np.ndarray:
    """For each fork, the alpha at which a leaf costs no more than the best subtree below it.

    Working upwards, each fork keeps a heap of the links below it, strongest first. A link stronger than the fork's
    own cannot go before the fork does, so it is merged into it: the two then collapse as one.
    """
    levels, cost = np.zeros(len(costs)), costs.tolist()
    firsts, counts = tree.flat.nodes["first_child"].tolist(), tree.flat.nodes["n_children"].tolist()
    heaps: dict[int, list[tuple[float, float, int]]] = {}
    for fork in reversed(tree.flat.forks.tolist()):
        children = range(firsts[fork], firsts[fork] + counts[fork])
        links, *smaller = sorted((heaps.pop(child, []) for child in children), key=len, reverse=True)
        for link in (link for heap in smaller for link in heap):
            heapq.heappush(links, link)
        saving, leaves = max(cost[fork] - sum(cost[child] for child in children), 0.0), len(children) - 1
        while links and -links[0][0] >= saving / leaves:
            _, more_saving, more_leaves = heapq.heappop(links)
            saving, leaves = saving + more_saving, leaves + more_leaves
        levels[fork] = saving / leaves
        heapq.heappush(links, (-saving / leaves, saving, leaves))
        heaps[fork] = links
    return levels
