import numpy as np
import pandas as pd
import pytest

import criteria
from criteria import Dataset, InputError
from criteria.dataset import catalogue
from criteria.dataset.dataset import require_a_question
from criteria.dataset.features import Feature
from criteria.dataset.guessing import guess_task, is_identifier, suggest_target


@pytest.mark.parametrize(
    ("values", "task"),
    [
        (list("abc"), "classification"),
        ([True, False], "classification"),
        ([0.5, 1.5], "classification"),
        ([*range(20)] * 2, "classification"),
        ([*range(21)] * 9, "regression"),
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
    frame = pd.DataFrame({"ID": range(4), "x": [1, 2, 3, 4], "y": ["a", None, "b", "b"]})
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
