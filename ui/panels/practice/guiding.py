"""The guided lesson: predict on the practice page, then see the answer on a real one."""

import streamlit as st

from criteria.teaching.lesson import lesson
from criteria.teaching.phrases import say, strong
from ui.kit import show, widgets
from ui.session import state
from ui.session.view import View

_PARTS = {"chart": "[data-testid=stPlotlyChart]", "gains": ".ss-gains", "cursor": ".sx-rows"}


def _guesses() -> dict[int, int]:
    return st.session_state.setdefault("guesses", {})


def ask(view: View) -> None:
    steps = lesson()
    number = view.screen.lesson or 1
    step = steps[number - 1]
    left, right = st.columns([1, 2], gap="large")
    with left:
        titles = [f"{i}\\. {each.title}" for i, each in enumerate(steps, start=1)]
        widgets.control(
            st.radio,
            "Steps",
            titles[number - 1],
            lambda title: state.change(lesson=titles.index(title) + 1),
            "lesson_step",
            options=titles,
            label_visibility="collapsed",
        )
    with right:
        show.section(step.title)
        st.markdown(step.text)
        guess = st.radio(f"**Predict:** {step.question}", step.options, None, key=f"guess_{number}")
        if st.button("Show me", type="primary", icon=":material/arrow_forward:", icon_position="right"):
            _guesses()[number] = -1 if guess is None else step.options.index(guess)
            state.follow({**step.link, "lesson": str(number), "present": str(int(view.preferences.presenting))})
            state.go(step.page, tab=state.current_view().preferences.tab)


def reveal(view: View) -> None:
    steps = lesson()
    step, guess = steps[view.screen.lesson - 1], _guesses().get(view.screen.lesson, -1)
    opening = "You were right:" if guess == step.answer else "The answer:"
    with st.container(horizontal=True, vertical_alignment="center"):
        words = view.screen.lesson, len(steps), step.question, opening, strong(step.options[step.answer]), step.reveal
        show.callout(say("<b>Lesson {} of {}.</b> {} {} {}. {}", *words), "teach")
        if view.screen.lesson < len(steps) and st.button("Next step", type="primary"):
            state.go("practice", lesson=view.screen.lesson + 1)
        st.button("End the lesson", on_click=state.change, kwargs={"lesson": 0}, type="tertiary")
    show.scroll_to(_PARTS[step.look], view.screen.lesson)
