"""Growing, searching and predicting, against scikit-learn, LightGBM and XGBoost. Ours start from a DataFrame."""

import tracemalloc
from collections.abc import Iterator
from functools import partial

import lightgbm
import numpy as np
import pandas as pd
import xgboost
from sklearn.datasets import make_regression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import criteria
from benchmarks.timing import as_frame, at_most, faster, fastest, heading, megabytes, table
from criteria import Dataset, Tree, grow
from criteria.cli.warmup import warm_up

DEPTH = 8
SKLEARN = "scikit-learn"


def _ours(frame: pd.DataFrame, key: str | None = None, depth: int | None = DEPTH) -> Tree:
    return grow(Dataset.from_frame(frame, frame.columns[-1]), key, max_depth=depth)


def _lightgbm(x: np.ndarray, y: np.ndarray) -> object:
    settings = {"objective": "binary", "max_depth": DEPTH, "num_leaves": 2**DEPTH, "num_threads": 2, "verbose": -1}
    return lightgbm.train(settings, lightgbm.Dataset(x, y), 1)


def _xgboost(x: np.ndarray, y: np.ndarray) -> object:
    return xgboost.XGBClassifier(n_estimators=1, max_depth=DEPTH, tree_method="hist", n_jobs=2).fit(x, y)


def _gain_table(frame: pd.DataFrame) -> pd.DataFrame:
    return criteria.gain_table(Dataset.from_frame(frame, "y"))


def _headline(rows: int) -> float:
    x, y = table(rows)
    frame = as_frame(x, y)
    data, times = Dataset.from_frame(frame, "y"), {}
    for key in ("gini", "entropy"):
        peer = DecisionTreeClassifier(criterion=key, max_depth=DEPTH)
        rivals = partial(peer.fit, x, y), partial(_lightgbm, x, y), partial(_xgboost, x, y)
        times[key], again, theirs, *boosters = fastest(
            partial(_ours, frame, key), partial(grow, data, key, max_depth=DEPTH), *rivals
        )
        faster(f"{rows:,} rows, {key}", times[key], SKLEARN, theirs, 15)
        faster(f"{rows:,} rows, {key}", times[key], ("LightGBM", "XGBoost")[np.argmin(boosters)], min(boosters), 2)
        faster(f"{rows:,} rows, {key}, growing again", again, SKLEARN, theirs, 30)
    ours, theirs = fastest(partial(_ours(frame, "entropy").predict, frame), partial(peer.predict, x))
    faster(f"{rows:,} rows, predicting", ours, SKLEARN, theirs, 1)
    ours, theirs = fastest(partial(_gain_table, frame), partial(DecisionTreeClassifier(max_depth=1).fit, x, y))
    faster(f"{rows:,} rows, gain table of three criteria", ours, f"one {SKLEARN} stump", theirs, 1)
    tracemalloc.start()
    _ours(frame)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    at_most(f"{rows:,} rows, peak memory with the table", x.nbytes + peak, "the table", x.nbytes, 3, megabytes)
    return times["gini"]


def _shapes() -> Iterator[tuple[str, pd.DataFrame, int | None]]:
    x, y = table(100_000)
    yield "10 classes", as_frame(*table(100_000, classes=10)), DEPTH
    yield "regression", as_frame(*make_regression(100_000, 20, n_informative=8, noise=20, random_state=7)), DEPTH
    yield "20% missing", as_frame(np.where(np.random.default_rng(7).random(x.shape) < 0.2, np.nan, x), y), DEPTH
    yield "no depth limit", as_frame(x, y), None
    yield "few distinct values", as_frame(x.round(), y), DEPTH
    yield "5,000 × 1,000", as_frame(*table(5000, 1000)), DEPTH
    for name, target in (("diamonds", "price"), ("diamonds", "cut"), ("churn", "churn"), ("credit", "Status")):
        frame = criteria.load(name).frame
        yield f"{name}, for {target}", frame[[*frame.columns.drop(target), target]], DEPTH


def _other_shapes() -> None:
    for name, frame, depth in _shapes():
        y = frame.iloc[:, -1]
        is_numeric = Dataset.from_frame(frame, y.name).task == "regression"
        peer = (DecisionTreeRegressor if is_numeric else DecisionTreeClassifier)(max_depth=depth)
        one_hot, codes = pd.get_dummies(frame.iloc[:, :-1]).to_numpy(float), y if is_numeric else y.factorize()[0]
        ours, theirs = fastest(partial(_ours, frame, None, depth), partial(peer.fit, one_hot, codes), budget=1.5)
        faster(name, ours, SKLEARN, theirs, 5)


def _other_criteria() -> None:
    frame, keys = as_frame(*table(100_000)), [key for key, c in criteria.CRITERIA.items() if not c.numeric]
    gini, *others = fastest(*(partial(_ours, frame, key) for key in keys), budget=1)
    for key, ours in zip(keys[1:], others, strict=True):
        at_most(f"100,000 rows, {key}", ours, "Gini", gini, 3)


def _small_table() -> None:
    frame = criteria.load("iris").frame
    x, y, peer = frame.iloc[:, :-1], frame.iloc[:, -1], DecisionTreeClassifier()
    ours, estimator, theirs = fastest(
        partial(_ours, frame, None, None), partial(criteria.TreeClassifier().fit, x, y), partial(peer.fit, x, y)
    )
    faster("iris, growing", ours, SKLEARN, theirs, 1)
    faster("iris, `TreeClassifier.fit`", estimator, SKLEARN, theirs, 1)
    ours, theirs = fastest(partial(_ours(frame).predict, x), partial(peer.predict, x))
    faster("iris, predicting", ours, SKLEARN, theirs, 1)


def main() -> None:
    warm_up()
    heading("Engine")
    small, large = _headline(100_000), _headline(1_000_000)
    at_most("ten times the rows", large, "100,000 rows", small, 13)
    _other_shapes()
    _other_criteria()
    _small_table()
