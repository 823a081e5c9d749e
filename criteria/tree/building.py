"""From a recipe to its tree: grow, overrule, prune. And the same tree replayed one split at a time."""

import heapq
from dataclasses import dataclass, replace

import numpy as np

from criteria.dataset.dataset import Dataset
from criteria.errors import InputError
from criteria.tree.growing import grow_with
from criteria.tree.nodes import Fork, NodeId, Stop
from criteria.tree.overruling import overrule
from criteria.tree.pruning import prune
from criteria.tree.recipe import Overrule, Recipe
from criteria.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class Built:
    tree: Tree
    unpruned: Tree
    idle: dict[Overrule, str]
    """The hand-made choices that the tree does not show, each with the reason."""


def build(data: Dataset, recipe: Recipe, automatic: Tree | None = None) -> Built:
    """`automatic` saves growing again: it is the tree of the same recipe without overrules and pruning."""
    data = data.balanced() if recipe.balanced else data
    recipe = replace(recipe, balanced=data.class_weights is not None)
    tree, idle = automatic or grow_with(data, recipe.criterion, recipe.growth), {}
    for choice in sorted(recipe.overrules, key=lambda choice: len(choice.path)):
        try:
            tree = overrule(tree, data, choice, grow_below=recipe.grow_below)
        except InputError as error:
            idle[choice] = str(error)
    unpruned = replace(tree, recipe=replace(recipe, pruning=None))
    if recipe.pruning is None:
        return Built(unpruned, unpruned, idle)
    tree = prune(unpruned, recipe.pruning.alpha, recipe.pruning.cost)
    for choice in recipe.overrules:
        reached = len(tree.steps(choice.path)) == len(choice.path)
        if not reached or (choice.split and not isinstance(tree[tree.nearest(choice.path)], Fork)):
            idle.setdefault(choice, "Pruning removed it.")
    return Built(tree, unpruned, idle)


def priorities(tree: Tree) -> np.ndarray:
    """How much each node's split gains, weighted by its rows. Rounded, so that gains equal but for noise tie."""
    return np.round(tree.contributions / (tree.contributions.max() or 1), 12)


def growth_order(tree: Tree) -> list[NodeId]:
    """The forks in the order of best-first growth: always the leaf of the highest priority, the first of equals."""
    firsts, counts = tree.flat.nodes["first_child"].tolist(), tree.flat.nodes["n_children"].tolist()
    keys = (-priorities(tree)).tolist()
    order, waiting = [], [(keys[0], 0)] if counts[0] else []
    while waiting:
        fork = heapq.heappop(waiting)[1]
        order.append(fork)
        for child in range(firsts[fork], firsts[fork] + counts[fork]):
            if counts[child]:
                heapq.heappush(waiting, (keys[child], child))
    return order


def after_steps(tree: Tree, steps: int) -> Tree:
    """The tree after its first `steps` splits."""
    return tree.closed(np.array(growth_order(tree)[steps:], int), Stop.NOT_YET)
