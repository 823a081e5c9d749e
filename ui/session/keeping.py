"""Each table's project, as the visitor's browser keeps it: a link, and the files that the link names.

A link gives a project back whole in every later release, so this needs no format of its own.
"""

import json
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import count

import streamlit as st

Link = dict[str, str]
LIFE_DAYS = 7
DRAFT = "draft"
EDITED = ", edited"
_VERSION = 1
_MOST_EDITS = 30


@dataclass(frozen=True, slots=True)
class Kept:
    place: str
    """The table's key and its sheet; or `DRAFT`, for a table that is still being typed."""
    title: str
    link: Link
    time: float = field(default_factory=time.time, compare=False)

    @property
    def files(self) -> list[str]:
        return files_of(self.link)

    def as_text(self) -> str:
        return json.dumps({"version": _VERSION, **asdict(self)})

    @classmethod
    def from_text(cls, text: bytes) -> "Kept":
        """Raises `ValueError` for anything else."""
        match json.loads(text):
            case {"version": 1, "place": str(place), "title": str(title), "link": dict(link), "time": float(at)}:
                return cls(place, title, {name: str(value) for name, value in link.items()}, at)
        raise ValueError("not a kept project")


@dataclass(slots=True)
class Keeping:
    """What this session knows of the browser's store, and what it wants changed there."""

    projects: dict[str, Kept] = field(default_factory=dict)
    written: set[str] = field(default_factory=set)
    dropped: set[str] = field(default_factory=set)
    is_heard: bool = False
    """Whether the browser has said what it keeps."""
    lost: dict[str, str] = field(default_factory=dict)
    """The files that it could not hand back, each with the reason."""

    def newest_first(self) -> list[Kept]:
        return sorted(self.projects.values(), key=lambda kept: -kept.time)

    def listed(self) -> list[Kept]:
        """One for each title. The others are its other sheets, and its earlier edits, to which Undo can return."""
        by_title = {kept.title: kept for kept in reversed(self.newest_first()) if kept.place != DRAFT}
        return sorted(by_title.values(), key=lambda kept: -kept.time)

    def latest(self) -> Link:
        return next((kept.link for kept in self.listed()), {})

    def of_table(self, key: str) -> Kept | None:
        return next((kept for kept in self.newest_first() if kept.place.rpartition("/")[0] == key), None)

    def files(self) -> set[str]:
        return {key for kept in self.projects.values() for key in kept.files}

    def can_hand_back(self, key: str) -> bool:
        return key not in self.lost and (not self.is_heard or key in self.files())

    def free_title(self, title: str) -> str:
        taken = {kept.title.removesuffix(EDITED) for kept in self.projects.values()}
        return next(name for name in _numbered(title) if name not in taken)

    def title_for_edits(self, title: str) -> str:
        """Editing an original again begins another copy, and leaves the earlier one."""
        if title.endswith(EDITED):
            return title
        taken = {kept.title for kept in self.projects.values()}
        return next(name + EDITED for name in _numbered(title) if name + EDITED not in taken)

    def keep(self, kept: Kept) -> None:
        self.projects[kept.place] = kept
        self.written.add(kept.place)
        self.dropped.discard(kept.place)
        self.drop([other for other in self.newest_first() if other.title == kept.title][_MOST_EDITS:])

    def set_draft(self, draft: Kept | None) -> None:
        if draft:
            self.keep(replace(draft, time=time.time()))
        elif DRAFT in self.projects:
            self.drop([self.projects[DRAFT]])

    def renew(self, place: str) -> None:
        """A project lapses a week after it was last open."""
        if place in self.projects and place not in self.written:
            self.keep(replace(self.projects[place], time=time.time()))

    def drop(self, projects: Iterable[Kept]) -> None:
        for kept in projects:
            del self.projects[kept.place]
            self.written.discard(kept.place)
            self.dropped.add(kept.place)

    def hear(self, found: Iterable[Kept]) -> None:
        """The newer of two projects for a table holds, since another tab may have changed it."""
        self.is_heard = True
        for kept in found:
            known = self.projects.get(kept.place)
            if kept.place not in self.dropped and not (known and known.time >= kept.time):
                self.projects[kept.place] = kept


def _numbered(title: str) -> Iterator[str]:
    yield title
    yield from (f"{title} ({n})" for n in count(2))


def place_for(key: str, sheet: int | None) -> str:
    """Each sheet of a workbook is a table of its own."""
    return f"{key}/{sheet or 0}"


def files_of(link: Mapping[str, str]) -> list[str]:
    return [link[name] for name in ("file", "saved") if name in link]


def current() -> Keeping:
    return st.session_state.setdefault("keeping", Keeping())
