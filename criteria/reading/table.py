"""What reading a file gives, and where suggestions are collected on the way."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from criteria.errors import InputError
from criteria.formats import listed, shortened, spelled
from criteria.reading.options import ReadOptions
from criteria.reading.repairs import Change, MarkMissing, Repair, Reread
from criteria.reading.replay import ColumnReading, Replay

Start = Literal["on", "off", "ask"]
"""How a repair starts: on if the data proves it, off if it is merely possible, asked if it is as likely as not."""


@dataclass(frozen=True, slots=True)
class Note:
    """Something assumed or skipped, in plain text. `switch` holds the complete options for the other reading."""

    text: str
    attention: bool = False
    column: str | None = None
    switch: ReadOptions | None = None

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Reading:
    """How a file was read; `None` where a setting does not apply, or is not known."""

    format: str = ""
    """text, workbook, parquet, arff, json, spss, stata or sas; empty if the file was refused before that was known."""
    encoding: str | None = None
    delimiter: str | None = None
    header_row: int | None = None
    sheet: int | None = None
    sheets: tuple[str, ...] = ()
    decimal: str | None = None
    day_first: bool | None = None
    sample: str = ""
    """Some words that depend on the code page, as they were decoded."""


class ReadError(InputError):
    """A refusal, with what was known of the file by then, so that other options can be offered."""

    reading = Reading()


@dataclass(frozen=True, slots=True)
class Suspect:
    """A code that may mean missing. `ReadOptions.missing_codes` settles it."""

    column: str
    position: int
    code: str
    rows: int


@dataclass(frozen=True, eq=False)
class Table:
    """A typed table, and how it came about."""

    frame: pd.DataFrame
    reading: Reading
    options: ReadOptions
    repairs: tuple[Repair, ...]
    notes: tuple[Note, ...]
    """A note for each repair that is not routine, then what there is to say that has no switch."""
    columns: tuple[ColumnReading, ...]
    lines: np.ndarray
    """The line, or sheet row, on which each row of the frame starts."""
    source_cells: Callable[[], pd.DataFrame] = field(repr=False)
    """Loads the frame's cells again, as they were saved."""
    declared_target: str | None = None
    declared_numbers: frozenset[str] = frozenset()
    """The columns that the file declares to be quantities, and not classes."""

    @property
    def suspects(self) -> tuple[Suspect, ...]:
        """The codes that may mean missing, and are still values."""
        return tuple(
            Suspect(repair.column or "", repair.position or 0, ", ".join(repair.change.texts), repair.values)
            for repair in self.repairs
            if isinstance(repair.change, MarkMissing) and repair.is_code and not repair.on
        )

    @cached_property
    def replay(self) -> Replay:
        """How the columns were read, with every level that they hold."""
        return Replay(
            tuple(
                column if column.form else replace(column, levels=tuple(self.frame[column.name].cat.categories))
                for column in self.columns
            )
        )


class Suggestions:
    """What has been found out about a file so far. It sets each repair's switch as the options say."""

    def __init__(self, options: ReadOptions) -> None:
        self.options, self.reading = options, Reading()
        self.repairs: list[Repair] = []
        self._remarks: list[Note] = []
        self._answers = dict(options.switches) | {f"code{position}": False for position in options.kept_codes}
        self._answers |= {f"code{position}": True for position in options.missing_codes}

    def learn(self, **known: Any) -> None:
        self.reading = replace(self.reading, **known)

    def remark(self, text: str, *, attention: bool = False, column: str | None = None) -> None:
        """Say something that has no switch."""
        self._remarks.append(Note(text, attention, column))

    def is_on(self, key: str, start: Start, answer: bool | None = None) -> bool:
        answer = self._answers.get(key) if answer is None else answer
        return (start == "on" and not self.options.as_saved) if answer is None else answer

    def offer(
        self, key: str, change: Change, finding: str, start: Start, answer: bool | None = None, **about: Any
    ) -> bool:
        """Suggest a repair, and tell whether it is on. `about` holds other fields of `Repair`."""
        if isinstance(change, Reread) and (chosen := getattr(self.options, change.setting)) is not None:
            answer = chosen == change.value
        on, is_open = self.is_on(key, start, answer), start == "ask" and answer is None and key not in self._answers
        text = f"{finding} {change.wording[on]}".strip()
        if column := about.get("column"):
            text = f"{quoted(column)}: {text}"
        self.repairs.append(Repair(key, change, text, on, is_open, **about))
        return on

    def notes(self) -> tuple[Note, ...]:
        notes = []
        for repair in (repair for repair in self.repairs if not (repair.routine and repair.on)):
            attention = (repair.question or repair.warning) and not repair.is_code
            switch = repair.switched(self.options, not repair.on)
            notes.append(Note(repair.text, attention, repair.column, switch))
        return (*notes, *self._remarks)


def quoted(text: str) -> str:
    """A name or a cell as a message shows it."""
    return f"“{shortened(text, 60)}”"


def first_few(items: Any, spell: Callable[[Any], str] = quoted, most: int = 5) -> str:
    """A sequence or an array as a note lists it."""
    return listed(spelled(items, spell, most), most=most)
