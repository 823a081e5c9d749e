"""The limits that the tree grows under, and the hand-made choices that outrank them."""

from dataclasses import replace

import streamlit as st

from criteria.formats import rounded
from criteria.teaching.phrases import say, strong
from criteria.teaching.summaries import cost_of_overruling
from ui.kit import show, widgets
from ui.session import cached, sources, state
from ui.session.view import View

_DEPTHS = (1, 2, 3, 4, 5, 6, 8, 12)
_NO_LIMIT = "no limit"


def limits(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        depths = _DEPTHS if view.max_depth is None else sorted({*_DEPTHS, view.max_depth})
        show.html(
            say('<span title="The most questions that the tree may ask of one row">Depth limit</span>'), "content"
        )
        widgets.control(
            st.segmented_control,
            "Depth limit",
            _NO_LIMIT if view.max_depth is None else str(view.max_depth),
            lambda depth: state.change(max_depth=None if depth == _NO_LIMIT else int(depth)),
            "depth",
            options=[*map(str, depths), _NO_LIMIT],
            required=True,
            wrap=True,
            label_visibility="collapsed",
        )
        changed = sum(
            [view.min_samples_leaf > 1, view.min_samples_split > 2, view.min_gain > 0, view.split_on_zero_gain]
        )
        more = st.popover("More limits" + f" ({changed} on)" * bool(changed), key="more_limits", on_change="rerun")
        if more.open:
            with more:
                _more_limits()
        if view.alpha is not None:
            label = f"Pruned at α = {rounded(view.alpha)}"
            st.button(
                label, on_click=state.change, kwargs={"alpha": None}, icon=":material/close:", help="Stop pruning"
            )


def _more_limits() -> None:
    most = 10**9
    widgets.setting(st.number_input, "Fewest rows in a leaf", "min_samples_leaf", min_value=1, max_value=most)
    widgets.setting(
        st.number_input, "Fewest rows in a node that splits", "min_samples_split", min_value=2, max_value=most
    )
    widgets.setting(st.number_input, "Least gain worth a split", "min_gain", min_value=0.0, step=0.005, format="%g")
    about = "A split that gains nothing can still prepare one that does, as in XOR."
    widgets.setting(st.toggle, "Split even when the gain is 0", "split_on_zero_gain", help=about)


def hand_made(view: View) -> None:
    """What the visitor's own choices cost, and any that are not in effect. In one container, there or not."""
    with st.container(key="hand_made"):
        if not state.can_undo():
            return
        built = cached.built(view)
        with st.container(horizontal=True, vertical_alignment="center"):
            if view.overrules:
                cost = cost_of_overruling(built.tree, cached.tree(replace(view, overrules=())))
                keep = " A link to your own table leaves them out: save the tree to keep them."
                show.callout(cost + keep * sources.is_private(view.source), "teach")
            st.button("Undo", on_click=state.undo, icon=":material/undo:")
            st.button("Reset", on_click=state.set_overrules, args=((),), disabled=not view.overrules)
        for choice, reason in built.idle.items():
            what = say("split {}", strong(choice.split.text(3))) if choice.split else "leaf"
            show.callout(say("Your {} at depth {} is kept, but not in effect. {}", what, len(choice.path), reason))
