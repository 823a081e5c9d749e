"""A split's gain, worked out under each criterion."""

from collections.abc import Sequence

import streamlit as st

from criteria.search.gains import Tally
from criteria.teaching.notation import html_table
from criteria.teaching.worked import Step, counts_table, steps_markdown, work_out
from ui.kit import show, widgets
from ui.session import cached
from ui.session.view import View


def steps(lines: Sequence[Step], key: str = "") -> None:
    with st.container(key=f"working_{key}"):
        st.markdown(steps_markdown(lines))


def counts(counted: Tally) -> None:
    show.html(html_table(counts_table(counted), "ss-narrow"))


def working(view: View, counted: Tally) -> None:
    data = cached.data(view)
    shape = data.task, len(data.classes), counted.split.n_branches
    criteria = {c.label: c for c in cached.criteria(view) if not c.obstacle(*shape)}
    counts(counted)
    first = view.criterion.label if view.criterion.label in criteria else None
    tabs = st.tabs(list(criteria), default=first, key=f"worked_{view.criterion.key}", on_change="rerun")
    for tab, criterion in zip(tabs, criteria.values(), strict=True):
        if not tab.open:
            continue
        with tab:
            worked = work_out(criterion, counted)
            steps(worked.steps)
            if elsewhere := worked.elsewhere():
                show.note("Other programs print this gain as:", elsewhere)
            if box := widgets.folded("Copy as Markdown or LaTeX", "copy_working"):
                box.code(worked.to_markdown(), "markdown", height=200)
                box.code(worked.to_latex(), "latex", height=200)
