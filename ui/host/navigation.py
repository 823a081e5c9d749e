"""The pages and their addresses."""

import streamlit as st

from criteria.dataset.catalogue import APP_FOLDER

ICON = (APP_FOLDER / "ui" / "shell" / "icon.svg").read_text(encoding="utf-8")
PAGES = {
    "home": "Explore",
    "data": "Data",
    "curves": "Curves",
    "gains": "Gains",
    "tree": "Tree",
    "compare": "Compare",
    "evaluate": "Evaluate",
    "practice": "Practice",
}


def page(name: str) -> st.Page:
    return st.Page(APP_FOLDER / "pages" / f"{name}.py", title=PAGES[name], url_path=name, default=name == "home")
