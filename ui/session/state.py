"""The visitor's view and its changes. The session owns it, the address mirrors it, and the browser keeps it."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from criteria.dataset import catalogue
from criteria.errors import InputError
from criteria.project.links import write_link
from criteria.project.project import Source
from criteria.reading import ReadError, Reading, ReadOptions
from criteria.settings import NO_TABLE, changed
from criteria.tree.nodes import Path
from ui.host import navigation, visitors
from ui.session import cached, keeping, opening, sources, undoing
from ui.session.keeping import DRAFT, Kept, Link, files_of
from ui.session.screen import Preferences
from ui.session.undoing import Waypoint
from ui.session.view import View

_session = st.session_state


@dataclass(frozen=True, eq=False)
class Refused:
    """A table that could not be opened as it was asked for."""

    source: Source
    reading: ReadOptions
    target: str | None
    cause: str
    so_far: Reading | None
    """What was known of the file when its reading failed. None if it was read, and its columns were at fault."""


def current_view() -> View:
    return _session["view"]


def notices() -> list[str]:
    """What to tell the visitor on the next page drawn."""
    return _session.setdefault("notices", [])


def awaited() -> Link | None:
    """A link that names a file which the server does not hold. The browser may hand it back, or the visitor."""
    return _session.get("awaited")


def _is_on_loan(view: View) -> bool:
    """Whether the lesson opened this table. Its settings are then not the visitor's work."""
    return bool(view.screen.lesson) and _session.get("loan") == view.source.key


def other_work() -> Kept | None:
    """The project kept for this table, if a link or Back has put another on show."""
    view = current_view()
    kept = keeping.current().projects.get(_session["place"])
    return kept if kept and kept.link != undoing.current().now and not _is_on_loan(view) else None


def _here() -> Waypoint:
    is_work = "view" in _session and not _is_on_loan(current_view()) and not other_work()
    return Waypoint(undoing.current().now, is_work, keeping.current().projects.get(DRAFT))


def change_draft(draft: Kept | None) -> None:
    steps = undoing.current()
    steps.remember(_here())
    steps.future.clear()
    keeping.current().set_draft(draft)


def adopt(view: View, *, keep: bool | None = None) -> None:
    """Show a view. Its project is kept if `keep` says so, and by default if it has changed."""
    view, steps = opening.settled(view, notices()), undoing.current()
    link, place, leaving = opening.project_link(view), opening.place_of(view), _here()
    if (link != steps.now if keep is None else keep) and not _is_on_loan(view):
        before = keeping.current().projects.get(place)
        if before and link != steps.now and before.link not in (link, steps.now):
            steps.remember(replace(leaving, link=before.link, is_work=True))  # not on show, and about to be replaced
        keeping.current().keep(Kept(place, view.source.title, link))
    steps.arrive_at(link, leaving)
    for key in files_of(link):
        sources.mark_used(key)
    _session.update(view=view, place=place, changed=True, awaited=None, refused=None)


@contextlib.contextmanager
def refusals(prefix: str = "") -> Iterator[None]:
    """Bad input becomes a message, and the view stays as it was."""
    try:
        yield
    except InputError as error:
        _session["refusal"] = prefix + str(error)


def change(**fields: Any) -> None:
    before = current_view()
    with refusals():
        view = changed(before, **fields)
        if _is_on_loan(before) and not view.screen.lesson:
            return resume(_session.pop("before_lesson", None) or keeping.current().latest())
        if opening.alters_a_fixed_tree(before, view):
            view = changed(opening.regrown(before), **fields)
        adopt(view)
        if before.project.is_fixed and not view.project.is_fixed:
            notices().append("The saved tree has been grown again on this table. Undo brings it back.")
    return None


def grow_again() -> None:
    change(tree=opening.regrown(current_view()).recipe)


def select_node(path: Path) -> None:
    change(node=path, feature=None, probe=None)


def set_target(target: str) -> None:
    roles = current_view().project.roles
    features = roles.features and (*roles.features, roles.target)
    weights = "balanced" if current_view().recipe.balanced else ()
    change(
        target=target,
        class_weights=weights,
        features=features,
        task=None,
        node=(),
        feature=None,
        probe=None,
        alpha=None,
        min_gain=0.0,
        guessed=False,
    )


def set_reading(reading: ReadOptions) -> None:
    view = current_view()
    before, table = view.project.reading, cached.table_of(view)
    with refusals():
        if reading.sheet != before.sheet and _sheet_of(view.source, reading) != (table.reading.sheet or 0):
            return open_as(view.source, ReadOptions(sheet=reading.sheet))
        if any(getattr(reading, name) != getattr(before, name) for name in ("encoding", "delimiter", "header_row")):
            afresh = reading.without_positions()
            if not cached.table(view.source, afresh, view.project.like).frame.columns.equals(table.frame.columns):
                return change(reading=afresh, features=None, task=None)
        change(reading=reading, task=view.project.roles.task if reading.kinds == before.kinds else None)
    return None


def _sheet_of(source: Source, reading: ReadOptions) -> int:
    if reading.sheet is not None:
        return reading.sheet
    with contextlib.suppress(InputError):
        return cached.table(source, ReadOptions(), opening.first_like(source)).reading.sheet or 0
    return 0


def open_as(source: Source, reading: ReadOptions) -> None:
    """A sheet that has a project opens as it was left."""
    if kept := keeping.current().projects.get(keeping.place_for(source.key, _sheet_of(source, reading))):
        resume(kept.link, keep=True)
    else:
        start_on(source, reading)


def start_on(source: Source, reading: ReadOptions, target: str | None = None) -> None:
    """Begin a table's project. If that fails, the visitor is asked how to read it and what to predict."""
    before = current_view()
    try:
        view = changed(
            opening.default_view(source, reading), criterion=before.criterion, preferences=before.preferences
        )
        is_known = target or sources.entry_of(source) or cached.table_of(view).declared_target
        adopt(changed(view, target=target or view.project.roles.target, guessed=not is_known), keep=bool(source.owner))
    except InputError as error:
        known = error.reading if isinstance(error, ReadError) else None
        _session["refused"] = Refused(source, reading, target, str(error), known)


def open_table(key: str) -> None:
    """One of the catalogue's or of the visitor's own, as they left it."""
    with refusals():
        if kept := keeping.current().of_table(key):
            resume(kept.link)
        else:
            start_on(sources.from_catalogue(key), ReadOptions())


def undo(*, redo: bool = False) -> None:
    steps = undoing.current()
    before = steps.now
    if step := steps.step(redo, _here()):
        keeping.current().set_draft(step.draft)
        _session["grid"] = None
        is_same_table = all(step.link.get(name) == before.get(name) for name in ("data", "file", "saved"))
        spot = {name: text for name, text in _session["address"].items() if name in ("node", "lesson")}
        resume(step.link | spot if is_same_table else step.link, keep=step.is_work)


def resume(link: Link, *, keep: bool = False) -> None:
    """Open a project, and leave the tab and the other preferences as they are."""
    follow(link | write_link(current_view().preferences, Preferences(), NO_TABLE), keep=keep)


def go(page: str, **fields: Any) -> None:
    """Switch to a page. Not for callbacks."""
    change(**{"tab": ""} | fields)
    st.switch_page(navigation.page(page), query_params=opening.to_address(current_view()))


def _source_of(texts: Link) -> Source:
    if "file" in texts:
        kept = keeping.current().of_table(texts["file"])
        return sources.own(texts["file"], kept.title if kept else _session.get("last_title", "Your table"))
    key = texts.get("data", catalogue.default_key())
    with contextlib.suppress(OSError):
        if key in catalogue.entries():
            return sources.from_catalogue(key)
    raise InputError("There is no table of that name here.")


def follow(texts: Link, *, keep: bool = False) -> None:
    """Open the view of an address. Whatever in it cannot be used gets a notice and the default."""
    if absent := [key for key in files_of(texts) if sources.held(key) is None]:
        if absent == [texts.get("saved")] and not keeping.current().can_hand_back(absent[0]):
            notices().append("The link is for a saved tree, which no link holds. This is what its settings grow here.")
            return follow({name: text for name, text in texts.items() if name != "saved"})
        if "view" not in _session:
            follow({})
            undoing.current().now = {}  # it is never seen, so it is no step
        return _session.update(awaited=texts, keep_awaited=keep, changed=True)
    if "lesson" in texts and "data" in texts and texts["lesson"] != "0":
        if "view" in _session and not _is_on_loan(current_view()):
            _session["before_lesson"] = undoing.current().now
        _session["loan"] = texts["data"]
    for link in (texts, {"data": "credit"}):
        try:
            return adopt(opening.from_address(link, _source_of(link), notices()), keep=keep and link is texts)
        except InputError as error:
            notices().append(f"The link’s table could not be opened, so the default is shown. {error}")
    return None


def forget(title: str) -> None:
    """Drop all that is kept of a table, here and in the browser."""
    kept = keeping.current()
    gone = [one for one in kept.projects.values() if one.title == title]
    kept.drop(gone)
    if current_view().source.title == title:
        resume({"data": current_view().source.key if not current_view().source.owner else catalogue.default_key()})
    undoing.current().forget({key for one in gone for key in one.files})


def synchronise(page: str) -> None:
    """At the start of a run: follow the address if the visitor changed it, and then write the view to it."""
    visitors.current()
    texts, was_changed = st.query_params.to_dict(), _session.pop("changed", False)
    # Streamlit empties the address on a page switch, and a click can arrive with the address from before it.
    is_meant = (texts or visitors.used_history()) and not was_changed
    if "view" not in _session or (is_meant and texts != _session.get("address")):
        follow(texts)
    elif link := awaited():
        follow(link, keep=_session["keep_awaited"])
    elif sources.has_changed_on_disk(current_view().source):
        _session.update(refusal=None, refused=None)
        notices().append(f"The host has changed or removed {current_view().source.title}.")
        follow(_session["address"])
    elif page != _session.get("page") and not was_changed:
        _session["view"] = changed(current_view(), tab="")
    _session.update(page=page, changed=False, address=awaited() or opening.to_address(current_view()))
    if texts != _session["address"]:
        st.query_params.from_dict(_session["address"])
    in_use = [*files_of(_session["address"]), current_view().source.key]
    if not awaited():
        keeping.current().renew(_session["place"])
    if refused := _session.get("refused"):
        in_use.append(refused.source.key)
    sources.let_go(in_use, keeping.current().files())
