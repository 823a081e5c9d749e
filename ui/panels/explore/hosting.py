"""The explorer in the app: the view becomes a scene, and the painter's requests become changes of the view."""

import json

import pandas as pd
import streamlit as st

from criteria.errors import InputError
from criteria.explorer.focus import Focus, Json
from criteria.explorer.gestures import changes
from criteria.explorer.scene import scene
from ui.kit import components
from ui.panels.common import gain_table
from ui.panels.data import contents
from ui.session import cached, state
from ui.session.memory import is_heavy, key_for, under
from ui.session.view import View

_LINKS = [{"label": "Try another table", "request": {"do": "gallery"}}]


def _focus(view: View, chance: pd.DataFrame | None = None) -> Focus:
    screen, gains = view.screen, cached.gains(view) if cached.node_data(view).n_rows else None
    return Focus(cached.tree(view), cached.node(view), gains, screen.feature, screen.probe, screen.detail, chance)


def _written(view: View, focus: Focus) -> bytes:
    """The scene and its id, as members of a JSON object."""
    table = f"{view.source.title} · predicting {view.project.roles.target}"
    shown = focus.node, focus.chosen, focus.probe, focus.detail, focus.chance is None, table
    key = key_for(scene, focus.tree, focus.gains, *shown)

    def write() -> bytes:
        made = json.dumps(scene(focus) | {"table": table, "links": _LINKS}, separators=(",", ":"), allow_nan=False)
        return f'"id":"{hash(key)}","scene":{made}'.encode()

    return under(key, write, is_heavy(focus.gains))


def _answer(request: Json) -> None:
    st.session_state["explorer_serial"] = int(request["serial"])
    if request["do"] == "gallery":
        st.session_state["gallery_is_wanted"] = True
        return
    try:
        state.change(**changes(_focus(state.current_view()), request))
    except InputError as error:
        st.session_state["explorer_refusal"] = str(error)


@st.dialog("Each table teaches something", width="large")
def _gallery(view: View) -> None:
    if state.current_view().source != view.source:
        st.rerun()
    contents.gallery(view)


def explorer(view: View) -> None:
    focus = _focus(view)
    with st.container():
        if focus.gains and focus.detail == "chance":
            focus = _focus(view, gain_table.chance(focus.gains))
    serial, refusal = st.session_state.get("explorer_serial", 0), st.session_state.pop("explorer_refusal", "")
    answer = b'{"serial":%d,"refusal":%s,%s}' % (serial, json.dumps(refusal).encode(), _written(view, focus))
    components.mount("exploring", answer, "explorer", _answer)
    if st.session_state.pop("gallery_is_wanted", False):
        _gallery(view)
