import csv
import io
import json
import random
import sqlite3
import xml.etree.ElementTree as ET
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import criteria
from criteria import Dataset, InputError, Overrule, Pruning, build, from_json, grow, to_json, to_python, to_sql
from criteria.dataset.encoding import EncodedTable
from criteria.exports.files import FORMATS, export
from criteria.exports.predicting import new_levels, predictions
from criteria.exports.report import report
from criteria.exports.spreadsheets import to_csv
from criteria.figures.drawing import picture, tree_svg
from criteria.figures.excerpts import legible_part, node_named
from criteria.measures.built_in import GINI
from criteria.project.project import Project, Roles, Source
from criteria.project.rereading import read_for
from criteria.search.splits import Threshold
from tests.samples import AWKWARD, awkward_table, random_table, staircase


def by_sql(tree, frame):
    with sqlite3.connect(":memory:") as database:
        frame.to_sql("my_table", database, index=False)
        return [row[-1] for row in database.execute(to_sql(tree))]


def by_python(tree, frame):
    module = {}
    exec(to_python(tree), module)
    return [module["predict"](row) for _, row in frame.astype(object).iterrows()]


def by_json(tree, frame):
    return from_json(to_json(tree)).predict(frame).tolist()


def awkward_case(multiway, complete=False):
    frame, fresh = awkward_table(), awkward_table(seed=1)
    fresh.loc[::7, AWKWARD[3]] = "never seen"
    data = Dataset.from_frame(frame.dropna() if complete else frame, AWKWARD[2])
    return grow(data, "entropy", multiway=multiway), pd.concat([frame, fresh], ignore_index=True)


CASES = {
    "two groups": lambda: awkward_case(False),
    "a branch per value": lambda: awkward_case(True),
    "missing only later": lambda: awkward_case(False, complete=True),
    "regression": lambda: (grow(Dataset.from_frame(random_table(0, 200, 0), "y")), random_table(1, 200, 0)),
    "hundreds of levels": lambda: (grow(Dataset.from_frame(staircase(), "y")), staircase()),
    "one leaf": lambda: (grow(Dataset.from_frame(staircase(), "y"), max_depth=0), staircase()),
}


@pytest.mark.parametrize("run", [by_sql, by_python, by_json])
@pytest.mark.parametrize("case", CASES)
def test_an_export_predicts_exactly_as_the_tree_does(run, case):
    tree, frame = CASES[case]()
    assert run(tree, frame) == tree.predict(frame).tolist()


@pytest.mark.parametrize("run", [by_sql, by_python, by_json])
def test_an_export_separates_neighbouring_floats(run):
    low = np.random.default_rng(0).normal(size=200) * 10.0 ** np.arange(-20, 20).repeat(5)
    frame = pd.DataFrame({"x": [*low, *np.nextafter(low, np.inf)], "y": ["low"] * 200 + ["high"] * 200})
    assert run(grow(Dataset.from_frame(frame, "y")), frame) == frame["y"].tolist()


def saved_tree(credit):
    choices = Overrule((), Threshold(credit.feature("Age"), 30.5)), Overrule((0, 1), None)
    recipe = replace(
        grow(credit, max_depth=3).recipe, overrules=choices, class_weights="balanced", pruning=Pruning(0.001, GINI)
    )
    return build(credit, recipe).tree


def test_a_saved_tree_keeps_its_settings_and_hand_made_splits(credit):
    tree = saved_tree(credit)
    loaded = from_json(to_json(tree))
    assert to_json(loaded) == to_json(tree) == to_json(build(credit, loaded.recipe).tree)
    assert loaded.predict_proba(credit.frame).tolist() == tree.predict_proba(credit.frame).tolist()


def test_a_saved_tree_holds_no_level_that_it_does_not_ask_about():
    frame = pd.DataFrame({"x": [1, 2], "name": ["Secret", "Secret"], "y": ["a", "b"]})
    assert "Secret" not in to_json(grow(Dataset.from_frame(frame, "y")))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"\xff\x00", "not JSON"),
        ('{"format": "splits', "cut short"),
        ("[1]", "not a tree"),
        ('{"format": "splitscope-tree", "version": 9}', "version 9"),
    ],
)
def test_a_file_that_is_no_saved_tree_says_so(text, cause):
    with pytest.raises(InputError, match=cause):
        from_json(text)


def test_any_damage_to_a_saved_tree_gives_a_message_or_a_tree_that_works(credit):
    text, choose, refused = to_json(saved_tree(credit)), random.Random(0), 0
    for _ in range(600):
        parent = saved = json.loads(text)
        while True:
            key = choose.choice(
                [*parent, *["nodes"] * 9 * ("nodes" in parent)] if isinstance(parent, dict) else range(len(parent))
            )
            if not isinstance(parent[key], dict | list) or not parent[key] or choose.random() < 0.15:
                break
            parent = parent[key]
        parent[key] = choose.choice([None, -1, 0, 99, 1e400, "x", [], {}, [[0]], True])
        try:
            tree = from_json(json.dumps(saved))
            assert len(tree.predict(credit.frame)) == credit.n_rows
            assert all([to_sql(tree), criteria.to_rules(tree), to_json(tree)])
        except InputError:
            refused += 1
    assert refused > 400


def test_downloaded_cells_that_look_like_formulas_stay_text_and_numbers_stay_numbers():
    frame = pd.DataFrame({"=name": pd.Categorical(["=1+1", "+a", "-b", "@c", "d"]), "n": [-1.5, 2, -3, 4, None]})
    rows = list(csv.reader(io.StringIO(to_csv(frame).decode("utf-8-sig"))))
    assert rows == [["'=name", "n"], ["'=1+1", "-1.5"], ["'+a", "2"], ["'-b", "-3"], ["'@c", "4"], ["d", ""]]


def test_a_downloaded_table_reads_back_as_it_was():
    frame = awkward_table().rename(columns={"at\ntime": "at"})
    frame = criteria.read_table(frame.to_csv(index=False).encode()).frame
    pd.testing.assert_frame_equal(criteria.read_table(to_csv(frame)).frame, frame, check_exact=True)


def test_a_second_table_may_differ_in_letter_case():
    tree = grow(Dataset.from_frame(pd.DataFrame({"Wind": ["Weak", "Strong", "Strong"], "y": list("abb")}), "y"))
    result = predictions(tree, pd.DataFrame({"WIND": pd.Categorical(["weak", "STRONG"])}))
    assert result.to_numpy().tolist() == [["weak", "a", 1, 0, 2], ["STRONG", "b", 0, 1, 1]]


@pytest.mark.parametrize("name", [*AWKWARD, "a\\", "x]]>", "{a|b}"])
def test_names_show_literally_in_the_picture(name):
    frame = pd.DataFrame({name: [name, "other"], "y": [name, "b"]})
    svg = ET.fromstring(picture(grow(Dataset.from_frame(frame, "y")), "svg"))
    texts = [element.text for element in svg.iter("{http://www.w3.org/2000/svg}text")]
    assert {f"{name}?", name, f"→ {name}"} <= set(texts)
    tooltips = [link.get("{http://www.w3.org/1999/xlink}title") for link in svg.iter("{http://www.w3.org/2000/svg}a")]
    assert any(tooltip.startswith(f"{name} is {name}.") for tooltip in tooltips)


def test_every_format_writes_its_kind_of_file(credit):
    starts = {
        "svg": b"<?xml",
        "png": b"\x89PNG",
        "pdf": b"%PDF",
        "dot": b"digraph",
        "txt": b"IF ",
        "sql": b"SELECT",
        "py": b'"""',
        "json": b"{",
    }
    tree = grow(credit, max_depth=2)
    assert {suffix: export(tree, suffix)[: len(starts[suffix])] for suffix in FORMATS} == starts


def test_of_a_huge_tree_a_legible_part_is_drawn_that_reaches_any_node():
    tree = grow(criteria.load("diamonds"))
    last = tree.n_nodes - 1
    assert tree.n_nodes > 10_000
    assert len(legible_part(tree).opened) <= 15
    excerpt = legible_part(tree, last)
    assert f'id="{excerpt.name(tree, last)}"' in tree_svg(tree, excerpt)
    assert node_named(tree, excerpt.name(tree, last)) == last


def test_the_report_is_self_contained_and_keeps_names_as_text():
    data = Dataset.from_frame(awkward_table(), AWKWARD[2])
    page = report(
        Project(source=Source("x", "<script>x</script>"), roles=Roles(data.target), tree=grow(data, max_depth=2)), data
    )
    assert all(
        part in page for part in ("Gains at the root", "<math", "<svg", "The criteria compared", "&lt;script&gt;x")
    )
    assert not any(part in page for part in ("<script src", "<link ", "&amp; <b>"))


def predicted_for(first, second, options=None):
    table = criteria.read_table(first.encode(), options or criteria.ReadOptions())
    tree = from_json(to_json(grow(Dataset.from_frame(EncodedTable.of(table), "y", features=["x"]))))
    new, _ = read_for(
        tree, lambda how, like: criteria.read_table(second.encode(), how, like=like), criteria.ReadOptions()
    )
    predicted = predictions(tree, new.frame)["predicted y"]
    return "".join(predicted), [note.text for note in (*new.notes, *new_levels(tree, new.frame)) if note.attention]


def rows_of(a, b):
    return "x;y\n" + "".join(f"{x};a\n" for x in a) + "".join(f"{x};b\n" for x in b)


@pytest.mark.parametrize(
    ("a", "b", "new", "expected"),
    [
        (["01"], ["A1", "A1"], ["01", "01"], "aa"),
        (["1.10", "2.0"], ["beta"] * 3, ["1.10", "2.0"], "aa"),
        (["10%", "20%"], ["flat"] * 3, ["10%", "20%"], "aa"),
        (["01/13/2020", "01/20/2020"], ["06/13/2020", "06/20/2020"], ["01/12/2020", "06/01/2020"], "ab"),
        (["0.5", "1.25"], ["900.5", "2000.5"], ["1,125", "1,250"], "bb"),
        (["true"], ["false", "false"], ["TRUE", "FALSE"], "ab"),
    ],
)
def test_a_second_file_is_read_like_the_first(a, b, new, expected):
    second = "x;other\n" + "".join(f"{x};k\n" for x in new)
    assert predicted_for(rows_of(a, b), second) == (expected, [])


def test_a_second_file_keeps_the_first_ones_missing_code_and_names_its_new_labels():
    first = rows_of([1, 2, 3, 4], [7, 8, 9, -999, -999])
    assert predicted_for(first, "x,z\n-999,k\n1,k\n", criteria.ReadOptions(missing_codes=(0,)))[0] == "ba"
    predicted, [note] = predicted_for(rows_of(["red"], ["blue", "blue"]), "x,z\nRED,1\ngreen,2\n")
    assert (predicted, "in 1 row: “green”" in note) == ("ab", True)


@pytest.mark.parametrize(
    "column",
    [
        pd.cut([1, 2, 3, 7, 8, 9, 9], [0, 5, 10]),
        pd.PeriodIndex(["2020-01"] * 3 + ["2020-02"] * 4, freq="M"),
        pd.Categorical(pd.to_datetime(["2020-01-01"] * 3 + ["2020-02-01"] * 4)),
        pd.to_timedelta([1, 2, 3, 7, 8, 9, None], unit="h"),
    ],
)
def test_the_python_export_takes_the_values_that_pandas_holds(column):
    frame, module = pd.DataFrame({"x": column, "y": list("aaabbbb")}), {}
    exec(criteria.to_python(grow(Dataset.from_frame(frame, "y"))), module)
    assert [module["predict"](row) for row in frame.to_dict("records")] == list("aaabbbb")


def test_rules_tell_close_means_apart_and_keep_labels_from_passing_for_syntax():
    north = pd.DataFrame({"x": [1, 2, 3], "y": [51.501, 51.502, 51.504]})
    assert "y = 51.5020" in criteria.to_rules(grow(Dataset.from_frame(north, "y")))
    frame = pd.DataFrame({"c": ["missing", None, "a\nTHEN y = z"], "y": list("abc")})
    rules = criteria.to_rules(grow(Dataset.from_frame(frame, "y"), multiway=True))
    assert ("IF c is “missing”\n" in rules, "IF c is missing\n" in rules, rules.count("\nTHEN")) == (True, True, 3)


def test_a_second_file_that_already_suits_the_tree_is_read_once():
    first, readings = criteria.read_table(rows_of(["red"], ["blue", "blue"]).encode()), []

    def read(options, like):
        readings.append(options)
        return criteria.read_table(b"x,z\nred,1\nblue,2\n", options, like=like)

    read_for(grow(Dataset.from_frame(first.frame, "y")), read, criteria.ReadOptions())
    assert len(readings) == 1


def test_a_tree_saved_in_format_1_opens_whole(credit):
    text = Path(__file__).with_name("saved_tree_v1.json").read_text(encoding="utf-8")
    assert to_json(from_json(text)) == to_json(saved_tree(Dataset.from_frame(credit.frame, "Status")))
    plain = json.loads(text) | {"balanced": False, "class_weights": [1.0, 1.0], "pruning": None}
    assert from_json(json.dumps(plain)).recipe == replace(from_json(text).recipe, class_weights=(), pruning=Pruning())
