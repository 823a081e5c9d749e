"""Long work: it starts on request, runs beside the page, shows progress, can be stopped, and is remembered."""

from collections.abc import Callable
from concurrent.futures import wait
from typing import TypeVar

import streamlit as st

from criteria.errors import InputError
from criteria.progress import Progress
from ui.host import jobs, visitors
from ui.host.store import Key, store
from ui.kit import show

Value = TypeVar("Value")


@st.fragment(run_every=0.4)
def _watch(visitor: str, name: str) -> None:
    job = jobs.find(visitor, name)
    if job is None or job.ended.done():
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(min(job.done, 1.0), "Working…" if job.has_begun else "Waiting for other visitors’ work…")
        st.button("Stop", key=f"stop_{name}", on_click=jobs.drop, args=(visitor, name))


def result(name: str, key: Key, work: Callable[[Progress], Value], button: str) -> Value | None:
    """The result if the store has it under `key`, and otherwise a button or a progress bar.

    `work` runs outside the session.
    """
    visitor = visitors.current()

    def start() -> None:
        wait([jobs.start(visitor, name, key, work).ended], timeout=0.25)

    job = jobs.find(visitor, name)
    if job and job.key == key and job.ended.done():
        jobs.drop(visitor, name)
        try:
            job.ended.result()
        except InputError as error:
            show.problem(str(error))
    found = store.find(key)
    if job and (job.key != key or found is not None):
        jobs.drop(visitor, name)
    if found is not None:
        return found
    if jobs.find(visitor, name):
        _watch(visitor, name)
    else:
        st.button(button, key=f"start_{name}", on_click=start, icon=":material/play_arrow:")
    return None
