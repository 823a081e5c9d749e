"""The tree as files, predictions for a table, and opening a saved tree."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from criteria.errors import InputError
from criteria.exports.files import FORMATS, export
from criteria.exports.predicting import new_levels, predictions
from criteria.exports.report import report
from criteria.exports.spreadsheets import to_csv
from criteria.figures.drawing import MOST_LEAVES_IN_A_PICTURE
from criteria.formats import plural
from criteria.project.project_file import ProjectFile
from criteria.project.rereading import read_for, require_columns
from criteria.reading import ReadOptions, Table
from criteria.reading.source import load_bytes
from ui.host.store import store
from ui.host.visitors import current
from ui.kit import show, widgets
from ui.kit.download_button import download
from ui.session import cached, sources, state
from ui.session.memory import key_of
from ui.session.view import View

_MOST_LEAVES_TO_READ = 64
_MOST_NOTES = 8


def report_button(view: View) -> None:
    notes = cached.table_of(view).notes
    make = partial(report, view.project, cached.plain_data(view), cached.criteria(view), notes)
    download("Report (HTML)", cached.in_turn(view, make), "splitscope-report.html", "text/html")


def _predictions(view: View) -> None:
    tree, first, key = cached.tree(view), cached.table_of(view), (current(), "to predict")

    def read(content: bytes) -> Table:
        table = read_for(tree, partial(cached.read, content), ReadOptions())[0]
        require_columns(table, (feature.name for feature in tree.used_features))
        return table

    def receive(content: bytes, name: str) -> None:
        store.forget(*key)
        with state.refusals():
            store.hold(key, (name, content))

    make = cached.in_turn(view, lambda: to_csv(predictions(tree, first.frame)))
    download("Predictions for this table", make, "predictions.csv", "text/csv")
    widgets.uploader("Or predict another table with the same columns", "to_predict", receive)
    if held := store.find(key):
        name, content = held
        # How the file is read depends on the columns that the tree asks about, and not on its splits.
        asked = key_of(cached.data(view)), tree.used_features
        try:
            table = store.get((*key, asked), partial(read, content))
        except InputError as error:
            show.problem(f"{name} cannot be used. {error}")
            return
        notes = sorted([*table.notes, *new_levels(tree, table.frame)], key=lambda note: not note.attention)
        show.note(f"{name}: {plural(len(table.frame), 'row')}.", *(note.text for note in notes[:_MOST_NOTES]))
        st.dataframe(predictions(tree, table.frame.head(5)).iloc[:, table.frame.shape[1] :], hide_index=True)
        download(
            "Predictions for that table",
            lambda: to_csv(predictions(tree, table.frame)),
            "new-predictions.csv",
            "text/csv",
        )


def _project_file(view: View, with_table: bool) -> Callable[[], bytes]:
    tree, content = cached.tree(view), sources.content(view.source)

    def make() -> bytes:
        file = ProjectFile.of(view.project, tree, load_bytes(content))
        return (file if with_table else file.without_table()).write()

    return cached.in_turn(view, make)


def take_away(view: View) -> None:
    tree = cached.tree(view)
    with st.container(horizontal=True):
        for suffix, form in FORMATS.items():
            if suffix != "json":
                download(form.label, partial(export, tree, suffix), f"tree.{suffix}", form.mime)
        download("Project, with the table", _project_file(view, True), "project.json", "application/json")
        download("Project, without it", _project_file(view, False), "tree.json", "application/json")
        report_button(view)
    show.note(
        "A project file holds the tree, its settings and how the table was read. Upload it to open it again.",
        f"Pictures show the top {MOST_LEAVES_IN_A_PICTURE} leaves; the other files hold all."
        * (tree.n_leaves > MOST_LEAVES_IN_A_PICTURE),
    )
    left, right = st.columns([3, 2], gap="medium")
    with left:
        readable = {form.label: form for form in FORMATS.values() if form.language}
        form = readable[
            st.segmented_control("Read as", readable, default=next(iter(readable)), required=True, key="read_as")
        ]
        if tree.n_leaves <= _MOST_LEAVES_TO_READ:
            st.code(form.write(tree), form.language, wrap_lines=True, height=360)
        else:
            show.text(f"{plural(tree.n_leaves, 'rule')} are too many to read here. Download them, or prune the tree.")
    with right:
        _predictions(view)
