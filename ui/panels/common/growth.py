"""The limits that the tree grows under, and the hand-made choices that outrank them."""

import streamlit as st

from criteria.formats import rounded
from criteria.settings import changed, declared
from criteria.teaching.phrases import say, strong
from criteria.teaching.summaries import cost_of_overruling
from criteria.tree.recipe import Growth
from ui.kit import show, widgets
from ui.session import cached, state
from ui.session.view import View

_DEPTHS = (1, 2, 3, 4, 5, 6, 8, 12)
_SHOWN_ELSEWHERE = ("max_depth", "multiway")


def _depth(view: View) -> None:
    depth = declared(View)["max_depth"]
    now = depth.of(view)
    show.html(say('<span title="{}">{}</span>', depth.about, depth.label), "content")
    widgets.control(
        st.segmented_control,
        depth.label,
        depth.none if now is None else str(now),
        lambda chosen: state.change(max_depth=None if chosen == depth.none else int(chosen)),
        "depth",
        options=[*map(str, _DEPTHS if now is None else sorted({*_DEPTHS, now})), depth.none],
        required=True,
        wrap=True,
        label_visibility="collapsed",
    )


def limits(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        _depth(view)
        others = [one for one in declared(Growth).values() if one.name not in _SHOWN_ELSEWHERE]
        in_force = sum(one.of(view.recipe.growth) != one.default for one in others)
        more = st.popover(
            f"More limits ({in_force} on)" if in_force else "More limits", key="more_limits", on_change="rerun"
        )
        if more.open:
            with more:
                for one in others:
                    widgets.setting(one.name)
                widgets.setting("grow_below")
        if (alpha := view.recipe.pruning.alpha) is not None:
            label = f"Pruned at α = {rounded(alpha)}"
            st.button(
                label, on_click=state.change, kwargs={"alpha": None}, icon=":material/close:", help="Stop pruning"
            )


def hand_made(view: View) -> None:
    """What the visitor's own choices cost, and any that are not in effect. In one container, there or not."""
    with st.container(key="hand_made"):
        if not view.recipe.overrules or view.project.is_fixed:
            return
        built = cached.built(view)
        show.callout(cost_of_overruling(built.tree, cached.tree(changed(view, overrules=()))), "teach")
        for choice, reason in built.idle.items():
            what = say("split {}", strong(choice.split.text(3))) if choice.split else "leaf"
            show.callout(say("Your {} at depth {} is kept, but not in effect. {}", what, len(choice.path), reason))
