"""Delimited text to a grid."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import islice

import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from criteria.errors import InputError
from criteria.limits import MB
from criteria.reading.grid import SPARE_LINES, Cells, Grid, Progress, check_size
from criteria.reading.options import DELIMITERS
from criteria.reading.table import Note, Reading

BLOCK = 4 * MB
SAMPLE_LINES = 100
QUOTED = r'"(?:[^"]|"")*"'


def read(data: bytes, encoding: str, chosen: str | None, progress: Progress) -> Grid:
    """Read UTF-8 text whose lines end in a line feed."""
    declared = None
    if hint := re.match(rb'"?sep=([,;\t|])"?[,;\t|]*(?=\n)', data, re.IGNORECASE):
        declared, data = hint[1].decode(), data[hint.end() :]
    delimiter = chosen or declared or _sniff(_sample(data))
    data = _without_padding(data, delimiter)
    bare_na = b"NA" in data and _quotes_its_text(_sample(data), delimiter)
    grid = split(data, delimiter, Reading("text", encoding, delimiter), progress, missing=["NA"] if bare_na else [])
    if bare_na and re.search(rb"(?m)(?:^|[,;\t| ])NA(?:[,;\t| ]|$)", data):
        return replace(grid, notes=(Note("The file quotes its text, so NA without quotes is read as missing."),))
    return grid


def split(data: bytes, delimiter: str, reading: Reading, progress: Progress, *, missing: list[str]) -> Grid:
    """Cut text into cells, keeping every line: short rows are padded. Unquoted `missing` words become blanks."""
    data = _without_blank_end(data, delimiter)
    line_count = data.count(b"\n") + (not data.endswith(b"\n"))
    try:
        width = _usual_width(_sample(data), delimiter)
        check_size(0 if b'"' in data else line_count, width, spare=SPARE_LINES)
        columns, odd = _parse(data, delimiter, width, missing, progress)
    except (csv.Error, pa.ArrowInvalid) as error:
        _first_lines(data, delimiter)
        raise InputError("The file has a line that is too long or is not text, so it cannot be a table.") from error
    cells, lengths = _assemble(columns, odd, progress)
    one_line_each = len(lengths) == line_count and data.count(b'"', data.rfind(b"\n", 0, -1) + 1) % 2 == 0
    lines = np.arange(1, len(lengths) + 1) if one_line_each else _first_lines(data, delimiter)
    return Grid(cells, lines, lengths, reading, ends_mid_line=not data.endswith(b"\n"))


def _sample(data: bytes) -> str:
    start = re.search(rb"[^\n]|\Z", data)
    stream = io.BytesIO(data[start.start() if start else 0 :][:BLOCK] if data[:1] == b"\n" else data[:BLOCK])
    return b"".join(islice(stream, SAMPLE_LINES)).decode(errors="replace")


def _sniff(sample: str) -> str:
    # Spaces that align columns or pad cells would count as empty cells against the true delimiter.
    squeezed = re.sub(r"(?m)^ +| +$|(?<=[ ,;|\t]) +", "", sample[:65_536].replace("\0", ""))
    dialect = clevercsv.Sniffer().sniff(squeezed, delimiters=list(DELIMITERS))
    return dialect.delimiter if dialect and dialect.delimiter else ","


def _without_padding(data: bytes, delimiter: str) -> bytes:
    """Remove the spaces that would hide an opening quote, or make empty cells of aligned columns."""
    if delimiter == " ":
        if not any(sign in data for sign in (b"  ", b"\t", b"\n ", b" \n")) and data[:1] not in b" #":
            return data
        data = _substitute(data.removeprefix(b"# "), rf"({QUOTED}|[^ \t\n]+)[ \t]*", r"\1 ")
        return _substitute(data, r"(?m)^[ \t]+| $", "")
    if b'"' not in data or f'{delimiter} "'.encode() not in data.replace(b"  ", b""):
        return data
    mark = re.escape(delimiter)
    return _substitute(data, rf" *({QUOTED}[^{mark}\n]*|[^{mark}\n]+)", r"\1")


def _substitute(data: bytes, pattern: str, replacement: str) -> bytes:
    return pc.replace_substring_regex(pa.array([data], pa.large_binary()), pattern, replacement)[0].as_py()


def _without_blank_end(data: bytes, delimiter: str) -> bytes:
    """Spreadsheets can save a million rows of bare delimiters, which must not count against the limits."""
    blank = f" \n{delimiter}".encode()
    if data[-BLOCK // 64 :].strip(blank):
        return data
    return data[: data.find(b"\n", len(data.rstrip(blank))) + 1 or None]


def _quotes_its_text(sample: str, delimiter: str) -> bool:
    """Whether words are quoted even when they need not be, as R writes them."""
    cells = re.findall(rf"{QUOTED}|[^{re.escape(delimiter)}\n]+", sample.partition("\n")[2])
    needless = sum(bool(re.fullmatch(rf'"[^"{re.escape(delimiter)}\n]+"', cell)) for cell in cells)
    bare = sum(cell[0].isalpha() and cell not in ("NA", "NaN", "Inf", "TRUE", "FALSE") for cell in cells)
    return needless > bare


def _usual_width(sample: str, delimiter: str) -> int:
    check_size(0, re.sub(QUOTED, "", sample).partition("\n")[0].rstrip(delimiter).count(delimiter))
    widths = Counter(len(row) for row in csv.reader(io.StringIO(sample), delimiter=delimiter) if row)
    return max(widths, key=lambda width: width * widths[width], default=1)


def _parse(
    data: bytes, delimiter: str, width: int, missing: list[str], progress: Progress
) -> tuple[list[pa.ChunkedArray], dict[int, list[str]]]:
    """The columns of the rows that have `width` cells, and the other rows by their position."""
    texts: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        texts[row.number - 1] = row.text
        return "skip"

    schema = pa.schema([(str(position), pa.string()) for position in range(width)])
    reader = pyarrow.csv.open_csv(
        pa.BufferReader(data),
        # With threads, Arrow does not know the number of a row that it sets aside.
        pyarrow.csv.ReadOptions(column_names=schema.names, use_threads=False, block_size=BLOCK),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        pyarrow.csv.ConvertOptions(
            column_types=schema, null_values=missing, strings_can_be_null=True, quoted_strings_can_be_null=False
        ),
    )
    batches, rows = [], 0
    for batch in reader:
        batches.append(batch)
        rows += batch.num_rows
        check_size(rows + len(texts), width, spare=SPARE_LINES)
        progress(0.4 * min(1, len(batches) * BLOCK / len(data)), "Reading rows")
    odd = {row: next(csv.reader([text], delimiter=delimiter), []) for row, text in texts.items()}
    return pa.Table.from_batches(batches, schema).columns, odd


def _assemble(
    columns: list[pa.ChunkedArray], odd: dict[int, list[str]], progress: Progress
) -> tuple[list[Cells], np.ndarray]:
    """Put the odd rows back in their places. Empties `columns`, to free each one as it is encoded."""
    regular = len(columns[0])
    lengths = np.full(regular + len(odd), len(columns), np.int32)
    is_odd = np.zeros(len(lengths), bool)
    lengths[list(odd)], is_odd[list(odd)] = [len(row) for row in odd.values()], True
    width = int(lengths.max(initial=len(columns)))
    check_size(len(lengths), width, spare=SPARE_LINES)
    order = np.where(is_odd, regular + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1
    cells = []
    for position in range(width):
        chunks = columns.pop(0).chunks if columns else [pa.nulls(regular, pa.string())]
        extra = pa.array([row[position] if position < len(row) else "" for row in odd.values()], pa.string())
        column = Cells.of(pa.chunked_array([*chunks, extra]))
        cells.append(Cells(column.values, column.codes[order]) if odd else column)
        progress(0.4 + 0.2 * position / width, "Collecting columns")
    return cells, lengths


def _first_lines(data: bytes, delimiter: str) -> np.ndarray:
    """The line each row starts on, where cells span lines. A stray quote must not swallow the rows after it."""
    text = io.TextIOWrapper(io.BytesIO(data), "utf-8", "replace", "\n")
    reader = csv.reader(iter(lambda: text.readline(BLOCK), ""), delimiter=delimiter, strict=True)
    lines = [1]
    try:
        for _ in reader:
            lines.append(reader.line_num + 1)
    except csv.Error as error:
        raise InputError(
            f"A cell on line {lines[-1]} never ends: a quotation mark is not closed properly, or the file is "
            "truncated. Correct that line."
        ) from error
    return np.array(lines[:-1])
