"""Tree: the whole tree, its regions and a row's way through it, its growth and its pruning."""

from typing import Any

import streamlit as st

from criteria.teaching.summaries import tree_summary
from criteria.tree.building import after_steps
from criteria.tree.nodes import NodeId
from criteria.tree.tree import Tree
from ui.kit import show, widgets
from ui.panels.common import growth, node_choice
from ui.panels.tree import cutting_back, mapping, stepping, tracing
from ui.session import cached, state
from ui.session.memory import remember

view = state.current_view()
if view.preferences.tab in ("node", "overrule"):
    state.go("home")
tree = cached.tree(view)
now = stepping.stage(view) if view.preferences.tab == "steps" else None

show.heading("What tree results?", stepping.summary(now) if now else tree_summary(tree))
if now:
    with st.container(horizontal=True, vertical_alignment="center"):
        stepping.controls(now)
else:
    growth.limits(view)
growth.hand_made(view)
picture = st.container()

labels = {"regions": "Rows and regions", "steps": "Step by step", "prune": "Prune"}
panels = {"regions": mapping.regions, "prune": cutting_back.pruning}
tab, place = widgets.tabs(labels, "tree_tab")


def draw(shown: Tree, selected: NodeId | None, **options: Any) -> None:
    with picture:
        node_choice.viewer(view, shown, selected, **options)
        node_choice.key_to_the_tree(tree, "Click a node; drag to move.")
        if view.screen.node:
            node_choice.selection(view)


if now:
    so_far = remember(after_steps, tree, now.done)
    framed = None if now.upcoming is None else so_far.nearest(tree.path(now.upcoming.id))
    draw(so_far, framed, steady=True, height=min(110 + 100 * tree.depth, 340))
    with place:
        stepping.rivals(view, now)
else:
    with place:
        leaf = tracing.tracing(view) if tab == "regions" else None
    draw(tree, cached.node(view) if leaf is None else leaf, lit=leaf is not None)
    with place:
        panels[tab](view)
