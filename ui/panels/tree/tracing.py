"""Following one row, picked from the table or typed, down the tree."""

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
from ui.session.memory import key_of
from ui.session.view import View

_MOST_FIELDS = 24
_MOST_OPTIONS = 500


def _field(feature: Feature, value: float, key: str) -> float:
    """An input that starts at the picked row's value. Empty means missing."""
    label, text = show.literal(feature.name), "" if np.isnan(value) else feature.text(value)
    if 0 < len(feature.levels) <= _MOST_OPTIONS:
        options = [feature.text(level) for level in range(len(feature.levels))]
        if key not in st.session_state:
            st.session_state[key] = text or None
        typed = st.selectbox(label, options, None, key=key, placeholder="missing", accept_new_options=True, width=170)
    else:
        typed = st.text_input(label, text, key=key, placeholder="missing", width=170)
    return value if (typed or "") == text else feature.parse(typed or "")


def tracing(view: View) -> NodeId | None:
    """Returns the leaf that the row reaches."""
    data, tree = cached.data(view), cached.tree(view)
    row = min(view.screen.row, len(data.frame))
    values = {f.name: float(own[row - 1]) for f, own in zip(data.columns.features, data.columns.values, strict=True)}

    picked, problems = dict(values), []
    with st.container(horizontal=True):
        options = {"max_value": len(data.frame), "width": 150}
        widgets.control(
            st.number_input,
            "Row",
            row,
            lambda row: state.change(row=row),
            "row",
            min_value=1,
            help=declared(View)["row"].about,
            **options,
        )
        for feature in tree.used_features[:_MOST_FIELDS]:
            key = f"trace_{hash((key_of(data), feature))}_{row}"
            try:
                values[feature.name] = _field(feature, values[feature.name], key)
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
