"""Following one row, picked from the table or typed, down the tree."""

from typing import Any

import numpy as np
import streamlit as st
from markupsafe import Markup

from criteria.dataset.features import Feature
from criteria.errors import InputError
from criteria.settings import declared
from criteria.teaching.phrases import say, strong
from criteria.teaching.summaries import trace
from criteria.tree.nodes import NodeId
from ui.kit import show, widgets
from ui.session import cached, state
from ui.session.view import View

_MOST_FIELDS = 24
_MOST_OPTIONS = 500


def _field(view: View, feature: Feature, value: float) -> float:
    """An input that starts at the picked row's value. Empty means missing."""
    label, text = show.literal(feature.name), "" if np.isnan(value) else feature.text(value)
    others = {name: typed for name, typed in view.screen.typed if name != feature.name}
    typed, key = dict(view.screen.typed).get(feature.name, text), f"trace_{feature.name}"

    def apply(new: str | None) -> None:
        own = {} if (new or "") == text else {feature.name: new or ""}
        state.change(typed=tuple((others | own).items()))

    look: dict[str, Any] = {"placeholder": "missing", "width": 170}
    if 0 < len(feature.levels) <= _MOST_OPTIONS:
        options = dict.fromkeys(filter(None, [*map(feature.text, range(len(feature.levels))), typed]))
        widgets.control(
            st.selectbox, label, typed or None, apply, key, options=options, index=None, accept_new_options=True, **look
        )
    else:
        widgets.control(st.text_input, label, typed, apply, key, **look)
    return value if typed == text else feature.parse(typed)


def tracing(view: View) -> NodeId | None:
    """Returns the leaf that the row reaches, while one is being traced."""
    is_on = view.preferences.tab == "trace"
    widgets.control(st.toggle, "Trace a row", is_on, lambda on: state.change(tab="trace" if on else ""), "tracing")
    with st.container():
        return _traced(view) if is_on else None


def _traced(view: View) -> NodeId | None:
    data, tree = cached.data(view), cached.tree(view)
    row = min(view.screen.row, len(data.frame))
    values = {f.name: float(own[row - 1]) for f, own in zip(data.columns.features, data.columns.values, strict=True)}

    picked, problems = dict(values), []
    with st.container(horizontal=True):
        options = {"min_value": 1, "max_value": len(data.frame), "width": 150, "help": declared(View)["row"].about}
        widgets.control(st.number_input, "Row", row, lambda row: state.change(row=row, typed=()), "row", **options)
        for feature in tree.used_features[:_MOST_FIELDS]:
            try:
                values[feature.name] = _field(view, feature, values[feature.name])
            except InputError as error:
                problems.append(str(error))
    if problems:
        show.problem(" ".join(problems))
        return None
    leaf = int(tree.route(lambda feature: np.array([values[feature.name]]), 1)[0])
    show.html(
        say(
            '<ol class="ss-list">{}</ol>', Markup().join(say("<li>{}</li>", step) for step in trace(tree, values, leaf))
        )
    )
    if np.array_equal(list(values.values()), list(picked.values()), equal_nan=True) and row - 1 in data.rows:
        show.text(say("In the table, its {} is {}.", data.target, strong(data.frame[data.target].iloc[row - 1])))
    return leaf
