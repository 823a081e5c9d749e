"""Each table keeps its project, one Undo covers every change, and a project file opens as it was saved."""

import gc
import io
import json
import weakref
from pathlib import Path

import pandas as pd
import pytest

import criteria
from criteria import Overrule
from criteria.project.project import Project, Roles, Source
from criteria.project.project_file import ProjectFile
from criteria.reading import ReadOptions
from criteria.search.splits import Threshold
from criteria.settings import changed
from ui.host.store import store
from ui.panels.export.take_away import take_away
from ui.session import cached, receiving, sources, state

CODED = "code,x,y\n" + "".join(
    f"{i % 5},{-999 if i % 7 == 0 else i % 31},{'ab'[i % 5 % 2 or i % 7 == 0]}\n" for i in range(200)
)


def seen(screen, of):
    found = []
    screen.do(lambda: found.append(of(state.current_view())))
    return found[0]


def tree_of(screen):
    return criteria.to_rules(seen(screen, cached.tree))


def project_file(screen):
    def make(view):
        return ProjectFile.of(view.project, cached.tree(view), sources.content(view.source))

    return seen(screen, make)


@pytest.fixture
def worked(app):
    """A table on which a kind, a missing code, a depth and a split have been chosen."""
    screen = app("tree").upload(CODED.encode(), "coded.csv").click("That’s right")
    screen.do(state.set_reading, screen.view.project.reading.with_kind(0, "category").with_missing_code(1))
    feature = seen(screen, cached.data).feature("x")
    return screen.do(state.change, max_depth=2).do(state.change, overrules=(Overrule((1,), Threshold(feature, 12.25)),))


def test_a_table_is_as_it_was_left_after_five_others(worked):
    key, project = worked.view.source.key, worked.view.project
    for number in range(4):
        worked.upload(f"a,b\n{number},x\n9,y\n".encode(), "coded.csv")
    worked.set("selectbox", "table", "iris").do(state.change, max_depth=5)
    assert worked.set("selectbox", "table", key).view.project == project
    assert worked.set("selectbox", "table", "iris").view.recipe.growth.max_depth == 5
    assert "coded.csv (5) (yours)" in worked.test.selectbox(key="table").options


def test_undo_and_redo_walk_through_every_kind_of_change(worked):
    cells = seen(worked, lambda view: cached.table_of(view).source_cells())
    worked.do(receiving.open_edited, cells.iloc[1:]).upload(b"a,b\n1,x\n2,y\n")
    projects = [worked.view.project]
    while not next(button for button in worked.test.button if button.label == "Undo").disabled:
        projects.append(worked.click("Undo").view.project)
    assert [project.source.title for project in projects] == [
        "table.csv",
        "coded.csv, edited",
        *["coded.csv"] * 4,
        "Credit scoring",
    ]
    assert [worked.click("Redo").view.project for _ in projects[1:]] == projects[-2::-1]


def test_the_lesson_gives_her_table_back_and_leaves_her_settings_on_its_own_tables_alone(worked):
    key, project = worked.view.source.key, worked.view.project
    worked.set("selectbox", "table", "credit").do(state.change, max_depth=5).set("selectbox", "table", key)
    worked.do(state.follow, {"data": "credit", "depth": "none", "lesson": "8"}).do(state.change, min_samples_leaf=9)
    assert worked.click("End the lesson").view.project == project
    assert worked.set("selectbox", "table", "credit").view.recipe.growth == criteria.Growth(5)


def test_a_link_does_not_replace_her_project_until_she_changes_it_and_undo_still_finds_it(app):
    screen = app("tree").do(state.change, max_depth=5).do(state.follow, {"depth": "1"})
    assert screen.click("Back to your work").address == {"depth": "5"}
    screen.do(state.follow, {"depth": "1"}).do(state.change, max_depth=2)
    assert [screen.click("Undo").address["depth"] for _ in range(2)] == ["1", "5"]


def test_a_choice_that_a_change_above_it_moves_to_other_rows_is_pointed_out(app):
    screen = app("tree", hand="1:leaf").set("radio", "criterion", "entropy")
    assert (
        "Your leaf was for the rows where Records is yes. It now applies to the rows where Seniority > 2.5"
        in screen.text
    )
    assert "It now applies" not in screen.do(state.change, max_depth=4).text


def test_forgetting_a_table_leaves_nothing_of_it(worked):
    key = worked.view.source.key
    worked.do(state.forget, "coded.csv")
    assert (worked.view.source.key, seen(worked, lambda _: sources.held(key))) == ("credit", None)
    assert key not in repr([worked.test.session_state[name] for name in ("steps", "keeping")]).replace(f"'{key}/0'", "")


@pytest.mark.parametrize("with_table", [True, False])
def test_a_project_file_reopens_on_its_table_with_its_reading(app, worked, with_table):
    file, other = project_file(worked), app("tree")
    if not with_table:
        file, other = file.without_table(), other.upload(CODED.encode())
    other.upload(file.write(), "project.json")
    assert (tree_of(other), other.address) == (tree_of(worked), worked.address)


def test_a_saved_tree_opens_as_it_was_on_other_rows_until_it_is_grown_again(app, worked):
    rows = pd.read_csv(io.StringIO(CODED)).head(40).rename(columns={"code": "Code"})
    rows.loc[0, "y"] = "A new class"
    other = app("tree").upload(rows.to_csv(index=False).encode()).upload(project_file(worked).without_table().write())
    assert tree_of(other) == tree_of(worked).replace("code", "Code")
    assert seen(other, cached.data).frame["x"].isna().sum() == 6
    fixed, data = other.view.project, seen(other, cached.data)
    wrong = (seen(other, cached.tree).predict(data.frame) != rows["y"]).mean()
    assert "those of the 200 rows that it was grown on" in other.text
    assert f"its error is {wrong:.1%}" in other.text.replace("error rate", "error")
    assert seen(other.click("Grow it again"), cached.tree)[0].rows == 40
    assert seen(other, cached.data).frame["x"].isna().sum() == 6
    assert other.click("Undo").view.project == fixed
    assert "The link is for a saved tree" in app("tree", **other.address).upload(rows.to_csv(index=False).encode()).text


@pytest.mark.parametrize("page", ["home", "data", "curves", "gains", "tree", "compare", "evaluate", "practice"])
def test_every_page_shows_a_tree_saved_in_format_1_on_a_few_of_its_rows(app, credit, page):
    saved = (Path(__file__).parents[1] / "library/saved_tree_v1.json").read_bytes()
    screen = app(page).upload(credit.frame.head(30).to_csv(index=False).encode()).upload(saved, "tree.json")
    assert tree_of(screen) == criteria.to_rules(criteria.from_json(saved))
    assert screen.do(lambda: take_away(state.current_view())).view.project.is_fixed


def test_a_tree_for_other_columns_names_them_and_changes_nothing(app, worked):
    screen = app("tree").upload(project_file(worked).without_table().write(), "tree.json")
    assert "needs 'y', 'code' and 'x', which the table lacks. Open coded.csv" in screen.text
    assert screen.view.source.key == "credit"


def test_a_project_file_is_strict_json_even_with_an_infinite_label():
    frame = pd.DataFrame({"Infinity": [1, 2], "y": [float("inf"), -float("inf")]})
    tree = criteria.grow(criteria.Dataset.from_frame(frame, "y", task="classification"))
    text = ProjectFile.of(
        Project(source=Source("", "Infinity.csv"), roles=Roles("y"), tree=tree), tree, b"cells"
    ).write()
    assert json.loads(text, parse_constant=pytest.fail)["table"]["name"] == "Infinity.csv"
    assert (ProjectFile.read(text).tree.classes, ProjectFile.read(text).content) == (tree.classes, b"cells")


def test_a_project_saved_again_on_another_table_keeps_the_reading_and_the_hand_made_split(app, worked):
    other = (
        app("tree")
        .upload(CODED.replace("x,", "X,").encode() + b"1,3,b\n")
        .upload(project_file(worked).without_table().write())
    )
    again = app("tree").upload(project_file(other.click("Grow it again")).write())
    assert tree_of(again) == tree_of(other)
    assert ("X ≤ 12.25" in tree_of(again), seen(again, cached.data).frame["X"].isna().sum()) == (True, 29)


def test_a_saved_trees_class_weights_stay_with_their_classes(app):
    frame = pd.DataFrame(
        {"x": [1, 5, 2, 7], "y": pd.Categorical(["yes", "no", "yes", "no"], ["yes", "no"], ordered=True)}
    )
    saved = criteria.to_json(criteria.grow(criteria.Dataset.from_frame(frame, "y").with_class_weights({"yes": 5})))
    screen = app("gains").upload(frame.to_csv(index=False).encode() + b"3,maybe\n").upload(saved.encode())
    for data in (seen(screen, cached.data), seen(screen.do(state.change, max_depth=2), cached.data)):
        assert dict(zip(data.classes, data.scale, strict=True)) == {"yes": 5, "no": 1, "maybe": 1}


def test_a_choice_that_the_table_can_no_longer_hold_is_named_and_comes_back_with_undo(worked):
    choices = worked.view.recipe.overrules
    worked.do(state.set_reading, worked.view.project.reading.with_kind(1, "category"))
    assert "Your split on x ≤ 12.25 does not fit" in worked.text
    assert worked.click("Undo").view.recipe.overrules == choices


def test_a_saved_tree_is_freed_with_its_visitor(app, worked):
    screen = app("tree").upload(CODED.encode() + b"1,3,b\n").upload(project_file(worked).without_table().write())
    tree, visitor = weakref.ref(screen.view.project.tree.flat), screen.view.source.owner
    screen.do(state.forget, "table.csv").run()
    store.forget(visitor)
    del screen
    gc.collect(), gc.collect()
    assert tree() is None


def test_undo_onto_settings_that_were_only_on_show_leaves_her_project(app):
    screen = app("tree").do(state.change, max_depth=6).do(state.follow, {"data": "credit", "depth": "1"})
    assert screen.set("selectbox", "table", "iris").click("Undo").view.recipe.growth.max_depth == 1
    assert screen.click("Back to your work").view.recipe.growth.max_depth == 6


def test_undo_onto_the_lessons_table_leaves_her_project_for_it(app):
    screen = app("tree").do(state.change, max_depth=6).do(state.follow, {"data": "credit", "lesson": "2"})
    screen.do(state.follow, {"data": "play_tennis", "lesson": "3"}).click("Undo")
    assert (screen.view.source.key, screen.view.screen.lesson) == ("credit", 0)
    assert screen.click("Back to your work").view.recipe.growth.max_depth == 6


def test_editing_the_original_again_leaves_the_first_copy(worked):
    key, cells = worked.view.source.key, seen(worked, lambda view: cached.table_of(view).source_cells())
    worked.do(receiving.open_edited, cells.iloc[1:]).set("selectbox", "table", key)
    worked.do(receiving.open_edited, cells.iloc[2:]).do(receiving.open_edited, cells.iloc[3:])
    own = [title for title in worked.test.selectbox(key="table").options if "yours" in title]
    assert sorted(own) == ["coded.csv (2), edited (yours)", "coded.csv (yours)", "coded.csv, edited (yours)"]


def test_another_encoding_with_the_same_columns_keeps_the_features_and_kinds(worked):
    before = worked.do(state.change, features=("code",)).view.project
    after = worked.do(state.set_reading, changed(before.reading, encoding="cp1252")).view.project
    assert after == changed(before, encoding="cp1252")


def test_each_way_back_to_a_sheet_finds_its_project(app):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        for name, answers in (("A", "abab"), ("B", "aabb"), ("One class", "aaaa")):
            pd.DataFrame({"x": [1, 5, 2, 7], "y": list(answers)}).to_excel(writer, sheet_name=name, index=False)
    screen = app("data", tab="reading").upload(book.getvalue(), "book.xlsx").do(state.change, max_depth=5)
    screen.set("selectbox", "reading_sheet", 2).set("selectbox", "refused_sheet", 0)
    assert screen.view.recipe.growth.max_depth == 5
    screen.set("selectbox", "reading_sheet", 1).do(state.change, max_depth=1).do(state.set_reading, ReadOptions())
    assert screen.view.recipe.growth.max_depth == 5
