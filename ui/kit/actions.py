"""Buttons inside a piece of HTML."""

import hashlib
from collections.abc import Callable

from markupsafe import Markup

from criteria.teaching.phrases import say
from ui.kit import components


class Actions:
    """A button is known by what it says and what it is about. A quick second click arrives after the list has
    changed, so a position would name another button."""

    def __init__(self) -> None:
        self._by_name: dict[str, Callable[[], object]] = {}

    def button(self, label: str, about: object, act: Callable[[], object], spoken: str = "") -> Markup:
        name = hashlib.sha256(f"{label}\n{about}".encode(errors="replace")).hexdigest()[:12]
        self._by_name[name] = act
        return say('<button class="ss-link" data-pick="{}" aria-label="{}">{}</button>', name, spoken or label, label)

    def show(self, content: Markup, key: str) -> None:
        components.clickable(content, key, self._act)

    def _act(self, name: str) -> None:
        if act := self._by_name.get(name):
            act()
