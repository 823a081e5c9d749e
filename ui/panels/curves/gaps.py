"""Gains as gaps on the curves: of two splits that the visitor makes up, or of the table's own."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import streamlit as st
from markupsafe import Markup

from criteria.figures.curves import against_the_rest, gain_gap, unit_factor
from criteria.figures.markup import split_as_rows
from criteria.formats import rounded
from criteria.measures.criterion import Criterion
from criteria.teaching.notation import html_table
from criteria.teaching.phrases import named, say, strong
from criteria.teaching.verdicts import most_separated, same_majority, sandbox_verdict
from ui.kit import show, widgets
from ui.panels.common import node_choice
from ui.panels.curves.geometry import curved, for_classes
from ui.session import cached, state
from ui.session.screen import MOST_SANDBOX_ROWS
from ui.session.view import View

PRESETS = {
    "A tie": (4, 4, 3, 1, 2, 4),
    "No misclassification gain": (7, 3, 4, 3, 3, 1),
    "A rare class": (95, 5, 60, 0, 93, 2),
}
_OWN = "This table’s split"
_CLASSES = ("yes", "no")


def _gain(view: View, criterion: Criterion, sums: np.ndarray) -> str:
    return rounded(criterion.gain(sums) * unit_factor(criterion, view.preferences.nats))


def _charts(view: View, splits: Mapping[str, np.ndarray], class_name: str) -> None:
    criteria = curved(view)
    for column, criterion in zip(st.columns(len(criteria)), criteria, strict=True):
        with column:
            gains = (say("{} gains {}", name, strong(_gain(view, criterion, sums))) for name, sums in splits.items())
            show.html(say("<b>{}</b><br>{}", named(criterion), Markup(", ").join(gains)))
            figure = gain_gap(criterion, splits, class_name=class_name, nats=view.preferences.nats)
            about = f"The parent and its children on the {criterion.name} curve; the gain is the gap between them"
            show.chart(figure, about)


def _one_class(view: View, names: list[str], sums: np.ndarray) -> int:
    chosen = view.screen.against
    shown = most_separated(sums)[0] if chosen is None or chosen >= len(names) else chosen
    options = {"options": range(len(names)), "format_func": names.__getitem__, "width": 220}
    label = "One class against the rest"
    widgets.control(st.selectbox, label, shown, lambda new: state.change(against=new), "against", **options)
    return shown


def _own_split(view: View) -> None:
    names = cached.data(view).class_names
    if not names:
        show.text("These curves are for classes, and this table’s target is a number. Explore shows its gap.")
        show.link("home", "Explore")
        return
    node_choice.breadcrumb(view)
    if not node_choice.has_rows(view):
        show.text(node_choice.NO_ROWS)
        return
    counted = cached.chosen_split(view)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        node_choice.feature_choice(view, "Split on")
        shown = _one_class(view, names, counted.sums) if counted and len(names) > 2 else 0
    if counted is None:
        show.callout(f"{cached.feature(view)} cannot split this node.")
        return
    sums = against_the_rest(counted.sums, shown)
    _charts(view, {"": sums}, names[shown])
    template = "{} sends the parent’s rows to the grey children. The gain is the gap from their weighted mean up to it."
    sentences = [say(template, strong(counted.split.text(3)))]
    if same_majority(sums) is not None:
        sentences.append(say("All keep one majority, so misclassification’s curve is straight there and has no gap."))
    if len(names) > 2:
        template = "The gains here are for {} against the rest, not for all {} classes."
        sentences.append(say(template, strong(names[shown]), len(names)))
    show.text(*sentences)


def _count_inputs(counts: Sequence[int], pair: int, title: str) -> None:
    def apply(position: int, value: int) -> None:
        new = [value if i == position else count for i, count in enumerate(counts)]
        if new[0] + new[1]:
            state.change(sandbox=tuple(min(count, new[i % 2]) for i, count in enumerate(new)))

    with st.container(horizontal=True, wrap=False):
        for k, name in enumerate(_CLASSES):
            at, limits = 2 * pair + k, {"min_value": 0, "max_value": counts[k] if pair else MOST_SANDBOX_ROWS}
            widgets.control(
                st.number_input, f"{title}: {name}", counts[at], partial(apply, at), f"count_{at}", **limits
            )


def _made_up(view: View) -> dict[str, np.ndarray]:
    parent, *lefts = np.array(view.preferences.sandbox, float).reshape(3, 2)
    return {name: np.array([left, parent - left]) for name, left in zip("AB", lefts, strict=True)}


def _sandbox(view: View) -> None:
    splits, criteria = _made_up(view), for_classes(view)
    pictures = {"Parent": splits["A"].sum(axis=0, keepdims=True), **splits}
    for pair, (column, (name, sums)) in enumerate(zip(st.columns(3), pictures.items(), strict=True)):
        with column:
            show.html(split_as_rows(name, sums, _CLASSES))
            _count_inputs(view.preferences.sandbox, pair, f"{name}’s left" if pair else name)
    _charts(view, splits, _CLASSES[0])
    show.note("A’s children are joined by a solid chord and B’s by a dotted one. The thick line is the gain.")
    if statistics := [criterion for criterion in criteria if not criterion.impurity]:
        rows = [[name, *(_gain(view, c, sums) for c in statistics)] for name, sums in splits.items()]
        show.html(html_table([["Without a curve", *map(named, statistics)], *rows], "ss-narrow"))


def sandbox_answer(view: View) -> Markup:
    return sandbox_verdict(_made_up(view), for_classes(view), _CLASSES)


def gaps(view: View) -> None:
    counts, is_own = view.preferences.sandbox, view.preferences.tab == "gap"
    shown = _OWN if is_own else next((name for name, preset in PRESETS.items() if preset == counts), None)

    def choose(name: str) -> None:
        state.change(tab="gap" if name == _OWN else "sandbox", sandbox=PRESETS.get(name, counts))

    with st.container(horizontal=True, vertical_alignment="center"):
        options = {"options": [*PRESETS, _OWN], "label_visibility": "collapsed"}
        widgets.control(st.pills, "Examples", shown, choose, "preset", **options)
        widgets.setting("nats")
    (_own_split if is_own else _sandbox)(view)
