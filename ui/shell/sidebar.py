"""The choices that hold on every page: the table, the target and the criterion."""

import streamlit as st

from criteria.dataset import catalogue
from criteria.dataset.features import kind_of
from criteria.dataset.guessing import guess_task
from criteria.measures import registry
from criteria.measures.criterion import Criterion
from criteria.settings import Choice, declared
from criteria.teaching.phrases import say
from ui.kit import components, show, widgets
from ui.panels.data import asking
from ui.session import cached, keeping, state
from ui.session.view import View
from ui.shell import work

_COPY_LINK = say(
    '<button class="ss-button" data-copy title="It holds your settings, never your table">Copy link</button>'
)


def _table(view: View) -> None:
    own = (kept for kept in keeping.current().listed() if "file" in kept.link)
    titles = {kept.link["file"]: f"{kept.title} (yours)" for kept in own if kept.title != view.source.title}
    if view.source.owner:
        titles = {view.source.key: f"{view.source.title} (yours)", **titles}
    for key, entry in catalogue.entries().items():
        titles[key] = f"{entry.title} ({key})" if entry.title in titles.values() else entry.title
    widgets.control(
        st.selectbox, "Table", view.source.key, state.open_table, "table", options=titles, format_func=titles.get
    )


def _target(view: View) -> None:
    frame, data = cached.table_of(view).frame, cached.plain_data(view)
    target, task = declared(View)["target"], declared(View)["task"]
    assert isinstance(task.form, Choice)
    widgets.control(
        st.selectbox, target.label, data.target, state.set_target, "target", options=frame.columns, help=target.about
    )
    column = frame[data.target]
    if kind_of(column) not in ("number", "duration"):
        return
    widgets.control(
        st.segmented_control,
        task.label,
        data.task,
        lambda new: state.change(
            task=None if new == guess_task(column, data.target in data.columns.table.quantities) else new,
            alpha=None,
            min_gain=0.0,
        ),
        "task",
        options=task.form.labels,
        format_func=task.form.labels.get,
        required=True,
        label_visibility="collapsed",
        width="stretch",
    )


def _offer(view: View, criterion: Criterion) -> None:
    data = cached.plain_data(view)
    obstacle = data.obstacle(criterion, view.recipe.growth.multiway)

    def toggle(on: bool) -> None:
        others = tuple(c for c in cached.criteria(view) if not c.default and c != criterion)
        instead = registry.defaults(data.task)[0] if view.criterion == criterion else view.criterion
        state.change(also=(*others, criterion) if on else others, criterion=criterion if on else instead)

    label = f"{criterion.label} ({obstacle})" if obstacle else criterion.label
    options = {"disabled": bool(obstacle), "help": criterion.meaning or None}
    widgets.control(st.checkbox, label, criterion in cached.criteria(view), toggle, f"also_{criterion.key}", **options)


def _more(view: View) -> None:
    data = cached.plain_data(view)
    settings = [declared(View)[name] for name in ("multiway", "class_weights")]
    in_force = [one.says for one in settings if one.of(view)]
    if box := widgets.folded("More criteria and settings", "more_settings"):
        with box:
            for criterion in registry.CRITERIA.values():
                if criterion not in registry.defaults(data.task) and criterion.task == data.task:
                    _offer(view, criterion)
            widgets.setting("multiway")
            if data.classes:
                widgets.setting("class_weights")
    elif in_force:
        show.note(f"On: {', '.join(in_force)}.")


def sidebar(view: View) -> None:
    with st.sidebar:
        _table(view)
        asking.upload("Or upload your own")
        _target(view)
        widgets.criterion_choice(view, st.radio, "Grow the tree by")
        _more(view)
        work.choices(view)
        work.kept_tables()
        work.buttons(view)
        with st.container(horizontal=True, vertical_alignment="center"):
            components.clickable(_COPY_LINK, "copy", width="content")
            widgets.setting("presenting")

        if st.user.get("is_logged_in"):
            st.button("Sign out", on_click=st.logout, type="tertiary")
