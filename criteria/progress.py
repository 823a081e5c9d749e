"""How long work reports to whoever waits for it."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Progress = Callable[[float], None] | None
"""Called with the share done. It stops the work by raising."""


def tracked(items: Sequence[Item], progress: Progress) -> Iterator[Item]:
    for done, item in enumerate(items):
        if progress:
            progress(done / len(items))
        yield item
