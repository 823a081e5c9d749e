"""The curves and their formulas, gains as gaps on them, and the sandbox."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from criteria.dataset.dataset import Dataset
from criteria.figures.curves import against_the_rest, gain_gap, impurity_curves, triangle, unit_factor
from criteria.formats import rounded
from criteria.measures.criterion import Criterion
from criteria.measures.registry import CRITERIA, defaults
from criteria.teaching.notation import html_table
from criteria.teaching.phrases import named, say, strong
from criteria.teaching.verdicts import most_separated, same_majority, sandbox_verdict
from ui.kit import show, widgets
from ui.panels.common import node_choice
from ui.panels.common.splitter import choose_feature
from ui.session import cached, state
from ui.session.memory import remember
from ui.session.screen import MOST_SANDBOX_ROWS
from ui.session.view import View

PRESETS = {
    "A tie": (4, 4, 3, 1, 2, 4),
    "No misclassification gain": (7, 3, 4, 3, 3, 1),
    "A rare class": (95, 5, 60, 0, 93, 2),
}
_CLASSES = ("yes", "no")


def _for_classes(view: View) -> list[Criterion]:
    wanted = {*defaults("classification"), *view.preferences.also, view.criterion}
    return [criterion for criterion in CRITERIA.values() if criterion in wanted and not criterion.numeric]


def curved(view: View) -> list[Criterion]:
    return [criterion for criterion in _for_classes(view) if criterion.impurity]


def _curves_of(data: Dataset, criteria: Sequence[Criterion], **look: Any) -> go.Figure:
    """With a mark at the whole table's own mix, if it has two classes."""
    if len(data.classes) == 2:
        look |= {"mark": data.sums[0] / data.sums.sum(), "class_name": data.class_names[0]}
    return impurity_curves(criteria, **look)


def curves(view: View, height: int) -> None:
    look = {"halve": view.preferences.halve, "nats": view.preferences.nats, "height": height}
    figure = remember(_curves_of, cached.data(view), tuple(curved(view)), **look)
    show.chart(figure, "Impurity against the share of one class: 0 at both ends and highest in the middle")


def _formulas(view: View) -> None:
    for criterion in dict.fromkeys([*_for_classes(view), *cached.criteria(view)]):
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


def curves_and_formulas(view: View) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        curves(view, height=370)
        with st.container(horizontal=True):
            widgets.setting("halve")
            widgets.setting("nats")
    with right:
        _formulas(view)


def _gain(view: View, criterion: Criterion, sums: np.ndarray) -> str:
    return rounded(criterion.gain(sums) * unit_factor(criterion, view.preferences.nats))


def _gaps(view: View, splits: Mapping[str, np.ndarray], class_name: str) -> None:
    criteria = curved(view)
    for column, criterion in zip(st.columns(len(criteria)), criteria, strict=True):
        with column:
            gains = (say("{} gains {}", name, strong(_gain(view, criterion, sums))) for name, sums in splits.items())
            show.html(
                say("<b>{}</b>{} {}", named(criterion), Markup("<br>" * (len(splits) > 1)), Markup(", ").join(gains))
            )
            figure = gain_gap(criterion, splits, class_name=class_name, nats=view.preferences.nats)
            show.chart(
                figure, f"The parent and its children on the {criterion.name} curve; the gain is the gap between them"
            )


def gap(view: View) -> None:
    data, counted = cached.node_data(view), cached.chosen_split(view)
    if not data.classes:
        show.text(
            "These curves are for classes, and this table’s target is a number. Try the sandbox, "
            "or see its variance under Gains."
        )
        show.link("gains", "Gains")
        return
    node_choice.breadcrumb(view)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.control(
            st.selectbox, "Split on", cached.feature(view), choose_feature, "feature", options=data.features, width=220
        )
        names, shown = data.class_names, 0
        if len(names) > 2 and counted:
            key, first = f"one_class_{hash(counted.split)}", most_separated(counted.sums)[0]
            shown = names.index(st.selectbox("One class against the rest", names, first, key=key, width=220))
        widgets.setting("nats")
    if counted is None:
        show.callout(f"{cached.feature(view)} cannot split this node.")
        return
    sums = against_the_rest(counted.sums, shown)
    join = "the chord between them" if len(sums) == 2 else "the spokes between them"
    show.text(
        say(
            "{} moves the parent’s rows into the grey children. Their weighted mean lies on {}, "
            "and the gain is the gap from there up to the parent.",
            strong(counted.split.text(3)),
            join,
        ),
        "The children all keep one majority, so they sit on one straight side of the misclassification curve, "
        "where there is no gap." * (same_majority(sums) is not None),
        say("The gains here are for {} against the rest, not for all {} classes.", strong(names[shown]), len(names))
        if len(names) > 2
        else "",
    )
    _gaps(view, {"": sums}, names[shown])


def _count_inputs(counts: Sequence[int]) -> None:
    def apply(position: int, value: int) -> None:
        new = [value if i == position else count for i, count in enumerate(counts)]
        if new[0] + new[1]:
            state.change(sandbox=tuple(min(count, new[i % 2]) for i, count in enumerate(new)))

    for pair, (column, title) in enumerate(
        zip(st.columns(3), ("Parent", "A’s left branch", "B’s left branch"), strict=True)
    ):
        with column.container(horizontal=True, wrap=False):
            for k, name in enumerate(_CLASSES):
                at = 2 * pair + k
                most = counts[k] if pair else MOST_SANDBOX_ROWS
                widgets.control(
                    st.number_input,
                    f"{title}: {name}",
                    counts[at],
                    partial(apply, at),
                    f"count_{at}",
                    min_value=0,
                    max_value=most,
                )


def sandbox_splits(view: View) -> dict[str, np.ndarray]:
    parent, *lefts = np.array(view.preferences.sandbox, float).reshape(3, 2)
    return {name: np.array([left, parent - left]) for name, left in zip("AB", lefts, strict=True)}


def sandbox(view: View) -> None:
    splits, criteria = sandbox_splits(view), _for_classes(view)
    with st.container(horizontal=True, vertical_alignment="center"):
        preset = next((name for name, counts in PRESETS.items() if counts == view.preferences.sandbox), None)
        widgets.control(
            st.pills,
            "Examples",
            preset,
            lambda name: state.change(sandbox=PRESETS.get(name, view.preferences.sandbox)),
            "preset",
            options=PRESETS,
            label_visibility="collapsed",
        )
        widgets.setting("nats")
    _count_inputs(view.preferences.sandbox)
    _gaps(view, splits, _CLASSES[0])
    rows = [
        [
            say("{}: ({:.0f},&nbsp;{:.0f}) and&nbsp;({:.0f},&nbsp;{:.0f})", strong(name), *sums.ravel()),
            *(_gain(view, c, sums) for c in criteria),
        ]
        for name, sums in splits.items()
    ]
    show.html(html_table([["Gain of split", *map(named, criteria)], *rows]))
    show.note(
        "Each right branch is the rest of the parent. A’s children are joined by a solid chord and B’s by a dotted "
        "one. The thick line is the gain."
    )


def sandbox_answer(view: View) -> object:
    return sandbox_verdict(sandbox_splits(view), _for_classes(view), _CLASSES)


def three_classes(view: View) -> None:
    names, criteria = cached.data(view).class_names, curved(view)
    show.text(
        "Each point is a mix of three classes, and each line joins mixes of equal impurity. "
        "Misclassification’s lines are straight, since it sees only the largest class."
    )
    for column, criterion in zip(st.columns(len(criteria)), criteria, strict=True):
        with column:
            show.html(strong(named(criterion)))
            figure = remember(
                triangle, criterion, tuple(names if len(names) == 3 else "ABC"), nats=view.preferences.nats
            )
            show.chart(figure, f"Contours of {criterion.name} over mixes of three classes")
    widgets.setting("nats")
