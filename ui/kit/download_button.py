"""The button that hands a visitor a file."""

from collections.abc import Callable

import streamlit as st


def download(label: str, make: Callable[[], str | bytes], file_name: str, mime: str) -> None:
    """The file is made on the click, outside the session: `make` must not read the view."""
    st.download_button(label, make, file_name, mime, on_click="ignore", icon=":material/download:")
