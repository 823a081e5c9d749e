"""The explorer in the app: the view becomes a scene, and the painter's requests become changes of the view."""

import json

import streamlit as st

from criteria.errors import InputError
from criteria.explorer.focus import Json
from criteria.explorer.gestures import changes
from ui.kit import components
from ui.panels.common import gain_table
from ui.panels.data import contents
from ui.panels.explore.answering import early_address, focus_of, written
from ui.session import state
from ui.session.view import View


def apply(requests: list[Json]) -> None:
    """Streamlit keeps only the last of several quick reports, so each repeats the requests not yet answered."""
    for request in requests:
        if request["serial"] <= st.session_state.get("explorer_serial", 0):
            continue
        refusal = ""
        if request["do"] == "gallery":
            st.session_state["gallery_is_wanted"] = True
        else:
            try:
                state.change(**changes(focus_of(state.current_view()), request))
            except InputError as error:
                refusal = str(error)
        st.session_state.update(explorer_serial=request["serial"], explorer_refusal=refusal)


@st.dialog("Each table teaches something", width="large")
def _gallery(view: View) -> None:
    if state.current_view().source != view.source:
        st.rerun()
    contents.gallery(view)


def explorer(view: View) -> None:
    focus = focus_of(view)
    with st.container():
        if focus.gains and focus.detail == "chance":
            focus = focus_of(view, gain_table.chance(focus.gains))
    scene = written(view, focus)
    about = {
        "serial": st.session_state.get("explorer_serial", 0),
        "refusal": st.session_state.pop("explorer_refusal", ""),
        "early": early_address(view),
    }
    # As bytes, which Streamlit passes on without encoding them again.
    components.mount("exploring", b"[%s,%s]" % (json.dumps(about).encode(), scene), "explorer", apply)
    if st.session_state.pop("gallery_is_wanted", False):
        _gallery(view)
