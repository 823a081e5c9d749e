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
    sums = tree.counts_of(data) * data.scale
    return Losses(tree, data.outcome.loss(sums, tree.answers), float(data.outcome.weight(sums[0])))


def training_losses(tree: Tree) -> Losses:
    """`losses` on the rows that the tree was grown on, from its own counts."""
    return Losses(tree, tree.outcome.loss(tree.sums, tree.answers), float(tree.weights[0]))
