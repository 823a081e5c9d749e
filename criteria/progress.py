"""How long work reports to whoever waits for it, and learns that nobody does."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Progress = Callable[[float], None] | None
"""Called with the share done. It stops the work by raising. It may also pause it, so call it with no lock held."""

on_checkpoint: list[Callable[[], None]] = []
"""Each is called on the working thread, and raises if that thread's work is no longer wanted. None may block."""


def checkpoint() -> None:
    """A place where work can be abandoned. Every search passes one; a long loop that does not search should too."""
    for check in on_checkpoint:
        check()


def tracked(items: Sequence[Item], progress: Progress) -> Iterator[Item]:
    for done, item in enumerate(items):
        checkpoint()
        if progress:
            progress(done / len(items))
        yield item
