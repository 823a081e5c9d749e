"""Our browser components. They draw what Python prepared and report clicks; they compute nothing."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import streamlit as st
from markupsafe import Markup

from criteria.explorer import painter


@functools.cache
def _script(name: str) -> str:
    return painter.linked(Path(__file__).with_name(f"{name}.js").read_text(encoding="utf-8"))


def mount(
    name: str,
    data: dict[str, Any] | bytes,
    key: str,
    on_pick: Callable[[Any], None] | None,
    width: Literal["stretch", "content"] = "stretch",
) -> None:
    def report() -> None:
        if on_pick and (picked := st.session_state[key].get("pick")) is not None:
            on_pick(picked)

    # Registered on each use, since the registry belongs to the running server and not to this module.
    component = st.components.v2.component(f"splitscope_{name}", js=_script(name), isolate_styles=False)
    component(data=data, key=key, on_pick_change=report, width=width)


def clickable(
    content: Markup,
    key: str,
    on_pick: Callable[[str], None] | None = None,
    width: Literal["stretch", "content"] = "stretch",
) -> None:
    """HTML in which a click on an element with `data-pick`, or on its table row, reports that value."""
    mount("clickable", {"html": str(content)}, key, on_pick, width)
