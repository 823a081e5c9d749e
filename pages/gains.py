"""Gains: every feature and every threshold at the selected node, as tables, with the arithmetic."""

import streamlit as st

from criteria.teaching.verdicts import reasons, verdict
from ui.kit import show
from ui.panels.common import gain_table, growth, node_choice
from ui.panels.gains import listing
from ui.session import cached, state

view = state.current_view()

if node_choice.has_rows(view):
    gains = cached.gains(view)
    show.heading("What does every split gain?", verdict(gains))
    with st.container():
        show.text(*reasons(gains, view.criterion))
    node_choice.breadcrumb(view)
    gain_table.gain_table(view)

    left, right = st.columns([2, 3], gap="medium")
    with left:
        counted = listing.splits(view)
    if counted:
        with right:
            listing.arithmetic(view, counted)
else:
    show.heading("What does every split gain?", node_choice.NO_ROWS)
    node_choice.breadcrumb(view)
growth.hand_made(view)
