"""Choosing a node: by the breadcrumb, or in the drawn tree."""

from collections.abc import Callable, Hashable

import streamlit as st
from markupsafe import Markup

from criteria.figures.drawing import inline_svg
from criteria.figures.graph import Style, legible_part, node_name, to_dot
from criteria.figures.markup import legend
from criteria.formats import plural, shortened
from criteria.teaching.phrases import say
from criteria.tree.nodes import Fork, NodeId, Path
from criteria.tree.tree import Tree
from ui.kit import components, show
from ui.session import cached, state
from ui.session.view import View

_MOST_BUTTONS = 8
_MOST_CRUMBS = 5


def path_of(name: str) -> Path:
    return tuple(int(branch) for branch in name.split("_")[1:])


def _crumb(tree: Tree, node: NodeId, label: str, current: bool = False) -> Markup:
    mark = Markup(' aria-current="location"') if current else ""
    return say(
        '<button class="ss-button" data-pick="{}"{}>{}</button>', node_name(tree, node), mark, shortened(label, 44)
    )


def breadcrumb(view: View) -> None:
    """The way to the selected node, and the branches below it."""
    tree, selected = cached.tree(view), cached.node(view)
    node, steps = tree[selected], tree.steps(view.node)
    way = [(fork.children[b], fork.split.conditions(2)[b]) for fork, b in steps[-_MOST_CRUMBS:]]
    crumbs = [_crumb(tree, at, label, at == selected) for at, label in [(0, "All rows"), *way]]
    crumbs[1:1] = [Markup("…")] * (len(steps) > _MOST_CRUMBS)
    below = list(zip(node.children, node.split.conditions(2), strict=True)) if isinstance(node, Fork) else []
    buttons = [_crumb(tree, *child) for child in below] if len(below) <= _MOST_BUTTONS else []
    onward = f"{plural(node.rows, 'row')}. " + ("Go down to:" if buttons else "" if below else "A leaf.")
    parts = Markup(' <span aria-hidden="true">›</span> ').join(crumbs), onward, Markup(" ").join(buttons)
    content = say('<nav class="ss-crumbs" aria-label="Node">{} <span class="ss-soft">{}</span> {}</nav>', *parts)
    components.clickable(content, "breadcrumb", lambda name: state.select_node(path_of(name)))
    if below and not buttons:
        key, labels = f"branch_{node_name(tree, selected)}", dict(below[:1000])

        def go_down() -> None:
            state.select_node(tree.path(st.session_state[key]))

        st.selectbox("Go down to", labels, None, labels.__getitem__, key, on_change=go_down, width=320)


def viewer(
    view: View,
    tree: Tree,
    what: Hashable,
    selected: NodeId | None = None,
    on_pick: Callable[[Path], None] = state.select_node,
    *,
    lit: bool = False,
    most_leaves: int = 16,
    height: int = 440,
    steady: bool = False,
) -> None:
    """`what` tells this tree from the others of the view's dataset. `lit` dims all but the way to `selected`.
    `steady` keeps the full height however small the tree is, so that the controls below stay put."""
    focus = selected or 0
    opened = frozenset(legible_part(tree, focus, most_leaves))
    # Only a branch too far right to be drawn anyway changes the drawing; selecting any other just restyles it.
    style = Style()
    far = focus if max(tree.path(focus), default=0) >= style.most_branches else 0
    svg = cached.remembered(view, ("svg", what, opened, far), lambda: inline_svg(to_dot(tree, opened, style, far)))
    data = {
        "svg": svg,
        "selected": "" if selected is None else node_name(tree, selected),
        "lit": lit,
        "height": height,
        "steady": steady,
        "table": str(hash(cached.data_key(view))),
    }
    components.mount("viewer", data, "viewer", lambda name: on_pick(path_of(name)))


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
