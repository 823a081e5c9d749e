"""What the page does for every visit: it keeps their work, keeps Back useful, and lets typing land before a click."""

import base64
import contextlib
import functools
import secrets
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import streamlit as st

from criteria.explorer import painter
from ui.host import routes, safekeeping, visitors
from ui.host.sealing import Seal
from ui.session import keeping, sources, state
from ui.session.keeping import Kept, files_of

_FLEETING = ("cut", "feature", "step", "row", "typed", "counts", "guessed")
"""A change to these alone replaces the browser's history entry."""
_CANNOT_STORE = "This browser cannot keep your work, so a reload would lose it. Save a project file under Take away."


@functools.cache
def _script() -> str:
    here = Path(__file__).parent
    return painter.linked((here / "keeper.js").read_text(encoding="utf-8"), here)


def _opened(texts: list[str], seal: Seal) -> Iterator[Kept]:
    for text in texts:
        with contextlib.suppress(ValueError, TypeError):
            yield Kept.from_text(seal.opened(base64.b64decode(text)))


def _hear(seal: Seal) -> None:
    said: Mapping[str, Any] = st.session_state["keeper"].get("said") or {}
    st.session_state["is_not_a_click"] = True
    if "kept" in said:
        keeping.current().hear(_opened(said["kept"], seal))
    keeping.current().lost.update(said.get("lost", {}))
    if said.get("cannotStore") and not st.session_state.get("told_cannot_store"):
        st.session_state["told_cannot_store"] = True
        state.notices().append(_CANNOT_STORE)


def _record(kept: Kept, seal: Seal) -> dict[str, Any]:
    text = base64.b64encode(seal.closed(kept.as_text().encode())).decode()
    return {
        "name": seal.name(kept.place),
        "stamp": kept.time,
        "text": text,
        "files": {seal.name(key): key for key in kept.files},
    }


def attend() -> None:
    try:
        url = routes.under_base(routes.path_for(visitors.current(), safekeeping.ROUTE))
    except LookupError:  # the visitor has just left
        return
    kept, seal, link = keeping.current(), Seal.for_cookies(st.context.cookies), state.awaited() or {}
    wanted = [key for key in files_of(link) if kept.can_hand_back(key) and sources.held(key) is None]
    data = {
        "session": st.session_state.setdefault("keeper_session", secrets.token_hex()),
        "url": url,
        "owner": seal.name("owner"),
        "lifeDays": keeping.LIFE_DAYS,
        "isHeard": kept.is_heard,
        "isWaiting": bool(link),
        "write": [_record(kept.projects[place], seal) for place in sorted(kept.written)],
        "drop": sorted(map(seal.name, kept.dropped)),
        "want": {seal.name(key): key for key in wanted},
        "fleeting": _FLEETING,
    }
    # Registered on each use, since the registry belongs to the running server and not to this module.
    component = st.components.v2.component("splitscope_keeper", js=_script(), isolate_styles=False)
    component(data=data, key="keeper", on_said_change=lambda: _hear(seal), height=0)
