"""One Undo and Redo for every change. A step is a project's link, so it holds no table and no tree."""

from collections.abc import Set
from dataclasses import dataclass, field

import streamlit as st

from ui.session.keeping import Link, files_of

_MOST_STEPS = 100


@dataclass(frozen=True, slots=True)
class Waypoint:
    link: Link
    is_work: bool = True
    """False if a link, Back or the lesson had only put it on show. Returning to it then replaces nothing."""


@dataclass(slots=True)
class Steps:
    now: Link = field(default_factory=dict)
    past: list[Waypoint] = field(default_factory=list)
    future: list[Waypoint] = field(default_factory=list)

    def remember(self, step: Waypoint) -> None:
        if step.link and step not in self.past[-1:]:
            self.past = [*self.past[1 - _MOST_STEPS :], step]

    def arrive_at(self, link: Link, leaves_work: bool) -> None:
        if link != self.now:
            self.remember(Waypoint(self.now, leaves_work))
            self.now, self.future = link, []

    def step(self, forwards: bool, leaves_work: bool) -> Waypoint | None:
        """The project to open, if there is one that way."""
        ahead, behind = (self.future, self.past) if forwards else (self.past, self.future)
        if not ahead:
            return None
        behind.append(Waypoint(self.now, leaves_work))
        self.now = ahead[-1].link
        return ahead.pop()

    def forget(self, files: Set[str]) -> None:
        for steps in (self.past, self.future):
            steps[:] = [step for step in steps if files.isdisjoint(files_of(step.link))]


def current() -> Steps:
    return st.session_state.setdefault("steps", Steps())
