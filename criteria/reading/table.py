"""What reading a file gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from criteria.formats import listed, shortened
from criteria.reading.options import ReadOptions


@dataclass(frozen=True, slots=True)
class Note:
    """Something assumed or skipped, in plain text. `switch` holds the complete options for the other reading."""

    text: str
    attention: bool = False
    column: str | None = None
    switch: ReadOptions | None = None
    switch_label: str = ""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Reading:
    """How a file was read; `None` where a setting does not apply. `format` is text, workbook, parquet or arff."""

    format: str
    encoding: str | None = None
    delimiter: str | None = None
    header_row: int | None = None
    sheet: int | None = None
    sheets: tuple[str, ...] = ()
    decimal: str | None = None
    day_first: bool | None = None


@dataclass(frozen=True, slots=True)
class Suspect:
    """A code that may mean missing. `ReadOptions.missing_codes` settles it."""

    column: str
    position: int
    code: str
    rows: int


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """A typed table, and how it came about."""

    frame: pd.DataFrame
    notes: tuple[Note, ...]
    reading: Reading
    suspects: tuple[Suspect, ...] = ()
    declared_target: str | None = None
    missing_codes: tuple[Suspect, ...] = ()
    """The codes that were read as missing in a column, on request or because the file showed it."""


def quoted(text: str) -> str:
    """A name or a cell as a message shows it."""
    return f"“{shortened(text, 60)}”"


def first_few(items: Sequence[Any] | np.ndarray, spell: Callable[[Any], str] = quoted, most: int = 5) -> str:
    """The items as a note lists them. There may be a million, so only those that are shown are spelled."""
    return listed([*map(spell, items[: most + 1]), *[""] * (len(items) - most - 1)], most=most)
