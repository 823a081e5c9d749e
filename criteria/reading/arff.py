"""Weka's ARFF to a grid. Rows are rewritten as CSV, so hand-edited files are forgiven what CSV files are."""

import re
from dataclasses import replace

import pyarrow as pa

from criteria.errors import InputError
from criteria.reading import delimited
from criteria.reading.dates import DateForm
from criteria.reading.grid import Grid, OnStep, check_size
from criteria.reading.numbers import PLAIN
from criteria.reading.replay import ColumnReading
from criteria.reading.table import Suggestions, quoted

QUOTED = rb"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
ATTRIBUTE = re.compile(rb"(?im)^[ \t]*@attribute[ \t]+(" + QUOTED + rb"|[^\s{]+)[ \t]*(.*)")
QUOTED_CELL_OR_COMMENT = re.compile(rb"(?m)(?:^|(?<=,))[ \t]*(" + QUOTED + rb")|(?:^|[ \t])%.*")
TOKEN = re.compile(QUOTED + rb"|[^\s,]+")
LEVEL = re.compile(QUOTED + rb"|[^\s,][^,\t]*")
SPARSE_ROW = re.compile(rb"(?m)^[ \t]*\{(.*)\}[ \t]*$")
SPARSE_CELL = re.compile(rb"(\d{1,9})\s+(" + QUOTED + rb"|[^,]*)")
ROW_WEIGHT = re.compile(rb"(?m)^[^%\n]*[^\s,][ \t,]+\{[ \t]*[\d.eE+-]+[ \t]*\}[ \t]*$")
JAVA_DATES = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"}
JAVA_DATES |= {"HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M", "ss": "%S", "SSS": "%f", "a": "%p"}
JAVA_DATES |= {"EEEE": "%A", "EEE": "%a", "DDD": "%j", "Z": "%z", "X": "%z", "XXX": "%z", "z": "%Z"}


def is_arff(data: bytes) -> bool:
    return bool(re.match(rb"(?i)(?:\s|%.*)*+@(?:relation|attribute)\s", data))


def read(data: bytes, found: Suggestions, progress: OnStep) -> Grid:
    found.learn(format="arff")
    marker = re.search(rb"(?im)^[ \t]*@data\b.*", data)
    attributes = ATTRIBUTE.findall(data, 0, marker.start()) if marker else []
    if not marker or not attributes:
        raise InputError("The ARFF file has no @attribute lines or no @data line. It may be truncated.")
    check_size(0, len(attributes))
    declared = [_declared(_text(name), kind.strip()) for name, kind in attributes]
    # Blank lines stand in for the declarations, so that messages give the file's own line numbers.
    rows = b"\n" * data.count(b"\n", 0, marker.end()) + data[marker.end() :]
    if b"{" in rows:
        rows = _dense(rows, [kind for _, kind in attributes])
    first = re.search(rb"(?m)^[ \t]*[^%\s].*", rows)
    if first and len(declared) > 1 and b"," not in re.sub(QUOTED, b"", first[0]):  # Tabs or spaces part the cells.
        rows = b"\n".join(b",".join(TOKEN.findall(row)).split(b",%")[0] for row in rows.split(b"\n"))
    if any(sign in rows for sign in (b"'", b'"', b"%")):
        rows = QUOTED_CELL_OR_COMMENT.sub(delimited.as_csv, rows)
    grid = delimited.split(rows or b"\n", ",", progress)
    columns = grid.columns + [pa.repeat("", len(grid.lines))] * (len(declared) - len(grid.columns))
    return replace(grid, columns=columns, names=[one.name for one in declared], declared=dict(enumerate(declared)))


def _text(token: bytes) -> str:
    return (delimited.unquoted(token) if re.fullmatch(QUOTED, token) else token).decode(errors="replace").strip()


def _levels(kind: bytes) -> list[bytes]:
    inner = re.match(rb"\{((?:" + QUOTED + rb"|[^}])*)", kind)
    return (LEVEL if b"," in kind else TOKEN).findall(inner[1]) if inner else []


def _declared(name: str, kind: bytes) -> ColumnReading:
    if kind.lower().startswith(b"relational"):
        raise InputError("The ARFF file has a relational attribute, a table within a cell. Flatten it in Weka first.")
    if kind.lower().startswith((b"numeric", b"real", b"integer")):
        return ColumnReading(name, PLAIN)
    if not kind.lower().startswith(b"date"):
        levels = dict.fromkeys(map(_text, _levels(kind)))
        return ColumnReading(name, missing=("?",), levels=tuple(level for level in levels if level not in ("", "?")))
    java = _text(re.sub(rb"\s%.*", b"", kind[4:]).strip())
    try:
        pattern = re.sub(r"'([^']*)'|([a-zA-Z])\2*", lambda part: part[1] or JAVA_DATES[part[0]], java)
        return ColumnReading(name, DateForm(declared=pattern))
    except (KeyError, ValueError, re.error) as error:
        raise InputError(f"The date format {quoted(java)} of {quoted(name)} is unknown. Use yyyy-MM-dd.") from error


def _dense(rows: bytes, kinds: list[bytes]) -> bytes:
    """Write out sparse rows, in which an absent cell is 0 or its attribute's first level."""
    if weight := ROW_WEIGHT.search(rows):
        line = rows.count(b"\n", 0, weight.start()) + 1
        raise InputError(f"The ARFF file gives line {line} a row weight in braces. Make the weights an attribute.")
    check_size(sum(1 for _ in SPARSE_ROW.finditer(rows)), len(kinds))
    defaults = [[*_levels(kind), b"0"][0] for kind in kinds]

    def expand(row: re.Match[bytes]) -> bytes:
        cells = defaults.copy()
        for position, value in SPARSE_CELL.findall(row[1]):
            if int(position) >= len(cells):
                raise InputError(f"A sparse row uses attribute {int(position)}, but only {len(cells)} are declared.")
            cells[int(position)] = value
        return b",".join(cells)

    return SPARSE_ROW.sub(expand, rows)
