import json
import re

import numpy as np
import pandas as pd
import pytest

import criteria
from criteria.dataset.dataset import Dataset
from criteria.errors import InputError
from criteria.explorer import painter
from criteria.explorer.focus import Focus
from criteria.explorer.gestures import changes
from criteria.explorer.levels_panel import MISSING, MOST_CHIPS
from criteria.explorer.scene import scene
from criteria.formats import rounded
from criteria.measures.registry import defaults
from criteria.search.gains import find_gains
from criteria.search.splits import Presence, Threshold
from criteria.tree.tallies import tally
from tests.samples import awkward_table, staircase

EVERY = ["gini", "entropy", "misclassification", "gain_ratio", "chi_square", "twoing"]


def focus_on(data, feature=None, path=(), probe=None, by=None, max_depth=3, multiway=False):
    data = criteria.load(data) if isinstance(data, str) else data
    tree = criteria.grow(data, by[0] if by else defaults(data.task)[0], max_depth=max_depth, multiway=multiway)
    node = tree.nearest(path)
    return Focus(tree, node, find_gains(tree.data_at(data, node), by, multiway=multiway), feature, probe)


def shown(focus):
    cut = scene(focus)["cut"]
    return cut["trials"][cut["at"]]


def split_of(focus, cut):
    return changes(focus, {"do": "cursor", "cut": cut})["probe"]


def assert_says_what_the_formulas_do(trial, focus, split):
    counted = tally(focus.gains.data, split)
    assert trial["gains"] == pytest.approx([c.gain(counted.sums) for c in focus.gains.criteria], rel=1e-4, abs=1e-12)
    assert [branch["answer"] for branch in trial["branches"]] == list(split.answers(2))
    flows = counted.rows / focus.tree.rows[0]
    assert [branch["flow"] for branch in trial["branches"]] == pytest.approx(flows, abs=1e-4)


@pytest.mark.parametrize(
    ("table", "feature", "path", "by"),
    [
        ("credit", "Income", (), EVERY),
        ("credit", "Assets", (0,), EVERY),
        ("iris", "sepal width (cm)", (), EVERY),
        ("auto", "horsepower", (1,), None),
    ],
)
def test_every_stop_of_the_cursor_is_the_split_that_python_would_keep(table, feature, path, by):
    focus = focus_on(table, feature, path, by=by)
    cut = scene(focus)["cut"]
    missing = cut["rows"].get("missing", {}).get("branch")
    assert len(cut["trials"]) > 10
    for trial in cut["trials"]:
        assert_says_what_the_formulas_do(trial, focus, split_of(focus, {"at": trial["at"], "missing": missing}))


@pytest.mark.parametrize(("table", "feature"), [("credit", "Home"), ("diamonds", "clarity")])
def test_every_level_carried_across_is_the_split_that_python_would_keep(table, feature):
    focus = focus_on(table, feature)
    cut = scene(focus)["cut"]
    chips = cut["rows"]["chips"]
    assert len(chips) == focus.gains.data.frame[feature].nunique(dropna=False)
    assert (MISSING in [chip["level"] for chip in chips]) == (table == "credit")
    assert sum(chip["trial"] is None for chip in chips) <= 1, "only a level alone in its branch cannot move"
    for chip in (chip for chip in chips if chip["trial"]):
        split = split_of(focus, {"puts": [[chip["level"], 1 - chip["branch"]]]})
        assert_says_what_the_formulas_do(cut["trials"][chip["trial"]], focus, split)


def test_a_threshold_below_every_value_sends_only_the_missing_rows_left():
    focus = focus_on("credit", "Income")
    trial = shown(focus_on("credit", "Income", probe=split_of(focus, {"typed": "0"})))
    assert (trial["branches"][0]["long"], trial["texts"][0]) == ("57% bad of 381", "0.0155")


def test_a_late_drag_cuts_the_feature_that_it_was_made_on():
    focus = focus_on("credit", "Job")
    assert str(split_of(focus, {"position": focus.gains.data.features.index("Age"), "at": 30.5})) == "Age ≤ 30.5"


def test_the_arithmetic_adds_up():
    for trial in scene(focus_on("credit", "Seniority"))["cut"]["trials"]:
        parent, *terms = map(float, re.findall(r"[\d.]+", trial["working"]))
        assert parent - terms[0] * terms[1] - terms[2] * terms[3] == pytest.approx(trial["gains"][0], abs=2e-4)


@pytest.mark.parametrize(
    ("table", "multiway"), [("credit", False), ("iris", False), ("auto", False), ("contact_lenses", True)]
)
def test_the_drawn_gap_is_the_true_gain_whatever_the_target(table, multiway):
    focus = focus_on(table, multiway=multiway)
    trial, data = shown(focus), focus.gains.data
    gaps = [
        (1 - mean) * c.of_node(data.sums) for mean, c in zip(trial["plot"]["means"], focus.gains.criteria, strict=True)
    ]
    assert gaps == pytest.approx(trial["gains"], rel=0.02, abs=1e-4)


def test_a_gap_on_a_steep_stretch_is_tilted_and_says_so():
    assert "tilted" in shown(focus_on("credit", "Income", (0, 1, 1)))["plot"]["axis"]
    assert "tilted" not in shown(focus_on("iris"))["plot"]["axis"]


def test_a_dot_changes_sides_at_the_first_threshold_that_reaches_it():
    focus = focus_on("iris", "petal width (cm)")
    cut = scene(focus)["cut"]
    turns, values = np.array(cut["rows"]["dots"]["turn"]), focus.gains.data.values("petal width (cm)")
    assert len(turns) == 150
    assert [(turns <= i).sum() for i in range(len(cut["trials"]))] == [(values <= t["at"]).sum() for t in cut["trials"]]


def test_a_long_tail_leaves_the_crowd_most_of_the_axis_and_loses_no_row():
    rows = scene(focus_on("credit", "Income"))["cut"]["rows"]
    sizes = np.cumsum([bar["rows"] for bar in rows["bars"]])
    assert sizes[-1] == 4454 - 381
    assert rows["bars"][np.searchsorted(sizes, 0.95 * sizes[-1])]["at"] > 0.7 * rows["bins"]


def test_thinned_stops_still_hold_each_criterions_best():
    focus = focus_on("credit", "Price")
    cut = scene(focus)["cut"]
    stars = [cut["trials"][star]["texts"][i] for i, star in enumerate(cut["rows"]["stars"])]
    assert stars == [rounded(focus.gains.of(c, "Price").gain) for c in focus.gains.criteria]


def test_it_opens_on_something_to_drag_and_leaves_the_tree_as_it_is():
    focus = focus_on("credit")
    assert (scene(focus)["feature"], scene(focus)["trying"]) == ("Seniority", False)
    assert changes(focus, {"do": "node", "node": 0})["feature"] == "Records"


def test_a_leaf_says_why_it_stopped_and_twin_leaves_why_they_were_made():
    assert "depth limit" in scene(focus_on("credit", path=(0, 0, 0)))["tree"]["note"]
    assert (
        "Both leaves say good, but one is surer" in scene(focus_on("credit", path=(0, 1)))["tree"]["note"].striptags()
    )


@pytest.mark.parametrize("path", [(), (0, 1, 1, 0, 1, 0, 0), (1, 0)])
def test_every_zoom_shows_the_selected_node_and_no_cards_overlap(path):
    tree = scene(focus_on("credit", path=path, max_depth=None))["tree"]
    assert len(tree["layouts"]) > 2
    for slots in tree["layouts"]:
        assert tree["selected"] in [slot["id"] for slot in slots]
        for rank in {slot["rank"] for slot in slots}:
            assert (np.diff([slot["x"] for slot in slots if slot["rank"] == rank]) > 0.98).all()


def test_a_node_that_no_row_reaches_still_has_a_scene():
    focus = focus_on("iris", path=(1,))
    made = scene(Focus(focus.tree, focus.node, None))
    assert (made["cut"], made["gains"], made["tree"]["selected"]) == (None, None, "n_1")


def _many_levels():
    random = np.random.default_rng(0)
    codes = random.integers(0, 5000, 40_000)
    return pd.DataFrame(
        {"code": [f"c{i}" for i in codes], "x": random.normal(size=40_000), "y": [f"k{i % 90}" for i in codes]}
    )


@pytest.mark.parametrize(("feature", "multiway"), [("code", False), ("code", True), ("x", False)])
def test_a_scene_is_small_however_many_levels_and_classes_there_are(feature, multiway):
    data = Dataset.from_frame(_many_levels(), "y", features=["code", "x"])
    assert len(json.dumps(scene(focus_on(data, feature, multiway=multiway)))) < 300_000


def test_a_scene_is_small_however_deep_the_node_is():
    data = Dataset.from_frame(staircase(1500), "y", features=["x"])
    tree = criteria.grow(data)
    node = int(tree.forks[-1])
    assert tree.depths[node] > 1000
    assert len(json.dumps(scene(Focus(tree, node, find_gains(tree.data_at(data, node)))))) < 100_000


def test_a_level_too_rare_for_a_chip_is_counted_and_moves_by_name():
    focus = focus_on(Dataset.from_frame(_many_levels(), "y", features=["code"]), "code")
    rows, before = scene(focus)["cut"]["rows"], focus.counted.split
    assert MOST_CHIPS + sum(
        int(re.search(r"[\d,]+", text)[0].replace(",", "")) for text in rows["pooled"] if text
    ) == len(before.feature.levels)
    level = before.feature.positions["c7"]
    assert (level in split_of(focus, {"typed": "c7"}).groups[0]) != (level in before.groups[0])


@pytest.mark.parametrize("feature", awkward_table().columns[:-1])
def test_every_kind_of_feature_has_a_scene_of_strict_json(feature):
    frame = awkward_table()
    made = scene(focus_on(Dataset.from_frame(frame, frame.columns[-1], features=frame.columns[:-1]), feature))
    assert made["cut"]["trials"] and json.dumps(made, allow_nan=False)


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        ([-np.inf, np.inf] * 3, Threshold),
        ([1e308, -1e308] * 3, Threshold),
        ([0.3, 0.1 + 0.2] * 3, Threshold),
        ([2.5, None] * 3, Presence),
        ([5e-324, 0] * 3, Threshold),
    ],
)
def test_extreme_values_have_an_axis(values, kind):
    focus = focus_on(Dataset.from_frame(pd.DataFrame({"x": values, "y": list("ab") * 3}), "y"))
    assert isinstance(focus.counted.split, kind)
    assert json.dumps(scene(focus), allow_nan=False) and 0 <= shown(focus)["x"] <= 1


@pytest.mark.parametrize(
    ("feature", "cut", "words"),
    [
        ("Age", {"typed": "abc"}, "Age needs a number"),
        ("Age", {"typed": ""}, "Type a value of Age"),
        ("Age", {"typed": "500"}, "That split on Age would send every row down the same branch"),
        ("Records", {"puts": [[0, 1]]}, "That split on Records would send every row"),
        ("Home", {"typed": "igloo"}, "No row here has “igloo”"),
    ],
)
def test_a_split_that_cannot_be_made_is_refused_in_words(feature, cut, words):
    with pytest.raises(InputError, match=words):
        split_of(focus_on("credit", feature), cut)


def test_the_painter_links_into_one_module_without_imports():
    script = painter.linked()
    assert "export class Explorer" in script and not re.search(r"^import ", script, re.MULTILINE)
