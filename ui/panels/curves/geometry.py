"""The impurity curves and their formulas, for two classes and for three."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from criteria.dataset.dataset import Dataset
from criteria.figures.curves import impurity_curves, triangle
from criteria.measures.criterion import Criterion
from criteria.measures.registry import CRITERIA, defaults
from criteria.teaching.phrases import named, say, strong
from ui.kit import show, widgets
from ui.session import cached, state
from ui.session.memory import remember
from ui.session.view import View


def for_classes(view: View) -> list[Criterion]:
    wanted = {*defaults("classification"), *view.preferences.also, view.criterion}
    return [criterion for criterion in CRITERIA.values() if criterion in wanted and not criterion.numeric]


def curved(view: View) -> list[Criterion]:
    return [criterion for criterion in for_classes(view) if criterion.impurity]


def _curves_of(data: Dataset, criteria: Sequence[Criterion], **look: Any) -> go.Figure:
    """With a mark at the whole table's own mix, if it has two classes."""
    if len(data.classes) == 2:
        look |= {"mark": data.sums[0] / data.sums.sum(), "class_name": data.class_names[0]}
    return impurity_curves(criteria, **look)


def _formulas(view: View) -> None:
    for criterion in dict.fromkeys([*for_classes(view), *cached.criteria(view)]):
        show.html(
            say(
                '<b>{}</b><p class="ss-note ss-soft" title="{}">{}</p>',
                named(criterion),
                criterion.source,
                criterion.meaning,
            )
        )
        if criterion.latex:
            st.markdown(f"$\\displaystyle {criterion.symbol} = {criterion.latex}$")
    show.note(say("<i>p<sub>k</sub></i> is the share of the node’s rows that are of class <i>k</i>."))


def _two_classes(view: View) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        look = {"halve": view.preferences.halve, "nats": view.preferences.nats}
        figure = remember(_curves_of, cached.data(view), tuple(curved(view)), **look)
        show.chart(figure, "Impurity against the share of one class: 0 at both ends and highest in the middle")
    with right:
        _formulas(view)


def _three_classes(view: View) -> None:
    names, criteria = cached.data(view).class_names, curved(view)
    for column, criterion in zip(st.columns(len(criteria)), criteria, strict=True):
        with column:
            show.html(strong(named(criterion)))
            figure = remember(
                triangle, criterion, tuple(names if len(names) == 3 else "ABC"), nats=view.preferences.nats
            )
            show.chart(figure, f"Contours of {criterion.name} over mixes of three classes")
    show.text(
        "Each point is a mix of three classes, and each line joins mixes of equal impurity. "
        "Misclassification’s lines are straight, since it sees only the largest class."
    )


def curves_and_formulas(view: View) -> None:
    has_three = view.preferences.tab == "three"
    with st.container(horizontal=True):
        widgets.control(
            st.toggle, "Three classes", has_three, lambda on: state.change(tab="three" if on else ""), "three"
        )
        widgets.setting("nats")
        if not has_three:
            widgets.setting("halve")
    (_three_classes if has_three else _two_classes)(view)
