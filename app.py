"""Splitscope's entry point: `streamlit run app.py`."""

import streamlit as st

from ui.host import server
from ui.shell import entry

server.prepare()
app = st.App(entry.main, lifespan=server.lifespan, middleware=server.MIDDLEWARE, on_script_error=entry.show_error)
