"""The steps from a file to a table: cells, layout, kinds, values."""

from dataclasses import replace

import pandas as pd

from criteria.errors import InputError
from criteria.reading.columns import examine
from criteria.reading.convert import Converter
from criteria.reading.grid import Progress
from criteria.reading.layout import find_layout
from criteria.reading.options import ReadOptions
from criteria.reading.source import Source, read_grid
from criteria.reading.table import Table, counted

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
        raise InputError(
            f"A reading option is for column {furthest + 1}, but the table has {counted(width, 'column')}."
        )
    columns = []
    for position, (at, name) in enumerate(layout.names.items()):
        progress(0.6 + 0.3 * position / width, "Typing columns")
        kind = kinds.get(position) or layout.kinds.get(at)
        columns.append(examine(name, position, grid.columns[at].take(layout.rows), kind))
    grid.columns.clear()
    converter = Converter(grid, layout.rows, columns, options)
    frame = pd.DataFrame({column.name: converter.convert(column) for column in columns}, copy=False)
    progress(1.0, "Done")
    return Table(
        frame,
        notes=(*grid.notes, *layout.notes, *converter.notes),
        reading=replace(
            grid.reading, header_row=layout.header_row, decimal=converter.decimal, day_first=converter.day_first
        ),
        suspects=tuple(converter.suspects),
        declared_target=None if layout.target is None else layout.names.get(layout.target),
    )
