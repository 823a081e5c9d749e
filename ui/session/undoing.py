"""One Undo and Redo for every change. A step is a project's link, so it holds no table and no tree."""

from collections.abc import Set
from dataclasses import dataclass, field

import streamlit as st

from ui.session.keeping import Kept, Link, files_of

_MOST_STEPS = 100


@dataclass(frozen=True, slots=True)
class Waypoint:
    link: Link
    is_work: bool = True
    """False if a link, Back or the lesson had only put it on show. Returning to it then replaces nothing."""
    draft: Kept | None = None
    """The table that was still being typed."""


@dataclass(slots=True)
class Steps:
    now: Link = field(default_factory=dict)
    past: list[Waypoint] = field(default_factory=list)
    future: list[Waypoint] = field(default_factory=list)

    def remember(self, step: Waypoint) -> None:
        if step.link and step not in self.past[-1:]:
            self.past = [*self.past[1 - _MOST_STEPS :], step]

    def arrive_at(self, link: Link, leaving: Waypoint) -> None:
        if link != self.now:
            self.remember(leaving)
            self.now, self.future = link, []

    def step(self, forwards: bool, leaving: Waypoint) -> Waypoint | None:
        """The project to open, if there is one that way."""
        ahead, behind = (self.future, self.past) if forwards else (self.past, self.future)
        if not ahead:
            return None
        behind.append(leaving)
        self.now = ahead[-1].link
        return ahead.pop()

    def forget(self, files: Set[str]) -> None:
        for steps in (self.past, self.future):
            steps[:] = [step for step in steps if files.isdisjoint(files_of(step.link))]


def current() -> Steps:
    return st.session_state.setdefault("steps", Steps())
