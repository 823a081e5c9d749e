"""One node, opened: its rule, its rows, its rivals, and the visitor's say in it."""

import streamlit as st

from criteria.figures.markup import class_bar, legend
from criteria.formats import rounded
from criteria.teaching.phrases import joined, say, strong
from criteria.teaching.summaries import node_summary
from criteria.teaching.verdicts import reasons, verdict
from criteria.tree.conditions import rule_text
from criteria.tree.nodes import Fork
from criteria.tree.recipe import Overrule
from ui.kit import show, widgets
from ui.panels.common import gain_table, node_choice
from ui.panels.common.splitter import splitter
from ui.session import cached, state
from ui.session.view import View

_RIVALS = 4
_SAMPLE_ROWS = 50


def rival_splits(view: View) -> None:
    gains = cached.gains(view)
    show.text(verdict(gains), *reasons(gains, view.criterion))
    if not gains.data.is_pure:
        gain_table.rivals(view, _RIVALS)


def details(view: View) -> None:
    tree = cached.tree(view)
    node, conditions = tree[cached.node(view)], rule_text(tree, cached.node(view), 6)
    node_choice.breadcrumb(view)
    rule = say("It holds the rows where {}.", joined(map(strong, conditions), most=12)) if conditions else ""
    show.text(node_summary(tree, node), rule)
    weighted = say(
        '<p class="ss-note ss-soft">Weighted, that is {}.</p>', joined(map(rounded, tree.sums[node.id]), most=8)
    )
    if tree.classes:
        show.html(
            class_bar(node.counts)
            + legend(tree.class_names, node.counts)
            + (weighted if tree.outcome.class_weights else "")
        )
    else:
        show.note(f"Mean {tree.answer_text(node.id)}, variance {rounded(node.impurity)}.")
    show.section("Rival splits at this node")
    rival_splits(view)
    if st.button("Open this node in Gains", icon=":material/arrow_forward:", icon_position="right"):
        state.go("gains")
    if box := widgets.folded("Rows in this node", "sample_rows"):
        box.dataframe(
            show.numbered(cached.node_data(view).frame, cached.node_data(view).rows[:_SAMPLE_ROWS]), height=250
        )


def overruling(view: View) -> None:
    tree = cached.tree(view)
    node = tree[cached.node(view)]
    node_choice.breadcrumb(view)
    splitter(view)
    with st.container(horizontal=True, vertical_alignment="center"):
        leaf = Overrule(tree.path(node.id), None)
        st.button("Make this node a leaf", on_click=state.overrule, args=(leaf,), disabled=not isinstance(node, Fork))
        widgets.setting("grow_below")
