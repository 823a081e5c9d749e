"""Tables that come from the keyboard: pasted cells, and a grid to type in or edit."""

import json
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from criteria.errors import InputError
from criteria.exports.spreadsheets import to_csv
from criteria.project.project import Source
from criteria.reading import ReadOptions
from criteria.teaching.verdicts import verdict
from ui.kit import show
from ui.kit.download_button import download
from ui.panels.common import node_choice
from ui.session import cached, keeping, receiving, state
from ui.session.keeping import DRAFT, Kept
from ui.session.view import View

MOST_ROWS, MOST_COLUMNS = 500, 32
_BLANK_ROWS = 8
_CHARACTERS_ACROSS = 60


@dataclass
class _Grid:
    cells: pd.DataFrame
    """Those that editing began with. The editor keeps the changes to them."""
    shown_with: tuple[Source, ReadOptions]
    key: str
    is_draft: bool
    latest: bytes
    is_typed: bool = False
    """Whether it began empty, so that there is no original to leave as it was."""


def paste() -> None:
    def use() -> None:
        content = st.session_state["pasted"].encode(errors="replace")
        receiving.open_content(content, "Pasted table", ReadOptions(encoding="utf-8"))

    with st.form("paste", clear_on_submit=False, border=False):
        st.text_area("Copy cells in a spreadsheet, with their header, and paste them here", key="pasted", height=110)
        st.form_submit_button("Use these cells", on_click=use)


def _table_on_show() -> tuple[Source, ReadOptions]:
    project = state.current_view().project
    return project.source, project.reading


def _begin(cells: pd.DataFrame, is_draft: bool = False) -> _Grid:
    st.session_state["grids"] = serial = st.session_state.get("grids", 0) + 1
    grid = _Grid(cells, _table_on_show(), f"grid_{serial}", is_draft, receiving.as_csv(cells))
    st.session_state["grid"] = grid
    return grid


def _keep_draft(cells: pd.DataFrame) -> None:
    """A table is not usable until it has two classes, and that can be after much typing."""
    rows = [list(cells.columns), *cells.fillna("").to_numpy().tolist()]
    state.change_draft(Kept(DRAFT, "", {"cells": json.dumps(rows)}))


def _start_empty() -> None:
    names = list(dict.fromkeys(filter(None, map(str.strip, st.session_state["new_columns"].split(",")))))
    if not 2 <= len(names) <= MOST_COLUMNS:
        st.session_state["grid_problem"] = f"Give 2 to {MOST_COLUMNS} column names, separated by commas."
        return
    _keep_draft(pd.DataFrame("", range(_BLANK_ROWS), names))
    st.session_state["grid"] = None


def _current_grid(view: View) -> _Grid | None:
    grid, draft = st.session_state.get("grid"), keeping.current().projects.get(DRAFT)
    # The editor forgets its changes while another tab is open.
    if grid and grid.key in st.session_state and (grid.shown_with, grid.is_draft) == (_table_on_show(), bool(draft)):
        return grid
    if draft:
        names, *rows = json.loads(draft.link["cells"])
        return _begin(pd.DataFrame(rows, columns=names, dtype="str"), is_draft=True)
    table = cached.table_of(view)
    if len(table.frame) > MOST_ROWS or table.frame.shape[1] > MOST_COLUMNS:
        return None
    return _begin(table.source_cells().astype("str").fillna(""))


def _take_draft(grid: _Grid, cells: pd.DataFrame) -> None:
    answers = cells.iloc[:, -1].dropna().str.strip()
    if answers[answers != ""].nunique() > 1:
        receiving.open_content(grid.latest, "Typed table", receiving.OWN_CSV, target=cells.columns[-1])
        is_refused = st.session_state.pop("refused", None) or st.session_state.pop("refusal", None)
        if not is_refused:
            grid.is_draft, grid.is_typed = False, True
            return keeping.current().set_draft(None)
    return _keep_draft(cells)


def _edit(grid: _Grid, target: str) -> None:
    # A pinned column comes first, and stays in view however many others there are.
    look = {target: st.column_config.Column(pinned=True, help="The target")} if not _fits(grid.cells) else {}
    height = min(38 + 35 * (len(grid.cells) + 1), 330)
    cells = st.data_editor(
        grid.cells, key=grid.key, num_rows="dynamic", hide_index=True, height=height, column_config=look
    )
    if (content := receiving.as_csv(cells)) == grid.latest:
        return
    grid.latest = content
    if grid.is_draft:
        _take_draft(grid, cells)
    else:
        try:
            receiving.open_edited(cells, in_place=grid.is_typed)
        except InputError as error:
            st.session_state.update(grid=None, grid_problem=f"That edit was taken back. {error}")
    grid.shown_with = _table_on_show()
    st.rerun()


def _fits(cells: pd.DataFrame) -> bool:
    """Whether all its columns can be seen at once on a laptop, by a rough count of their characters."""
    return sum(max(len(name), 6, *map(len, column)) + 4 for name, column in cells.items()) <= _CHARACTERS_ACROSS


def _other_tables() -> None:
    typed, pasted = st.columns(2, gap="medium")
    with typed:
        show.section("Type a new table")
        st.text_input("Its columns, target last", "Weather, Wind, Play", key="new_columns")
        st.button("Start empty", on_click=_start_empty)
    with pasted:
        show.section("Paste a table")
        paste()


def grid(view: View) -> None:
    current = _current_grid(view)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        if current:
            _edit(current, current.cells.columns[-1] if current.is_draft else view.project.roles.target)
        else:
            show.text(f"The grid takes up to {MOST_ROWS} rows and {MOST_COLUMNS} columns, and this table is larger.")
        if problem := st.session_state.pop("grid_problem", None):
            show.problem(problem)
    if current and current.is_draft:
        with right:
            show.text(f"Type the rows. The tree appears once {current.cells.columns[-1]} has two different values.")
            st.button("Discard it and go back", on_click=state.change_draft, args=(None,))
        return
    if current:
        with left:
            frame = cached.plain_data(view).frame
            download("Keep this table as CSV", lambda: to_csv(frame), "table.csv", "text/csv")
        with right:
            show.text(verdict(cached.root_gains(view)))
            node_choice.viewer(view, cached.tree(view), most_leaves=4, height=280)
            show.note("Change any cell, and the tree follows.")
    _other_tables()
