"""How the file was read: each guess with a way to overrule it, and each repair with its switch."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from criteria.reading import Reading, ReadOptions, Repair
from criteria.settings import Choice, declared
from ui.kit import show, widgets
from ui.panels.data.remarks import switch
from ui.session import cached, state
from ui.session.view import View

_FORMATS = {"text": "delimited text", "workbook": "a workbook", "parquet": "Parquet", "stata": "Stata"}
_DATE_ORDERS = {True: "Day first: 31/12/2024", False: "Month first: 12/31/2024"}
_MOST_REPAIRS = 30
Apply = Callable[[ReadOptions], None]


def _control(
    name: str, now: Any, options: ReadOptions, apply: Apply, key: str, labels: Mapping[Any, str] | None = None
) -> None:
    one = declared(ReadOptions)[name]
    labels = one.form.labels if isinstance(one.form, Choice) else labels

    def choose(new: Any) -> None:
        apply(replace(options, **{name: new}))

    if labels is None:
        look: dict[str, Any] = {"min_value": 0, "value": None, "help": one.about, "width": 150}
        widgets.control(st.number_input, one.label, now, choose, f"{key}_{name}", **look)
    else:
        labels = dict(labels) if now is None else {now: str(now), **labels}
        look = {"options": list(labels), "format_func": labels.get, "index": None, "width": 190}
        widgets.control(st.selectbox, one.label, now, choose, f"{key}_{name}", **look)


def layout_controls(used: Reading, options: ReadOptions, apply: Apply, key: str) -> None:
    """Those that apply to the file's format, whether or not it could be read."""

    def now(name: str) -> Any:
        chosen = getattr(options, name)
        return getattr(used, name) if chosen is None else chosen

    if used.sheets:
        _control("sheet", now("sheet"), options, apply, key, dict(enumerate(used.sheets)))
    shown = {
        "encoding": now("encoding") is not None,
        "delimiter": used.format == "text",
        "header_row": used.format in ("text", "workbook"),
    }
    for name in filter(shown.__getitem__, shown):
        _control(name, now(name), options, apply, key)


def repair_list(repairs: Sequence[Repair], key: str) -> None:
    for repair in repairs[:_MOST_REPAIRS]:
        with st.container(horizontal=True, vertical_alignment="center", wrap=repair.question):
            if repair.question:
                show.callout(repair.text)
                for on in (True, False):
                    st.button(repair.label(on), f"{key}_{repair.key}_{on}", on_click=switch, args=(repair, on))
                continue
            look = {"label_visibility": "collapsed", "width": "content"}
            widgets.control(
                st.toggle, show.literal(repair.text), repair.on, partial(switch, repair), f"{key}_{repair.key}", **look
            )
            show.text(repair.text)
    if rest := repairs[_MOST_REPAIRS:]:
        show.note(f"And {len(rest):,} more, each listed with its column on the first tab.")


def reading(view: View) -> None:
    table, options = cached.table_of(view), view.project.reading
    used = table.reading
    kind = _FORMATS.get(used.format, used.format.upper())
    show.text(f"The file was read as {kind}. Change anything that was guessed wrong.")
    with st.container(horizontal=True):
        layout_controls(used, options, state.set_reading, "reading")
        if used.decimal is not None:
            _control("decimal", used.decimal, options, state.set_reading, "reading")
        if used.day_first is not None:
            _control("day_first", used.day_first, options, state.set_reading, "reading", _DATE_ORDERS)
    routine = [repair for repair in table.repairs if repair.routine and repair.on]
    others = [repair for repair in table.repairs if not (repair.routine and repair.on)]
    show.section(
        "Repairs", "A repair starts switched on only if the data proves it." if others else "The file needed none."
    )
    repair_list(sorted(others, key=lambda repair: repair.position is not None), "repair")
    for note in [note for note in table.notes if not note.switch][:_MOST_REPAIRS]:
        (show.callout if note.attention else show.note)(note.text)
    if routine and (box := widgets.folded(f"Plain types and trimming ({len(routine):,})", "routine")):
        with box:
            repair_list(routine, "routine")
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.setting("as_saved")
        if options != (guessed := ReadOptions(sheet=options.sheet)):
            st.button("Go back to the guesses", on_click=state.set_reading, args=(guessed,))
