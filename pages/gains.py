"""Gains: how good every feature and every threshold is at the selected node, with the arithmetic."""

import streamlit as st

from criteria.teaching.verdicts import reasons, verdict
from ui.kit import show
from ui.panels.common import gain_table, growth, node_choice, splitter, working
from ui.session import cached, state

view = state.current_view()
gains = cached.gains(view)

show.heading("Why this split?", verdict(gains))
with st.container():
    show.text(*reasons(gains, view.criterion))
node_choice.breadcrumb(view)
gain_table.gain_table(view)

show.section("Try another split", "Pick a feature here or in the table above.")
with st.container():
    counted = splitter.splitter(view)
growth.hand_made(view)

if counted:
    show.section("The arithmetic", counted.split.text(6))
    working.working(view, counted)
