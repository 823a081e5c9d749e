"""Examined columns to typed values, using what the rest of the file shows where a column leaves it open."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from criteria.errors import InputError
from criteria.formats import plural
from criteria.reading import dates, labels, numbers
from criteria.reading.cells import mask
from criteria.reading.columns import Column, Readings
from criteria.reading.grid import Grid
from criteria.reading.options import ReadOptions
from criteria.reading.table import Note, Suspect, first_few, quoted


class Converter:
    """Converts the columns of one table, and collects what there is to say about them."""

    def __init__(self, grid: Grid, rows: np.ndarray, columns: list[Column], options: ReadOptions) -> None:
        self.grid, self.rows, self.options = grid, rows, options
        self.notes: list[Note] = []
        self.suspects: list[Suspect] = []
        self.missing_codes: list[Suspect] = []
        self.decimal: str | None = None
        self.day_first: bool | None = None
        self._comma = _agreed(column.readings for column in columns if column.kind == "number")
        self._day_first = _agreed(column.readings for column in columns if column.kind == "date")
        self._missing_words = {
            int(word)
            for column in columns
            if column.readings
            for word in np.unique(column.words[labels.doubtful(column.words)])
        }

    def convert(self, column: Column) -> Any:
        if column.readings is None:
            return self._labels(column)
        self._report_strays(column, column.readings)
        if column.kind == "date":
            return column.cells.by_row(self._dates(column, column.readings))
        values = self._settle_code(column, self._numbers(column, column.readings))
        return column.cells.by_row(_narrowed(values))

    def _note(
        self, column: Column, text: str, attention: bool = False, switch: ReadOptions | None = None, label: str = ""
    ) -> None:
        self.notes.append(Note(f"{quoted(column.name)}: {text}", attention, column.name, switch, label))

    def _numbers(self, column: Column, readings: Readings) -> np.ndarray:
        texts, comma = column.cells.values, readings.proves_other
        if self.grid.reading.format == "parquet" and readings.ambiguous.any():
            # A number that is stored as a number is written with a point, and is no guess.
            stored = readings.ambiguous & ~mask(pc.match_substring(texts, ","))
            readings = Readings.of(readings.usual, np.where(stored, readings.usual, readings.other))
        if comma is None and readings.ambiguous.any():
            comma = self._guess_comma(column, readings)
        if comma is not None or self.decimal is None:
            self.decimal = "," if comma or self.decimal == "," else "."
        if all(readings.only):
            self._note(column, "it mixes decimal points and decimal commas. Both are read as decimal marks.", True)
        if signs := numbers.signs(texts, readings.valid) or ([column.unit] if column.unit else []):
            self._note(column, f"the numbers are read as written, without {' or '.join(signs)}.", len(signs) > 1)
        return readings.choose(bool(comma))

    def _guess_comma(self, column: Column, readings: Readings) -> bool:
        """Whether the comma is the decimal mark in a column of values such as 1,234 or 1.234."""
        at = int(readings.ambiguous.argmax())
        example, semicolons = column.cells.values[at].as_py(), self.grid.reading.delimiter == ";"
        if self.options.decimal:
            comma = self.options.decimal == ","
        else:
            comma = self._comma if self._comma is not None else semicolons and "," in example
        if comma or "," in example or self.options.decimal or (semicolons and self._comma is None):
            taken, other = (readings.other, readings.usual) if comma else (readings.usual, readings.other)
            is_open = not self.options.decimal and (self._comma is None or "." in example)
            switch = replace(self.options, decimal="." if comma else ",")
            text = f"{quoted(example)} is read as {taken[at]:.15g}, with a decimal {'comma' if comma else 'point'}."
            self._note(column, text, is_open, switch, f"Read it as {other[at]:.15g}")
        return comma

    def _dates(self, column: Column, readings: Readings) -> np.ndarray:
        day_first = readings.proves_other
        if day_first is None and readings.ambiguous.any():
            at = int(readings.ambiguous.argmax())
            example = column.cells.values[at].as_py()
            known = self._day_first if self.options.day_first is None else self.options.day_first
            continental = "." in example[:3] or self.grid.reading.delimiter == ";" or bool(self._comma)
            day_first = continental if known is None else known
            taken, other = (_spelled(readings.choose(way)[at]) for way in (day_first, not day_first))
            switch = replace(self.options, day_first=not day_first)
            self._note(column, f"{quoted(example)} is read as {taken}.", known is None, switch, f"Read it as {other}")
        if all(readings.only):
            order = "day" if day_first else "month"
            self._note(column, f"it mixes day-first and month-first dates. The {order} is first where both fit.", True)
        if dates.has_offsets(column.cells.values):
            self._note(column, "times with an offset are given in UTC.")
        self.day_first = self.day_first if day_first is None else day_first
        return readings.choose(bool(day_first))

    def _report_strays(self, column: Column, readings: Readings) -> None:
        cells = column.cells
        stray = (column.words < 0) & ~readings.valid
        if stray.any():
            at = np.flatnonzero(cells.by_row(stray))
            places = first_few(at, lambda row: f"{quoted(cells.text(row))} on {self.grid.place(self.rows[row])}")
            if not readings.valid.any() and column.position in dict(self.options.kinds):
                raise InputError(f"{quoted(column.name)} cannot be read as {column.kind}s: it holds {places}.")
            switch = self.options.with_kind(column.position, "category")
            self._note(
                column, f"not a {column.kind}, so read as missing: {places}.", True, switch, "Read as a category"
            )
        if (worded := column.words > 0).any():
            words = first_few(cells.values.filter(worded).unique().to_pylist())
            self._note(column, f"{plural(cells.counts[worded].sum(), 'cell')} read as missing: {words}.")

    def _settle_code(self, column: Column, values: np.ndarray) -> np.ndarray:
        code = numbers.suspect_code(values, column.cells.counts)
        if code is not None and self._is_missing(column, f"{code:.15g}", values == code):
            return np.where(values == code, np.nan, values)
        return values

    def _is_missing(self, column: Column, code: str, holds: np.ndarray) -> bool:
        """Whether the user has said that this code means missing. If not, it is put to them."""
        rows, settled = int(column.cells.counts[holds].sum()), column.position in self.options.missing_codes
        switch = self.options.with_missing_code(column.position, missing=not settled)
        if settled:
            text = f"{code} is read as missing, in {plural(rows, 'row')}."
        else:
            text = f"{code} is kept as a value, in {plural(rows, 'row')}. It may mean missing."
        (self.missing_codes if settled else self.suspects).append(Suspect(column.name, column.position, code, rows))
        self._note(column, text, False, switch, "Keep it as a value" if settled else "Read it as missing")
        return settled

    def _labels(self, column: Column) -> Any:
        cells, missing = column.cells, labels.always_missing(column.words)
        doubtful = labels.doubtful(column.words)
        forced = column.position in dict(self.options.kinds)
        if not forced and (truths := labels.booleans(cells, missing | doubtful)) is not None:
            return truths
        if doubtful.any():
            missing |= self._doubtful_words(column, doubtful)
        if column.reason:
            switch = self.options.with_kind(column.position, "number")
            text = f"read as a category, because {column.reason}."
            self._note(column, text, column.mostly_numbers, switch, "Read as numbers")
        category, merged = labels.category(cells, missing)
        if merged:
            pairs = first_few(merged, lambda pair: " as ".join(map(quoted, pair)))
            self._note(column, f"labels that differ only in case, spacing or a full stop are read as one: {pairs}.")
        return category

    def _doubtful_words(self, column: Column, doubtful: np.ndarray) -> np.ndarray:
        """Which of a text column's words such as NA mean missing."""
        texts = column.cells.values
        shown = doubtful & np.isin(column.words, list(self._missing_words))
        if shown.any():
            word = texts.filter(shown)[0].as_py()
            self._note(column, f"{word} is read as missing, as it is among the numbers of this file.")
            self.missing_codes.append(Suspect(column.name, column.position, word, column.cells.counts[shown].sum()))
        unsettled = doubtful & ~shown
        if unsettled.any() and self._is_missing(column, ", ".join(texts.filter(unsettled).to_pylist()), unsettled):
            return doubtful
        return shown


def _agreed(columns: Iterable[Readings | None]) -> bool | None:
    """The way of reading that some columns prove and none contradicts."""
    proven = {readings.proves_other for readings in columns if readings} - {None}
    return proven.pop() if len(proven) == 1 else None


def _narrowed(values: np.ndarray) -> np.ndarray:
    """Whole numbers as integers."""
    is_whole = all(np.array_equal(part, np.rint(part)) for part in (values[:100], values))
    return values.astype(np.int64) if is_whole and np.abs(values).max() < numbers.LARGEST_EXACT else values


def _spelled(moment: np.datetime64) -> str:
    date = pd.Timestamp(moment)
    return f"{date.day} {date.month_name()} {date.year}"
