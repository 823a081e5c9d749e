"""The tree as a map over two features, and how much each feature matters."""

import streamlit as st

from criteria.figures.bars import importance_bars
from criteria.figures.base import MOST_POINTS
from criteria.figures.regions import regions as region_map
from criteria.settings import changed
from ui.kit import show, widgets
from ui.session import cached, state
from ui.session.memory import remember
from ui.session.view import View


def _map(view: View, ranked: list[str]) -> None:
    across, up = view.screen.plane or ranked[:2]
    names = cached.data(view).features
    with st.container(horizontal=True):
        widgets.control(
            st.selectbox,
            "Across",
            across,
            lambda new: state.change(plane=(new, across if new == up else up)),
            "across",
            options=names,
        )
        widgets.control(
            st.selectbox,
            "Up",
            up,
            lambda new: state.change(plane=(up if new == across else across, new)),
            "up",
            options=names,
        )
    tree, data = cached.tree(view), cached.data(view)
    is_refitted = not {feature.name for feature in tree.used_features} <= {across, up}
    if is_refitted:
        pair = changed(view, tree=view.recipe)
        pair = changed(pair, features=tuple(name for name in names if name in (across, up)), overrules=())
        tree, data = cached.tree(pair), cached.data(pair)
    show.chart(
        remember(region_map, tree, data, across, up), "The tree’s regions over two features, with the rows as points"
    )
    show.note(
        (
            "The tree above also uses other features, so this is a tree refitted on just these two."
            if is_refitted
            else ""
        ),
        "Each rectangle is a leaf, with what it predicts.",
        (f"A sample of {MOST_POINTS:,} rows is drawn." if data.n_rows > MOST_POINTS else ""),
    )


def regions(view: View) -> None:
    tree = cached.tree(view)
    ranked = list(tree.importances().sort_values(ascending=False, kind="stable").index)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        if len(ranked) < 2:
            show.text("A map takes two features, and only one is in use.")
        else:
            _map(view, ranked)
    with right:
        show.section("Feature importance", "Each feature’s gains, weighted by the rows of the nodes that it splits.")
        if tree.contributions.any():
            show.chart(remember(importance_bars, tree), "Bar chart of feature importances")
        else:
            show.text("No split in this tree gains anything.")
