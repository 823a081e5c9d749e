"""Taking turns at heavy work that a click waits for."""

import contextlib
import threading
from collections.abc import Iterator

from criteria.limits import limits

LARGE_CELLS = 2_000_000
_turns = threading.BoundedSemaphore(limits().jobs)
_thread = threading.local()


@contextlib.contextmanager
def turn(is_heavy: bool) -> Iterator[None]:
    """Only so many large tables are worked on at once. Small ones never wait."""
    if not is_heavy or getattr(_thread, "has_turn", False):
        yield
        return
    with _turns:
        _thread.has_turn = True
        try:
            yield
        finally:
            _thread.has_turn = False
