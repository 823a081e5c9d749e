"""A split's gain, worked out under each criterion."""

from collections.abc import Sequence

import streamlit as st

from criteria.search.gains import Tally
from criteria.settings import declared
from criteria.teaching.notation import html_table
from criteria.teaching.phrases import say
from criteria.teaching.worked import Step, counts_table, steps_markdown, work_out
from ui.kit import components, show, widgets
from ui.session import cached, state
from ui.session.view import View


def steps(lines: Sequence[Step], key: str = "") -> None:
    with st.container(key=f"working_{key}"):
        st.markdown(steps_markdown(lines))


def counts(counted: Tally) -> None:
    show.html(html_table(counts_table(counted), "ss-narrow"))


def working(view: View, counted: Tally) -> None:
    data = cached.data(view)
    shape = data.task, len(data.classes), counted.split.n_branches
    criteria = {c.key: c for c in cached.criteria(view) if not c.obstacle(*shape)}
    wanted = (view.screen.worked, view.criterion, *criteria.values())
    criterion = next(one for one in wanted if one and one.key in criteria)
    if len(criteria) > 1:
        widgets.control(
            st.segmented_control,
            declared(View)["worked"].label,
            criterion.key,
            lambda key: state.change(worked=None if criteria[key] == view.criterion else criteria[key]),
            "worked",
            options=criteria,
            format_func=lambda key: criteria[key].label,
            required=True,
            wrap=True,
            label_visibility="collapsed",
        )
    worked = work_out(criterion, counted)
    steps(worked.steps, "beside")
    if elsewhere := worked.elsewhere():
        show.note("Other programs print this gain as:", elsewhere)
    button = '<button class="ss-button" data-copy="{}">Copy as {}</button>'
    buttons = say(button, worked.to_markdown(), "Markdown"), say(button, worked.to_latex(), "LaTeX")
    components.clickable(say("{} {}", *buttons), "copy_working")
