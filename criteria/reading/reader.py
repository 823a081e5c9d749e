"""The steps from a file to a table: cells, layout, kinds, values."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from criteria.errors import InputError
from criteria.formats import plural
from criteria.reading.columns import Column, examine
from criteria.reading.convert import Converter
from criteria.reading.grid import Progress, each_column
from criteria.reading.layout import find_layout
from criteria.reading.options import ENCODINGS, ReadOptions
from criteria.reading.source import Source, read_grid
from criteria.reading.table import Note, Reading, Table

GUESS = ReadOptions()


def read_table(source: Source, options: ReadOptions = GUESS, *, progress: Progress | None = None) -> Table:
    """Read a table from a path, a binary file or bytes. The content tells the format.

    `progress` is called with the share that is done and the name of the current step. Whatever cannot be read
    raises an `InputError` that names the cause.
    """
    try:
        return _read(source, options, progress or (lambda share, step: None))
    except MemoryError as error:
        raise InputError("There is not enough memory to read this file. Use fewer rows or columns.") from error


def _read(source: Source, options: ReadOptions, progress: Progress) -> Table:
    progress(0.0, "Opening the file")
    grid = read_grid(source, options, progress)
    layout = find_layout(grid, options)
    kinds, width = dict(options.kinds), len(layout.names)
    if (furthest := max((*kinds, *options.missing_codes), default=0)) >= width:
        raise InputError(f"A reading option is for column {furthest + 1}, but the table has {plural(width, 'column')}.")
    kept = np.zeros(len(grid.lines), bool)
    kept[layout.rows] = True
    # Columns are popped as they pass each step, so that a large table is never held twice.
    named, untyped = list(layout.names.items()), dict(enumerate(grid.columns))
    grid.columns.clear()

    def examined(position: int) -> Column:
        at, name = named[position]
        return examine(name, position, untyped.pop(at).only(kept), kinds.get(position) or layout.kinds.get(at))

    columns: list[Column] = []
    for column in each_column(examined, width, len(layout.rows)):
        columns.append(column)
        progress(0.7 + 0.25 * len(columns) / width, "Typing columns")
    converter = Converter(grid, layout.rows, columns, options)
    frame = pd.DataFrame({name: converter.convert(columns.pop(0)) for _, name in named}, copy=False)
    progress(1.0, "Done")
    return Table(
        frame,
        notes=(*_doubts(grid.reading, frame, options), *grid.notes, *layout.notes, *converter.notes),
        reading=replace(
            grid.reading, header_row=layout.header_row, decimal=converter.decimal, day_first=converter.day_first
        ),
        suspects=tuple(converter.suspects),
        declared_target=None if layout.target is None else layout.names.get(layout.target),
        missing_codes=tuple(converter.missing_codes),
    )


def _doubts(reading: Reading, frame: pd.DataFrame, options: ReadOptions) -> Iterator[Note]:
    """The guesses about a text file that its content cannot settle."""
    if reading.encoding == "cp1250" and not options.encoding:
        text = f"Accented letters are read as {ENCODINGS['cp1250']}. Check that they look right."
        yield Note(text, True, None, replace(options, encoding="cp1252"), "Read them as Western European")
    if (
        reading.delimiter == " "
        and not options.delimiter
        and frame.shape[1] in (2, 3)
        and all(frame.dtypes == "category")
    ):
        text = "Spaces are read as delimiters, though each line could be one phrase."
        yield Note(text, False, None, replace(options, delimiter="\t"), "Read each line as one cell")
