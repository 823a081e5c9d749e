"""Dividing rows into those that teach and those that test, with scikit-learn's splitters."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from criteria.dataset.dataset import Dataset
from criteria.errors import InputError
from criteria.formats import listed, plural
from criteria.progress import Progress, tracked
from criteria.settings import Amount, Switch, Whole, check, setting
from criteria.tree.recipe import Recipe
from criteria.tree.scoring import Losses, losses
from criteria.tree.tree import Tree

FEWEST_ROWS = 4
MOST_SEED = 999_999


@dataclass(frozen=True, eq=False)
class Trial:
    """One fold's rows. `weight`, if given, is what its losses are divided by."""

    train: Dataset
    test: Dataset
    weight: float | None = None

    def losses(self, tree: Tree) -> Losses:
        lost = losses(tree, self.test)
        return replace(lost, weight=self.weight or lost.weight)


@dataclass(frozen=True, eq=False)
class Folds:
    """Pairs of (training, test) positions in the dataset's frame."""

    pairs: list[tuple[np.ndarray, np.ndarray]]
    notes: tuple[str, ...]

    def datasets(self, data: Dataset, fold: int) -> tuple[Dataset, Dataset]:
        train, test = self.pairs[fold]
        return data.select(train), data.select(test)

    def trials(self, data: Dataset, recipe: Recipe, progress: Progress = None) -> Iterator[Trial]:
        """Under balancing, each side gets weights from its own counts, so that no test row sways the training."""
        data = recipe.weigh(data)
        if not data.outcome.is_balanced:
            yield from (Trial(*self.datasets(data, fold)) for fold in tracked(range(len(self.pairs)), progress))
            return
        # A class that only some folds test counts for more in those, so that the mean weighs all classes alike.
        tested = np.mean([np.bincount(data.y[test], minlength=len(data.classes)) > 0 for _, test in self.pairs], axis=0)
        for fold in tracked(range(len(self.pairs)), progress):
            train, test = self.datasets(data, fold)
            weights = 1 / np.where(test.counts > 0, test.counts * tested, 1)
            yield Trial(train.balanced(), test.with_class_weights(tuple(weights)), float(np.count_nonzero(tested)))


def _require_rows(data: Dataset) -> None:
    if data.n_rows < FEWEST_ROWS:
        raise InputError(f"With {plural(data.n_rows, 'row')}, none can be spared for testing. It takes {FEWEST_ROWS}.")


def _rare_classes(data: Dataset, least: int) -> list[str]:
    rows = np.bincount(data.answers, minlength=len(data.classes))
    return [f"{name} ({plural(n, 'row')})" for name, n in zip(data.class_names, rows, strict=True) if 0 < n < least]


def cross_validation_folds(data: Dataset, k: int = 5, repeats: int = 1, seed: int = 0) -> Folds:
    """Shuffled folds, stratified by class where some class has a row for each fold."""
    from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold

    _require_rows(data)
    k, y, strata, notes = min(k, data.n_rows), data.answers, data.outcome.strata(data.answers), []
    stratified = strata is not None and np.bincount(strata).max() >= k
    if strata is not None and (rare := _rare_classes(data, k)):
        notes.append(f"Too few rows to appear in all {k} test folds: {listed(rare, most=4)}.")
    splitter = (RepeatedStratifiedKFold if stratified else RepeatedKFold)(
        n_splits=k, n_repeats=repeats, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # the note says it
        pairs = [(data.rows[train], data.rows[test]) for train, test in splitter.split(y, y)]
    return Folds(pairs, tuple(notes))


@dataclass(frozen=True, slots=True)
class HoldOut:
    """Which rows are kept back for testing."""

    test_share: float = setting(0.2, Amount(0.05, 0.5, step=0.05), "Share for testing", link="test")
    seed: int = setting(0, Whole(most=MOST_SEED), "Seed", link="seed", about="Another seed holds out other rows.")
    stratify: bool = setting(
        True, Switch(), "Stratify", link="stratify", about="Keep the class shares the same in both parts."
    )

    def __post_init__(self) -> None:
        check(self)


def hold_out(data: Dataset, how: HoldOut) -> Folds:
    """One division, as `train_test_split` makes it."""
    from sklearn.model_selection import train_test_split

    _require_rows(data)
    strata, notes = data.outcome.strata(data.answers) if how.stratify else None, []
    if strata is not None and (rare := _rare_classes(data, 2)):
        notes.append(f"The split is not stratified, because that takes two rows of each class: {listed(rare, most=4)}.")
    elif strata is not None and np.ceil(how.test_share * len(strata)) < len(np.unique(strata)):
        notes.append("The split is not stratified, because there are fewer test rows than classes.")
    train, test = train_test_split(
        data.rows, test_size=how.test_share, random_state=how.seed, stratify=None if notes else strata
    )
    return Folds([(np.sort(train), np.sort(test))], tuple(notes))
