"""Growing the tree one split at a time."""

from dataclasses import dataclass

import numpy as np
import streamlit as st
from markupsafe import Markup

from criteria.formats import plural, rounded
from criteria.settings import changed
from criteria.teaching.phrases import say, strong
from criteria.teaching.verdicts import reasons, verdict
from criteria.tree.nodes import Fork, NodeId
from criteria.tree.ranking import priorities
from criteria.tree.tree import Tree
from ui.kit import show, widgets
from ui.panels.common import gain_table, node_choice
from ui.session import cached, state
from ui.session.memory import remember
from ui.session.view import View

_RIVALS = 4


@dataclass(frozen=True, slots=True)
class Stage:
    done: int
    order: list[NodeId]
    upcoming: Fork | None


def stage(view: View) -> Stage:
    tree = cached.tree(view)
    order = remember(Tree.growth_order, tree)
    node = tree[order[view.screen.step]] if view.screen.step < len(order) else None
    return Stage(min(view.screen.step, len(order)), order, node if isinstance(node, Fork) else None)


def summary(now: Stage) -> Markup:
    if now.upcoming is None:
        return say("The tree is complete after {}.", plural(now.done, "split"))
    words = now.done + 1, len(now.order), strong(now.upcoming.split.text(4)), rounded(now.upcoming.gain)
    return say(
        "Split {} of {} will be {}, which gains {}{}.", *words, (" and is made by hand" if now.upcoming.by_hand else "")
    )


def controls(now: Stage) -> None:
    st.button("Back", on_click=state.change, kwargs={"step": now.done - 1}, disabled=not now.done)
    later = {"step": now.done + 1}
    st.button("Next split", on_click=state.change, kwargs=later, disabled=now.upcoming is None, type="primary")
    if len(now.order) > 1:
        options = {"min_value": 0, "max_value": len(now.order), "label_visibility": "collapsed"}
        widgets.control(st.slider, "Splits made", now.done, lambda step: state.change(step=step), "step", **options)


def rivals(view: View, now: Stage) -> None:
    tree = cached.tree(view)
    if now.upcoming is None:
        show.text("Every leaf now has a reason to stop. Click one to read it, or go back a split.")
        return
    if now.done:
        later, worth = np.array(now.order[now.done + 1 :], int), priorities(tree.contributions)
        waiting = later[np.isin(tree.parents[later], now.order[: now.done])]
        ties = int(np.count_nonzero(worth[waiting] == worth[now.upcoming.id]))
        show.text(
            "Of all the leaves, the framed one gains most, counting its share of the rows.",
            ("Where you made the split by hand, it is that split’s gain that counts." if view.recipe.overrules else ""),
            (f"It ties with {plural(ties, 'other')}, and comes first in the tree." if ties else ""),
        )
    there = changed(view, node=tree.path(now.upcoming.id), feature=None)
    if not node_choice.has_rows(there):
        show.text(node_choice.NO_ROWS)
        return
    gains = cached.gains(there)
    show.text(verdict(gains), *reasons(gains, view.criterion))
    if not gains.data.is_pure:
        gain_table.rivals(there, _RIVALS)
