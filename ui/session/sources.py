"""The tables that a visitor can open: the catalogue's, and their own uploads, which stay in memory."""

import contextlib
import hashlib
from pathlib import Path

import streamlit as st

from criteria.dataset import catalogue
from criteria.dataset.catalogue import Entry
from criteria.project.project import Source
from ui.host import visitors
from ui.host.store import NoRoom, store

KEPT_UPLOADS = 3
_KEPT_SMALL_TABLES, _SMALL_BYTES = 30, 100_000


def from_catalogue(key: str) -> Source:
    entry = catalogue.entry(key)
    status = entry.path.stat()
    return Source(key, entry.title, version=(status.st_size, status.st_mtime_ns))


def entry_of(source: Source) -> Entry | None:
    return None if source.owner else catalogue.entry(source.key)


def is_private(source: Source) -> bool:
    """Whether its names and values must stay out of the address."""
    return bool(source.owner) or source.key == catalogue.OPENED


def uploads() -> list[Source]:
    """The visitor's own, newest first."""
    return st.session_state.setdefault("uploads", [])


def receive(content: bytes, title: str) -> Source:
    """Hold the bytes. `keep` or `discard` follows, once it is known whether they are a usable table.

    If there is no room for them, `content` says so, like any other reason why a table cannot be used.
    """
    source = Source(hashlib.sha256(content).hexdigest(), title, visitors.current())
    if earlier := st.session_state.get("received"):
        discard(earlier)  # neither followed, if a click cut its reading short
    st.session_state["received"] = source
    with contextlib.suppress(NoRoom):
        store.hold((source.owner, source.key), content)
    return source


def known() -> list[Source]:
    """The uploads, and the small tables before them, to which Back can return."""
    return [*uploads(), *st.session_state.get("small_tables", [])]


def keep(source: Source) -> None:
    """In the menu it replaces an earlier upload of the same name, and the oldest one beyond `KEPT_UPLOADS`."""
    before, small = known(), [other for other in st.session_state.get("small_tables", []) if other != source]
    others = [other for other in uploads() if other.key != source.key and other.title != source.title]
    is_small = len(store.find((source.owner, source.key)) or b"") <= _SMALL_BYTES
    st.session_state["uploads"] = [source, *others][:KEPT_UPLOADS]
    st.session_state["small_tables"] = ([source] * is_small + small)[:_KEPT_SMALL_TABLES]
    for old in before:
        discard(old)


def discard(source: Source) -> None:
    if all(source.key != kept.key for kept in known()):
        store.forget(source.owner, source.key)


def is_held(source: Source) -> bool:
    return not source.owner or store.find((source.owner, source.key)) is not None


def content(source: Source) -> bytes | Path:
    if not source.owner:
        return catalogue.entry(source.key).path
    if (held := store.find((source.owner, source.key))) is None:
        raise NoRoom
    return held
