import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import criteria
from criteria import CRITERIA, Dataset, Growth, InputError, Overrule, Pruning, Recipe, build, grow, to_json, to_sql
from criteria.dataset import catalogue
from criteria.dataset.encoding import EncodedTable
from criteria.measures.built_in import GINI, MISCLASSIFICATION
from criteria.search.splits import Grouping, Presence, Threshold
from criteria.tree.building import after_steps
from criteria.tree.conditions import rule_text
from criteria.tree.nodes import Fork, Leaf, Stop
from criteria.tree.scoring import losses, training_losses
from tests.samples import random_table, staircase


def stops(tree):
    return {node.stop for node in tree if isinstance(node, Leaf)}


@pytest.mark.parametrize("key", CRITERIA)
@pytest.mark.parametrize("seed", range(3))
def test_every_split_of_a_tree_is_the_gain_tables_winner(key, seed):
    criterion = CRITERIA[key]
    data = Dataset.from_frame(random_table(seed, 400, 0 if criterion.numeric else 2), "y")
    options = {"multiway": seed == 0 and not criterion.two_branches, "min_samples_leaf": 1 + seed}
    tree = grow(data, key, max_depth=5, **options)
    for node in (node for node in tree if isinstance(node, Fork)):
        winner = criteria.find_gains(tree.data_at(data, node.id), key, **options).winner(criterion)
        assert (winner.tally.split, winner.gain) == (node.split, pytest.approx(node.gain))
        assert winner.tally.rows.tolist() == [tree[child].rows for child in node.children]


@pytest.mark.parametrize("key", ["gini", "misclassification", "hellinger", "squared_error"])
def test_the_tree_does_not_depend_on_row_order_or_threads(key, monkeypatch):
    frame, shapes = random_table(5, 12_000, 0 if key == "squared_error" else 2), set()
    for threads in "123":
        monkeypatch.setenv("SPLITSCOPE_THREADS", threads)
        tree = grow(
            Dataset.from_frame(frame.sample(frac=1, random_state=int(threads)), "y").balanced(), key, max_depth=9
        )
        shapes.add(tuple(getattr(node, "split", None) for node in tree))
    assert len(shapes) == 1


def test_whole_weights_act_as_repeated_rows():
    frame, repeats = random_table(1, 200, 3), np.random.default_rng(0).integers(0, 4, 200)
    weighted = grow(Dataset.from_frame(frame, "y", weights=repeats))
    assert to_sql(weighted) == to_sql(grow(Dataset.from_frame(frame.loc[frame.index.repeat(repeats)], "y")))


@pytest.mark.parametrize(
    ("limits", "reason"),
    [
        ({"max_depth": 2}, Stop.DEPTH),
        ({"min_samples_split": 3000}, Stop.TOO_FEW_ROWS),
        ({"min_gain": 0.03}, Stop.SMALL_GAIN),
        ({"min_samples_leaf": 2227}, Stop.NO_SPLIT),
    ],
)
def test_every_leaf_knows_which_limit_stopped_it(credit, limits, reason):
    assert stops(grow(credit, **limits)) - {Stop.PURE} == {reason}


def test_zero_gain_stops_growth_unless_asked_to_split_anyway():
    frame = pd.DataFrame({"a": [0, 0, 1, 1] * 3, "b": [0, 1, 0, 1] * 3, "y": list("nyyn") * 3})
    data = Dataset.from_frame(frame, "y")
    assert stops(grow(data)) == {Stop.ZERO_GAIN}
    assert grow(data, split_on_zero_gain=True).predict(frame).tolist() == frame["y"].tolist()


@pytest.mark.parametrize(
    "limits", [{"max_depth": -1}, {"max_depth": 2.5}, {"min_samples_leaf": 0}, {"min_gain": np.nan}]
)
def test_impossible_limits_are_refused(credit, limits):
    with pytest.raises(InputError, match=next(iter(limits))):
        grow(credit, **limits)


def test_unseen_and_missing_values_follow_the_largest_branch():
    tree = grow(Dataset.from_frame(pd.DataFrame({"x": list("abbb"), "y": list("pqqq")}), "y"))
    assert tree.predict(pd.DataFrame({"x": ["a", "new", None]})).tolist() == list("pqq")
    with pytest.raises(InputError, match="'x', which the table lacks"):
        tree.predict(pd.DataFrame({"z": [1]}))


def test_tied_classes_go_to_the_first_and_probabilities_are_leaf_shares():
    frame = pd.DataFrame({"x": [1, 1, 2, 2, 2], "y": list("baaaa")})
    tree = grow(Dataset.from_frame(frame, "y"))
    assert (tree.predict(frame)[0], tree.predict_proba(frame)[[0, 4]].tolist()) == ("a", [[0.5, 0.5], [1, 0]])


def test_levels_match_whether_or_not_a_reader_typed_them():
    tree = grow(criteria.load("weather_numeric"), "entropy", multiway=True)
    as_text = pd.read_csv(catalogue.entry("weather_numeric").path, dtype={"windy": str})
    assert tree.predict(as_text).tolist() == as_text["play"].tolist()


def test_a_tree_of_hundreds_of_levels_predicts_pickles_prunes_and_reloads():
    frame = staircase(1200)
    tree = grow(Dataset.from_frame(frame, "y"))
    assert tree.depth == 1199
    for copy in (pickle.loads(pickle.dumps(tree)), criteria.from_json(to_json(tree)), criteria.prune(tree, 0)):
        assert copy.predict(frame).tolist() == frame["y"].tolist()


def test_cutting_a_deep_tree_gives_the_shallow_one(credit):
    deep = grow(credit, min_samples_leaf=30)
    for depth in (0, 2, 6):
        assert to_json(deep.cut(depth)) == to_json(grow(credit, min_samples_leaf=30, max_depth=depth))


@pytest.mark.parametrize("name", ["credit", "auto"])
def test_errors_at_every_depth_and_alpha_equal_those_of_the_cut_trees(name):
    data = criteria.load(name)
    train, test = data.select(data.rows[::2]), data.select(data.rows[1::2])
    tree = grow(train, max_depth=6)
    lost, path = losses(tree, test), criteria.pruning_path(tree)

    def error(cut):
        predicted, actual = cut.predict(data.frame.iloc[test.rows]), data.frame[data.target].to_numpy()[test.rows]
        return np.mean(predicted != actual if data.classes else (predicted - actual) ** 2)

    assert lost.by_depth(8) == pytest.approx([error(tree.cut(depth)) for depth in range(9)])
    assert path.total(lost.at_nodes) / lost.weight == pytest.approx([error(path.pruned(a)) for a in path.alphas])
    assert path.n_leaves.tolist() == [path.pruned(alpha).n_leaves for alpha in path.alphas]
    assert training_losses(tree).error == pytest.approx(losses(tree, train).error)


@pytest.mark.parametrize("seed", range(3))
def test_the_pruning_path_under_gini_has_scikit_learns_alphas(seed):
    x, y = make_classification(3000, 6, n_informative=4, n_classes=3, flip_y=0.2, random_state=seed)
    x, limits = x.astype(np.float32), {"max_depth": 5, "min_samples_leaf": 30}
    peer = DecisionTreeClassifier(random_state=0, **limits)
    tree = grow(Dataset.from_frame(pd.DataFrame(x).assign(y=y), "y"), **limits)
    theirs = np.unique(peer.cost_complexity_pruning_path(x, y).ccp_alphas.round(13))
    assert criteria.pruning_path(tree, "gini").alphas == pytest.approx(theirs, abs=1e-12)
    assert tree.importances().to_numpy() == pytest.approx(peer.fit(x, y).feature_importances_)


def test_equal_links_collapse_together():
    frame = pd.DataFrame({"a": [0] * 10 + [1] * 10, "b": ([0] * 9 + [1]) * 2, "y": list("pppppppppqqqqqqqqqqp")})
    path = criteria.pruning_path(grow(Dataset.from_frame(frame, "y")))
    assert (path.alphas.tolist(), path.n_leaves.tolist()) == (pytest.approx([0, 0.05, 0.4]), [4, 2, 1])


def test_step_by_step_growth_is_scikit_learns_best_first_growth():
    x, y = make_classification(2000, 6, n_informative=4, flip_y=0.2, random_state=0)
    frame = pd.DataFrame(x.astype(np.float32))
    tree = grow(Dataset.from_frame(frame.assign(y=y), "y"), min_samples_leaf=40)
    assert len(tree.growth_order()) == tree.n_leaves - 1
    for steps in (1, 4, 9):
        peer = DecisionTreeClassifier(max_leaf_nodes=steps + 1, min_samples_leaf=40).fit(frame, y)
        assert after_steps(tree, steps).predict_proba(frame) == pytest.approx(peer.predict_proba(frame))


@pytest.mark.parametrize("name", ["credit", "auto"])
def test_forcing_the_trees_own_splits_changes_nothing(name):
    data = criteria.load(name)
    tree = grow(data, max_depth=4)
    choices = tuple(Overrule(tree.path(node), tree[node].split) for node in (5, 0, 2))
    forced = build(data, replace(tree.recipe, overrules=choices)).tree
    assert forced.apply(data.frame).tolist() == tree.apply(data.frame).tolist()
    assert forced.contributions == pytest.approx(tree.contributions)
    assert [node.id for node in forced if getattr(node, "by_hand", False)] == [0, 2, 5]


def test_a_forced_split_regrows_below_it_or_waits(credit):
    recipe = Recipe(GINI, Growth(2), overrules=(Overrule((), Threshold(credit.feature("Income"), 100)),))
    tree, income = build(credit, recipe).tree, credit.frame["Income"]
    assert (tree[1].rows, tree[0].split.missing) == ((income <= 100).sum(), 1)
    assert tree[1].split == grow(credit.select(np.flatnonzero(income <= 100)))[0].split
    assert stops(build(credit, replace(recipe, grow_below=False)).tree) == {Stop.NOT_YET}


def test_levels_that_a_forced_grouping_leaves_out_join_its_largest_branch(credit):
    forced = Overrule((), Grouping(credit.feature("Job"), ((0,), (3,))))
    split = build(credit, Recipe(GINI, Growth(1), overrules=(forced,))).tree[0].split
    assert split.answers() == ("fixed, freelance, others or missing", "partime")


def test_a_choice_that_cannot_apply_is_reported_and_kept(credit):
    age = credit.feature("Age")
    deep, empty, pruned = (
        Overrule((0, 0, 0), None),
        Overrule((1,), Threshold(age, 500)),
        Overrule((0,), Threshold(age, 30)),
    )
    built = build(
        credit, Recipe(GINI, Growth(1), overrules=(deep, empty, pruned), pruning=Pruning(0, MISCLASSIFICATION))
    )
    assert "does not reach" in built.idle[deep]
    assert "same branch" in built.idle[empty]
    assert "Pruning" in built.idle[pruned]
    assert built.tree.recipe.overrules == (deep, empty, pruned)


def test_rules_merge_repeated_questions_into_one_interval():
    tree = grow(Dataset.from_frame(pd.DataFrame({"x": range(6), "y": list("aabbcc")}), "y"))
    assert [rule_text(tree, node.id) for node, *_ in tree.walk() if isinstance(node, Leaf)] == [
        ["x ≤ 1.5"],
        ["1.5 < x ≤ 3.5"],
        ["x > 3.5"],
    ]


def test_an_outlier_does_not_pass_real_savings_off_as_rounding():
    y = np.where(np.arange(200) < 100, 0.0, 10.0)
    y[0] = 999_999_999
    tree = grow(Dataset.from_frame(pd.DataFrame({"x": np.arange(200), "y": y}), "y", task="regression"))
    assert criteria.pruning_path(tree).n_leaves.tolist() == [3, 2, 1]


def test_a_trees_recipe_grows_it_again():
    data = criteria.load("titanic")
    twice = criteria.prune(criteria.prune(grow(data, max_depth=5), 0.02), 0)
    weighted = criteria.build(data.balanced(), grow(data, max_depth=3).recipe).tree
    for tree in (twice, weighted):
        assert criteria.to_json(criteria.build(data, tree.recipe).tree) == criteria.to_json(tree)


def test_an_impossible_hand_made_split_is_refused():
    age, sex = map(criteria.load("titanic").feature, ("age", "sex"))
    thresholds = Threshold(age, 2.5, 3), Threshold(age, np.nan), Threshold(age, np.inf), Threshold(sex, 0.5)
    groupings = (Grouping(sex, groups) for groups in [((0,), (0, 1)), ((0,), (2,)), ((0, 1),), ((), ())])
    for split in (*thresholds, *groupings, Presence(sex), Grouping(age, ((0,), (1,)))):
        with pytest.raises(InputError, match="cannot be used"):
            Overrule((), split)


@pytest.mark.parametrize("leaves", [2, 5, 23])
@pytest.mark.parametrize("task", ["classes", "numbers"])
def test_a_limit_on_leaves_gives_scikit_learns_max_leaf_nodes(task, leaves):
    x, y = make_classification(3000, 6, n_informative=4, n_classes=3, flip_y=0.2, random_state=leaves)
    frame, y = pd.DataFrame(x.astype(np.float32)), y if task == "classes" else y + x[:, 0] ** 2
    model = DecisionTreeClassifier if task == "classes" else DecisionTreeRegressor
    peer = model(max_leaf_nodes=leaves, min_samples_leaf=20).fit(frame, y)
    tree = grow(Dataset.from_frame(frame.assign(y=y), "y"), max_leaves=leaves, min_samples_leaf=20)
    assert (tree.n_leaves, Stop.LEAF_LIMIT in stops(tree)) == (leaves, True)
    assert tree.predict(frame) == pytest.approx(peer.predict(frame))


@pytest.mark.parametrize("key", ["gini", "chi_square", "gain_ratio"])
@pytest.mark.parametrize("multiway", [False, True])
def test_growing_to_a_limit_on_leaves_equals_cutting_the_whole_tree_back(credit, key, multiway):
    whole = grow(credit, key, multiway=multiway, min_samples_leaf=5)
    for depth, leaves in [(None, 1), (None, 4), (3, 7), (None, 40)]:
        growth = replace(whole.recipe.growth, max_depth=depth, max_leaves=leaves)
        limited = build(credit, replace(whole.recipe, growth=growth)).tree
        assert limited.n_leaves <= leaves
        assert to_json(limited) == to_json(whole.within(growth))


def test_what_grows_below_a_hand_made_split_keeps_to_the_trees_limits(credit):
    choice = Overrule((0,), Threshold(credit.feature("Age"), 30))
    tree = build(credit, Recipe(GINI, Growth(max_leaves=7), overrules=(choice,))).tree
    assert (tree.n_leaves, tree[1].by_hand) == (7, True)
    tree = build(credit, Recipe(GINI, Growth(min_weight_fraction_leaf=0.1), overrules=(choice,))).tree
    assert 0.1 * credit.n_rows <= tree.rows.min() < 0.2 * credit.n_rows


def test_a_callers_class_weights_are_kept_and_recorded(credit):
    weighted = credit.with_class_weights({"bad": 5})
    tree = grow(weighted, max_depth=3)
    as_rows = grow(credit.weighted(np.where(credit.frame["Status"] == "bad", 5, 1)), max_depth=3)
    assert tree.predict_proba(credit.frame) == pytest.approx(as_rows.predict_proba(credit.frame))
    for data, recipe in [(credit, tree.recipe), (weighted, replace(tree.recipe, class_weights="balanced"))]:
        assert to_json(build(data, recipe).tree) == to_json(tree)
    assert criteria.from_json(to_json(tree)).recipe.class_weights == (5, 1)


def test_a_node_is_approximate_if_any_rival_was():
    y = np.arange(90) % 3
    frame = pd.DataFrame({"exact": y, "many": [f"level {i % 14}" for i in range(90)], "y": y})
    tree = grow(Dataset.from_frame(frame, "y"), max_depth=1)
    assert (tree[0].split.feature.name, tree[0].approximate, tree[1].approximate) == ("exact", True, False)


def test_choices_of_features_and_targets_share_one_tables_arrays(credit):
    table = EncodedTable(credit.frame)
    names = ["Price", "Job", "Income"]
    whole, part = Dataset.from_frame(table, "Status"), Dataset.from_frame(table, "Records", features=names)
    assert np.shares_memory(whole.columns.sorted.order, part.columns.sorted.order)
    assert whole.columns.values[whole.columns.position("Job")] is part.columns.values[1]
    alone = Dataset.from_frame(credit.frame[[*names, "Records"]], "Records")
    for rows in (part.rows, part.rows[::3]):
        assert to_json(grow(part.select(rows), max_depth=5)) == to_json(grow(alone.select(rows), max_depth=5))
