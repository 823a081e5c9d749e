"""The visitor's view. The session owns it, and the address mirrors it."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import streamlit as st

from criteria.dataset import catalogue
from criteria.errors import InputError
from criteria.formats import plural
from criteria.reading import ReadOptions
from criteria.tree.nodes import Path
from criteria.tree.overruling import with_choice
from criteria.tree.recipe import Overrule
from ui.host import navigation, visitors
from ui.session import address, cached, opening, sources
from ui.session.view import Source, View

_session = st.session_state
_FOR_ANY_TABLE = ("criterion", "also", "presenting", "tab", "halve", "nats", "sandbox", "exercise", "variant")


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
        _adopt(replace(current_view(), **fields))


def select_node(path: Path) -> None:
    change(node=path, feature=None, probe=None)


def set_target(target: str) -> None:
    view = current_view()
    features = view.features and (*view.features, view.target)
    change(target=target, features=features, task=None, node=(), feature=None, probe=None, alpha=None, min_gain=0.0)


def set_reading(reading: ReadOptions) -> None:
    view = current_view()
    layout = ("encoding", "delimiter", "header_row", "sheet")
    if reading.sheet != view.reading.sheet:
        reading = replace(reading, header_row=None)
    if any(getattr(reading, name) != getattr(view.reading, name) for name in layout):
        # The columns may be other ones now, so choices made by position no longer hold.
        change(reading=replace(reading, kinds=(), missing_codes=()), kept_codes=(), features=None, task=None)
    else:
        change(reading=reading, task=view.task if reading.kinds == view.reading.kinds else None)


def _switch_to(view: View) -> None:
    before = current_view()
    _adopt(replace(view, **{name: getattr(before, name) for name in _FOR_ANY_TABLE}))
    _session["undo"] = []
    frame = cached.plain_data(current_view()).frame
    if frame.columns[-1] != view.target and frame.iloc[:, -1].nunique() == 1:
        notices().append(f"The last column, {frame.columns[-1]}, has only one value, so the target is {view.target}.")
    if before.overrules:
        notices().append(
            f"Your {plural(len(before.overrules), 'hand-made choice')} stayed behind with {before.source.title}."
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
            _adopt(replace(current_view(), source=source, reading=reading or ReadOptions(), kept_codes=()))
        else:
            _switch_to(opening.default_view(source, reading or ReadOptions()))
            notices().extend(
                ["That is not the file that the link was made for, so its settings are not applied."] * bool(link)
            )
        sources.keep(source)
    sources.discard(source)


def set_overrules(overrules: tuple[Overrule, ...]) -> None:
    _session.setdefault("undo", []).append(current_view().overrules)
    change(overrules=overrules)


def overrule(choice: Overrule) -> None:
    set_overrules(with_choice(current_view().overrules, choice))


def can_undo() -> bool:
    return bool(_session.get("undo") or current_view().overrules)


def undo() -> None:
    """Choices that came with a link have no history, so they go last first."""
    change(overrules=_session["undo"].pop() if _session.get("undo") else current_view().overrules[:-1])


def go(page: str, **fields: Any) -> None:
    """Switch to a page. Not for callbacks."""
    change(**{"tab": ""} | fields)
    st.switch_page(navigation.page(page), query_params=opening.to_address(current_view()))


def _open_address(texts: dict[str, str], source: Source) -> None:
    """A private table's address leaves out the hand-made splits, so Back and Forward must not take them away."""
    view = opening.from_address(texts, source, notices())
    _adopt(replace(view, overrules=_session.get("private_overrules", {}).get(source.key, view.overrules)))


def follow(texts: dict[str, str]) -> None:
    """Open the view of an address. Whatever in it cannot be used gets a notice and the default."""
    if "file" in texts:
        held = (s for s in sources.known() if s.key[: address.HASH_LENGTH] == texts["file"] and sources.is_held(s))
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
        except InputError as error:
            reason = str(error) if key in catalogue.entries() else "There is no table of that name here."
            notices().append(f"The link’s table could not be opened, so the default is shown. {reason}")
            texts = {}
    return None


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
    elif page != _session.get("page") and not was_changed:
        _session["view"] = replace(current_view(), tab="")
    if sources.is_private((view := current_view()).source):
        _session.setdefault("private_overrules", {})[view.source.key] = view.overrules
    _session.update(page=page, changed=False, address=awaited() or opening.to_address(current_view()))
    if texts != _session["address"]:
        st.query_params.from_dict(_session["address"])
