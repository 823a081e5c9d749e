"""Sharing one job between the cores. Kernels release the GIL, so plain threads do."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from criteria.progress import checkpoint

_CELLS_PER_THREAD = 40_000
_CELLS_PER_PIECE = 100_000
_here = threading.local()


def keep_to_one_core() -> None:
    """From now on, this thread does its work by itself: for background work that must leave room for clicks."""
    _here.alone = True


def thread_count() -> int:
    """The cores this process may use, up to 8, unless `SPLITSCOPE_THREADS` says otherwise."""
    if getattr(_here, "alone", False):
        return 1
    if (chosen := os.environ.get("SPLITSCOPE_THREADS", "")).isdecimal():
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


def share(work: Callable[[int, int, int], object], items: int, cells: int) -> None:
    """Call `work(thread, start, stop)` on pieces that cover `range(items)`: in parallel, if `cells` repays it.

    Each thread takes the next piece when it is free, since features differ widely in cost. The work can be abandoned
    between pieces.
    """
    checkpoint()
    threads = max(min(thread_count(), items, cells // _CELLS_PER_THREAD), 1) if cells > _CELLS_PER_THREAD else 1
    count = min(max(cells // _CELLS_PER_PIECE, threads), 16 * threads, items)
    if count < 2:
        work(0, 0, items)
        return
    pieces = iter(range(count))

    def take_pieces(thread: int) -> None:
        for piece in pieces:
            work(thread, items * piece // count, items * (piece + 1) // count)
            if thread == 0:
                checkpoint()

    others = [_pool.submit(take_pieces, thread) for thread in range(1, threads)]
    try:
        take_pieces(0)
    except BaseException:
        list(pieces)  # leaves the other threads nothing to take
        wait(others)
        raise
    for other in others:
        other.result()
