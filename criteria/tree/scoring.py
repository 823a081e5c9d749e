"""How wrong a tree is on some rows, at every node at once, so that its cuts and prunings need no new predictions."""

from dataclasses import dataclass

import numpy as np

from criteria.dataset.dataset import Dataset
from criteria.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class Losses:
    """`at_nodes[n]` is the loss of the rows that reach node n, were it a leaf: mistakes, or squared error."""

    tree: Tree
    at_nodes: np.ndarray
    weight: float

    @property
    def error(self) -> float:
        """The tree's error rate, or its mean squared error."""
        return float(self.at_nodes[self.tree.flat.nodes["n_children"] == 0].sum() / self.weight)

    def by_depth(self, deepest: int) -> np.ndarray:
        """The error of the tree cut at each depth from 0 to `deepest`."""
        flat = self.tree.flat
        here = np.bincount(flat.depths, self.at_nodes, deepest + 1)
        ended = np.bincount(flat.depths, self.at_nodes * (flat.nodes["n_children"] == 0), deepest + 1)
        return (here + ended.cumsum() - ended)[: deepest + 1] / self.weight


def losses(tree: Tree, data: Dataset) -> Losses:
    """Rows count by their weights and class weights, so balanced data gives one less the balanced accuracy."""
    nodes, y, weights = tree.leaves_of(data), data.y[data.rows], data.row_weights
    weights = np.ones(len(y)) if weights is None else weights
    if data.classes:
        weights, width = weights * data.scale[y], len(data.classes)
        counts = np.bincount(nodes.astype(np.int64) * width + y, weights, tree.n_nodes * width).reshape(-1, width)
        counts = tree.flat.add_upwards(counts)
        return Losses(tree, counts.sum(axis=1) - counts[np.arange(len(counts)), tree.answers], float(weights.sum()))
    at_nodes, total = np.zeros(tree.n_nodes), float(weights.sum())
    # Row by row up the tree: sums of squares about a common centre would lose the small errors of deep nodes.
    while len(nodes):
        at_nodes += np.bincount(nodes, weights * (y - tree.answers[nodes]) ** 2, tree.n_nodes)
        below_root = nodes > 0
        nodes, y, weights = tree.flat.parents[nodes[below_root]], y[below_root], weights[below_root]
    return Losses(tree, at_nodes, total)


def training_losses(tree: Tree) -> Losses:
    """`losses` on the rows that the tree was grown on, from its own counts."""
    wrong = tree.weights - tree.sums.max(axis=1) if tree.classes else tree.sums[:, 2]
    return Losses(tree, wrong, float(tree.weights[0]))


def error_name(task: str, balanced: bool = False) -> str:
    if task == "regression":
        return "mean squared error"
    return "balanced error rate" if balanced else "error rate"
