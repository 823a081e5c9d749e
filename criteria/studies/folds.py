"""Dividing rows into those that teach and those that test, with scikit-learn's splitters."""

import warnings
from dataclasses import dataclass

import numpy as np

from criteria.dataset import Dataset
from criteria.errors import InputError
from criteria.formats import listed, plural

FEWEST_ROWS = 4


@dataclass(frozen=True, eq=False)
class Folds:
    """Pairs of (training, test) positions in the dataset's frame."""

    pairs: list[tuple[np.ndarray, np.ndarray]]
    notes: tuple[str, ...]

    def datasets(self, data: Dataset, fold: int, balanced: bool = False) -> tuple[Dataset, Dataset]:
        """Each side is balanced by its own counts, so that no test row sways the training weights."""
        train, test = (data.select(rows) for rows in self.pairs[fold])
        return (train.balanced(), test.balanced()) if balanced else (train, test)


def _require_rows(data: Dataset) -> None:
    if data.n_rows < FEWEST_ROWS:
        raise InputError(f"With {plural(data.n_rows, 'row')}, none can be spared for testing. It takes {FEWEST_ROWS}.")


def _rare_classes(data: Dataset, least: int) -> list[str]:
    if not data.classes:
        return []
    rows = np.bincount(data.y[data.rows], minlength=len(data.classes))
    return [f"{name} ({plural(n, 'row')})" for name, n in zip(data.class_names, rows, strict=True) if 0 < n < least]


def cross_validation_folds(data: Dataset, k: int = 5, repeats: int = 1, seed: int = 0) -> Folds:
    """Shuffled folds, stratified by class where some class has a row for each fold."""
    from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold

    _require_rows(data)
    k, y, notes = min(k, data.n_rows), data.y[data.rows], []
    stratified = bool(data.classes) and np.bincount(y).max() >= k
    if rare := _rare_classes(data, k):
        notes.append(f"Too few rows to appear in all {k} test folds: {listed(rare, most=4)}.")
    splitter = (RepeatedStratifiedKFold if stratified else RepeatedKFold)(
        n_splits=k, n_repeats=repeats, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # the note says it
        pairs = [(data.rows[train], data.rows[test]) for train, test in splitter.split(y, y)]
    return Folds(pairs, tuple(notes))


def hold_out(data: Dataset, size: float = 0.2, seed: int = 0, stratify: bool = True) -> Folds:
    """One division, as `train_test_split` makes it."""
    from sklearn.model_selection import train_test_split

    _require_rows(data)
    if not 0 < size <= 0.5:
        raise InputError(f"The test share is {size}; it must be above 0 and at most 0.5.")
    y, notes = data.y[data.rows], []
    stratify = stratify and bool(data.classes)
    if stratify and (rare := _rare_classes(data, 2)):
        notes.append(f"The split is not stratified, because that takes two rows of each class: {listed(rare, most=4)}.")
    elif stratify and np.ceil(size * len(y)) < len(np.unique(y)):
        notes.append("The split is not stratified, because there are fewer test rows than classes.")
    train, test = train_test_split(
        data.rows, test_size=size, random_state=seed, stratify=y if stratify and not notes else None
    )
    return Folds([(np.sort(train), np.sort(test))], tuple(notes))
