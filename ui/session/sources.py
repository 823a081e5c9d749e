"""The tables that a visitor can open: the catalogue's, and their own."""

from collections.abc import Collection
from pathlib import Path

import streamlit as st

from criteria.dataset import catalogue
from criteria.dataset.catalogue import Entry
from criteria.errors import InputError
from criteria.project.project import Source
from ui.host import safekeeping, visitors
from ui.host.store import store

_RECENT_FILES = 3


def from_catalogue(key: str) -> Source:
    entry = catalogue.entry(key)
    status = entry.path.stat()
    return Source(key, entry.title, version=(status.st_size, status.st_mtime_ns))


def own(key: str, title: str) -> Source:
    return Source(key, title, visitors.current())


def entry_of(source: Source) -> Entry | None:
    return None if source.owner else catalogue.entry(source.key)


def is_private(source: Source) -> bool:
    """Whether its names and values must stay out of the address."""
    return bool(source.owner) or source.key == catalogue.OPENED


def has_changed_on_disk(source: Source) -> bool:
    try:
        return not source.owner and from_catalogue(source.key) != source
    except (InputError, OSError):
        return True


def _recent() -> list[str]:
    """The keys of the files that the server holds for this visitor, the last used first."""
    return st.session_state.setdefault("recent_files", [])


def mark_used(key: str) -> None:
    _recent()[:] = [key, *(other for other in _recent() if other != key)]


def receive(content: bytes) -> str:
    """Hold a file, and return its key."""
    mark_used(key := safekeeping.hold(visitors.current(), content))
    return key


def held(key: str) -> bytes | None:
    return safekeeping.held(visitors.current(), key)


def let_go(in_use: Collection[str], kept: Collection[str]) -> None:
    """Of files that are not in use: those that are not kept, and older ones that the browser can hand back."""
    visitor = visitors.current()
    for age, key in enumerate(list(_recent())):
        is_spare = key not in kept or (age >= _RECENT_FILES and safekeeping.is_in_browser(visitor, key))
        if is_spare and key not in in_use:
            store.forget(visitor, key)
            _recent().remove(key)


def content(source: Source) -> bytes | Path:
    if not source.owner:
        return catalogue.entry(source.key).path
    if (found := safekeeping.held(source.owner, source.key)) is None:
        raise InputError(f"{source.title} is no longer open. Choose it again.")
    return found
