"""Who is here, and freeing what they leave behind. Streamlit itself does so only when someone else leaves."""

import time
from collections.abc import Callable

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

SWEEP_SECONDS = 2
_last_seen: dict[str, float] = {}
on_leaving: list[Callable[[str], None]] = []


def asking() -> str | None:
    """The visitor whose click this thread is answering, if it is answering one."""
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else None


def current() -> str:
    visitor = asking()
    assert visitor is not None
    _last_seen[visitor] = time.monotonic()
    return visitor


def everyone() -> set[str]:
    """Those who are connected, or may still reconnect."""
    return set(_last_seen)


def is_connected(visitor: str) -> bool:
    return not runtime.exists() or runtime.get_instance().is_active_session(visitor)


def seconds_away(visitor: str) -> float:
    return 0.0 if is_connected(visitor) else time.monotonic() - _last_seen.get(visitor, -float("inf"))


def used_history() -> bool:
    """Whether this run comes from the browser's Back or Forward."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def _forget(visitor: str) -> None:
    del _last_seen[visitor]
    server = runtime.get_instance()
    server.close_session(visitor)
    # Streamlit keeps 128 disconnected sessions. It drops the others unclosed, and what they refer to would stay.
    server.uploaded_file_mgr.remove_session_files(visitor)
    server.dataframe_source_mgr.clear_all_for_session(visitor)
    server.media_file_mgr.clear_session_refs(visitor)
    server.media_file_mgr.remove_orphaned_files()
    for forget in on_leaving:
        forget(visitor)


def forget_those_gone() -> int:
    """A visitor is gone when the time for their browser to reconnect is about to run out. Once it has, Streamlit
    still holds the session but no longer lets us close it. Returns how many have gone."""
    gone = 0
    for visitor in everyone():
        if is_connected(visitor):
            _last_seen[visitor] = time.monotonic()
        elif seconds_away(visitor) + 2 * SWEEP_SECONDS > st.get_option("server.disconnectedSessionTTL"):
            _forget(visitor)
            gone += 1
    return gone


def release_upload(file_id: str) -> None:
    """An uploader's bytes stay on the server after the widget has gone, unless they are removed."""
    if runtime.exists():
        runtime.get_instance().uploaded_file_mgr.remove_file(current(), file_id)  # type: ignore[attr-defined]
