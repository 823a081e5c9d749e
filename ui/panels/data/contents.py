"""The table on show: its notes, its columns, and the gallery of others."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from markupsafe import Markup

from criteria.dataset import catalogue
from criteria.dataset.dataset import Dataset
from criteria.figures.distributions import distribution
from criteria.figures.markup import class_bar, legend
from criteria.formats import percent, plural, rounded, shortened
from criteria.reading import ColumnReading
from criteria.settings import declared
from criteria.teaching.notation import html_table
from criteria.teaching.phrases import say, strong
from ui.kit import components, show, widgets
from ui.panels.data import guesses, remarks
from ui.session import cached, state
from ui.session.memory import remember
from ui.session.view import View

_PREVIEW_ROWS = 200
_MOST_COLUMNS = 100
_MOST_QUESTIONS = 3
_MOST_LEVELS_TO_ORDER = 60
_KINDS = {"number": "Number", "category": "Category", "ordered": "Ordered category", "date": "Date or time"}


def summary(view: View) -> Markup:
    data = cached.plain_data(view)
    answer = data.outcome.kind_text
    sizes = plural(data.n_rows, "row"), plural(len(data.features), "feature")
    return say("{} and {} to predict {}, which is {}.", *sizes, strong(data.target), answer)


def balance(view: View) -> None:
    data = cached.plain_data(view)
    if data.classes:
        show.html(class_bar(data.counts) + legend(data.class_names, data.counts.tolist()))
        return
    y = data.answers
    show.note(
        f"It runs from {data.answer_text(y.min())} to {data.answer_text(y.max())}, "
        f"with mean {data.answer_text(y.mean())} and variance {rounded(y.var())}."
    )


def _use(view: View, names: list[str]) -> None:
    if names:
        state.change(features=tuple(names))
    else:
        state.notices().append("A tree needs at least one feature, so the last one stays.")


def notes(view: View) -> None:
    remarks.about_columns(view)
    questions = [repair for repair in cached.table_of(view).repairs if repair.question]
    with st.container(gap="xsmall"):
        if view.preferences.tab != "reading":
            guesses.repair_list(questions[:_MOST_QUESTIONS], "question")


def preview(view: View) -> None:
    data = cached.plain_data(view)
    options = [name for name in data.frame.columns if name != data.target]
    about = declared(View)["features"].about
    widgets.control(
        st.multiselect, "Features", data.features, partial(_use, view), "features", options=options, help=about
    )
    rows = np.arange(min(len(data.frame), _PREVIEW_ROWS))
    st.dataframe(
        show.numbered(data.frame.iloc[:, :_MOST_COLUMNS], rows),
        height=min(38 + 35 * len(rows), 283),
        placeholder="",
        alt="The first rows of the table",
    )
    if len(data.frame) > len(rows) or data.frame.shape[1] > _MOST_COLUMNS:
        columns = f" and {_MOST_COLUMNS} columns" if data.frame.shape[1] > _MOST_COLUMNS else ""
        show.note(f"The first {len(rows)} rows{columns}.")


def _kind(column: pd.Series, reading: ColumnReading) -> str:
    """One of `_KINDS`."""
    if getattr(column.dtype, "ordered", False):
        return "ordered"
    return {"time": "date", "duration": "date", "boolean": "category"}.get(reading.kind, reading.kind)


def _overview(data: Dataset, selected: str, left_out: frozenset[str]) -> Markup:
    rows: list[list[object]] = [["Column", "Kind", "Missing", "Use"]]
    uses = dict.fromkeys(left_out, "left out") | dict.fromkeys(data.features, "feature") | {data.target: "target"}
    for position, (name, column) in enumerate(data.frame.iloc[:, :_MOST_COLUMNS].items()):
        pressed, label = str(name == selected).lower(), shortened(name, 40)
        button = say('<button data-pick="{}" aria-pressed="{}">{}</button>', position, pressed, label)
        kind = "ordered" if getattr(column.dtype, "ordered", False) else data.columns.table.readings[name].kind
        rows.append([button, kind, percent(column.isna().mean()), uses.get(name, "left out by you")])
    return html_table(rows, "ss-left")


def _read_as(position: int, kind: str) -> None:
    state.set_reading(state.current_view().project.reading.with_kind(position, kind))


def _order(position: int, levels: list[str]) -> None:
    """It has a state of its own, since an order is picked one level at a time and holds only when it is whole."""
    if len(levels) > _MOST_LEVELS_TO_ORDER:
        show.note(f"Its {len(levels):,} levels are in sorted order.")
        return
    key = f"order_{position}_{hash(tuple(levels))}"

    def apply() -> None:
        if len(picked := st.session_state[key]) == len(levels):
            state.set_reading(state.current_view().project.reading.with_order(position, picked))

    about = "Clear it, then pick the levels in order. The tree cuts only between neighbours."
    if len(st.multiselect("Order, lowest first", levels, levels, key=key, on_change=apply, help=about)) < len(levels):
        show.note(f"Pick all {len(levels)} levels.")


def columns(view: View) -> None:
    data = cached.plain_data(view)
    names = list(data.frame.columns)
    name = st.session_state["column"] if st.session_state.get("column") in names else data.features[0]
    table, position = cached.table_of(view), names.index(name)
    left, right = st.columns([2, 3], gap="medium")

    def choose(chosen: str) -> None:
        st.session_state["column"] = chosen

    with left:
        overview = remember(_overview, data, name, frozenset(one.name for one in remarks.left_out(view)))
        components.clickable(overview, "columns", lambda position: choose(names[int(position)]))
    with right:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            widgets.control(st.selectbox, "Column", name, choose, "column_choice", options=names, width=200)
            kind, look = (
                _kind(data.frame[name], table.columns[position]),
                {"options": _KINDS, "format_func": _KINDS.get},
            )
            widgets.control(st.selectbox, "Read as", kind, partial(_read_as, position), "kind", width=190, **look)
        if kind == "ordered":
            _order(position, list(data.frame[name].cat.categories))
        guesses.repair_list(
            [one for one in table.repairs if one.position == position and not (one.routine and one.on)], "column"
        )
        feature, values = data.columns.table.encoded(name)
        if np.isnan(values[data.rows]).all():
            show.text("This column has no values.")
        else:
            show.chart(distribution(data, feature, values[data.rows]), "How the column’s values are spread")


def rows_and_columns(view: View) -> None:
    preview(view)
    show.section("Columns", "Click one to see its values, and how it is read.")
    columns(view)
    show.section("Gallery", "Each table teaches something. Click one to open it.")
    gallery(view)


def gallery(view: View) -> None:
    card = (
        '<button class="ss-card" data-pick="{0.key}" aria-pressed="{1}"><span><b>{0.title}</b> '
        '<span class="ss-soft">{0.size}</span></span><span>{0.lesson}</span><small '
        'class="ss-soft">{0.credit}</small></button>'
    )
    cards = (say(card, entry, str(entry.key == view.source.key).lower()) for entry in catalogue.entries().values())

    components.clickable(say('<div class="ss-row">{}</div>', Markup().join(cards)), "gallery", state.open_table)
