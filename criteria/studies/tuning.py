"""A grid search over criterion, depth, leaf size and pruning. It is given the training rows and nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from criteria.dataset.dataset import Dataset
from criteria.measures.criterion import Criterion
from criteria.progress import Progress, tracked
from criteria.settings import changed
from criteria.studies.folds import cross_validation_folds
from criteria.tree.growing import grow_with
from criteria.tree.pruning import pruning_path
from criteria.tree.recipe import Pruning, Recipe
from criteria.tree.scoring import training_losses

DEPTHS = (1, 2, 3, 4, 5, 6, 8, 12)
LEAF_SIZES = (1, 5, 20, 50)
PRUNING_SHARES = (0.001, 0.003, 0.01, 0.03)
"""Alphas, as shares of the root's error: rpart's `cp`."""


@dataclass(frozen=True, eq=False)
class Tuning:
    base: Recipe
    criteria: tuple[Criterion, ...]
    leaf_sizes: tuple[int, ...]
    prunings: tuple[Pruning, ...]
    errors: np.ndarray
    """Cross-validated, by depth, criterion, leaf size and pruning."""
    notes: tuple[str, ...]

    @property
    def best(self) -> tuple[int, ...]:
        """Among equals, the shallowest."""
        first = np.flatnonzero(self.errors <= self.errors.min() * (1 + 1e-9))[0]
        return tuple(map(int, np.unravel_index(first, self.errors.shape)))

    @property
    def recipe(self) -> Recipe:
        depth, criterion, leaf, pruning = self.best
        growth = replace(self.base.growth, max_depth=DEPTHS[depth], min_samples_leaf=self.leaf_sizes[leaf])
        return replace(self.base, criterion=self.criteria[criterion], growth=growth, pruning=self.prunings[pruning])


def untuned(recipe: Recipe, criteria: Sequence[Criterion]) -> Recipe:
    """Without what the search chooses or sets aside, so that changing those does not ask for another search."""
    sizes = {"max_depth": None, "max_leaves": None, "min_samples_leaf": 1}
    return changed(recipe, criterion=criteria[0], overrules=(), pruning=Pruning(), **sizes)


def tune(
    train: Dataset, recipe: Recipe, criteria: Sequence[Criterion], *, seed: int = 0, progress: Progress = None
) -> Tuning:
    """One tree is grown for each fold, criterion and leaf size. Depths and prunings are cuts of it.

    The search sets the tree's size, so hand-made choices and a limit on leaves are set aside.
    """
    folds, recipe = cross_validation_folds(train, seed=seed), untuned(recipe, criteria)
    leaf_sizes, cost = tuple(n for n in LEAF_SIZES if n == 1 or 4 * n <= train.n_rows), train.outcome.default_cost
    root = grow_with(recipe.weigh(train), criteria[0], replace(recipe.growth, max_depth=0))
    alphas = np.array([float(f"{share * training_losses(root).error:.2g}") for share in PRUNING_SHARES])
    errors = np.zeros((len(DEPTHS), len(criteria), len(leaf_sizes), 1 + len(alphas)))
    fits = product(folds.trials(train, recipe), range(len(criteria)), range(len(leaf_sizes)))
    for trial, c, leaf in tracked(list(fits), progress):
        growth = replace(recipe.growth, max_depth=DEPTHS[-1], min_samples_leaf=leaf_sizes[leaf])
        deep = grow_with(trial.train, criteria[c], growth)
        lost = trial.losses(deep)
        errors[:, c, leaf, 0] += lost.by_depth(DEPTHS[-1])[list(DEPTHS)]
        for d, depth in enumerate(DEPTHS):
            # Nodes are stored by depth, so a shallower tree's nodes are the first of the deep tree's.
            tree = deep.cut(depth)
            errors[d, c, leaf, 1:] += (
                pruning_path(tree, cost).total(lost.at_nodes[: tree.n_nodes], alphas) / lost.weight
            )
    prunings = (Pruning(), *(Pruning(float(alpha)) for alpha in alphas))
    return Tuning(recipe, tuple(criteria), leaf_sizes, prunings, np.maximum(errors, 0) / len(folds.pairs), folds.notes)
