"""What surrounds every page: the styles, the sidebar, and any message or question for the visitor."""

import re
from pathlib import Path

import streamlit as st

from criteria.explorer import painter
from criteria.figures.markup import STYLE
from ui.host import navigation
from ui.kit import browser, show, widgets
from ui.panels.data import asking, remarks
from ui.panels.practice import guiding
from ui.session import receiving, state
from ui.session.view import View
from ui.shell import sidebar, work

_HERE = Path(__file__).parent
_SHEETS = (
    STYLE + painter.style() + "".join(path.read_text(encoding="utf-8") for path in sorted(_HERE.parent.rglob("*.css")))
)
# Streamlit scans it on every click.
_STYLE = " ".join(re.sub(r"(?s)/\*.*?\*/", "", _SHEETS).split())
_PRESENTING = 'html { font-size: 21px !important; } [data-testid="stSidebar"] { display: none; }'
_LOGO = (_HERE / "logo.svg").read_text(encoding="utf-8")


def _messages() -> None:
    """They last until the visitor's next click, through any run that the browser asks for by itself."""
    session = st.session_state
    earlier = session.get("messages", {}) if session.pop("is_not_a_click", False) else {}
    session["messages"] = earlier | dict.fromkeys(session.pop("notices", []), "notice")
    if refusal := session.pop("refusal", None):
        session["messages"][f"{refusal} Your table and settings are as they were."] = "problem"
    with st.container(key="notices"):
        for message, kind in session["messages"].items():
            show.callout(message, kind)


def _for_a_projector(view: View) -> None:
    st.html(f"<style>{_PRESENTING}</style>")
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        widgets.criterion_choice(view, st.radio, "Criterion", horizontal=True, label_visibility="collapsed")
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            work.undo_and_redo()
            widgets.setting("presenting", help=None)


def around(page: st.Page) -> None:
    st.logo(_LOGO, size="large", icon_image=navigation.ICON)
    st.html(f"<style>{_STYLE}</style>")
    # Containers that are always there: what comes or goes in them must not make the browser rebuild the page below.
    with st.container():
        receiving.open_what_is_expected()
        state.synchronise(page.url_path)
    view = state.current_view()
    browser.attend()
    work.notice_moved_choices(view)
    _messages()
    with st.container(key="messages"):
        asking.about_a_refused_table()
        if state.awaited():
            return asking.for_the_file()
        if view.preferences.presenting:
            _for_a_projector(view)
        else:
            sidebar.sidebar(view)
        work.menu(view)
        asking.for_the_target(view)
        if page.url_path not in ("data", "practice"):
            remarks.remarks(view)
    with st.container(key="lesson"):
        if view.screen.lesson and page.url_path != "practice":
            guiding.reveal(view)
    return page.run()
