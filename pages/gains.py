"""Gains: how good every feature and every threshold is at the selected node, with the arithmetic."""

import streamlit as st

from criteria.teaching.verdicts import reasons, verdict
from ui import cached, show, state
from ui.panels import gain_table, growth, nodes, splitter, working

view = state.current_view()
gains = cached.gains(view)

show.heading("Why this split?", verdict(gains))
with st.container():
    show.text(*reasons(gains, view.criterion))
nodes.breadcrumb(view)
gain_table.gain_table(view)

show.section("Try another split", "Pick a feature here or in the table above.")
with st.container():
    counted = splitter.splitter(view)
growth.hand_made(view)

if counted:
    show.section("The arithmetic", counted.split.text(6))
    working.working(view, counted)
