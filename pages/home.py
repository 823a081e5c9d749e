"""At a glance: which split each criterion picks, the curves, the gains and the tree."""

import streamlit as st

from criteria.figures.markup import gain_html, leading_features
from criteria.teaching.summaries import tree_summary
from criteria.teaching.verdicts import reasons, verdict
from ui.kit import show
from ui.panels.common import node_choice
from ui.panels.curves import geometry
from ui.panels.export import take_away
from ui.session import cached, state

if st.session_state.pop("open_tree", False):
    state.go("tree")
view = state.current_view()
gains, tree = cached.root_gains(view), cached.tree(view)

show.heading("Where does the tree split first?", verdict(gains))
show.text(*reasons(gains, view.criterion))

left, right = st.columns(2, gap="medium")
with left:
    about = (
        "Three ways to score a mix of classes."
        if tree.classes
        else "For classes. This numeric target is scored by its variance."
    )
    show.section("Impurity: how mixed a node is", about)
    geometry.curves(view, height=260)
    show.link("curves", "Explore the curves")
with right:
    show.section("Gain: the impurity a split removes", "Each feature’s best split. The tree takes the largest.")
    show.html(gain_html(gains, leading_features(gains)[:5], brief=True))
    show.link("gains", "Compare every feature")


def open_tree(path: tuple[int, ...]) -> None:
    state.select_node(path)
    st.session_state["open_tree"] = True


show.section("The top of the tree", tree_summary(tree))
node_choice.viewer(view, tree, on_pick=open_tree, most_leaves=5, height=380)
node_choice.key_to_the_tree(tree, "Click a node to open it.")
with st.container(horizontal=True, vertical_alignment="center"):
    show.link("tree", "Open the whole tree")
    take_away.report_button(view)
