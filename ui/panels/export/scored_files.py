"""Predictions for this table, and for another one with the same columns."""

from functools import partial

import streamlit as st

from criteria.errors import InputError
from criteria.exports import xlsx
from criteria.exports.files import scored_csv, scored_xlsx
from criteria.exports.predicting import answers, new_levels
from criteria.formats import plural
from criteria.project.rereading import read_for, require_columns
from criteria.reading import ReadOptions, Table
from criteria.tree.tree import Tree
from ui.host.store import store
from ui.host.turns import LARGE_CELLS, turn
from ui.host.visitors import current
from ui.kit import show, widgets
from ui.kit.download_button import download
from ui.session import cached
from ui.session.memory import key_of
from ui.session.view import View

_KINDS = {"csv": "CSV", "xlsx": "Excel"}
_MOST_NOTES = 8
_NO_ROOM = "to_predict_refusal"


def scored_files(view: View) -> None:
    tree = cached.tree(view)
    added = "prediction, probabilities and leaf" if tree.classes else "prediction and leaf"
    show.section("Predict", f"Your cells as they are in the file, with each row’s {added}.")
    with st.container(horizontal=True, vertical_alignment="center"):
        suffix = st.segmented_control(
            "Kind of file",
            _KINDS,
            default="csv",
            required=True,
            format_func=_KINDS.__getitem__,
            key="scored_as",
            label_visibility="collapsed",
            persist_state="session",
        )
        _button("Predictions for this table", tree, cached.table_of(view), "predictions", suffix)
    widgets.uploader("Or predict another table with the same columns", "to_predict", _receive)
    if refusal := st.session_state.pop(_NO_ROOM, None):
        show.problem(refusal)
    if held := store.find(_place()):
        name, content = held
        _another_table(view, name, content, suffix)


def _button(label: str, tree: Tree, table: Table, name: str, suffix: str) -> None:
    write, mime = (scored_xlsx, xlsx.MIME) if suffix == "xlsx" else (scored_csv, "text/csv")
    try:
        if suffix == "xlsx":
            xlsx.check_fits(*table.frame.shape)
    except InputError as error:
        show.problem(error)
    else:
        download(label, turn(table.frame.size > LARGE_CELLS)(partial(write, tree, table)), f"{name}.{suffix}", mime)


def _place() -> tuple[str, str]:
    """Where the store holds the other table's name and bytes."""
    return current(), "to predict"


def _receive(content: bytes, name: str) -> None:
    store.forget(*_place())
    try:
        store.hold(_place(), (name, content))
    except InputError as error:
        st.session_state[_NO_ROOM] = str(error)


def _another_table(view: View, name: str, content: bytes, suffix: str) -> None:
    tree = cached.tree(view)

    def read() -> Table:
        table = read_for(tree, partial(cached.read, content), ReadOptions())[0]
        require_columns(table, (feature.name for feature in tree.used_features))
        return table

    # How the file is read depends on the columns that the tree asks about, and not on its splits.
    asked = key_of(cached.data(view)), tree.used_features
    try:
        table = store.get((*_place(), asked), read)
        first_rows = answers(tree, table.frame.head(3))
    except InputError as error:
        show.problem(f"{name} cannot be used. {error}")
        return
    notes = sorted([*table.notes, *new_levels(tree, table.frame)], key=lambda note: not note.attention)
    show.note(f"{name}: {plural(len(table.frame), 'row')}.", *(note.text for note in notes[:_MOST_NOTES]))
    _button("Predictions for that table", tree, table, "new-predictions", suffix)
    st.dataframe(first_rows, hide_index=True)
