"""Long work: it starts on request, runs beside the page, shows progress, can be stopped, and is remembered."""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import TypeVar

import streamlit as st

from criteria.errors import InputError
from criteria.kernels.threads import keep_to_one_core
from criteria.limits import limits
from criteria.progress import Progress
from ui.host import visitors
from ui.host.store import Key, store
from ui.kit import show

Value = TypeVar("Value")


def _step_back() -> None:
    """Other visitors' clicks come first."""
    keep_to_one_core()
    if sys.platform == "linux":  # elsewhere a priority belongs to the whole process
        os.nice(10)


_pool = ThreadPoolExecutor(limits().jobs, "splitscope-job", _step_back)


class _Stopped(Exception):
    pass


@dataclass
class _Job:
    key: Key
    done: float = 0.0
    stop: threading.Event = field(default_factory=threading.Event)
    future: Future[None] = field(init=False)

    def report(self, share: float) -> None:
        if self.stop.is_set() or not threading.main_thread().is_alive():
            raise _Stopped
        self.done = share

    def run(self, work: Callable[[Progress], object]) -> None:
        self.report(0.0)
        result = work(self.report)
        self.report(1.0)
        store.put(self.key, result)


_jobs: dict[tuple[str, str], _Job] = {}
"""By visitor and name: a visitor runs one job of each kind at a time."""


def _stop(visitor: str, name: str | None = None) -> None:
    for slot in [slot for slot in list(_jobs) if slot[0] == visitor and name in (None, slot[1])]:
        if job := _jobs.pop(slot, None):
            job.stop.set()


visitors.on_leaving.append(_stop)


@st.fragment(run_every=0.4)
def _watch(visitor: str, name: str) -> None:
    job = _jobs.get((visitor, name))
    if job is None or job.future.done():
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(min(job.done, 1.0), "Working…" if job.future.running() else "Waiting for other visitors’ work…")
        st.button("Stop", key=f"stop_{name}", on_click=_stop, args=(visitor, name))


def result(name: str, key: Key, work: Callable[[Progress], Value], button: str) -> Value | None:
    """The result if the store has it under `key`, and otherwise a button or a progress bar.

    `work` runs outside the session.
    """
    slot = visitors.current(), name
    if slot in _jobs and _jobs[slot].key != key:
        _stop(*slot)

    def start() -> None:
        _stop(*slot)
        job = _Job(key)
        job.future = _pool.submit(job.run, work)
        _jobs[slot] = job
        wait([job.future], timeout=0.25)

    if slot in _jobs and _jobs[slot].future.done():
        try:
            _jobs.pop(slot).future.result()
        except InputError as error:
            show.problem(str(error))
    if (found := store.find(key)) is not None:
        return found
    if slot in _jobs:
        _watch(*slot)
    else:
        st.button(button, key=f"start_{name}", on_click=start, icon=":material/play_arrow:")
    return None
