"""What surrounds every page: the styles, the sidebar, and any message or question for the visitor."""

import re
from pathlib import Path

import streamlit as st

from criteria.explorer import painter
from criteria.figures.markup import STYLE
from criteria.formats import listed, plural
from criteria.reading import Suspect
from criteria.teaching.phrases import say, strong
from ui.host import navigation
from ui.kit import show, widgets
from ui.panels.data import typing_in
from ui.panels.practice import guiding
from ui.session import cached, state
from ui.session.view import View
from ui.shell import sidebar

_HERE = Path(__file__).parent
_SHEETS = (
    STYLE + painter.style() + "".join(path.read_text(encoding="utf-8") for path in sorted(_HERE.parent.rglob("*.css")))
)
# Streamlit scans it on every click.
_STYLE = " ".join(re.sub(r"(?s)/\*.*?\*/", "", _SHEETS).split())
_PRESENTING = 'html { font-size: 21px !important; } [data-testid="stSidebar"] { display: none; }'
_LOGO = (_HERE / "logo.svg").read_text(encoding="utf-8")


def _messages() -> None:
    if refusal := st.session_state.pop("refusal", None):
        show.problem(f"{refusal} Your table and settings are as they were.")
    for notice in dict.fromkeys(st.session_state.pop("notices", [])):
        show.callout(notice)


def _ask_about(view: View, code: str, suspects: list[Suspect]) -> None:
    positions, reading = [suspect.position for suspect in suspects], view.project.reading
    for position in positions:
        reading = reading.with_missing_code(position)
    cells, where = plural(sum(s.rows for s in suspects), "cell"), listed((s.column for s in suspects), most=3)
    with st.container(horizontal=True, vertical_alignment="center"):
        show.callout(say("Does {} mean “missing”? It fills {} of {}.", strong(code), cells, where))
        st.button("Yes, missing", f"missing_{positions[0]}", on_click=state.set_reading, args=(reading,))
        kept = {"kept_codes": (*view.project.reading.kept_codes, *positions)}
        st.button("No, a real value", f"real_{positions[0]}", on_click=state.change, kwargs=kept)


def _questions_about_the_table(view: View, page: str) -> None:
    table, data = cached.table_of(view), cached.plain_data(view)
    numbers = {feature.name for feature in data.columns.features if feature.kind == "number"}
    by_code: dict[str, list[Suspect]] = {}
    for suspect in table.suspects:
        if suspect.position not in view.project.reading.kept_codes and (
            suspect.column == view.project.roles.target or suspect.column in numbers
        ):
            by_code.setdefault(suspect.code, []).append(suspect)
    for code, suspects in list(by_code.items())[:2]:
        _ask_about(view, code, suspects)
    notes = [*(note.text for note in table.notes if note.attention), *data.notes]
    if notes and page != "data" and view.source.owner:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            show.note(notes[0], f"({plural(len(notes) - 1, 'more note')}.)" if notes[1:] else "")
            show.link("data", "How the file was read")


def _ask_for_the_file() -> None:
    show.section("This address is for someone’s own table", "No address holds a table, and a refresh lets go of it.")
    show.text("Give the same table again, and the settings come back. Hand-made splits come with a saved tree.")
    sidebar.upload("Upload the file")
    typing_in.paste()
    st.button("Explore the bundled tables instead", on_click=state.change)


def around(page: st.Page) -> None:
    st.logo(_LOGO, size="large", icon_image=navigation.ICON)
    st.html(f"<style>{_STYLE}</style>")
    # One container, always there: a message that comes or goes must not make the browser rebuild the page below it.
    with st.container(key="messages"):
        state.synchronise(page.url_path)
        view = state.current_view()
        _messages()
        if state.awaited():
            return _ask_for_the_file()
        if view.preferences.presenting:
            st.html(f"<style>{_PRESENTING}</style>")
            with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
                widgets.criterion_choice(view, st.radio, "Criterion", horizontal=True, label_visibility="collapsed")
                widgets.setting("presenting", help=None)
        else:
            sidebar.sidebar(view)
        _questions_about_the_table(view, page.url_path)
    with st.container(key="lesson"):
        if view.screen.lesson and page.url_path != "practice":
            guiding.reveal(view)
    return page.run()
