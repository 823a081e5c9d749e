"""Exercises, checking an answer for any table, and worksheets."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import streamlit as st
from markupsafe import Markup

from criteria.errors import InputError
from criteria.exports.worksheets import worksheet_html, worksheet_markdown
from criteria.figures.drawing import tree_svg
from criteria.teaching.exercises import Exercise, NumberQuestion, Question, gain_name, make_exercise
from criteria.teaching.notation import html_table
from criteria.teaching.phrases import say, strong
from ui.host.store import store
from ui.kit import show, widgets
from ui.kit.download_button import download
from ui.panels.common import node_choice, working
from ui.panels.common.node_choice import choose_feature
from ui.session import cached
from ui.session.memory import key_of
from ui.session.view import View

MOST_VARIANTS = 200


def _exercise(kind: str, seed: int) -> Exercise:
    return store.get(("", "exercise", kind, seed), partial(make_exercise, kind, seed), lambda _: 100_000)


def _feedback(question: Question, typed: str) -> None:
    try:
        found = question.check(typed)
    except InputError as error:
        show.problem(str(error))
        return
    slips = Markup().join(say("<br>• {}", mistake.explanation) for mistake in found.mistakes)
    show.callout(strong(found.message) + slips, "right" if found.correct else "notice")


def _solution(question: Question, key: str) -> None:
    if isinstance(question, NumberQuestion):
        if question.tally:
            working.counts(question.tally)
        working.steps(question.steps, key)
        return
    show.text(strong(f"{question.answer}."), question.explanation)
    if question.tree:
        show.picture(say('<div class="ss-tree">{}</div>', Markup(tree_svg(question.tree))), f"{key}_tree")


def ask(question: Question, identity: Hashable, number: str = "") -> None:
    """The question, a verdict on the answer, then a hint, then the solution."""
    key = f"question_{abs(hash(identity))}"
    helped = st.session_state.get(f"{key}_help", 0)
    with st.container(border=True):
        show.text(strong(number), question.prompt)
        with st.container(horizontal=True, vertical_alignment="center"):
            quiet: dict[str, Any] = {"key": key, "label_visibility": "collapsed", "persist_state": "session"}
            if isinstance(question, NumberQuestion):
                typed = st.text_input(f"Answer {number}", placeholder="0.246 or 17/42, then Enter", width=230, **quiet)
            else:
                typed = st.radio(f"Answer {number}", question.options, None, horizontal=True, **quiet)
            if helped < 2:
                more = {f"{key}_help": helped + 1}
                st.button(
                    ("Hint", "Solution")[helped],
                    f"{key}_more",
                    on_click=st.session_state.update,
                    args=(more,),
                    type="tertiary",
                )
        if typed:
            _feedback(question, typed)
        if helped:
            st.markdown(question.hint)
        if helped > 1:
            _solution(question, key)


def _exercise_choice() -> None:
    widgets.setting("exercise", width=250)
    widgets.setting("variant", width=150)
    widgets.setting("as_counts")


def exercises(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _exercise_choice()
    exercise = _exercise(view.preferences.exercise, view.preferences.variant)
    left, right = st.columns([2, 3], gap="medium")
    with left.container(key="exercise_table"):
        show.html(html_table(exercise.cells(view.preferences.as_counts), "ss-left"))
        show.note(f"The target is {exercise.data.target}. A category gets one branch for each value.")
    with right:
        for number, question in enumerate(exercise.asked(view.preferences.as_counts), start=1):
            ask(question, (view.preferences.exercise, view.preferences.variant, number), f"{number}.")


def check(view: View) -> None:
    data, criterion, counted = cached.node_data(view), view.criterion, cached.chosen_split(view)
    show.note("Check homework on the table chosen in the sidebar. Type a textbook’s table in under Data.")
    node_choice.breadcrumb(view)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.control(
            st.selectbox, "Split on", cached.feature(view), choose_feature, "feature", options=data.features, width=220
        )
        widgets.criterion_choice(view, st.selectbox, "Criterion", "check_criterion", width=220)
        widgets.setting("multiway", key="check_multiway")
    if counted is None:
        show.callout(f"{cached.feature(view)} cannot split this node.")
        return
    identity = key_of(data), criterion
    if criterion.impurity:
        question = NumberQuestion(
            f"What is this node’s impurity under {criterion.name}?", criterion, counted.sums.sum(axis=0)
        )
        ask(question, identity, "1.")
    prompt = f"What is {gain_name(criterion)} of {counted.split.text(6)}?"
    ask(NumberQuestion(prompt, criterion, counted.sums, counted), (identity, counted.split), "2.")


def worksheets(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _exercise_choice()
        count = st.number_input(
            "How many variants", 1, MOST_VARIANTS, 4, key="variants", width=170, persist_state="session"
        )
    seeds = range(view.preferences.variant, view.preferences.variant + count)

    def write(writer: Callable[..., str], key: bool) -> str:
        return writer(
            [_exercise(view.preferences.exercise, seed) for seed in seeds],
            key=key,
            as_counts=view.preferences.as_counts,
        )

    show.text(
        f"Variants {seeds[0]} to {seeds[-1]}, one to a page. A student who enters the same kind and variant under "
        "Exercises gets the same table."
    )
    for label, writer, suffix, mime in (
        ("HTML to print", worksheet_html, "html", "text/html"),
        ("Markdown", worksheet_markdown, "md", "text/markdown"),
    ):
        with st.container(horizontal=True):
            download(f"Worksheet, {label}", partial(write, writer, False), f"worksheet.{suffix}", mime)
            download(f"Answer key, {label}", partial(write, writer, True), f"answers.{suffix}", mime)
    first = _exercise(view.preferences.exercise, view.preferences.variant)
    questions = Markup().join(
        say("<li>{}</li>", question.prompt) for question in first.asked(view.preferences.as_counts)
    )
    table = html_table(first.cells(view.preferences.as_counts), "ss-left")
    show.html(say('<div class="ss-card ss-row">{}<ol class="ss-list">{}</ol></div>', table, questions))
