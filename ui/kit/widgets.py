"""Widgets that show a value of the view and report a change to it. They keep no state of their own."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ui.host import visitors
from ui.session import cached, state
from ui.session.view import View


def _hold(key: str, value: Any) -> None:
    """On another page the same key is a new widget, which starts blank unless it is given its value again."""
    pages, page = st.session_state.setdefault("widget_pages", {}), st.session_state["page"]
    if key not in st.session_state or st.session_state[key] != value or pages.get(key) != page:
        st.session_state[key], pages[key] = value, page


def control(
    widget: Callable[..., Any], label: str, value: Any, apply: Callable[[Any], None], key: str, **options: Any
) -> None:
    _hold(key, value)
    widget(label, key=key, on_change=lambda: apply(st.session_state[key]), **options)


def setting(widget: Callable[..., Any], label: str, field: str, **options: Any) -> None:
    """A widget for one field of the view."""
    control(
        widget, label, getattr(state.current_view(), field), lambda new: state.change(**{field: new}), field, **options
    )


def tabs(labels: Mapping[str, str], key: str) -> tuple[str, DeltaGenerator]:
    """The open tab's name and container. Only that tab's content is made."""
    names, chosen = list(labels), state.current_view().tab
    chosen = chosen if chosen in labels else names[0]

    def apply() -> None:
        name = names[list(labels.values()).index(st.session_state[key])]
        state.change(tab="" if name == names[0] else name)

    _hold(key, labels[chosen])
    return chosen, st.tabs(list(labels.values()), key=key, on_change=apply)[names.index(chosen)]


def panels(key: str, **named: tuple[str, Callable[[View], object]]) -> str:
    """Tabs from a label and a function for each name. Returns the open one's name."""
    chosen, place = tabs({name: label for name, (label, _) in named.items()}, key)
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
        if (file := st.session_state[key]) is not None:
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
        help="A criterion scores each possible split, and the tree takes the best.",
        **look,
    )
