"""A study on the page: done at once if it is quick, and otherwise on request."""

from collections.abc import Callable
from typing import Any, TypeVar

from ui.kit import background
from ui.session.memory import key_for, remember

Value = TypeVar("Value")


def result(
    name: str, button: str, study: Callable[..., Value], *arguments: Any, quick: bool = False, **named: Any
) -> Value | None:
    """`study` also takes `progress`. Until its result is known, this shows a button or a progress bar."""
    if quick:
        return remember(study, *arguments, **named)
    key = key_for(study, *arguments, **named)
    return background.result(name, key, lambda progress: study(*arguments, **named, progress=progress), button)
