"""The steps from a file to a table: load the cells, suggest repairs, apply those that are on."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from criteria.errors import InputError
from criteria.formats import plural
from criteria.reading.cells import ColumnCells
from criteria.reading.grid import Grid, OnStep, check_size, each_column
from criteria.reading.labels import match_labels, sorted_levels
from criteria.reading.layout import HEADER_ONLY, Layout, find_layout
from criteria.reading.options import ReadOptions
from criteria.reading.repairs import ColumnChange, Repair, SkipRows
from criteria.reading.replay import ColumnReading, Replay
from criteria.reading.source import Readable, load_bytes, load_grid
from criteria.reading.suggesting import Adviser, Column
from criteria.reading.table import ReadError, Suggestions, Table, quoted

GUESS = ReadOptions()


def read_table(
    source: Readable, options: ReadOptions = GUESS, *, like: Replay | None = None, progress: OnStep | None = None
) -> Table:
    """Read a table from a path, a binary file or bytes. The content tells the format.

    Columns that `like` names are read as it says, not guessed. `progress` is called with the share that is done and
    the name of the current step. Whatever cannot be read raises a `ReadError` that names the cause.
    """
    found = Suggestions(options)
    try:
        return _read(load_bytes(source), found, like or Replay(()), progress or _quietly)
    except (InputError, MemoryError) as error:
        no_memory = "There is not enough memory to read this file. Use fewer rows or columns."
        refusal = ReadError(no_memory if isinstance(error, MemoryError) else str(error))
        refusal.reading = found.reading
        raise refusal from error


def _quietly(share: float, step: str) -> None:
    return None


def _read(raw: bytes, found: Suggestions, like: Replay, progress: OnStep) -> Table:
    progress(0.0, "Opening the file")
    grid = load_grid(raw, found, progress)
    layout = find_layout(grid, found)
    rows = _kept_rows(grid, layout, found)
    progress(0.7, "Typing columns")
    columns = _examined(grid, layout, rows, found, like)
    adviser = Adviser(grid, rows, columns, found)
    for column in columns:
        adviser.advise(column)
    progress(0.9, "Applying repairs")
    frame, readings = apply_repairs(columns, found.repairs, len(rows))
    readings = [_ordered(frame, reading, position, found) for position, reading in enumerate(readings)]
    progress(1.0, "Done")
    # Other formats store the codes of classes as numbers too.
    declares = found.reading.format in ("arff", "text")
    quantities = [one.reading.name for one in columns if one.is_declared and one.reading.kind == "number"]
    return Table(
        frame,
        found.reading,
        found.options,
        tuple(found.repairs),
        found.notes(),
        tuple(readings),
        grid.lines[rows],
        partial(_source_cells, raw, found.options, layout.names, rows),
        declared_target=None if layout.target is None else layout.names.get(layout.target),
        declared_numbers=frozenset(quantities if declares else ()),
    )


def _kept_rows(grid: Grid, layout: Layout, found: Suggestions) -> np.ndarray:
    kept = layout.rows.copy()
    for repair in found.repairs:
        if repair.on and isinstance(repair.change, SkipRows):
            kept[np.searchsorted(grid.lines, np.fromiter(repair.change.lines, int))] = False
    if not len(rows := np.flatnonzero(kept)):
        raise InputError(HEADER_ONLY)
    check_size(len(rows), len(layout.names))
    return rows


def _only(column: pa.Array, rows: np.ndarray) -> pa.Array:
    is_unbroken = rows[-1] - rows[0] == len(rows) - 1
    return column.slice(rows[0], len(rows)) if is_unbroken else column.take(rows)


def _examined(grid: Grid, layout: Layout, rows: np.ndarray, found: Suggestions, like: Replay) -> list[Column]:
    kinds, width = dict(found.options.kinds), len(layout.names)
    if (furthest := max((*kinds, *found.options.missing_codes), default=0)) >= width:
        raise InputError(f"A reading option is for column {furthest + 1}, but the table has {plural(width, 'column')}.")
    earlier = {column.name: column for column in like.columns}
    if absent := earlier.keys() - layout.names.values():
        earlier |= {own: earlier[name] for own, name in match_labels(absent, layout.names.values(), names=True).items()}

    def examined(named: tuple[int, tuple[int, str]]) -> Column:
        position, (place, name) = named
        cells = ColumnCells(_only(grid.columns[place], rows))
        declared, replayed = layout.declared.get(place), earlier.get(name)
        reading = replayed or declared
        if replayed and declared and declared.form and replayed.form:
            # A file's own types say more about its cells than another file's spelling does.
            reading = replace(replayed, form=declared.form)
        reading = replace(reading, name=name) if reading else ColumnReading(name)
        column = Column(position, place, cells, reading, kinds.get(position), bool(declared), bool(replayed))
        column.examine()
        return column

    columns = each_column(examined, enumerate(layout.names.items()), len(rows))
    grid.columns.clear()
    return columns


def apply_repairs(
    columns: list[Column], repairs: Sequence[Repair], rows: int
) -> tuple[pd.DataFrame, list[ColumnReading]]:
    """The typed frame, and the reading that each column's repairs add up to."""
    readings = [column.reading for column in columns]
    for repair in repairs:
        if repair.position is not None and isinstance(repair.change, ColumnChange):
            readings[repair.position] = repair.change.onto(readings[repair.position], repair.on)
    values = each_column(lambda column: readings[column.position].values(column.cells), columns, rows)
    by_name = {reading.name: typed for reading, typed in zip(readings, values, strict=True)}
    return pd.DataFrame(by_name, copy=False), readings


def _ordered(frame: pd.DataFrame, reading: ColumnReading, position: int, found: Suggestions) -> ColumnReading:
    """Put a category's levels in the order that the user chose, or take its order away."""
    kind, name = dict(found.options.kinds).get(position), reading.name
    if kind not in ("category", "ordered"):
        return reading
    levels = frame[name].cat.categories.tolist()
    if order := dict(found.options.orders).get(position):
        if sorted(order) == list(range(len(levels))):
            levels = [*map(sorted_levels(levels).__getitem__, order)]
        else:
            text = f"{quoted(name)}: the chosen order is for other levels, and is not used. Choose it again."
            found.remark(text, attention=True, column=name)
    frame[name] = frame[name].cat.reorder_categories(levels, ordered=kind == "ordered")
    return replace(reading, levels=tuple(levels), ordered=kind == "ordered")


def _source_cells(raw: bytes, options: ReadOptions, names: dict[int, str], rows: np.ndarray) -> pd.DataFrame:
    grid, cells = load_grid(raw, Suggestions(options), _quietly), {}
    for place, name in names.items():
        column = _only(grid.columns[place], rows)
        if grid.names is None:
            column = column.fill_null("NA")
        cells[name] = pd.array(column, "str") if column.type == pa.string() else pd.arrays.ArrowExtensionArray(column)
    return pd.DataFrame(cells, copy=False)
