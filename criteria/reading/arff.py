"""Weka's ARFF to a grid. Rows are rewritten as CSV, so hand-edited files are forgiven what CSV files are."""

import re
from dataclasses import replace

import pyarrow as pa

from criteria.errors import InputError
from criteria.reading import delimited
from criteria.reading.cells import Cells
from criteria.reading.grid import Grid, Progress, check_size
from criteria.reading.options import Kind
from criteria.reading.table import Reading

QUOTED = rb"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
ATTRIBUTE = re.compile(rb"(?im)^[ \t]*@attribute[ \t]+(" + QUOTED + rb"|[^\s{]+)[ \t]*(.*)")
QUOTED_CELL_OR_COMMENT = re.compile(rb"(?m)(?:^|(?<=,))[ \t]*(" + QUOTED + rb")|(?:^|[ \t])%.*")
SPARSE_ROW = re.compile(rb"(?m)^[ \t]*\{(.*)\}[ \t]*$")
SPARSE_CELL = re.compile(rb"(\d{1,9})\s+(" + QUOTED + rb"|[^,]*)")
KINDS: dict[bytes, Kind] = {b"numeric": "number", b"real": "number", b"integer": "number", b"{": "category"}


def is_arff(data: bytes) -> bool:
    return bool(re.match(rb"(?i)(?:\s|%.*)*+@(?:relation|attribute)\s", data))


def read(data: bytes, encoding: str, progress: Progress) -> Grid:
    marker = re.search(rb"(?im)^[ \t]*@data\b.*", data)
    attributes = ATTRIBUTE.findall(data, 0, marker.start()) if marker else []
    if not marker or not attributes:
        raise InputError("The ARFF file has no @attribute lines or no @data line. It may be truncated.")
    types = [declared.strip() for _, declared in attributes]
    if any(declared.lower().startswith(b"relational") for declared in types):
        raise InputError("The ARFF file has a relational attribute, a table within a cell. Flatten it in Weka first.")
    check_size(0, len(types))
    # Blank lines stand in for the declarations, so that messages give the file's own line numbers.
    rows = b"\n" * data.count(b"\n", 0, marker.end()) + _dense(data[marker.end() :], types)
    if any(sign in rows for sign in (b"'", b'"', b"%")):
        rows = QUOTED_CELL_OR_COMMENT.sub(delimited.as_csv, rows)
    grid = delimited.split(rows or b"\n", ",", Reading("arff", encoding), progress, missing=[])
    absent = [Cells.of(pa.nulls(len(grid.lines), pa.string()))] * (len(types) - len(grid.columns))
    kinds = {
        position: kind
        for position, declared in enumerate(types)
        for start, kind in KINDS.items()
        if declared.lower().startswith(start)
    }
    names = [_name(name) for name, _ in attributes]
    return replace(grid, columns=grid.columns + absent, names=names, kinds=kinds)


def _name(token: bytes) -> str:
    return (delimited.unquoted(token) if re.fullmatch(QUOTED, token) else token).decode(errors="replace").strip()


def _dense(rows: bytes, types: list[bytes]) -> bytes:
    """Write out sparse rows, in which an absent cell is 0 or its attribute's first level."""
    if b"{" not in rows:
        return rows
    check_size(sum(1 for _ in SPARSE_ROW.finditer(rows)), len(types))
    levels = [re.match(rb"\{\s*(" + QUOTED + rb"|[^,}]*)", declared) for declared in types]
    defaults = [level[1] if level else b"0" for level in levels]

    def expand(row: re.Match[bytes]) -> bytes:
        cells = defaults.copy()
        for position, value in SPARSE_CELL.findall(row[1]):
            if int(position) >= len(cells):
                raise InputError(f"A sparse row uses attribute {int(position)}, but only {len(cells)} are declared.")
            cells[int(position)] = value
        return b",".join(cells)

    return SPARSE_ROW.sub(expand, rows)
