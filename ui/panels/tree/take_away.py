"""The tree as files, predictions for a table, and opening a saved tree."""

from functools import partial

import streamlit as st

from criteria.errors import InputError
from criteria.exports.files import FORMATS, export
from criteria.exports.predicting import predictions, read_for
from criteria.exports.report import report
from criteria.exports.spreadsheets import to_csv
from criteria.figures.drawing import MOST_LEAVES_IN_A_PICTURE
from criteria.formats import listed, plural
from criteria.project.saving import from_json, to_json
from criteria.reading import ReadOptions, Table
from ui.host.store import store
from ui.host.visitors import current
from ui.kit import show, widgets
from ui.kit.download_button import download
from ui.session import cached, state
from ui.session.memory import key_of
from ui.session.view import View

_MOST_LEAVES_TO_READ = 64
_MOST_NOTES = 8


def report_button(view: View) -> None:
    notes = cached.table_of(view).notes
    make = partial(report, view.project, cached.plain_data(view), cached.criteria(view), notes)
    download("Report (HTML)", cached.in_turn(view, make), "splitscope-report.html", "text/html")


def _open_saved(content: bytes, name: str) -> None:
    with state.refusals(f"{name} cannot be used. "):
        saved, view = from_json(content), state.current_view()
        names = tuple(feature.name for feature in saved.features)
        columns = cached.table_of(view).frame.columns
        if absent := [column for column in (saved.target, *names) if column not in columns]:
            raise InputError(f"Open the table that it was grown on first: this one lacks {listed(absent, most=4)}.")
        state.change(target=saved.target, task=saved.task, features=names, node=(), recipe=saved.recipe)
        regrown = cached.tree(state.current_view())
        is_same = to_json(regrown).partition('"nodes"')[2] == to_json(saved).partition('"nodes"')[2]
        other = "Its settings and hand-made splits are applied, but this table’s rows give a different tree."
        state.notices().append(f"Opened {name}. " + ("It is the same tree as when saved." if is_same else other))


def _predictions(view: View) -> None:
    tree, first, key = cached.tree(view), cached.table_of(view), (current(), "to predict")
    codes = [(settled.column, settled.code) for settled in first.missing_codes]

    def read(content: bytes) -> Table:
        return read_for(tree, partial(cached.read, content), ReadOptions(), first.reading, codes)

    def receive(content: bytes, name: str) -> None:
        store.forget(*key)
        store.put(key, (name, content))

    download(
        "Predictions for this table",
        cached.in_turn(view, lambda: to_csv(predictions(tree, first.frame))),
        "predictions.csv",
        "text/csv",
    )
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
        notes = sorted(table.notes, key=lambda note: not note.attention)
        show.note(f"{name}: {plural(len(table.frame), 'row')}.", *(note.text for note in notes[:_MOST_NOTES]))
        st.dataframe(predictions(tree, table.frame.head(5), codes).iloc[:, table.frame.shape[1] :], hide_index=True)
        download(
            "Predictions for that table",
            lambda: to_csv(predictions(tree, table.frame, codes)),
            "new-predictions.csv",
            "text/csv",
        )


def take_away(view: View) -> None:
    tree = cached.tree(view)
    with st.container(horizontal=True):
        for suffix, form in FORMATS.items():
            download(form.label, partial(export, tree, suffix), f"tree.{suffix}", form.mime)
        report_button(view)
    show.note(
        "“Saved tree” holds the settings and hand-made splits too, and opens again below or in Python.",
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
        widgets.uploader("Open a saved tree", "saved_tree", _open_saved, type="json")
