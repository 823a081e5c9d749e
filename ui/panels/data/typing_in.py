"""Tables that come from the keyboard: pasted cells, and a grid to type in or edit."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import pandas as pd
import streamlit as st

from criteria.dataset.features import encode
from criteria.exports.spreadsheets import to_csv
from criteria.project.project import Source
from criteria.reading import ReadOptions
from criteria.teaching.verdicts import verdict
from ui.kit import show
from ui.kit.download_button import download
from ui.panels.common import node_choice
from ui.session import cached, sources, state
from ui.session.view import View

MOST_ROWS, MOST_COLUMNS = 500, 32
_OWN_CSV = ReadOptions(encoding="utf-8", delimiter=",", header_row=1)


@dataclass
class _Grid:
    """The cells that editing began with. The editor keeps the changes to them."""

    cells: pd.DataFrame
    title: str
    shown_with: Source
    serial: int
    is_new: bool = False
    content: bytes = b""
    latest: pd.DataFrame | None = None


def paste(_view: View | None = None) -> None:
    def use() -> None:
        state.open_content(
            st.session_state["pasted"].encode(errors="replace"), "Pasted table", ReadOptions(encoding="utf-8")
        )
        if "refusal" not in st.session_state and state.current_view().preferences.tab == "paste":
            state.change(tab="")

    with st.form("paste", clear_on_submit=False, border=False):
        st.text_area("Copy cells in a spreadsheet, with their header, and paste them here", key="pasted", height=180)
        st.form_submit_button("Use these cells", on_click=use, type="primary")


def _as_csv(cells: pd.DataFrame) -> bytes:
    return cells.to_csv(index=False, lineterminator="\n").encode(errors="replace")


def _begin(cells: pd.DataFrame, title: str, is_new: bool = False) -> _Grid:
    serial = st.session_state["grid"].serial + 1 if "grid" in st.session_state else 0
    grid = st.session_state["grid"] = _Grid(cells, title, state.current_view().source, serial, is_new, _as_csv(cells))
    return grid


def _as_text(frame: pd.DataFrame) -> pd.DataFrame:
    encoded = {name: encode(name, column) for name, column in frame.items()}
    cells = {
        name: ["" if np.isnan(v) else feature.text(v) for v in values] for name, (feature, values) in encoded.items()
    }
    return pd.DataFrame(cells, dtype="str")


def _start_empty() -> None:
    names = list(dict.fromkeys(filter(None, map(str.strip, st.session_state["new_columns"].split(",")))))
    if 2 <= len(names) <= MOST_COLUMNS:
        taken = {source.title.removesuffix(", edited") for source in sources.known()}
        title = next(name for n in count(1) if (name := f"Typed table {n}".removesuffix(" 1")) not in taken)
        _begin(pd.DataFrame("", range(8), names, dtype="str"), title, is_new=True)
    else:
        state.notices().append(f"Give 2 to {MOST_COLUMNS} column names, separated by commas.")


def _current_grid(view: View) -> _Grid | None:
    grid, frame = st.session_state.get("grid"), cached.plain_data(view).frame
    if grid and grid.shown_with == view.source:
        if grid.latest is None or f"grid_{grid.serial}" in st.session_state:
            return grid
        if grid.is_new:  # the editor forgets its changes while another tab is open, and no table holds them yet
            return _begin(grid.latest.reset_index(drop=True), grid.title, is_new=True)
    if len(frame) > MOST_ROWS or frame.shape[1] > MOST_COLUMNS:
        return None
    return _begin(_as_text(frame), view.source.title.removesuffix(", edited") + ", edited")


def _edit(grid: _Grid) -> None:
    cells = st.data_editor(grid.cells, key=f"grid_{grid.serial}", num_rows="dynamic", hide_index=True, height=330)
    grid.latest, answers = cells, cells.iloc[:, -1].dropna().str.strip()
    if (content := _as_csv(cells)) == grid.content or (grid.is_new and answers[answers != ""].nunique() < 2):
        return
    grid.content = content
    reading = replace(_OWN_CSV, kinds=() if grid.is_new else state.current_view().project.reading.kinds)
    state.open_content(content, grid.title, reading, edited=not grid.is_new)
    if grid.is_new:
        if refusal := st.session_state.pop("refusal", None):
            show.note("Keep typing.", refusal)
            return
        state.change(target=cells.columns[-1])
    grid.shown_with, grid.is_new = state.current_view().source, False
    st.rerun()


def grid(view: View) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        if current := _current_grid(view):
            _edit(current)
        else:
            show.text(
                f"The grid takes up to {MOST_ROWS} rows and {MOST_COLUMNS} columns. Choose a smaller table, "
                "or start an empty one."
            )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input("Columns of a new table, target last", "Weather, Wind, Play", key="new_columns")
            st.button("Start empty", on_click=_start_empty)
        if current and view.source.title == current.title:
            frame = cached.plain_data(view).frame
            download("Keep this table as CSV", lambda: to_csv(frame), "table.csv", "text/csv")
    with right:
        if current and current.is_new:
            show.text(f"Type the rows. The tree appears once {current.cells.columns[-1]} has two different values.")
            return
        show.text(verdict(cached.root_gains(view)))
        node_choice.viewer(view, cached.tree(view), most_leaves=5, height=380)
        if current:
            show.note("Change any cell, and the tree follows.")
