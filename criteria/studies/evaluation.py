"""Scores on rows that the model has not seen, by scikit-learn's metrics."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from criteria.dataset.dataset import Dataset
from criteria.tree.building import build
from criteria.tree.recipe import Recipe
from criteria.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`actual` and `predicted` are encoded like `Dataset.y`."""

    tree: Tree
    test: Dataset
    actual: np.ndarray
    predicted: np.ndarray
    scores: dict[str, float]
    baseline: dict[str, float]
    """The same scores for always answering the training rows' most common class, or their mean."""
    training: dict[str, float]

    @property
    def _by_class(self) -> dict[str, object]:
        return {"labels": range(len(self.tree.classes)), "sample_weight": self.test.row_weights}

    def confusion(self) -> np.ndarray:
        """A row for each actual class, and a column for each predicted one."""
        from sklearn.metrics import confusion_matrix

        return confusion_matrix(self.actual, self.predicted, **self._by_class)

    def report(self) -> pd.DataFrame:
        from sklearn.metrics import precision_recall_fscore_support

        columns = precision_recall_fscore_support(self.actual, self.predicted, zero_division=np.nan, **self._by_class)
        return pd.DataFrame(
            dict(zip(("precision", "recall", "F1", "rows"), columns, strict=True)), self.tree.class_names
        )

    def roc(self) -> tuple[np.ndarray, np.ndarray, float] | None:
        """False and true positive rates of the second class, and the area. None unless two classes are tested."""
        from sklearn.metrics import auc, roc_curve

        if len(self.tree.classes) != 2 or self.actual.min() == self.actual.max():
            return None
        shares = self.tree.shares[self.tree.leaves_of(self.test), 1]
        false, true, _ = roc_curve(self.actual, shares, sample_weight=self.test.row_weights)
        return false, true, float(auc(false, true))


def scores(data: Dataset, predicted: np.ndarray) -> dict[str, float]:
    """By name. The first is the headline score."""
    from sklearn import metrics

    actual = data.answers
    chosen = {name: getattr(metrics, function) for name, function in data.outcome.metrics.items()}
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # classes absent from a small test set
        return {name: float(of(actual, predicted, sample_weight=data.row_weights)) for name, of in chosen.items()}


def evaluate(train: Dataset, test: Dataset, recipe: Recipe) -> Evaluation:
    tree = build(train, recipe).tree
    predicted = tree.answers[tree.leaves_of(test)]
    constant = np.full(test.n_rows, train.outcome.answers(train.counts, tree.answers[0]))
    training = scores(train, tree.answers[tree.leaves_of(train)])
    return Evaluation(tree, test, test.answers, predicted, scores(test, predicted), scores(test, constant), training)
