"""Freeing what visitors leave behind, and giving the memory back to the system."""

import asyncio
import ctypes
import gc
import math
import os
import platform
import time

from criteria.limits import MB
from ui.host import startup, visitors

_WORTH_RELEASING = 32 * MB
_AGAIN_SECONDS = 20
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def choose_allocator() -> None:
    """Call it before pyarrow is used. Its own allocator keeps a heap for each thread, and every click has a new one."""
    if _glibc:
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")


def _release() -> None:
    import pyarrow

    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if _glibc:
        _glibc.malloc_trim(0)


async def keep_clearing() -> None:
    while not startup.is_ready():
        await asyncio.sleep(visitors.SWEEP_SECONDS)
        visitors.forget_those_gone()
    from ui.host.store import store  # it imports the library, which a cold server must not wait for

    released, again = 0, math.inf
    while True:
        await asyncio.sleep(visitors.SWEEP_SECONDS)
        gone = visitors.forget_those_gone()
        store.keep_only_for(visitors.everyone())
        is_new = gone or store.freed_bytes - released > _WORTH_RELEASING
        if is_new or time.monotonic() > again:
            # Once more later, for work that had not yet noticed that its visitor had gone.
            released, again = store.freed_bytes, time.monotonic() + _AGAIN_SECONDS if is_new else math.inf
            await asyncio.to_thread(_release)
