"""The visitor's view. The session owns it, and the address mirrors it."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import streamlit as st

from criteria.dataset import catalogue
from criteria.errors import InputError
from criteria.formats import plural
from criteria.project.project import Source
from criteria.reading import ReadOptions
from criteria.settings import changed
from criteria.tree.nodes import Path
from criteria.tree.overruling import with_choice
from criteria.tree.recipe import Overrule
from ui.host import navigation, visitors
from ui.session import cached, opening, sources
from ui.session.view import View

_session = st.session_state


def current_view() -> View:
    return _session["view"]


def notices() -> list[str]:
    """What to tell the visitor on the next page drawn."""
    return _session.setdefault("notices", [])


def awaited() -> dict[str, str] | None:
    """The parameters of a link to an upload that this visitor has not made."""
    return _session.get("awaited")


def _adopt(view: View) -> None:
    _session.update(view=opening.settled(view, notices()), changed=True, awaited=None)


@contextlib.contextmanager
def refusals(prefix: str = "") -> Iterator[None]:
    """Bad input becomes a message, and the view stays as it was."""
    try:
        yield
    except InputError as error:
        _session["refusal"] = prefix + str(error)


def change(**fields: Any) -> None:
    with refusals():
        _adopt(changed(current_view(), **fields))


def select_node(path: Path) -> None:
    change(node=path, feature=None, probe=None)


def set_target(target: str) -> None:
    roles = current_view().project.roles
    features = roles.features and (*roles.features, roles.target)
    change(target=target, features=features, task=None, node=(), feature=None, probe=None, alpha=None, min_gain=0.0)


def set_reading(reading: ReadOptions) -> None:
    project = current_view().project
    layout = ("encoding", "delimiter", "header_row", "sheet")
    if reading.sheet != project.reading.sheet:
        reading = replace(reading, header_row=None)
    if any(getattr(reading, name) != getattr(project.reading, name) for name in layout):
        # The columns may be other ones now, so choices made by position no longer hold.
        change(reading=replace(reading, kinds=(), missing_codes=(), kept_codes=()), features=None, task=None)
    else:
        change(reading=reading, task=project.roles.task if reading.kinds == project.reading.kinds else None)


def _switch_to(view: View) -> None:
    before = current_view()
    _adopt(changed(view, criterion=before.criterion, preferences=before.preferences))
    _session["undo"] = []
    frame, target = cached.plain_data(current_view()).frame, view.project.roles.target
    if frame.columns[-1] != target and frame.iloc[:, -1].nunique() == 1:
        notices().append(f"The last column, {frame.columns[-1]}, has only one value, so the target is {target}.")
    if before.recipe.overrules:
        notices().append(
            f"Your {plural(len(before.recipe.overrules), 'hand-made choice')} stayed behind with {before.source.title}."
        )


def open_table(source: Source) -> None:
    with refusals(f"{source.title} cannot be used. "):
        _switch_to(opening.default_view(source))


def open_content(content: bytes, title: str, reading: ReadOptions | None = None, *, edited: bool = False) -> None:
    """Open an upload. An `edited` one is the current table with changes, and keeps the settings."""
    source, link = sources.receive(content, title), awaited()
    with refusals(f"{title} cannot be used. "):
        if link and source.key.startswith(link["file"]):
            _adopt(opening.from_address(link, source, notices()))
        elif edited:
            _adopt(changed(current_view(), source=source, reading=reading or ReadOptions()))
        else:
            _switch_to(opening.default_view(source, reading or ReadOptions()))
            if link:
                notices().append("That is not the file that the link was made for, so its settings are not applied.")
        sources.keep(source)
    sources.discard(source)


def set_overrules(overrules: tuple[Overrule, ...]) -> None:
    _session.setdefault("undo", []).append(current_view().recipe.overrules)
    change(overrules=overrules)


def overrule(choice: Overrule) -> None:
    set_overrules(with_choice(current_view().recipe.overrules, choice))


def can_undo() -> bool:
    return bool(_session.get("undo") or current_view().recipe.overrules)


def undo() -> None:
    """Choices that came with a link have no history, so they go last first."""
    change(overrules=_session["undo"].pop() if _session.get("undo") else current_view().recipe.overrules[:-1])


def go(page: str, **fields: Any) -> None:
    """Switch to a page. Not for callbacks."""
    change(**{"tab": ""} | fields)
    st.switch_page(navigation.page(page), query_params=opening.to_address(current_view()))


def _open_address(texts: dict[str, str], source: Source) -> None:
    """A private table's address leaves out the hand-made splits, so Back and Forward must not take them away."""
    view = opening.from_address(texts, source, notices())
    _adopt(changed(view, overrules=_session.get("private_overrules", {}).get(source.key, view.recipe.overrules)))


def follow(texts: dict[str, str]) -> None:
    """Open the view of an address. Whatever in it cannot be used gets a notice and the default."""
    if "file" in texts:
        held = (s for s in sources.known() if s.key[: opening.HASH_LENGTH] == texts["file"] and sources.is_held(s))
        if source := next(held, None):
            with refusals():
                sources.keep(source)
                return _open_address(texts, source)
        follow({})
        _session["awaited"] = texts
        return None
    for key in (texts.get("data", catalogue.default_key()), "credit"):
        try:
            return _open_address(texts, sources.from_catalogue(key))
        except (InputError, OSError) as error:
            is_there = key in catalogue.entries() and isinstance(error, InputError)
            reason = str(error) if is_there else "There is no table of that name here."
            notices().append(f"The link’s table could not be opened, so the default is shown. {reason}")
            texts = {}
    return None


def _has_changed_on_disk(source: Source) -> bool:
    try:
        return not source.owner and sources.from_catalogue(source.key) != source
    except (InputError, OSError):
        return True


def synchronise(page: str) -> None:
    """At the start of a run: follow the address if the visitor changed it, and then write the view to it."""
    visitors.current()
    texts, was_changed = st.query_params.to_dict(), _session.pop("changed", False)
    # Streamlit empties the address on a page switch, and a click can arrive with the address from before it.
    is_meant = (texts or visitors.used_history()) and not was_changed
    if "view" not in _session or (is_meant and texts != _session.get("address")):
        follow(texts)
    elif not sources.is_held(current_view().source):
        notices().append("The server ran short of memory and let go of your upload.")
        follow(_session["address"])
    elif _has_changed_on_disk(current_view().source):
        _session.pop("refusal", None)
        notices().append(f"The host has changed or removed {current_view().source.title}.")
        follow(_session["address"])
    elif page != _session.get("page") and not was_changed:
        _session["view"] = changed(current_view(), tab="")
    if sources.is_private((view := current_view()).source):
        _session.setdefault("private_overrules", {})[view.source.key] = view.recipe.overrules
    _session.update(page=page, changed=False, address=awaited() or opening.to_address(current_view()))
    if texts != _session["address"]:
        st.query_params.from_dict(_session["address"])
