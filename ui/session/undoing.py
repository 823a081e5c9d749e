"""One Undo and Redo for every change. A step is a project's link, so it holds no table and no tree."""

from collections.abc import Set
from dataclasses import dataclass, field

import streamlit as st

from ui.session.keeping import Link, files_of

_MOST_STEPS = 100


@dataclass(slots=True)
class Steps:
    now: Link = field(default_factory=dict)
    past: list[Link] = field(default_factory=list)
    future: list[Link] = field(default_factory=list)

    def remember(self, link: Link) -> None:
        if link and link not in self.past[-1:]:
            self.past = [*self.past[1 - _MOST_STEPS :], link]

    def arrive_at(self, link: Link) -> None:
        if link != self.now:
            self.remember(self.now)
            self.now, self.future = link, []

    def step(self, forwards: bool) -> Link | None:
        """The project to open, if there is one that way."""
        ahead, behind = (self.future, self.past) if forwards else (self.past, self.future)
        if not ahead:
            return None
        behind.append(self.now)
        self.now = ahead.pop()
        return self.now

    def forget(self, files: Set[str]) -> None:
        for links in (self.past, self.future):
            links[:] = [link for link in links if files.isdisjoint(files_of(link))]


def current() -> Steps:
    return st.session_state.setdefault("steps", Steps())
