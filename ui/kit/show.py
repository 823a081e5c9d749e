"""Putting things on the page. Text from a table goes through HTML escaping here, and never through Markdown."""

import re
import zlib
from typing import Literal

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from criteria.explorer.scene import WORDS
from criteria.teaching.phrases import say
from ui.host import navigation
from ui.kit import components
from ui.session import state

_PRESENTED = 19


def html(content: Markup, width: Literal["stretch", "content"] = "stretch") -> None:
    st.html(str(content), width=width)


def picture(content: Markup, key: str) -> None:
    """HTML with SVG in it, which `st.html` would strip."""
    components.clickable(content, key)
    saver(".ss-own", key)


def saver(selector: str, name: str) -> None:
    """Offers the part of the element above that `selector` finds as an SVG or PNG file."""
    data = {"selector": selector, "name": "-".join(re.findall(r"[a-z]+", name.lower())[:8]), "label": WORDS["save"]}
    components.mount("saver", data, f"saver_{zlib.crc32(name.encode())}", None)


def scroll_to(selector: str, once_for: object) -> None:
    components.mount("scroll", {"selector": selector, "id": once_for}, f"scroll_{once_for}", None)


def part(name: str, title: str, about: str = "") -> None:
    """The heading of a section that a link can open, by giving its name as the tab."""
    html(say('<h2 class="ss-section ss-part-{}">{}</h2><p class="ss-note ss-soft">{}</p>', name, title, about))
    if state.current_view().preferences.tab == name:
        scroll_to(f".ss-part-{name}", name)


def heading(question: str, answer: object = "", *, of_table: bool = True) -> None:
    """How every page opens: what it answers, and its answer in a sentence."""
    view = state.current_view()
    about = say("{} · predicting {}", view.source.title, view.project.roles.target) if of_table else ""
    lead = say('<p class="ss-lead">{}</p>', answer) if answer else ""
    html(say('<header class="ss-heading"><h1>{}</h1><span class="ss-soft">{}</span></header>{}', question, about, lead))


def section(title: object, about: object = "") -> None:
    html(say('<h2 class="ss-section">{}</h2><p class="ss-note ss-soft">{}</p>', title, about))


def text(*sentences: str) -> None:
    if sentences:
        html(say('<p class="ss-text">{}</p>', Markup(" ").join(sentences)))


def note(*sentences: str) -> None:
    html(say('<p class="ss-note ss-soft">{}</p>', Markup(" ").join(sentences)))


def callout(message: object, kind: str = "notice") -> None:
    role = "alert" if kind == "problem" else "status"
    html(say('<p class="ss-callout ss-{}" role="{}">{}</p>', kind, role, message))


def problem(message: object) -> None:
    callout(message, "problem")


def literal(words: str) -> str:
    """For the label of a widget, which is Markdown. Only a code span is safe from every rewriting."""
    words = " ".join(words.split())
    fence = "`" * (words.count("`") + 1)
    return f"{fence} {words} {fence}"


def numbered(frame: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    """Some rows of a table, numbered from 1 as the other pages count them."""
    return frame.iloc[rows].set_axis(rows + 1)


def chart(figure: go.Figure, description: str, key: str | None = None) -> None:
    if state.current_view().preferences.presenting:
        font = {"size": _PRESENTED}
        figure = go.Figure(figure).update_layout(font=font, legend_font=font)
        figure.update_xaxes(tickfont=font, title_font=font).update_yaxes(tickfont=font, title_font=font)
    st.plotly_chart(figure, config={"displayModeBar": False}, alt=description, key=key)
    saver(".svg-container", key or description)


def link(page: str, label: str) -> None:
    address = {name: text for name, text in st.session_state["address"].items() if name != "tab"}
    arrow = ":material/arrow_forward:"
    st.page_link(navigation.page(page), label=label, icon=arrow, icon_position="right", query_params=address)
