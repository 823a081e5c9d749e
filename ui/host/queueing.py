"""Whose work runs when there is more of it than places: that which has had the least time so far."""

import contextlib
import math
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from criteria.progress import checkpoint

_LOOK_SECONDS = 0.2


@dataclass(eq=False)
class Claim:
    """One piece of work's standing in a queue."""

    is_wanted: Callable[[], bool] = lambda: True
    is_heavy: bool = False
    """Whether it holds much memory from when it begins, even while it is paused."""
    has_begun: bool = False
    earlier_seconds: float = 0.0
    running_since: float | None = None

    @property
    def is_running(self) -> bool:
        return self.running_since is not None

    def seconds(self, now: float) -> float:
        return self.earlier_seconds + (0.0 if self.running_since is None else now - self.running_since)


class Queue:
    """Nobody says how long their work is, so work drops a rank each time that its running time doubles.

    Work cannot be paused at any moment. One spare place lets a newcomer begin before the work that it passes has
    stepped aside.
    """

    def __init__(self, places: int, first_seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._places, self._first_seconds, self._clock = places, first_seconds, clock
        self._claims: list[Claim] = []
        self._changed = threading.Condition()

    @contextlib.contextmanager
    def joined(self, claim: Claim) -> Iterator[None]:
        with self._changed:
            self._claims.append(claim)
        try:
            yield
        finally:
            with self._changed:
                self._claims.remove(claim)
                self._changed.notify_all()

    def try_to_run(self, claim: Claim) -> bool:
        """Begin or go on if it is this work's turn, and otherwise step aside."""
        with self._changed:
            if not self._is_due(claim):
                self.step_aside(claim)
            elif not claim.is_running:
                claim.has_begun, claim.running_since = True, self._clock()
            return claim.is_running

    def wait_to_run(self, claim: Claim) -> None:
        checkpoint()
        while not self.try_to_run(claim):
            with self._changed:
                self._changed.wait(_LOOK_SECONDS)
            checkpoint()

    def step_aside(self, claim: Claim) -> None:
        with self._changed:
            if claim.is_running:
                claim.earlier_seconds, claim.running_since = claim.seconds(self._clock()), None
                self._changed.notify_all()

    def _is_due(self, claim: Claim) -> bool:
        now = self._clock()
        has_room = sum(other.is_heavy and other.has_begun for other in self._claims) < 2 * self._places
        able = [c for c in self._claims if c.is_wanted() and (c.has_begun or has_room or not c.is_heavy)]
        if not claim.is_running and sum(other.is_running for other in able) > self._places:
            return False
        # The sort is stable, so within a rank the first to come is served first.
        able.sort(key=lambda other: int(math.log2(1 + other.seconds(now) / self._first_seconds)))
        return claim in able[: self._places]
