import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import criteria
from criteria import TreeClassifier, TreeRegressor


@parametrize_with_checks([TreeClassifier(), TreeRegressor()])
def test_scikit_learns_estimator_checks_pass(estimator, check):
    check(estimator)


def test_text_and_missing_values_work_in_a_pipeline_and_a_grid_search(credit):
    x, y = credit.frame[credit.features].astype({"Job": "str", "Home": object}), credit.frame["Status"]
    grid = {"treeclassifier__criterion": ["misclassification", "gain_ratio", "hellinger"]}
    search = GridSearchCV(make_pipeline(FunctionTransformer(), TreeClassifier(max_depth=3)), grid, cv=3).fit(x, y)
    tree = criteria.grow(credit, search.best_params_["treeclassifier__criterion"], max_depth=3)
    assert search.predict(x).tolist() == tree.predict(credit.frame).tolist()


@pytest.mark.parametrize(
    "settings",
    [
        {"ccp_alpha": 0.004},
        {"class_weight": "balanced"},
        {"class_weight": {0: 3}},
        {"max_leaves": 6},
        {"min_weight_fraction_leaf": 0.08, "class_weight": {0: 3}},
    ],
)
def test_weights_and_pruning_mean_what_they_mean_in_scikit_learn(settings):
    x, y = make_classification(2000, 6, weights=[0.8], flip_y=0.2, random_state=0)
    x, settings = x.astype(np.float32), {"criterion": "entropy", "max_depth": 4, "min_samples_leaf": 40, **settings}
    weights = None if settings.get("class_weight") == "balanced" else np.random.default_rng(0).random(2000)
    ours = TreeClassifier(**settings).fit(x, y, weights)
    settings["max_leaf_nodes"] = settings.pop("max_leaves", None)
    theirs = DecisionTreeClassifier(**settings).fit(x, y, weights)
    assert ours.predict_proba(x) == pytest.approx(theirs.predict_proba(x))


def test_estimators_never_guess_the_task_or_leave_a_column_out():
    x = pd.DataFrame({"ID": range(6)})
    assert TreeRegressor(max_depth=0).fit(x, [0, 0, 0, 1, 1, 1]).predict(x)[0] == 0.5
    assert TreeClassifier().fit(x, range(6)).predict(x).tolist() == [*range(6)]


def test_a_list_of_mixed_rows_keeps_its_numbers_as_numbers():
    model = TreeClassifier().fit([[1, "a"], [2, "a"], [10, "a"]], list("ppq"))
    assert model.predict([[9, "a"]]).tolist() == ["q"]


@pytest.mark.parametrize(
    "y", [["2", "10", "10"], pd.Series(pd.Categorical(["low", "high", "high"], ["low", "high"], True))]
)
def test_probabilities_follow_the_order_of_classes_whatever_order_the_labels_have(y):
    model = TreeClassifier().fit([[0], [1], [1]], y)
    assert (model.predict([[0]])[0], model.classes_[model.predict_proba([[0]]).argmax()]) == (y[0], y[0])
