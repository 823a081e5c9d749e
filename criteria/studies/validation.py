"""Repeated cross-validation of several criteria on the same folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from criteria.dataset.dataset import Dataset
from criteria.dataset.targets import Target
from criteria.measures.criterion import Criterion
from criteria.progress import Progress
from criteria.studies.folds import Folds, cross_validation_folds
from criteria.tree.building import build
from criteria.tree.growing import grow_with
from criteria.tree.recipe import Recipe

DEEPEST = 12


@dataclass(frozen=True, slots=True)
class Difference:
    """The first criterion's error less the second's, with its 95% interval."""

    first: Criterion
    second: Criterion
    mean: float
    low: float
    high: float

    @property
    def is_real(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass(frozen=True, eq=False)
class Validation:
    folds: Folds
    outcome: Target
    errors: dict[Criterion, np.ndarray]
    """For each fold, under the recipe."""
    by_depth: dict[Criterion, np.ndarray]
    """The mean error of the automatic tree at each depth from 0, unpruned and with no limit on leaves."""

    def differences(self) -> list[Difference]:
        """Nadeau and Bengio's corrected resampled t. Folds share training rows, so the plain variance of their mean,
        1/folds of the variance, is too small; the correction adds test rows ÷ training rows to that factor."""
        from scipy.stats import t

        count = len(self.folds.pairs)
        overlap = np.mean([len(test) / len(train) for train, test in self.folds.pairs])
        found = []
        for first, second in combinations(self.errors, 2):
            gaps = self.errors[first] - self.errors[second]
            margin = t.ppf(0.975, count - 1) * np.sqrt((1 / count + overlap) * gaps.var(ddof=1))
            found.append(Difference(first, second, *map(float, gaps.mean() + np.array([0, -margin, margin]))))
        return found


def cross_validate(
    data: Dataset,
    recipe: Recipe,
    criteria: Sequence[Criterion],
    *,
    k: int = 5,
    repeats: int = 5,
    seed: int = 0,
    progress: Progress = None,
) -> Validation:
    """The recipe under each criterion in turn. One deep tree for each fold is cut to every depth."""
    folds, limit = cross_validation_folds(data, k, repeats, seed), recipe.growth.max_depth
    deep = replace(recipe.growth, max_depth=None if limit is None else max(limit, DEEPEST), max_leaves=None)
    errors: dict[Criterion, list[float]] = {criterion: [] for criterion in criteria}
    by_depth: dict[Criterion, list[np.ndarray]] = {criterion: [] for criterion in criteria}
    for trial in folds.trials(data, recipe, progress):
        for criterion in criteria:
            tree = grow_with(trial.train, criterion, deep)
            by_depth[criterion].append(trial.losses(tree).by_depth(DEEPEST))
            tree = build(trial.train, replace(recipe, criterion=criterion), tree.within(recipe.growth)).tree
            errors[criterion].append(trial.losses(tree).error)
    means = {criterion: np.mean(curves, axis=0) for criterion, curves in by_depth.items()}
    return Validation(
        folds, recipe.weigh(data).outcome, {criterion: np.array(scores) for criterion, scores in errors.items()}, means
    )
