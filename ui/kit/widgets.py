"""Widgets that show a value of the view and report a change to it. They keep no state of their own."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from criteria.settings import Amount, Choice, Setting, Whole, declared
from ui.host import visitors
from ui.session import cached, state
from ui.session.view import View


def _hold(key: str, value: Any) -> None:
    """On another page the same key is a new widget, which starts blank unless it is given its value again."""
    pages, page = st.session_state.setdefault("widget_pages", {}), st.session_state["page"]
    if key not in st.session_state or st.session_state[key] != value or pages.get(key) != page:
        st.session_state[key], pages[key] = value, page


def control(
    widget: Callable[..., Any], label: str, value: Any, apply: Callable[[Any], None], key: str, /, **options: Any
) -> None:
    _hold(key, value)
    widget(label, key=key, on_change=lambda: apply(st.session_state[key]), **options)


def _widget_for(one: Setting) -> tuple[Callable[..., Any], dict[str, Any]]:
    form = one.form
    if isinstance(form, Choice):
        return st.selectbox, {"options": form.labels, "format_func": form.labels.get}
    if isinstance(form, Whole):
        emptiable = {"value": None, "placeholder": one.none} if one.default is None else {}
        return st.number_input, {"min_value": form.least, "max_value": form.most, **emptiable}
    assert isinstance(form, Amount), f"{one.name} needs a control of its own"
    most = form.most if math.isfinite(form.most) else None
    return st.number_input, {"min_value": form.least, "max_value": most, "step": form.step, "format": "%g"}


def setting(name: str, widget: Callable[..., Any] | None = None, *, key: str = "", **look: Any) -> None:
    """The widget for a declared setting. Its label, help and range come from the declaration."""
    one, value = declared(View)[name], declared(View)[name].of(state.current_view())
    look = {"help": one.about or None, **look}

    def apply(new: Any) -> None:
        state.change(**{name: one.read(str(int(new))) if one.form.is_switch else new})

    if one.form.is_switch:
        control(st.toggle, one.label, bool(value), apply, key or name, **look)
    else:
        usual, options = _widget_for(one)
        control(widget or usual, one.label, value, apply, key or name, **options | look)


def tabs(labels: Mapping[str, str], key: str, within: Mapping[str, str] | None = None) -> tuple[str, DeltaGenerator]:
    """The open tab's name and container. Only that tab's content is made.

    `within` gives, for a part that a link can name, the tab that holds it.
    """
    names, chosen = list(labels), state.current_view().preferences.tab
    chosen = (within or {}).get(chosen, chosen if chosen in labels else names[0])

    def apply() -> None:
        name = names[list(labels.values()).index(st.session_state[key])]
        state.change(tab="" if name == names[0] else name)

    _hold(key, labels[chosen])
    return chosen, st.tabs(list(labels.values()), key=key, on_change=apply)[names.index(chosen)]


def panels(key: str, within: Mapping[str, str] | None = None, **named: tuple[str, Callable[[View], object]]) -> str:
    """Tabs from a label and a function for each name. Returns the open one's name."""
    chosen, place = tabs({name: label for name, (label, _) in named.items()}, key, within)
    with place:
        named[chosen][1](state.current_view())
    return chosen


def folded(label: str, key: str) -> DeltaGenerator | None:
    """An expander's container while it is open, and None while it is shut, so that it then costs nothing."""
    expander = st.expander(label, key=key, on_change="rerun")
    return expander if expander.open else None


def uploader(label: str, name: str, receive: Callable[[bytes, str], None], **options: Any) -> None:
    """Hands over a file's content and name, then empties, so that the server keeps no second copy."""
    key = f"{name}_{st.session_state.setdefault(f'{name}_count', 0)}"

    def apply() -> None:
        if isinstance(file := st.session_state.get(key), UploadedFile):
            st.session_state[f"{name}_count"] += 1
            visitors.release_upload(file.file_id)
            receive(file.getvalue(), file.name)

    st.file_uploader(label, key=key, on_change=apply, **options)


def criterion_choice(view: View, widget: Callable[..., Any], label: str, key: str = "criterion", **look: Any) -> None:
    shown = {criterion.key: criterion for criterion in cached.criteria(view)}
    control(
        widget,
        label,
        view.criterion.key,
        lambda chosen: state.change(criterion=shown[chosen], also=tuple(c for c in shown.values() if not c.default)),
        key,
        options=shown,
        format_func=lambda option: shown[option].label,
        help=declared(View)["criterion"].about,
        **look,
    )
