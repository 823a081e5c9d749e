"""Formats whose cells have types: workbooks, SPSS, Stata, SAS, Parquet and JSON.

Calamine allocates a sheet's whole rectangle at once and aborts the process when it cannot, which a small file with one
far-off cell is enough to cause. ReadStat trusts the sizes that a file states. So both run in a child process.
"""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from criteria.errors import InputError
from criteria.formats import plural
from criteria.limits import MB, limits
from criteria.reading import delimited
from criteria.reading.cells import as_text, mask
from criteria.reading.dates import DateForm, SpanForm
from criteria.reading.grid import SPARE_LINES, Grid, OnStep, check_size, check_unpacked
from criteria.reading.labels import TruthForm
from criteria.reading.numbers import LARGEST_EXACT, PLAIN
from criteria.reading.repairs import Reread
from criteria.reading.replay import ColumnReading, ValueForm
from criteria.reading.table import Suggestions, first_few, quoted

CHILD = Path(__file__).with_name("child.py")
OUT_OF_ROOM = (b"Cell limit exceeded", b"memory allocation", b"MemoryError", b"Unable to allocate")
FAR_CELL = "Delete any stray cells far from the table, or save the sheet as CSV."
FORMS: dict[str, ValueForm] = {"number": PLAIN, "date": DateForm(), "time": SpanForm("time")}
# By how the name of an Arrow type starts.
STORED: dict[str, ValueForm] = {"u?int|.*float|double|decimal": PLAIN, "timestamp|date": DateForm()}
STORED |= {"time": SpanForm("time"), "duration": SpanForm("duration"), "bool": TruthForm()}


def read_workbook(raw: bytes, found: Suggestions, progress: OnStep) -> Grid:
    found.learn(format="workbook")
    known, rows = _in_child(raw, None, found, FAR_CELL)
    sheets, position = found.reading.sheets, found.reading.sheet
    if position is None:
        raise InputError(f"The workbook has only {plural(len(sheets), 'sheet')}. Choose one of them.")
    if not rows:
        raise InputError(f"The sheet {quoted(sheets[position])} is empty. Choose a sheet that holds a table.")
    if len(sheets) > 1 and found.options.sheet is None:
        other = known.get("rival", int(position == 0))
        finding = f"Of {len(sheets)} sheets, {quoted(sheets[position])} holds the largest table and was read."
        change = Reread("sheet", other, position, ("Keep this sheet", f"Read {quoted(sheets[other])}"))
        found.offer("sheet", change, finding, "ask" if "rival" in known else "off")
    if "unformatted" in known:
        found.remark("The cells’ formats cannot be read, so a percentage such as 12% is 0.12.")
    return replace(_split(rows, known["top"], progress), stored_numbers=frozenset(known["numbers"]))


def read_package(raw: bytes, reader: str, found: Suggestions, progress: OnStep) -> Grid:
    known, rows = _in_child(raw, reader, found, "Use fewer rows or columns, or save the table as CSV.")
    declared = [
        ColumnReading(name, FORMS.get(kind), trim=False, missing=(), levels=tuple(levels), ordered=kind == "ordered")
        for name, (kind, levels) in zip(known["names"], known["declared"], strict=True)
    ]
    grid = _split(rows, 0, progress) if rows else _of_columns([pa.array([], pa.string())] * len(declared))
    return replace(grid, names=known["names"], declared=dict(enumerate(declared)))


def _split(rows: bytes, top: int, progress: OnStep) -> Grid:
    grid = delimited.split(rows, ",", progress)
    return replace(grid, lines=np.arange(len(grid.lines)) + top + 1, row_word="row")


def _of_columns(columns: list[pa.Array], **known: Any) -> Grid:
    rows = len(columns[0]) if columns else 0
    return Grid(columns, np.arange(1, rows + 1), np.full(rows, len(columns)), **known)


def _in_child(raw: bytes, reader: str | None, found: Suggestions, remedy: str) -> tuple[dict[str, Any], bytes]:
    """What the child found out about the file, and its cells as CSV."""
    most = limits()
    request = {
        "path": [str(entry) for entry in sys.path],
        "reader": reader,
        "sheet": found.options.sheet,
        "encoding": found.options.encoding,
        "memory": max(most.unpacked_mb * 3 // 2, 256) * MB,
        "rows": most.rows + SPARE_LINES,
        "columns": most.columns,
        "cells": most.cells + SPARE_LINES * most.columns,
    }
    command = [sys.executable, "-IS", str(CHILD), json.dumps(request)]
    # Each of NumPy's threads would reserve memory that counts against the bound.
    child = subprocess.run(command, input=raw, capture_output=True, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    told = map(json.loads, re.findall(rb"(?m)^known (\{.*\})\r?$", child.stderr))
    known = {name: value for part in told for name, value in part.items()}
    found.learn(sheets=tuple(known.get("sheets", ())), sheet=known.get("sheet"))
    if child.returncode and any(sign in child.stderr for sign in OUT_OF_ROOM):
        raise InputError(f"The file spans too many cells: it is past the limit for its format. {remedy}")
    if child.returncode:
        raise InputError(
            "The file cannot be read: it is truncated, damaged, locked with a password, in another encoding, or "
            "another kind of document. Save it again, or as CSV."
        )
    try:
        check_size(known.get("height", 0), known.get("width", 0), spare=SPARE_LINES)
    except InputError as error:
        raise InputError(f"{error} {remedy}") from error
    return known, child.stdout


def read_parquet(raw: bytes, found: Suggestions, progress: OnStep) -> Grid:
    found.learn(format="parquet")
    try:
        return _parquet(raw, found, progress)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise InputError("The Parquet file is truncated or damaged. Save or download it again.") from error


def _parquet(raw: bytes, found: Suggestions, progress: OnStep) -> Grid:
    plain = pq.ParquetFile(pa.BufferReader(raw))
    groups = [plain.metadata.row_group(group) for group in range(plain.num_row_groups)]
    rows, schema = sum(group.num_rows for group in groups), plain.schema_arrow
    check_size(rows, len(schema))
    check_unpacked(sum(group.total_byte_size for group in groups))
    if len(set(schema.names)) < len(schema):
        raise InputError("The Parquet file has two columns of the same name. Rename one and save it again.")
    flat = [field for field in schema if not pa.types.is_nested(field.type)]
    # Written out row by row, one long text that is stored once could fill the memory.
    file = pq.ParquetFile(pa.BufferReader(raw), metadata=plain.metadata, read_dictionary=[one.name for one in flat])
    # Parquet itself keeps the levels only of text; pandas notes the other categories beside it.
    noted = {one["field_name"]: one["metadata"] or {} for one in (schema.pandas_metadata or {}).get("columns", [])}
    columns, declared = list[pa.Array](), list[ColumnReading]()
    for field in flat:
        progress(0.6 * len(columns) / len(flat), "Reading columns")
        column = file.read([field.name], use_threads=False).column(0)
        column.validate(full=True)
        if len(column) != rows:
            raise ValueError("columns of unequal length")
        with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
            cells, reading = _stored(column.combine_chunks(), field, noted.get(field.name, {}).get("ordered"))
            columns.append(cells)
            declared.append(reading)
    _note_left_out(sorted(set(schema.names) - {one.name for one in declared}), found)
    names = [re.sub(r"^__index_level_\d+__$", "", one.name.strip()) for one in declared]
    return _of_columns(columns, names=names, declared=dict(enumerate(declared)))


def _stored(column: pa.Array, field: pa.Field, ordered: bool | None) -> tuple[pa.Array, ColumnReading]:
    """A Parquet column and its kind. `ordered` is None but for a category of pandas."""
    is_ordered = bool(ordered or getattr(field.type, "ordered", False))
    reading = ColumnReading(field.name, trim=False, missing=(), ordered=is_ordered)
    if pa.types.is_dictionary(column.type):
        texts = column.dictionary.cast(pa.string())
        levels = filter(None, texts.to_pylist()) if pa.types.is_dictionary(field.type) else ()
        codes = column.indices.cast(pa.int32()).fill_null(len(texts))
        column = pa.DictionaryArray.from_arrays(codes, pa.concat_arrays([texts, pa.array([""])]))
        return column, replace(reading, levels=tuple(levels))
    form = next((form for name, form in STORED.items() if re.match(name, str(column.type))), None)
    is_long = pa.types.is_integer(column.type) and (np.abs(mask(column).astype(float)) >= LARGEST_EXACT).any()
    if form is None or ordered is not None or is_long:
        return as_text(column), reading
    return column, replace(reading, form=form)


def _note_left_out(names: list[str], found: Suggestions) -> None:
    if names:
        found.remark(f"Columns of lists, records or raw bytes were left out: {first_few(names)}.", attention=True)


class _Numeral(str):
    """A number of a JSON file, as it was written."""


def read_json(data: bytes, found: Suggestions) -> Grid:
    """A list of records, alone or under one key, or a record on each line."""
    found.learn(format="json")
    # Parsed, a cell takes many times its bytes, so the limits are checked on the text: each key is a cell.
    check_size(0, 0, cells=data.count(b'":') - SPARE_LINES)
    if re.match(rb"\s*\{.*\}[ \t]*\n\s*\{", data):
        data = b"[" + re.sub(rb"\}(?=[ \t]*\n\s*\{)", b"},", data) + b"]"
    try:
        records = json.loads(data, parse_float=_Numeral, parse_int=_Numeral, parse_constant=_Numeral)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The JSON file is truncated or damaged: {error}. Save or download it again.") from error
    if isinstance(records, dict):
        lists = [value for value in records.values() if isinstance(value, list) and value and type(value[0]) is dict]
        records = lists[0] if len(lists) == 1 else None
    if not records or not all(isinstance(record, dict) for record in records):
        raise InputError('The JSON file is no list of records, such as [{"age": 31}, {"age": 45}]. Save it as one.')
    names = list(dict.fromkeys(name for record in records for name in record))
    check_size(len(records), len(names))
    cells = {name: [record.get(name) for record in records] for name in names}
    types = {name: set(map(type, column)) for name, column in cells.items()}
    flat = [name for name in names if not types[name] & {list, dict}]
    _note_left_out([name for name in names if types[name] & {list, dict}], found)
    words = {None: "", True: "true", False: "false"}
    try:
        columns = [pa.array([words.get(cell, cell) for cell in cells[name]], pa.string()) for name in flat]
    except UnicodeError as error:
        raise InputError("The JSON file holds half a character, and is damaged. Save it again.") from error
    numbers = frozenset(position for position, name in enumerate(flat) if _Numeral in types[name])
    return _of_columns(columns, names=flat, stored_numbers=numbers, row_word="record")
