"""Who is here, and freeing what they leave behind. Streamlit itself does so only when someone else leaves."""

import time
from collections.abc import Callable

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

SWEEP_SECONDS = 2
_last_seen: dict[str, float] = {}
on_leaving: list[Callable[[str], None]] = []


def current() -> str:
    context = get_script_run_ctx()
    assert context is not None
    _last_seen[context.session_id] = time.monotonic()
    return context.session_id


def used_history() -> bool:
    """Whether this run comes from the browser's Back or Forward."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def forget_those_gone() -> None:
    """A visitor is gone when the time for their browser to reconnect is about to run out. Once it has, Streamlit
    still holds the session but no longer lets us close it."""
    now, server = time.monotonic(), runtime.get_instance()
    for visitor, seen in list(_last_seen.items()):
        if server.is_active_session(visitor):
            _last_seen[visitor] = now
        elif now - seen + 2 * SWEEP_SECONDS > st.get_option("server.disconnectedSessionTTL"):
            del _last_seen[visitor]
            server.close_session(visitor)
            server.uploaded_file_mgr.remove_session_files(visitor)
            for forget in on_leaving:
                forget(visitor)


def release_upload(file_id: str) -> None:
    """An uploader's bytes stay on the server after the widget has gone, unless they are removed."""
    if runtime.exists():
        runtime.get_instance().uploaded_file_mgr.remove_file(current(), file_id)  # type: ignore[attr-defined]
