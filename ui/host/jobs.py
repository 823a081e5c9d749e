"""Long work beside the page. Each job has a thread, and pauses at a report of progress to let shorter work pass."""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future

from criteria.kernels.threads import keep_to_one_core
from criteria.limits import MB, limits
from criteria.progress import Progress
from ui.host import turns, visitors
from ui.host.queueing import Claim, Queue
from ui.host.store import Key, store

PATIENCE_SECONDS = 15
"""How long a job stays paused for a visitor whose connection has dropped."""
_HEAVY_BYTES = 32 * MB
_studies = Queue(limits().jobs, first_seconds=0.25)


def _step_back() -> None:
    """Other visitors' clicks come first."""
    keep_to_one_core()
    if sys.platform == "linux":  # elsewhere a priority belongs to the whole process
        os.nice(10)


class Job:
    """Its result goes to the store under `key`. `ended` holds only its failure."""

    def __init__(self, visitor: str, key: Key, work: Callable[[Progress], object]) -> None:
        self.key, self.done = key, 0.0
        self.ended: Future[None] = Future()
        self._visitor, self._is_stopped = visitor, False
        self._claim = Claim(self._is_watched, is_heavy=store.bytes_behind(key) > _HEAVY_BYTES)
        threading.Thread(target=self._run, args=(work,), name="splitscope-job").start()

    @property
    def has_begun(self) -> bool:
        return self._claim.has_begun

    def stop(self) -> None:
        """Its place is free at once, even if the work takes a moment to notice."""
        self._is_stopped = True

    def _is_watched(self) -> bool:
        return not self._is_stopped and visitors.is_connected(self._visitor)

    def _is_wanted(self) -> bool:
        return not self._is_stopped and visitors.seconds_away(self._visitor) < PATIENCE_SECONDS

    def _report(self, share: float) -> None:
        self.done = share
        _studies.wait_to_run(self._claim)

    def _run(self, work: Callable[[Progress], object]) -> None:
        try:
            _step_back()
            with turns.only_while(self._is_wanted), _studies.joined(self._claim):
                self._report(0.0)
                store.put(self.key, work(self._report))
        except Exception as error:
            self.ended.set_exception(error)
        else:
            self.ended.set_result(None)


_jobs: dict[tuple[str, str], Job] = {}
"""By visitor and name: a visitor runs one job of each kind at a time."""


def find(visitor: str, name: str) -> Job | None:
    return _jobs.get((visitor, name))


def start(visitor: str, name: str, key: Key, work: Callable[[Progress], object]) -> Job:
    drop(visitor, name)
    _jobs[visitor, name] = job = Job(visitor, key, work)
    return job


def drop(visitor: str, name: str | None = None) -> None:
    """Stop and forget that job of the visitor's, or all of them."""
    for slot in [slot for slot in list(_jobs) if slot[0] == visitor and name in (None, slot[1])]:
        if job := _jobs.pop(slot, None):
            job.stop()


visitors.on_leaving.append(drop)
