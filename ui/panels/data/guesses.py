"""How the file was read, with a way to overrule each guess."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from criteria.reading import DELIMITERS, ENCODINGS, ReadOptions
from ui.kit import show, widgets
from ui.session import cached, state
from ui.session.view import View

_FORMATS = {"text": "delimited text", "workbook": "a workbook", "parquet": "Parquet", "arff": "ARFF"}


def reading(view: View) -> None:
    used = cached.table_of(view).reading

    def apply(field: str, value: Any) -> None:
        state.set_reading(replace(view.project.reading, **{field: value}))

    def menu(label: str, field: str, choices: Mapping[Any, str]) -> None:
        if (value := getattr(used, field)) is not None:
            choices = {value: str(value), **choices}
            options = {"options": list(choices), "format_func": choices.get, "width": 240}
            widgets.control(st.selectbox, label, value, lambda new: apply(field, new), f"reading_{field}", **options)

    show.text(f"The file was read as {_FORMATS.get(used.format, used.format)}. Change anything that was guessed wrong.")
    with st.container(horizontal=True):
        menu("Sheet", "sheet", dict(enumerate(used.sheets)))
        menu("Encoding", "encoding", ENCODINGS)
        menu("Separator", "delimiter", DELIMITERS)
        if used.header_row is not None:
            options = {
                "min_value": 0,
                "width": 240,
                "help": "The line that holds the column names. 0 means that there is none.",
            }
            widgets.control(
                st.number_input,
                "Header line",
                used.header_row,
                lambda row: apply("header_row", row),
                "header",
                **options,
            )
        menu("Decimal mark", "decimal", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"})
        menu("Dates", "day_first", {True: "Day first: 31/12/2024", False: "Month first: 12/31/2024"})
    if view.project.reading != ReadOptions():
        st.button("Go back to the guesses", on_click=state.set_reading, args=(ReadOptions(),))
