"""One node, opened: its rule, its rows, its rivals, and the visitor's say in it. Also growth one split at a time."""

from dataclasses import replace

import streamlit as st

from criteria.figures.tables import class_bar, legend
from criteria.formats import plural, rounded
from criteria.teaching.phrases import joined, say, strong
from criteria.teaching.trees import node_summary, prediction_text
from criteria.teaching.verdicts import reasons, verdict
from criteria.tree.building import growth_order
from criteria.tree.nodes import Fork, NodeId
from criteria.tree.recipe import Overrule
from criteria.tree.regions import rule_text
from ui import cached, show, state, widgets
from ui.panels import gain_table, nodes
from ui.panels.splitter import splitter
from ui.view import View

_RIVALS = 4
_SAMPLE_ROWS = 50


def _rivals(view: View) -> None:
    gains = cached.gains(view)
    show.text(verdict(gains), *reasons(gains, view.criterion))
    if not gains.data.is_pure:
        gain_table.rivals(view, _RIVALS)


def details(view: View) -> None:
    tree = cached.tree(view)
    node, conditions = tree[cached.node(view)], rule_text(tree.steps(view.node), 6)
    nodes.breadcrumb(view)
    rule = say("It holds the rows where {}.", joined(map(strong, conditions))) if conditions else ""
    show.text(node_summary(tree, node), rule)
    weighted = say(
        '<p class="ss-note ss-soft">Weighted, that is {}.</p>', joined(map(rounded, tree.sums[node.id]), most=8)
    )
    if tree.classes:
        show.html(class_bar(node.counts) + legend(tree.class_names, node.counts) + (weighted if view.balanced else ""))
    else:
        show.note(f"Mean {prediction_text(tree, node)}, variance {rounded(node.impurity)}.")
    show.section("Rival splits at this node")
    _rivals(view)
    if st.button("Open this node in Gains", icon=":material/arrow_forward:", icon_position="right"):
        state.go("gains")
    if box := widgets.folded("Rows in this node", "sample_rows"):
        box.dataframe(
            show.numbered(cached.node_data(view).frame, cached.node_data(view).rows[:_SAMPLE_ROWS]), height=250
        )


def overruling(view: View) -> None:
    tree = cached.tree(view)
    node = tree[cached.node(view)]
    nodes.breadcrumb(view)
    splitter(view)
    with st.container(horizontal=True, vertical_alignment="center"):
        leaf = Overrule(tree.path(node.id), None)
        st.button("Make this node a leaf", on_click=state.overrule, args=(leaf,), disabled=not isinstance(node, Fork))
        about = "Off: the branches of your splits stay leaves until you split them too."
        widgets.setting(st.toggle, "Let the rest grow by itself", "grow_below", help=about)


def steps(view: View) -> tuple[int, NodeId | None]:
    """Returns how many splits to show, and the node that splits next."""
    tree = cached.tree(view)
    order = cached.remembered(view, ("order", view.recipe), lambda: growth_order(tree))
    done = min(view.step, len(order))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Back", on_click=state.change, kwargs={"step": done - 1}, disabled=not done)
        st.button(
            "Next split", on_click=state.change, kwargs={"step": done + 1}, disabled=done == len(order), type="primary"
        )
        if len(order) > 1:
            options = {"min_value": 0, "max_value": len(order), "label_visibility": "collapsed"}
            widgets.control(st.slider, "Splits made", done, lambda step: state.change(step=step), "step", **options)
    if done == len(order):
        show.text(f"The tree is complete after {plural(done, 'split')}.")
        return done, None
    node = tree[order[done]]
    assert isinstance(node, Fork)
    why = "Of all the leaves, the framed one gains most, counting its share of the rows." * bool(done)
    show.text(
        say(
            "Split {} of {} will be {}, which gains {}.",
            done + 1,
            len(order),
            strong(node.split.text(4)),
            rounded(node.gain),
        ),
        why,
    )
    _rivals(replace(view, node=tree.path(node.id), feature=None))
    return done, node.id
