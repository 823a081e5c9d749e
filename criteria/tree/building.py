"""From a recipe to its tree: grow, overrule, prune. And the same tree replayed one split at a time."""

from dataclasses import dataclass, replace

import numpy as np

from criteria.dataset.dataset import Dataset
from criteria.errors import InputError
from criteria.settings import changed
from criteria.tree.growing import grow_with
from criteria.tree.nodes import Stop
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
    """Class weights that `data` carries outrank the recipe's.

    `automatic` saves growing again: it is the tree of the same recipe without overrules and pruning.
    """
    data = recipe.weigh(data)
    recipe = replace(recipe, class_weights=data.outcome.weighting)
    tree, idle = automatic or grow_with(data, recipe.criterion, recipe.growth), {}
    for choice in sorted(recipe.overrules, key=lambda choice: len(choice.path)):
        try:
            tree = overrule(tree, data, choice, grow_below=recipe.grow_below)
        except InputError as error:
            idle[choice] = str(error)
    unpruned = replace(tree, recipe=changed(recipe, alpha=None))
    if recipe.pruning.alpha is None:
        return Built(unpruned, unpruned, idle)
    tree = prune(unpruned, recipe.pruning.alpha, recipe.pruning.cost)
    for choice in recipe.overrules:
        if not tree.reaches(choice.path) or (choice.split and not tree.children(tree.nearest(choice.path))):
            idle.setdefault(choice, "Pruning removed it.")
    return Built(tree, unpruned, idle)


def after_steps(tree: Tree, steps: int) -> Tree:
    """The tree after the first `steps` splits of best-first growth."""
    return tree.closed(np.array(tree.growth_order()[steps:], int), Stop.NOT_YET)
