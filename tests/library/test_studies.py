from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score

import criteria
from criteria import Dataset, Growth, InputError, Recipe, TreeClassifier, TreeRegressor, grow, to_json
from criteria.measures.built_in import ENTROPY, GINI, MISCLASSIFICATION, SQUARED_ERROR
from criteria.search.searcher import Constraints
from criteria.studies import boosting
from criteria.studies.agreement import compare_trees, second_opinions, time_criteria
from criteria.studies.chance import chance_gains, stability
from criteria.studies.evaluation import evaluate
from criteria.studies.folds import Folds, HoldOut, cross_validation_folds, hold_out
from criteria.studies.subtrees import cross_validate_path, typical_alphas
from criteria.studies.tuning import DEPTHS, tune
from criteria.studies.validation import Validation, cross_validate
from criteria.teaching.findings import validation_verdict
from tests.samples import awkward_table

THREE = (GINI, ENTROPY, MISCLASSIFICATION)


def xy(data):
    return data.frame[data.features], data.frame[data.target]


def test_iris_held_out_with_seed_0_is_all_right():
    iris = criteria.load("iris")
    found = evaluate(*hold_out(iris, HoldOut(0.2, 0, stratify=False)).datasets(iris, 0), Recipe(GINI))
    assert found.confusion().tolist() == [[11, 0, 0], [0, 13, 0], [0, 0, 6]]
    assert (found.scores["accuracy"], found.baseline["accuracy"]) == (1, 0.2)


@pytest.mark.parametrize(
    ("name", "criterion", "model", "scoring", "offset"),
    [
        ("credit", ENTROPY, TreeClassifier("entropy", max_depth=4), "accuracy", 1),
        ("credit", GINI, TreeClassifier(max_depth=4, class_weight="balanced"), "balanced_accuracy", 1),
        ("auto", SQUARED_ERROR, TreeRegressor(max_depth=4), "neg_mean_squared_error", 0),
    ],
)
def test_cross_validation_equals_cross_val_score_on_the_same_folds(name, criterion, model, scoring, offset):
    data = criteria.load(name)
    found = cross_validate(
        data, Recipe(criterion, Growth(4), "balanced" if "balanced" in scoring else ()), [criterion], repeats=2
    )
    theirs = offset - cross_val_score(model, *xy(data), cv=found.folds.pairs, scoring=scoring)
    assert found.errors[criterion] == pytest.approx(theirs)
    assert found.by_depth[criterion][4] == pytest.approx(theirs.mean())


def test_the_interval_is_the_corrected_resampled_t():
    folds = Folds([(np.arange(80), np.arange(20))] * 4, ())
    validation = Validation(folds, None, {GINI: np.array([0.2, 0.3, 0.2, 0.3]), ENTROPY: np.full(4, 0.2)}, {})
    [gap] = validation.differences()
    margin = 3.182446 * np.sqrt((1 / 4 + 20 / 80) * 0.01 / 3)
    assert (gap.low, gap.high) == pytest.approx((0.05 - margin, 0.05 + margin))
    assert "No real difference" in validation_verdict(validation)
    clear = replace(validation, errors={GINI: np.array([0.5, 0.51, 0.5, 0.51]), ENTROPY: np.full(4, 0.2)})
    assert validation_verdict(clear).striptags().startswith("Entropy beats Gini")


def test_the_grid_search_scores_what_regrowing_each_setting_would():
    data = criteria.load("titanic")
    found, folds = tune(data, Recipe(GINI), [GINI, ENTROPY]), cross_validation_folds(data)
    for d, c, leaf, p in [(0, 0, 0, 0), (4, 1, 1, 2), (7, 0, 0, 3), found.best]:
        growth = Growth(DEPTHS[d], found.leaf_sizes[leaf])
        recipe = Recipe(found.criteria[c], growth, pruning=found.prunings[p])
        errors = [1 - evaluate(*folds.datasets(data, fold), recipe).scores["accuracy"] for fold in range(5)]
        assert found.errors[d, c, leaf, p] == pytest.approx(np.mean(errors))


@pytest.mark.parametrize("name", ["titanic", "auto"])
def test_the_test_rows_targets_change_no_tree_and_no_setting(name, monkeypatch):
    monkeypatch.setattr(boosting, "N_ESTIMATORS", (3, 9))
    data = criteria.load(name)
    folds, frame = hold_out(data, HoldOut(stratify=False)), data.frame.copy()
    frame.loc[folds.pairs[0][1], data.target] = frame[data.target].iloc[0]

    def fitted(table):
        train, test = folds.datasets(Dataset.from_frame(table, data.target), 0)
        recipe = replace(grow(train, max_depth=3).recipe, class_weights="balanced")
        tuned, found = tune(train, recipe, [recipe.criterion]), evaluate(train, test, recipe)
        return (
            to_json(found.tree),
            tuned.recipe,
            tuned.errors.tolist(),
            boosting.boost(train, test).grid.tolist(),
        ), found.scores

    (one, scores), (other, other_scores) = fitted(data.frame), fitted(frame)
    assert one == other
    assert scores != other_scores


def test_the_xgboost_search_matches_a_direct_grid_search():
    from xgboost import XGBClassifier

    iris = criteria.load("iris")
    train, test = hold_out(iris, HoldOut(0.2, 0, stratify=False)).datasets(iris, 0)
    grid = {"n_estimators": [40, 50, 100, 200, 300, 500], "learning_rate": [0.0001, 0.001, 0.01, 0.1, 1]}
    x = iris.frame[iris.features].to_numpy()
    direct = GridSearchCV(XGBClassifier(n_jobs=1), grid, cv=3).fit(x[train.rows], iris.y[train.rows])
    found = boosting.boost(train, test)
    assert {"n_estimators": found.n_estimators, "learning_rate": found.learning_rate} == direct.best_params_
    assert found.grid.ravel() == pytest.approx(direct.cv_results_["mean_test_score"])
    assert found.scores["accuracy"] == direct.score(x[test.rows], iris.y[test.rows])


def test_xgboost_takes_awkward_names_infinities_and_missing_levels(monkeypatch):
    monkeypatch.setattr(boosting, "N_ESTIMATORS", (20,))
    frame = awkward_table().assign(nothing=pd.Categorical([None] * 300))
    data = Dataset.from_frame(frame.assign(y=frame.iloc[:, 0].isna()), "y")
    assert boosting.boost(*hold_out(data, HoldOut()).datasets(data, 0)).scores["accuracy"] == 1


def test_a_class_of_one_row_and_a_tiny_table_still_get_results(monkeypatch):
    monkeypatch.setattr(boosting, "N_ESTIMATORS", (2,))
    data = Dataset.from_frame(pd.DataFrame({"x": range(10), "y": list("aaaaabbbbc")}), "y")
    folds = hold_out(data, HoldOut())
    assert "c (1 row)" in folds.notes[0]
    assert "c (1 row)" in cross_validate(data, Recipe(GINI), THREE).folds.notes[0]
    assert tune(folds.datasets(data, 0)[0], Recipe(GINI), THREE).errors.min() < 0.5
    assert boosting.boost(*folds.datasets(data, 0)).n_estimators == 2
    with pytest.raises(InputError, match="none can be spared"):
        hold_out(data.select([0, 1, 9]), HoldOut())


def test_cross_validated_pruning_equals_pruning_each_folds_tree():
    data = criteria.load("moons")
    path = criteria.pruning_path(grow(data), "gini")
    found, folds = cross_validate_path(data, path), cross_validation_folds(data, 10)
    for i in (1, found.best):
        model = TreeClassifier(ccp_alpha=typical_alphas(path)[i])
        assert found.errors[i] == pytest.approx(1 - cross_val_score(model, *xy(data), cv=folds.pairs).mean())
    assert found.one_standard_error >= found.best
    assert found.errors[found.one_standard_error] <= found.errors.min() + found.standard_errors[found.best]


def test_an_identifier_gains_as_much_by_chance_as_it_does_for_real():
    data = criteria.load("play_tennis", features=["Day", "Outlook"])
    chance = chance_gains(data, [ENTROPY], Constraints(multiway=True))["entropy"]
    assert chance["Day"] == pytest.approx(0.940286, abs=1e-6)
    assert 0 < chance["Outlook"] < 0.2467


def test_records_wins_the_root_of_credit_about_half_the_time(credit):
    wins = stability(credit, [GINI])["gini"]
    assert (wins["Records"], wins.sum()) == (pytest.approx(0.5, abs=0.12), pytest.approx(1))


def test_the_first_disagreement_is_the_shallowest_node_where_the_trees_differ():
    data = criteria.load("titanic")
    trees = {criterion: grow(data, criterion, max_depth=3) for criterion in THREE}
    found = compare_trees(data, *trees.values())
    splits = {getattr(tree[tree.nearest(found.first_disagreement)], "split", None) for tree in trees.values()}
    assert (len(found.first_disagreement), found.shared[GINI] >= {0}, len(splits) > 1) == (1, True, True)
    assert found.differing.tolist() == [
        len(set(row)) > 1 for row in zip(*(t.predict(data.frame) for t in trees.values()), strict=True)
    ]


def test_misclassification_stalls_at_the_root_of_loan_default():
    data = criteria.load("loan_default")
    tree = grow(data)
    own, other = second_opinions(data, tree, [GINI, MISCLASSIFICATION])
    assert (own.same, other.stalls[0]) == (tree.n_leaves - 1, ())


def test_progress_rises_and_can_stop_the_work(credit):
    seen = []

    def report(share):
        seen.append(share)
        if share >= 0.5:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        time_criteria(credit, THREE, Growth(2), rounds=4, progress=report)
    assert seen == [0, 0.25, 0.5]


def test_a_class_rarer_than_the_folds_still_weighs_as_much_as_the_others():
    data = Dataset.from_frame(pd.DataFrame({"x": np.arange(300) % 7, "y": ["n"] * 297 + ["y"] * 3}), "y")
    path = criteria.pruning_path(grow(data.balanced(), max_depth=2))
    assert cross_validate_path(data, path).errors[-1] == pytest.approx(0.5)
    assert cross_validate(data, Recipe(GINI, class_weights="balanced"), [GINI]).by_depth[GINI][0] == pytest.approx(0.5)


def test_balanced_cross_validation_is_scikit_learns_balanced_accuracy():
    data, growth = criteria.load("titanic"), Growth(max_depth=3)
    ours = cross_validate(data, Recipe(GINI, growth, class_weights="balanced"), [GINI], repeats=1)
    model = TreeClassifier(max_depth=3, class_weight="balanced")
    theirs = cross_val_score(model, *xy(data), cv=ours.folds.pairs, scoring="balanced_accuracy")
    assert 1 - ours.errors[GINI] == pytest.approx(theirs)


@pytest.mark.parametrize("leaf", [1, 50])
def test_a_resample_is_the_table_of_the_rows_drawn(leaf):
    iris, random, wins = criteria.load("iris"), np.random.default_rng(0), np.zeros(4)
    for _ in range(10):
        drawn = Dataset.from_frame(iris.frame.iloc[random.choice(150, 150)], iris.target)
        best = criteria.gain_table(drawn, "gini", min_samples_leaf=leaf)["rank"].to_numpy() == 1
        wins += best / best.sum() / 10
    assert stability(iris, [GINI], Constraints(min_rows=leaf), resamples=10)["gini"].to_numpy() == pytest.approx(wins)


def test_scores_count_rows_by_their_weights():
    data = Dataset.from_frame(pd.DataFrame({"x": list("aaab"), "y": list("nnyy")}), "y", weights=[1, 1, 50, 1])
    assert evaluate(data, data, Recipe(GINI)).scores["accuracy"] == pytest.approx(51 / 53)


@pytest.mark.parametrize(("origin", "unit"), [(1.7e12, 1), (0, 1e-7), (0, 1.5e39)])
def test_xgboost_copes_with_values_that_float32_would_lose(origin, unit, monkeypatch):
    monkeypatch.setattr(boosting, "N_ESTIMATORS", (40,))
    steps = np.random.default_rng(0).permutation(200)
    data = Dataset.from_frame(pd.DataFrame({"x": 1.7e12 + steps, "y": origin + unit * steps}), "y")
    assert boosting.boost(*hold_out(data, HoldOut()).datasets(data, 0)).scores["R²"] > 0.99


def test_cross_validation_keeps_a_limit_on_leaves_and_given_class_weights(credit):
    recipe = Recipe(GINI, Growth(max_depth=4, max_leaves=6), class_weights=(3.0, 1.0))
    found = cross_validate(credit, recipe, [GINI], repeats=1)
    for fold, error in enumerate(found.errors[GINI]):
        train, test = found.folds.datasets(credit, fold)
        model = TreeClassifier(max_depth=4, max_leaves=6, class_weight={"bad": 3}).fit(
            *(a.iloc[train.rows] for a in xy(credit))
        )
        x, y = (part.iloc[test.rows] for part in xy(credit))
        assert error == pytest.approx(1 - model.score(x, y, np.where(y == "bad", 3, 1)))
