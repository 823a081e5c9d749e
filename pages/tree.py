"""Tree: what tree results, and what happens if it splits differently."""

from typing import Any

import streamlit as st

from criteria.teaching.summaries import tree_summary
from criteria.tree.building import after_steps
from criteria.tree.nodes import NodeId, Path
from criteria.tree.tree import Tree
from ui.kit import show, widgets
from ui.panels.common import growth, node_choice
from ui.panels.tree import cutting_back, mapping, node_details, stepping, tracing
from ui.session import cached, state
from ui.session.memory import remember

view = state.current_view()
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

labels = {
    "node": "This node",
    "overrule": "Overrule",
    "steps": "Step by step",
    "prune": "Prune",
    "trace": "Trace a row",
    "regions": "Regions and importance",
}
panels = {
    "node": node_details.details,
    "overrule": node_details.overruling,
    "prune": cutting_back.pruning,
    "regions": mapping.regions,
}
tab, place = widgets.tabs(labels, "tree_tab")


def open_node(path: Path) -> None:
    state.select_node(path)
    state.change(tab="overrule" if tab == "overrule" else "")


def draw(shown: Tree, selected: NodeId | None, **options: Any) -> None:
    with picture:
        node_choice.viewer(view, shown, selected, open_node, **options)
        node_choice.key_to_the_tree(tree, "Click a node; drag to move.")


if now:
    so_far = remember(after_steps, tree, now.done)
    framed = None if now.upcoming is None else so_far.nearest(tree.path(now.upcoming.id))
    draw(so_far, framed, steady=True, height=min(110 + 100 * tree.depth, 340))
    with place:
        stepping.rivals(view, now)
elif tab == "trace":
    with place:
        leaf = tracing.tracing(view)
    draw(tree, leaf, lit=leaf is not None)
else:
    draw(tree, cached.node(view))
    with place:
        panels[tab](view)
