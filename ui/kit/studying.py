"""A study on the page: done at once if it is quick, and otherwise on request."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from criteria.progress import Progress
from ui.kit import background
from ui.session import cached
from ui.session.view import View

Value = TypeVar("Value")


def result(
    view: View, name: str, inputs: Hashable, work: Callable[[Progress], Value], button: str, *, quick: bool = False
) -> Value | None:
    if quick:
        return cached.remembered(view, (name, inputs), lambda: work(None))
    return background.result(name, (*cached.data_key(view), (name, inputs)), work, button)
