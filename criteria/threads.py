"""Sharing one job between the cores. Kernels release the GIL, so plain threads do."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

_SMALL_JOB = 40_000


def thread_count() -> int:
    """The cores this process may use, up to 8, unless `SPLITSCOPE_THREADS` says otherwise."""
    chosen = os.environ.get("SPLITSCOPE_THREADS", "")
    if chosen.isdecimal():
        return max(int(chosen), 1)
    return min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 8)


def _start_pool() -> None:
    global _pool
    _pool = ThreadPoolExecutor(32, thread_name_prefix="splitscope")


_pool: ThreadPoolExecutor
_start_pool()
if hasattr(os, "register_at_fork"):
    # A forked child inherits the pool but not its threads, and would wait for them for ever.
    os.register_at_fork(after_in_child=_start_pool)


def share(work: Callable[[int, int], object], items: int, cells: int) -> None:
    """Call `work(first, stride)` so that the calls cover `range(items)`: in parallel, if `cells` repays a thread."""
    stride = 1 if cells < _SMALL_JOB else max(min(thread_count(), items), 1)
    others = [_pool.submit(work, first, stride) for first in range(1, stride)]
    work(0, stride)
    for other in others:
        other.result()
