"""The visitor's work, in the sidebar: Undo and Redo, their hand-made choices, what is kept, and Take away."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from criteria.formats import listed
from criteria.teaching.phrases import say, strong
from criteria.tree.conditions import rule_text
from criteria.tree.recipe import Overrule
from ui.kit import show, widgets
from ui.kit.actions import Actions
from ui.panels.export.take_away import take_away
from ui.session import cached, keeping, state, undoing
from ui.session.view import View

_LIST = '<div class="ss-kept">{}</div>'


def undo_and_redo() -> None:
    steps = undoing.current()
    for name, there in (("undo", steps.past), ("redo", steps.future)):
        label, icon, way = name.capitalize(), f":material/{name}:", {"redo": name == "redo"}
        st.button(label, name, label, on_click=state.undo, kwargs=way, icon=icon, disabled=not there)


def _close_the_menu() -> None:
    st.session_state["is_taking_away"] = False
    if state.current_view().preferences.tab == "export":
        state.change(tab="")


def menu(view: View) -> None:
    if st.session_state.get("is_taking_away") or view.preferences.tab == "export":
        st.dialog("Take away", width="large", on_dismiss=_close_the_menu)(lambda: take_away(state.current_view()))()


def buttons(view: View) -> None:
    with st.container(horizontal=True, wrap=False, key="work_buttons"):
        undo_and_redo()
        if st.button("Take away", width="stretch"):
            st.session_state["is_taking_away"] = True
    if kept := state.other_work():
        about = "A link or Back has put other settings on show. Yours are kept until you change these."
        st.button(
            "Back to your work on this table", on_click=state.resume, args=(kept.link,), help=about, type="primary"
        )
    if view.project.is_fixed:
        st.button("Grow it again on this table", on_click=state.grow_again)


def _what(choice: Overrule) -> str:
    return f"split on {choice.split.text(3)}" if choice.split else "leaf"


def _where(view: View, choice: Overrule) -> str | None:
    """The rows that a choice is for. None if the tree does not reach its place."""
    tree = cached.built(view).unpruned
    if not tree.reaches(choice.path):
        return None
    conditions = rule_text(tree, tree.nearest(choice.path), 3)
    return f"the rows where {listed(conditions, most=4)}" if conditions else "all rows"


def notice_moved_choices(view: View) -> None:
    """A choice belongs to its place in the tree, so a change above it can give it other rows."""
    before, now = st.session_state.get("choice_rows", {}), {}
    for choice in view.recipe.overrules if not state.awaited() else ():
        key = view.source.title.removesuffix(keeping.EDITED), choice.path, _what(choice)
        now[key] = _where(view, choice) or before.get(key)
        if before.get(key) not in (None, now[key]):
            state.notices().append(f"Your {_what(choice)} was for {before[key]}. It now applies to {now[key]}.")
    st.session_state["choice_rows"] = now


def _remove(gone: Overrule) -> None:
    state.change(overrules=tuple(one for one in state.current_view().recipe.overrules if one != gone))


def choices(view: View) -> None:
    made = view.recipe.overrules
    if not made or not (box := widgets.folded(f"Made by hand ({len(made)})", "choices")):
        return
    idle, actions, rows = cached.built(view).idle, Actions(), []
    for choice in made:
        about = f"Not in effect. {idle[choice]}" if choice in idle else f"For {_where(view, choice) or 'pruned rows'}."
        name = strong(choice.split.text(3) if choice.split else "A leaf")
        button = actions.button("Remove", choice.path, partial(_remove, choice), f"Remove the {_what(choice)}")
        rows.append(say('<span>{}<br><span class="ss-soft">{}</span></span>{}', name, about, button))
    with box:
        actions.show(say(_LIST, Markup().join(rows)), "choice_list")


def kept_tables() -> None:
    titles, actions = [kept.title for kept in keeping.current().listed()], Actions()
    if not titles or not (box := widgets.folded("Kept in this browser", "kept")):
        return
    buttons = [actions.button("Forget", title, partial(state.forget, title), f"Forget {title}") for title in titles]
    rows = (say("<span>{}</span>{}", *row) for row in zip(titles, buttons, strict=True))
    with box:
        actions.show(say(_LIST, Markup().join(rows)), "kept_list")
        show.note(f"Each table and its settings stay for {keeping.LIFE_DAYS} days after you last opened it.")
