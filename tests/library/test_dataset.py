from datetime import time
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import criteria
from criteria import Dataset, InputError
from criteria.dataset import catalogue
from criteria.dataset.dataset import require_a_question
from criteria.dataset.features import Feature
from criteria.dataset.guessing import _gain_over_chance, guess_task, is_identifier, suggest_target
from criteria.dataset.targets import Classes, Numbers
from criteria.teaching.giveaways import giveaway
from tests.samples import random_table


@pytest.mark.parametrize(
    ("values", "task"),
    [
        (list("abc"), "classification"),
        ([True, False], "classification"),
        ([0.5, 1.5], "classification"),
        ([*range(12)] * 2, "classification"),
        ([*range(13)] * 9, "regression"),
        ([1, 2, 3, 3, 3], "regression"),
        ([0.5, 1, 2] * 9, "regression"),
    ],
)
def test_the_task_is_guessed_from_the_target(values, task):
    assert guess_task(pd.Series(values)) == task


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("ticket", list("abcdefghij"), True),
        ("ticket", list("abcdefghi"), False),
        *((name, range(5), True) for name in ("ID", "Person ID", "PassengerId", "user_id", "Unnamed: 0")),
        *((name, range(50), False) for name in ("humid", "Paid", "income", "width")),
        ("store_id", [1, 2] * 10, False),
        ("ID", pd.date_range("2020", periods=20), False),
    ],
)
def test_identifiers_are_distinct_text_or_named_so(name, values, expected):
    assert is_identifier(name, pd.Series(values)) == expected


def test_identifiers_and_rows_without_a_target_are_left_out_with_notes():
    frame = pd.DataFrame({"ID": range(4), "x": [1, 2, 4, 4], "y": ["a", None, "b", "b"]})
    data = Dataset.from_frame(frame, "y")
    assert (data.n_rows, data.features, data.classes, len(data.notes)) == (3, ["x"], ("a", "b"), 2)
    assert Dataset.from_frame(frame, "y", features=["ID"]).features == ["ID"]


def test_changing_the_frame_afterwards_does_not_change_the_dataset():
    frame = pd.DataFrame({"x": [1.0, 2.0], "y": ["a", "b"]})
    data = Dataset.from_frame(frame, "y")
    frame.loc[0, "x"] = 9.0
    assert data.values("x").tolist() == [1, 2]


@pytest.mark.parametrize(
    ("columns", "options", "cause"),
    [
        ({"x": [1, 2]}, {}, "no column 'y'"),
        ({"y": [1, 2]}, {}, "no usable feature"),
        ({"x": [1, 1], "y": [1, 2]}, {}, "no usable feature"),
        ({"x": [1, 2], "y": ["a", "a"]}, {}, "only one class"),
        ({"x": [1, 2], "y": [None, None]}, {}, "no values"),
        ({"x": range(101), "y": map(str, range(101))}, {}, "limit is 100"),
        ({"x": [1, 2], "y": ["a", "b"]}, {"task": "regression"}, "does not hold numbers"),
        ({"x": [1, 2, 3], "y": [0.5, 1, np.inf]}, {}, "infinite"),
        ({"x": [1, 2], "y": [1, 2]}, {"weights": [1, -1]}, "not negative"),
        ({"x": [1, 2], "y": [1, 2]}, {"features": ["y"]}, "is the target"),
    ],
)
def test_unusable_data_names_its_cause(columns, options, cause):
    with pytest.raises(InputError, match=cause):
        require_a_question(Dataset.from_frame(pd.DataFrame(columns), "y", **options))


def test_the_suggested_target_is_named_like_one_or_is_the_last_that_can_be():
    frame = pd.DataFrame({"Survived": [0, 1] * 6, "port": list("ab") * 6, "name": list("abcdefghijkl")})
    assert (suggest_target(frame), suggest_target(frame.iloc[:, 1:])) == ("Survived", "port")


def test_balanced_classes_weigh_the_same(credit):
    assert (credit.counts * credit.balanced().scale).tolist() == pytest.approx([2227, 2227])


def test_typed_values_take_decimal_commas_and_refuse_ambiguous_ones():
    number = Feature("x", "number")
    assert [number.parse(text) for text in ("2,5", " −3 ", "0,125")] == [2.5, -3, 0.125]
    with pytest.raises(InputError, match="two ways"):
        number.parse("1,234")


@pytest.mark.parametrize("entry", catalogue.entries().values(), ids=lambda entry: entry.key)
def test_every_bundled_table_is_as_the_catalogue_says_and_its_leaves_add_up(entry):
    data = criteria.load(entry.key)
    assert (entry.size, bool(entry.lesson), bool(entry.credit)) == (f"{data.n_rows:,} rows", True, True)
    tree = criteria.grow(data, multiway=entry.multiway)
    leaves = tree.rows * (tree.n_children == 0)
    assert leaves.sum() == data.n_rows
    assert np.bincount(tree.apply(data.frame), minlength=tree.n_nodes).tolist() == leaves.tolist()


def test_a_hosts_folder_adds_its_tables_and_nothing_outside_it(tmp_path, monkeypatch):
    folder = tmp_path / "tables"
    folder.mkdir()
    for path in (folder / "sales.csv", folder / "iris.csv", folder / ".hidden.csv", tmp_path / "private.csv"):
        path.write_text("won,x\na,1\nb,2\n")
    (folder / "link.csv").symlink_to(tmp_path / "private.csv")
    (folder / "catalogue.toml").write_text('[sales]\ntitle = "Sales"\ntarget = "won"\n')
    monkeypatch.setenv("SPLITSCOPE_DATA_DIR", str(folder))
    assert {key: e.title for key, e in catalogue.entries().items() if not e.bundled} == {
        "iris.csv": "iris.csv",
        "sales": "Sales",
    }
    assert criteria.load("sales").target == "won"
    for key in ("../private", "link", str(tmp_path / "private.csv")):
        with pytest.raises(InputError, match="no table called"):
            catalogue.entry(key)


def features_of(**columns):
    return Dataset.from_frame(pd.DataFrame(columns), "y").features


@pytest.mark.parametrize(
    ("first", "stays"),
    [
        (range(1, 21), False),
        (np.arange(7001.0, 7021), False),
        (range(1990, 2010), True),
        (range(20240101, 20240121), True),
        (range(1_750_000_000, 1_750_000_020), True),
        (range(0, 40, 2), True),
        ([*range(19), 18], True),
    ],
)
def test_a_leading_column_that_counts_rows_is_left_out_whatever_its_name(first, stays):
    rest = {"x": [1, 5] * 10, "y": list("ab") * 10}
    assert ("编号" in features_of(编号=first, **rest)) == stays
    assert "later" in features_of(x=rest["x"], later=first, y=rest["y"])
    assert "Age" in features_of(Age=first, **rest)
    assert features_of(alone=first, y=rest["y"]) == ["alone"]


@pytest.mark.parametrize(
    ("each", "tells", "stays"), [(1.5, True, False), (3, False, False), (3, True, True), (5, False, True)]
)
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_thin_category_is_left_out_unless_it_beats_chance(task, each, tells, stays):
    random, level = np.random.default_rng(0), np.arange(int(60 * each)) % 60
    y = level % 2 if tells else random.integers(0, 2, len(level))
    frame = pd.DataFrame({"x": random.random(len(y)), "name": [f"n{i}" for i in level], "y": y})
    data = Dataset.from_frame(frame, "y", task=task)
    assert ("name" in data.features, any("“name” is left out" in note for note in data.notes)) == (stays, not stays)


def test_the_gain_by_chance_that_leaves_a_column_out_is_the_mean_over_all_shuffles():
    levels, y = np.array([0, 0, 1, 1, 1, 2]), np.array([0, 1, 1, 0, 2, 2], np.uint8)
    for outcome, answers in ((Classes("y", (0, 1, 2)), y), (Numbers("y"), y * 1.5)):
        ratios = [_gain_over_chance(levels, np.array(order), outcome) for order in permutations(answers)]
        assert np.mean(ratios) == pytest.approx(1)


@pytest.mark.parametrize(
    ("last", "cause"), [(["a"] * 300, "only one class"), ([f"c{i % 150}" for i in range(300)], "limit")]
)
def test_an_unusable_likely_target_is_named_and_not_swapped_for_another(last, cause):
    frame = pd.DataFrame({"x": np.arange(300) % 7, "z": list("pq") * 150, "kind": last})
    with pytest.raises(InputError, match=f"'kind' has.*{cause}"):
        require_a_question(Dataset.from_frame(frame, suggest_target(frame)))


def test_ordered_levels_are_cut_only_between_neighbours_and_keep_their_order_when_saved():
    sizes = ["small", "medium", "large", "huge"]
    frame = pd.DataFrame(
        {"size": pd.Categorical(sizes * 3 + ["huge"], sizes, ordered=True), "y": list("abab" * 3 + "b")}
    )
    tree = criteria.grow(Dataset.from_frame(frame, "y"), max_depth=1)
    assert criteria.from_json(criteria.to_json(tree))[0].split.answers() == ("small, medium or large", "huge")
    assert criteria.grow(Dataset.from_frame(frame, "y"), multiway=True)[0].split.answers() == tuple(sizes)
    unordered = Dataset.from_frame(frame.astype({"size": str}), "y")
    assert criteria.grow(unordered, max_depth=1)[0].split.answers() == ("huge or medium", "large or small")


@pytest.mark.parametrize("seed", range(4))
def test_ordered_levels_give_the_tree_of_their_ranks(seed):
    frame = random_table(seed, 300, 3)
    ranks = frame["gappy"].rank(method="dense")
    labelled = frame.assign(gappy=pd.Categorical(ranks, ordered=True).rename_categories(lambda r: f"v{-r}"))
    trees = [
        criteria.grow(Dataset.from_frame(table, "y"), max_depth=5) for table in (frame.assign(gappy=ranks), labelled)
    ]
    assert trees[0].apply(frame.assign(gappy=ranks)).tolist() == trees[1].apply(labelled).tolist()


def test_times_of_day_are_ordered_values_with_round_thresholds():
    frame = pd.DataFrame({"at": [time(9, 5), time(12, 40, 30), time(13, 21), None], "y": list("aabb")})
    tree = criteria.grow(Dataset.from_frame(frame, "y"))
    assert (str(tree[0].split), tree[0].split.feature.parse("13:30")) == ("at ≤ 13:00:00", 48_600)
    as_spans = pd.DataFrame({"at": pd.to_timedelta(["12:59:00", "13:00:01"]).astype("duration[ns][pyarrow]")})
    assert tree.predict(as_spans).tolist() == ["a", "b"]


@pytest.mark.parametrize("y", [np.arange(90) % 2, np.arange(90) % 3, np.arange(90) * 1.5])
def test_a_feature_that_gives_the_target_away_is_noticed(y):
    frame = pd.DataFrame({"noise": np.random.default_rng(0).random(90), "refund": 10 * y, "y": y})
    assert giveaway(criteria.find_gains(Dataset.from_frame(frame, "y"))) == "refund"


@pytest.mark.parametrize("name", catalogue.entries())
def test_no_bundled_table_is_suspected_of_giving_its_target_away(name):
    assert giveaway(criteria.find_gains(criteria.load(name))) is None


def test_an_ordered_level_that_no_row_has_keeps_its_place():
    def frame(levels):
        return pd.DataFrame({"x": pd.Categorical(list(levels), list("abcde"), ordered=True)})

    tree = criteria.grow(Dataset.from_frame(frame("bcddee").assign(y=list("ppqqqq")), "y"))
    assert tree.predict(frame("a")).tolist() == ["p"]


def test_numbers_where_a_tree_knows_only_labels_are_refused_and_not_taken_for_new_levels():
    tree = criteria.grow(Dataset.from_frame(pd.DataFrame({"x": ["60K", "125K"], "y": list("ab")}), "y"))
    with pytest.raises(InputError, match="labels such as '60K'"):
        tree.predict(pd.DataFrame({"x": [60, 125]}))
