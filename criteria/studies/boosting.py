"""What one tree gives up: XGBoost on the same rows."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from criteria.dataset.dataset import Dataset
from criteria.errors import InputError
from criteria.kernels.threads import thread_count
from criteria.progress import Progress
from criteria.studies.evaluation import scores

N_ESTIMATORS = (40, 50, 100, 200, 300, 500)
LEARNING_RATES = (0.0001, 0.001, 0.01, 0.1, 1.0)
_FOLDS = 3
_ROWS_FOR_THREADS = 20_000


@dataclass(frozen=True, eq=False)
class Boosted:
    n_estimators: int
    learning_rate: float
    grid: np.ndarray
    """Mean accuracy or R² over the folds, by learning rate and number of trees."""
    scores: dict[str, float]


def _frame_of_reference(values: np.ndarray) -> tuple[float, float]:
    """An origin and a unit. XGBoost works in float32 and ignores tiny gains, so far-off or tiny values need them."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return 0.0, 1.0
    middle, spread = float(np.median(finite)), float(finite.max() / 2 - finite.min() / 2)
    is_ordinary = 0.01 < spread < 1e15 and abs(middle) < 1e3 * spread
    return (0.0, 1.0) if is_ordinary else (middle, spread or 1.0)


def native_frame(data: Dataset) -> pd.DataFrame:
    """The features as XGBoost takes them. It refuses infinities and some characters in names."""
    largest, columns = float(np.finfo(np.float32).max), {}
    for position, feature in enumerate(data.columns.features):
        values = data.values(feature.name)
        if feature.kind == "category":
            codes = np.nan_to_num(values, nan=-1).astype(int)
            columns[f"f{position}"] = pd.Categorical.from_codes(codes, pd.RangeIndex(max(len(feature.levels), 1)))
        else:
            origin, _ = _frame_of_reference(data.columns.values[position])
            columns[f"f{position}"] = (values - origin).clip(-largest, largest)
    return pd.DataFrame(columns)


def _fit_and_predict(
    x: pd.DataFrame, y: np.ndarray, new: pd.DataFrame, rate: float, sizes: Sequence[int], pulse: Any
) -> list[np.ndarray]:
    """Predictions after each number of trees. A smaller model is the start of a larger one, so one fit serves all."""
    try:
        import xgboost
    except (ImportError, OSError, ValueError) as error:  # XGBoost's own error is a ValueError
        raise InputError(
            "XGBoost cannot be loaded on the machine that runs Splitscope. It needs the OpenMP runtime: "
            "on a Mac, run `brew install libomp`, and then start Splitscope again."
        ) from error

    class Pulse(xgboost.callback.TrainingCallback):
        def after_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
            pulse(epoch / max(sizes))
            return False

    def predict(model: Any, size: int) -> np.ndarray:
        # With 100 classes there are 50,000 trees, and one call for all the rows could not be stopped for minutes.
        rows, parts = max(20_000_000 // (size * getattr(model, "n_classes_", 1)), 1), []
        for start in range(0, len(new), rows):
            pulse(1.0)
            parts.append(model.predict(new.iloc[start : start + rows], iteration_range=(0, size)))
        return np.concatenate(parts)

    settings = {
        "n_estimators": max(sizes),
        "learning_rate": rate,
        "enable_categorical": True,
        "n_jobs": thread_count() if len(y) >= _ROWS_FOR_THREADS else 1,
        "callbacks": [Pulse()],
    }
    if y.dtype.kind == "f":
        origin, unit = _frame_of_reference(y)
        regressor = xgboost.XGBRegressor(**settings).fit(x, (y - origin) / unit)
        return [origin + unit * predict(regressor, size).astype(float) for size in sizes]
    # XGBoost wants classes numbered without gaps, and a fold can lack a rare one.
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) == 1:
        return [np.full(len(new), classes[0]) for _ in sizes]
    classifier = xgboost.XGBClassifier(**settings).fit(x, codes)
    return [classes[predict(classifier, size)] for size in sizes]


def boost(train: Dataset, test: Dataset, progress: Progress = None) -> Boosted:
    """Chooses as `GridSearchCV(cv=3)` does, on the training rows. Then scores the test rows once."""
    from sklearn.metrics import accuracy_score, r2_score
    from sklearn.model_selection import KFold, StratifiedKFold

    if train.n_rows < 2 * _FOLDS:
        raise InputError(f"A {_FOLDS}-fold search needs {2 * _FOLDS} training rows, and there are {train.n_rows}.")
    x, y, metric = native_frame(train), train.answers, accuracy_score if train.classes else r2_score
    splitter = StratifiedKFold if train.classes and np.bincount(y).max() >= _FOLDS else KFold
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a rare class
        fits = list(product(range(len(LEARNING_RATES)), splitter(_FOLDS).split(x, y)))
    grid, done = np.zeros((len(LEARNING_RATES), len(N_ESTIMATORS))), 0

    def pulse(share: float) -> None:
        if progress:
            progress((done + share) / (len(fits) + 1))

    for rate, (fit, check) in fits:
        predictions = _fit_and_predict(x.iloc[fit], y[fit], x.iloc[check], LEARNING_RATES[rate], N_ESTIMATORS, pulse)
        grid[rate] += [metric(y[check], predicted) for predicted in predictions]
        done += 1
    rate, size = map(int, np.unravel_index(grid.argmax(), grid.shape))
    [predicted] = _fit_and_predict(x, y, native_frame(test), LEARNING_RATES[rate], [N_ESTIMATORS[size]], pulse)
    return Boosted(N_ESTIMATORS[size], LEARNING_RATES[rate], grid / _FOLDS, scores(test, predicted))
