"""The table on show: its notes, its columns, and the gallery of others."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from markupsafe import Markup

from criteria.dataset import catalogue
from criteria.dataset.dataset import Dataset
from criteria.dataset.features import encode, kind_of
from criteria.figures.distributions import distribution
from criteria.figures.markup import class_bar, legend
from criteria.formats import percent, plural, rounded, shortened
from criteria.reading import KINDS
from criteria.settings import declared
from criteria.teaching.notation import html_table
from criteria.teaching.phrases import say, strong
from ui.kit import components, show, widgets
from ui.session import cached, sources, state
from ui.session.memory import remember
from ui.session.view import View

_PREVIEW_ROWS = 200
_MOST_COLUMNS = 100
_MOST_NOTES = 12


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
    table, data = cached.table_of(view), cached.plain_data(view)
    ordered = sorted(table.notes, key=lambda note: (not note.switch, not note.attention))
    with st.container(gap="xsmall"):
        for i, note in enumerate(ordered[:_MOST_NOTES]):
            with st.container(horizontal=True, vertical_alignment="center"):
                (show.callout if note.attention else show.note)(note.text)
                if note.switch:
                    st.button(note.switch_label, f"switch_{i}", on_click=state.set_reading, args=(note.switch,))
        if ordered[_MOST_NOTES:] and (
            box := widgets.folded(plural(len(ordered) - _MOST_NOTES, "more note"), "more_notes")
        ):
            with box:
                show.note(*(note.text for note in ordered[_MOST_NOTES:]))
        if data.notes:
            with st.container(horizontal=True, vertical_alignment="center"):
                show.callout(" ".join(data.notes))
                if data.left_out:
                    st.button(
                        "Use it anyway" if len(data.left_out) == 1 else "Use them anyway",
                        on_click=_use,
                        args=(view, [*data.features, *(one.name for one in data.left_out)]),
                    )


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
        show.note(
            f"The first {len(rows)} rows"
            + f" and {_MOST_COLUMNS} columns" * (data.frame.shape[1] > _MOST_COLUMNS)
            + "."
        )


def _role(data: Dataset, name: str) -> str:
    if name == data.target or name in data.columns.positions:
        return "target" if name == data.target else "feature"
    return "left out: an identifier" if any(name == one.name for one in data.left_out) else "left out by you"


def _overview(data: Dataset, selected: str) -> Markup:
    rows: list[list[object]] = [["Column", "Kind", "Missing", "Use"]]
    for position, (name, column) in enumerate(data.frame.iloc[:, :_MOST_COLUMNS].items()):
        button = say(
            '<button data-pick="{}" aria-pressed="{}">{}</button>',
            position,
            str(name == selected).lower(),
            shortened(name, 40),
        )
        rows.append([button, kind_of(column), percent(column.isna().mean()), _role(data, name)])
    return html_table(rows, "ss-left")


def _column_settings(view: View, name: str, column: pd.Series) -> None:
    data, table = cached.plain_data(view), cached.table_of(view)
    position = data.frame.columns.get_loc(name)
    widgets.control(
        st.selectbox,
        "Read as",
        kind_of(column),
        lambda kind: state.set_reading(view.project.reading.with_kind(position, kind)),
        "kind",
        options=KINDS,
        width=130,
    )
    others = [feature for feature in data.features if feature != name]
    widgets.control(
        st.toggle,
        "Use",
        name in data.features,
        lambda on: _use(view, others + [name] * on),
        "use",
        disabled=name == data.target,
    )
    code = next((suspect.code for suspect in table.suspects if suspect.position == position), None)
    if code or position in view.project.reading.missing_codes:
        label = f"{show.literal(code) if code else 'Its code'} means missing"
        widgets.control(
            st.toggle,
            label,
            not code,
            lambda on: state.set_reading(view.project.reading.with_missing_code(position, missing=on)),
            "code",
        )


def columns(view: View) -> None:
    data = cached.plain_data(view)
    names = list(data.frame.columns)
    name = st.session_state["column"] if st.session_state.get("column") in names else data.features[0]
    left, right = st.columns([2, 3], gap="medium")

    def choose(chosen: str) -> None:
        st.session_state["column"] = chosen

    with left:
        overview = remember(_overview, data, name)
        components.clickable(overview, "columns", lambda position: choose(names[int(position)]))
    with right:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            widgets.control(st.selectbox, "Column", name, choose, "column_choice", options=names, width=200)
            _column_settings(view, name, data.frame[name])
        feature, values = encode(name, data.frame[name])
        if np.isnan(values[data.rows]).all():
            show.text("This column has no values.")
        else:
            show.chart(distribution(data, feature, values[data.rows]), "How the column’s values are spread")


def gallery(view: View) -> None:
    card = (
        '<button class="ss-card" data-pick="{0.key}" aria-pressed="{1}"><span><b>{0.title}</b> '
        '<span class="ss-soft">{0.size}</span></span><span>{0.lesson}</span><small '
        'class="ss-soft">{0.credit}</small></button>'
    )
    cards = (say(card, entry, str(entry.key == view.source.key).lower()) for entry in catalogue.entries().values())

    def choose(key: str) -> None:
        with state.refusals():
            state.open_table(sources.from_catalogue(key))

    components.clickable(say('<div class="ss-row">{}</div>', Markup().join(cards)), "gallery", choose)
