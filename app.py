"""Splitscope's entry point: `streamlit run app.py`."""

import streamlit as st

from ui import server, shell

app = st.App(shell.main, lifespan=server.lifespan, middleware=server.MIDDLEWARE, on_script_error=shell.show_error)
