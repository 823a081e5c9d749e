"""What the app must ask before it can answer: for a file, how to read one, and what to predict."""

from functools import partial

import streamlit as st

from criteria.limits import limits
from criteria.teaching.phrases import strong
from ui.kit import show, widgets
from ui.panels.data import guesses, typing_in
from ui.session import cached, keeping, opening, receiving, sources, state
from ui.session.keeping import files_of
from ui.session.view import View

_QUESTION = "What do you want to predict?"


def upload(label: str) -> None:
    about = (
        "CSV, Excel, ODS, Parquet, JSON, SPSS, Stata, SAS or ARFF, or a project file. "
        "This browser keeps it. The server holds it in memory only, and only you see it."
    )
    widgets.uploader(label, "upload", receiving.expect, help=about, max_upload_size=limits().upload_mb)


def for_the_file() -> None:
    kept, absent = keeping.current(), [key for key in files_of(state.awaited() or {}) if sources.held(key) is None]
    if all(map(kept.can_hand_back, absent)):
        show.section("Opening your table…", "It is kept in this browser.")
        return
    show.section(
        "This address is for someone’s own table", "No address holds a table, and this browser does not keep that one."
    )
    for reason in filter(None, map(kept.lost.get, absent)):
        show.problem(reason)
    show.text("Give the same table, and its settings and hand-made splits come back.")
    upload("Upload the file")
    typing_in.paste()
    st.button("Explore the bundled tables instead", on_click=state.resume, args=({},))


def for_the_target(view: View) -> None:
    if not view.screen.guessed or st.session_state.get("refused"):
        return
    with st.container(horizontal=True, vertical_alignment="center", key="target_question"):
        show.html(strong(_QUESTION), "content")
        look = {"options": cached.table_of(view).frame.columns, "label_visibility": "collapsed", "width": 240}
        widgets.control(st.selectbox, _QUESTION, view.project.roles.target, state.set_target, "asked_target", **look)
        st.button("That’s right", on_click=state.change, kwargs={"guessed": False})


def about_a_refused_table() -> None:
    refused: state.Refused | None = st.session_state.get("refused")
    if refused is None:
        return
    source, used = refused.source, refused.so_far

    with st.container(border=True):
        show.problem(
            f"{source.title} cannot be used as it is. {refused.cause} Your table and settings are as they were."
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if used is None:
                table = cached.table(source, refused.reading, opening.first_like(source))
                used, look = table.reading, {"options": table.frame.columns, "index": None, "width": 240}
                choose = partial(state.start_on, source, refused.reading)
                widgets.control(st.selectbox, _QUESTION, refused.target, choose, "refused_target", **look)
            guesses.layout_controls(used, refused.reading, partial(state.open_as, source), "refused")
            st.button("Leave it", on_click=st.session_state.update, args=({"refused": None},))
