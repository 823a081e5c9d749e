"""Cross-validated error along a tree's pruning path."""

from dataclasses import dataclass

import numpy as np

from criteria.dataset.dataset import Dataset
from criteria.progress import Progress
from criteria.settings import changed
from criteria.studies.folds import cross_validation_folds
from criteria.tree.building import build
from criteria.tree.pruning import PruningPath, pruning_path

FOLDS = 10


@dataclass(frozen=True, eq=False)
class PruningErrors:
    """One value for each subtree of the path, largest first."""

    errors: np.ndarray
    standard_errors: np.ndarray
    notes: tuple[str, ...]

    def _smallest_within(self, margin: float) -> int:
        return int(np.flatnonzero(self.errors <= (self.errors.min() + margin) * (1 + 1e-9))[-1])

    @property
    def best(self) -> int:
        return self._smallest_within(0)

    @property
    def one_standard_error(self) -> int:
        """The smallest subtree whose error is within one standard error of the best."""
        return self._smallest_within(self.standard_errors[self.best])


def typical_alphas(path: PruningPath) -> np.ndarray:
    """An alpha that stands for each subtree: as in CART, the geometric mean of the ends of its range."""
    return np.append(np.sqrt(path.alphas[:-1] * path.alphas[1:]), np.inf)


def cross_validate_path(data: Dataset, path: PruningPath, *, seed: int = 0, progress: Progress = None) -> PruningErrors:
    """One tree is grown for each fold, and cut at every alpha."""
    folds, recipe = cross_validation_folds(data, FOLDS, seed=seed), changed(path.tree.recipe, alpha=None)
    errors = []
    for trial in folds.trials(data, recipe, progress):
        tree = build(trial.train, recipe).tree
        lost = trial.losses(tree)
        errors.append(pruning_path(tree, path.cost).total(lost.at_nodes, typical_alphas(path)) / lost.weight)
    spread = np.std(errors, axis=0, ddof=1) / np.sqrt(len(errors))
    return PruningErrors(np.maximum(np.mean(errors, axis=0), 0), spread, folds.notes)
