"""Taking turns at heavy work that a click waits for, and dropping any work that nobody waits for."""

import contextlib
import threading
from collections.abc import Callable, Iterator

from streamlit.runtime.scriptrunner import get_script_run_ctx

from criteria.limits import limits
from criteria.progress import on_checkpoint
from ui.host.queueing import Claim, Queue

LARGE_CELLS = 2_000_000
_clicks = Queue(limits().jobs, first_seconds=2.0)
_thread = threading.local()


class Unwanted(BaseException):
    """Ends work that nobody waits for. It is no `Exception`, so that nothing on the way takes it for a failure."""


@contextlib.contextmanager
def only_while(is_wanted: Callable[[], bool]) -> Iterator[None]:
    """For work outside a session. It ends, silently, at the first checkpoint at which it is not wanted."""
    _thread.is_wanted = is_wanted
    try:
        with contextlib.suppress(Unwanted):
            yield
    finally:
        del _thread.is_wanted


def _drop_if_unwanted() -> None:
    if context := get_script_run_ctx(suppress_warning=True):
        context.yield_check()  # raises if the visitor has left, pressed Stop or clicked something else
    elif hasattr(_thread, "is_wanted") and not (_thread.is_wanted() and threading.main_thread().is_alive()):
        raise Unwanted


on_checkpoint.append(_drop_if_unwanted)


@contextlib.contextmanager
def turn(is_heavy: bool) -> Iterator[None]:
    """Only so many large tables are worked on at once. Small ones never wait."""
    if not is_heavy or hasattr(_thread, "claim"):
        yield
        return
    _thread.claim = claim = Claim()
    try:
        with _clicks.joined(claim):
            _clicks.wait_to_run(claim)
            yield
    finally:
        del _thread.claim


@contextlib.contextmanager
def aside() -> Iterator[None]:
    """Lend this thread's turn, if it has one, while it waits for another thread: that one may be waiting for a turn."""
    if (claim := getattr(_thread, "claim", None)) is None:
        yield
        return
    is_wanted, claim.is_wanted = claim.is_wanted, lambda: False
    _clicks.step_aside(claim)
    yield
    claim.is_wanted = is_wanted
    _clicks.wait_to_run(claim)
