"""Cost-complexity pruning. One pass finds the level at which every fork collapses; any pruned tree is then a cut."""

import heapq
from dataclasses import dataclass, replace

import numpy as np

from criteria.errors import InputError
from criteria.kernels.nodewise import impurities
from criteria.measures.arithmetic import TIE
from criteria.measures.criterion import Criterion
from criteria.measures.registry import find, refuse
from criteria.tree.nodes import Stop
from criteria.tree.recipe import Pruning
from criteria.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class PruningPath:
    """The nested best subtrees of a tree. Subtree `i` is the best from `alphas[i]` up to the next alpha."""

    tree: Tree
    cost: Criterion
    alphas: np.ndarray
    starts: np.ndarray
    """`alphas` less their rounding errors: where each subtree is first chosen."""
    gone_in: np.ndarray
    """For each fork, in the order of `tree.forks`: the first subtree that lacks it."""

    def total(self, at_nodes: np.ndarray, alphas: np.ndarray | None = None) -> np.ndarray:
        """For each alpha, the sum over that subtree's leaves of a quantity known at every node."""
        flat = self.tree.flat
        change = (np.bincount(flat.parents[1:], at_nodes[1:], len(at_nodes)) - at_nodes)[flat.forks]
        standing = np.bincount(self.gone_in, change, len(self.alphas) + 1)[:0:-1].cumsum()[::-1]
        return at_nodes[0] + (standing if alphas is None else standing[self._positions(alphas)])

    @property
    def n_leaves(self) -> np.ndarray:
        return self.total(np.ones(self.tree.n_nodes)).round().astype(int)

    def _positions(self, alphas: np.ndarray | float) -> np.ndarray:
        return np.searchsorted(self.starts, alphas, side="right") - 1

    def position(self, alpha: float) -> int:
        """Which subtree an alpha selects."""
        return int(self._positions(alpha))

    def pruned(self, alpha: float) -> Tree:
        named = None if self.cost == self.tree.outcome.default_cost else self.cost
        pruning, before = Pruning(alpha, named), self.tree.recipe.pruning
        gone = self.tree.forks[self.gone_in <= self.position(alpha)]
        if before.cost == named and (before.alpha or 0) > alpha:
            pruning = before
        return replace(self.tree.closed(gone, Stop.PRUNED), recipe=replace(self.tree.recipe, pruning=pruning))


def pruning_path(tree: Tree, cost: str | Criterion | None = None) -> PruningPath:
    cost = tree.outcome.default_cost if cost is None else find(cost)
    refuse(cost, cost.obstacle(tree.task, len(tree.classes)))
    if cost.impurity is None:
        raise InputError(f"{cost.label} has no impurity of one node, so it cannot be a pruning cost.")
    shares, flat = tree.weights / tree.weights[0], tree.flat
    costs = impurities(cost, tree.sums) * shares
    levels = _own_levels(tree, costs)
    for generation in flat.generations[1:]:
        levels[generation] = np.minimum(levels[generation], levels[flat.parents[generation]])
    # Links that are equal but for rounding collapse together. That is judged at each fork's own scale, or one
    # outlier at the root would pass every real saving below it off as rounding.
    noise = TIE * (np.abs(costs) if cost.numeric else np.maximum(np.abs(costs), shares))
    order = np.argsort(levels[flat.forks], kind="stable")
    rising = np.append(0, levels[flat.forks[order]])
    lowered = rising - np.append(0, noise[flat.forks[order]])
    is_new = np.append(True, lowered[1:] > rising[:-1])
    gone_in = np.empty(len(order), int)
    gone_in[order] = is_new[1:].cumsum()
    return PruningPath(tree, cost, rising[is_new], lowered[is_new], gone_in)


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
    for fork in reversed(tree.forks.tolist()):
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
