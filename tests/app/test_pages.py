import time

import numpy as np
import pandas as pd
import pytest

import criteria
from criteria.settings import changed
from criteria.teaching.lesson import lesson
from tests.samples import awkward_table, staircase
from ui.panels.explore import hosting
from ui.session import state

KEEP = {"serial": 1, "do": "keep"}
SCREENS = {
    "home": {"": "Why this split?"},
    "data": {
        "": "Gallery",
        "columns": "Missing",
        "reading": "was read as",
        "edit": "grid|follows",
        "paste": "What is in",
    },
    "curves": {
        "": "is the share",
        "gap": "gains|for classes|cannot split",
        "sandbox": "tell them apart",
        "three": "mix of three",
    },
    "gains": {"": "Pick a feature"},
    "tree": {
        "": "importance",
        "steps": "will be|complete",
        "prune": "grown on all rows|nothing to prune",
        "trace": "reaches a leaf",
        "regions": "importance",
        "export": "Keep your work",
    },
    "compare": {
        "": "leaf|leaves",
        "nodes": "Take the|takes a tree",
        "accuracy": "same folds",
        "stability": "with replacement",
        "speed": "logarithm",
    },
    "evaluate": {"": "Baseline", "tune": "training rows", "boost": "XGBoost"},
    "practice": {"": "Impurity", "exercises": "whole table", "check": "homework", "sheets": "one to a page"},
}
_RANDOM = np.random.default_rng(0)
TABLES = {
    "awkward": awkward_table(),
    "fifteen classes": pd.DataFrame({"x": range(34), "grade": [f"g{i % 15}" for i in range(34)]}),
    "five hundred features": pd.DataFrame(_RANDOM.normal(size=(60, 500)).round(2))
    .add_prefix("x")
    .assign(y=[0, 1] * 30),
    "no gain": pd.DataFrame({"a": ["on", "off"] * 4, "b": ["on", "on", "off", "off"] * 2, "y": list("sdds") * 2}),
    "missing is the signal": pd.DataFrame({"x": [2.5, 2.5, 2.5, None, None, None], "y": list("aaabbb")}),
    "neighbouring floats": pd.DataFrame({"x": [0.3, 0.1 + 0.2] * 4, "y": list("ab") * 4}),
    "infinities": pd.DataFrame({"x": [-np.inf, np.inf] * 3, "z": [1e308, -1e308, 0] * 2, "y": list("ab") * 3}),
    "dates": pd.DataFrame({"day": pd.date_range("2020", periods=12), "y": np.arange(12) * 1.5}),
    "deep": staircase(60),
}


def shows(screen, expected):
    return any(words in screen.text for words in expected.split("|"))


def each_tab(screen, page):
    for tab, expected in SCREENS[page].items():
        screen.test.session_state["view"] = changed(screen.view, tab=tab)
        assert shows(screen.run(), expected), tab


@pytest.mark.parametrize("page", SCREENS)
@pytest.mark.parametrize(
    "address",
    [
        {},
        {"data": "two_splits", "criterion": "gain_ratio", "also": "chi_square.twoing.hellinger", "balanced": "1"},
        {"data": "play_tennis", "features": "0-4", "node": "3"},
        {"data": "auto", "node": "0.1.1"},
        {"data": "diamonds", "target": "cut", "present": "1"},
    ],
    ids=lambda address: address.get("data", "credit"),
)
def test_every_tab_of_every_page_works_on_bundled_tables(app, page, address):
    each_tab(app(page, **address), page)


@pytest.mark.parametrize("page", SCREENS)
@pytest.mark.parametrize("table", TABLES)
def test_every_tab_of_every_page_works_on_odd_uploads(app, page, table):
    screen = app(page, data="camera").upload(TABLES[table].to_csv(index=False).encode())
    assert screen.view.source.owner
    each_tab(screen, page)


@pytest.mark.parametrize("feature", awkward_table().columns[:-1])
def test_every_kind_of_feature_has_a_calculation(app, feature):
    screen = app("gains").upload(awkward_table().to_csv(index=False).encode())
    name = " ".join(feature.split())
    assert f"Branch 1: {name}" in screen.set("selectbox", "feature", name).text


def test_two_splits_and_camera_show_their_textbook_numbers(app):
    assert all(
        value in app("gains", data="two_splits").text
        for value in ("0.125", "0.167", "0.189", "0.311", "0.250 #1 best tie")
    )
    assert all(
        value in app("gains", data="camera").text for value in ("children 0.405", "children 0.449", "0.128", "0.061")
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"a,b\n", "header"),
        (b"x,y\n1,a\n2,a\n", "only one class"),
        (b"y\na\nb\na\n", "no usable feature"),
    ],
)
def test_a_bad_upload_is_refused_and_changes_nothing(app, content, cause):
    screen = app("gains", data="iris", criterion="entropy")
    before = screen.view
    assert cause in screen.upload(content).text
    assert screen.view == before


def test_a_criterion_that_stops_applying_gives_way_with_a_notice(app):
    screen = app("home", data="titanic", criterion="hellinger").set("selectbox", "target", "pclass")
    assert "Hellinger needs exactly two classes" in screen.text
    assert screen.view.criterion.key == "gini"


def test_a_hand_made_split_outlasts_other_settings_and_can_be_undone(app):
    screen = app("home", node="0.1", feature="Age").do(hosting.apply, [KEEP | {"cut": {"typed": "30,5"}}])
    assert "With your choices" in screen.text
    assert (
        "Your split Age ≤ 30.5 at depth 2 is kept, but not in effect"
        in screen.do(hosting.apply, [{"serial": 2, "do": "depth", "depth": 1}]).text
    )
    assert screen.click("Undo").click("Undo").view.recipe.overrules == ()


def test_growth_goes_forwards_and_back(app):
    screen = app("tree", tab="steps").click("Next split").click("Next split")
    assert "Split 3 of 7" in screen.text
    assert "Split 2 of 7" in screen.click("Back").text


def test_a_typed_row_takes_its_own_way(app):
    screen = app("tree", data="iris", tab="trace")
    assert "predicts setosa" in screen.text
    assert "is missing, which this node never saw" in screen.set("text_input", "trace_petal length (cm)", "").text
    screen.set("toggle", "tracing", False).set("segmented_control", "depth", "2").set("toggle", "tracing", True)
    assert "is missing, which this node never saw" in screen.text
    assert "is missing, which this node never saw" in app("tree", **screen.address).text


def test_a_link_carries_the_arithmetics_criterion_and_the_class_against_the_rest(app):
    link = app("gains", data="iris").set("segmented_control", "worked", "entropy").address
    assert any("log_2" in element.value for element in app("gains", **link).test.markdown)
    link = app("curves", data="iris", tab="gap").set("selectbox", "against", 2).address
    assert "for virginica against the rest" in app("curves", **link).text


def test_a_request_that_is_repeated_is_applied_once(app):
    screen = app("home").do(hosting.apply, [KEEP]).click("Undo")
    assert screen.do(hosting.apply, [KEEP]).view.recipe.overrules == ()


def finish(screen, words):
    for _ in range(600):
        if words in screen.run().text:
            return True
        time.sleep(0.1)
    return False


@pytest.mark.parametrize(
    ("page", "tab", "button", "words"),
    [
        ("compare", "accuracy", "Cross-validate", "No real difference"),
        ("compare", "stability", "Resample", "of the resamples"),
        ("compare", "speed", "Time them", "Median"),
        ("evaluate", "boost", "Train XGBoost", "best parameters"),
    ],
)
def test_a_study_waits_to_be_asked_and_is_remembered(app, page, tab, button, words):
    screen = app(page, data="iris", tab=tab)
    assert words not in screen.text
    assert finish(screen.click(button), words)
    assert words in app(page, data="iris", tab=tab).text


def test_the_tuned_settings_can_be_used_and_their_score_is_called_optimistic_if_pruned(app):
    screen = app("evaluate", data="moons", tab="tune", depth="1", alpha="0.01")
    assert "may be optimistic" in screen.text
    assert finish(screen.click("Search the settings"), "Best:")
    assert f"depth {screen.click('Use these settings').view.recipe.growth.max_depth}," in screen.text
    assert screen.view.recipe.growth.max_depth > 1


def test_a_wrong_homework_answer_gets_its_slip_then_a_hint_then_the_solution(app):
    screen = app("practice", data="camera", criterion="entropy", tab="check")
    screen.test.text_input[1].set_value("0,727")
    assert "base-10 logarithms for the children, under a base-2 parent" in screen.run().text
    screen.click("Hint").click("Hint")
    [*screen.test.main.button][-1].click()
    assert any("0.128" in element.value for element in screen.run().test.markdown)


@pytest.mark.parametrize(
    ("number", "fact"),
    [
        (1, "is the share"),
        (2, "is the share"),
        (3, "gains 0.125"),
        (4, "tell them apart"),
        (5, "0.247"),
        (6, "9 thresholds"),
        (7, "by chance 0.94"),
        (8, "Cross-validation regrows"),
    ],
)
def test_each_lesson_step_opens_a_page_that_shows_its_answer(app, number, fact):
    step = lesson()[number - 1]
    screen = app(step.page, **step.link, lesson=str(number))
    assert (screen.address, fact in screen.text, step.reveal in screen.text) == (
        {name: text for name, text in step.link.items() if text != "credit"} | {"lesson": str(number)},
        True,
        True,
    )


def test_the_limit_on_leaves_is_on_the_page_and_in_the_link(app):
    screen = app("tree", depth="none")
    screen.test.session_state["more_limits"] = True
    screen.run().test.session_state["more_limits"] = True
    assert "grows 5 leaves" in screen.set("number_input", "max_leaves", 5).text
    assert screen.address == {"depth": "none", "leaves": "5"}


@pytest.mark.parametrize("page", ["tree", "data"])
def test_an_open_tab_outlives_its_table_in_the_data_folder(app, page, tmp_path, monkeypatch):
    (path := tmp_path / "sales.csv").write_text("x,y\n1,a\n2,b\n")
    monkeypatch.setenv("SPLITSCOPE_DATA_DIR", str(tmp_path))
    screen = app(page, data="sales")
    path.write_text("x,won\n1,a\n2,b\n3,b\n")
    assert "sales · predicting won" in screen.run().text
    path.unlink()
    assert "The host has changed or removed sales" in screen.run().text
    assert "Credit scoring · predicting Status" in screen.text


def test_a_very_deep_tree_sends_a_small_page(app):
    screen = app("tree").upload(staircase(1500).assign(z=0).iloc[:, [2, 0, 1]].to_csv(index=False).encode())
    screen.test.session_state["view"] = changed(screen.view, max_depth=None, tab="trace", row=1500)
    assert "It answers 1,475 more questions" in screen.run().text
    assert (
        sum(element.proto.ByteSize() for kind in ("html", "bidi_component") for element in screen.test.get(kind))
        < 250_000
    )


@pytest.mark.parametrize(("page", "tab"), [("home", ""), ("gains", ""), ("curves", "gap"), ("compare", "stability")])
def test_a_node_of_a_saved_tree_that_no_row_reaches_is_shown_calmly(app, page, tab):
    data = criteria.load("credit")
    saved = criteria.to_json(criteria.grow(data, max_depth=2)).encode()
    rows = data.frame[data.frame["Records"] == "no"].head(200)
    screen = app(page).upload(rows.to_csv(index=False).encode()).upload(saved, "tree.json")
    screen.do(state.change, node=(1,), tab=tab)
    assert screen.view.project.is_fixed and "No row of this table reaches this node" in screen.text
