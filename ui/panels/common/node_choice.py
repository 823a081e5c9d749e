"""Choosing a node: by the breadcrumb, or in the drawn tree."""

from typing import Any

import streamlit as st
from markupsafe import Markup

from criteria.figures.drawing import tree_svg
from criteria.figures.excerpts import legible_part, node_named
from criteria.figures.markup import legend
from criteria.formats import plural, shortened
from criteria.teaching.phrases import joined, say, strong
from criteria.teaching.summaries import node_summary
from criteria.tree.conditions import rule_text
from criteria.tree.nodes import Fork, NodeId
from criteria.tree.tree import Tree
from ui.kit import components, show, widgets
from ui.session import cached, state
from ui.session.memory import key_of, remember
from ui.session.view import View

_MOST_BUTTONS = 8
_MOST_CRUMBS = 5
_MOST_OPTIONS = 1000
_SAMPLE_ROWS = 50
NO_ROWS = "No row of this table reaches this node, since the tree was grown on other rows."


def has_rows(view: View) -> bool:
    return cached.node_data(view).n_rows > 0


def choose_feature(name: str) -> None:
    state.change(feature=name, probe=None)


def feature_choice(view: View, label: str, **look: Any) -> None:
    options = cached.data(view).features
    widgets.control(
        st.selectbox, label, cached.feature(view), choose_feature, "feature", options=options, width=190, **look
    )


def selection(view: View) -> None:
    """The selected node in a sentence, its rows on request, and the way to the explorer."""
    tree, node = cached.tree(view), cached.node(view)
    conditions = joined(map(strong, rule_text(tree, node, 6)), most=12)
    with st.container(horizontal=True, vertical_alignment="center"):
        show.text(node_summary(tree, tree[node]), say("It holds the rows where {}.", conditions) if node else "")
        rows = st.popover("Its rows", key="sample_rows", on_change="rerun")
        show.link("home", "Explore this node")
    if rows.open:
        data = cached.node_data(view)
        rows.dataframe(show.numbered(data.frame, data.rows[:_SAMPLE_ROWS]), height=250)


def _crumb(node: NodeId, label: str, current: bool = False) -> Markup:
    mark = Markup(' aria-current="location"') if current else ""
    return say('<button class="ss-button" data-pick="{}"{}>{}</button>', node, mark, shortened(label, 44))


def _condition(tree: Tree, node: NodeId) -> str:
    fork, branch = tree.step_to(node)
    return fork.split.condition(branch, 2)


def breadcrumb(view: View) -> None:
    """The way to the selected node, and the branches below it."""
    tree, selected = cached.tree(view), cached.node(view)
    node, way = tree[selected], tree.line(selected)[1:]
    crumbs = [_crumb(at, _condition(tree, at), at == selected) for at in way[-_MOST_CRUMBS:]]
    if len(way) > _MOST_CRUMBS:
        crumbs.insert(0, Markup("…"))
    crumbs.insert(0, _crumb(0, "All rows", not way))
    below, onward = {}, "A leaf."
    if isinstance(node, Fork):
        below = {child: node.split.condition(b, 2) for b, child in enumerate(node.children[:_MOST_OPTIONS])}
        onward = "Go down to:" if len(below) <= _MOST_BUTTONS else ""
    buttons = [_crumb(*child) for child in below.items()] if len(below) <= _MOST_BUTTONS else []
    content = say(
        '<nav class="ss-crumbs" aria-label="Node">{} <span class="ss-soft">{}. {}</span> {}</nav>',
        Markup(' <span aria-hidden="true">›</span> ').join(crumbs),
        *(plural(node.rows, "row"), onward, Markup(" ").join(buttons)),
    )

    def go_to(chosen: NodeId | str) -> None:
        state.select_node(tree.path(min(int(chosen), tree.n_nodes - 1)))

    components.clickable(content, "breadcrumb", go_to)
    if below and not buttons:
        key = f"branch_{selected}"
        st.selectbox(
            "Go down to", below, None, below.__getitem__, key, on_change=lambda: go_to(st.session_state[key]), width=320
        )


def viewer(
    view: View,
    tree: Tree,
    selected: NodeId | None = None,
    *,
    lit: bool = False,
    most_leaves: int = 16,
    height: int = 440,
    steady: bool = False,
) -> None:
    """`lit` dims all but the way to `selected`. `steady` keeps the full height however small the tree is, so that the
    controls below stay put."""
    excerpt = legible_part(tree, selected or 0, most_leaves)
    data = {
        "svg": remember(tree_svg, tree, excerpt),
        "selected": "" if selected is None else excerpt.name(tree, selected),
        "lit": lit,
        "height": height,
        "steady": steady,
        "table": str(hash(key_of(cached.data(view)))),
    }
    components.mount("viewer", data, "viewer", lambda name: state.select_node(tree.path(node_named(tree, name))))
    show.saver(".ss-pane", "tree")


def key_to_the_tree(tree: Tree, hint: str) -> None:
    shade = "A deeper shade is purer" if tree.classes else "A deeper shade is a higher mean"
    about = say(
        "{} is the node’s impurity ({}). {}, and a wider edge has more rows. {}",
        tree.measure.symbol,
        tree.measure.name,
        shade,
        hint,
    )
    show.html(legend(tree.class_names) + say('<p class="ss-note ss-soft">{}</p>', about))
