"""Delimited text to a grid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from criteria.errors import InputError
from criteria.reading.cells import Cells, mask
from criteria.reading.grid import LONGEST_LINE, SPARE_LINES, Grid, Progress, check_size, each_column, line_too_long
from criteria.reading.options import DELIMITERS
from criteria.reading.table import Note, Reading

BLOCK = LONGEST_LINE
SAMPLE_LINES = 100
SAMPLE_BYTES = 65_536
SINGLE_QUOTED = r"'(?:[^'\\\n]|\\.)*'"
EDGES = r"(?m)^[ \t]+|[ \t]+$"
NARROW_GAP = {" ": r"[ \t]+", "\t": r"\t"}
WIDE_GAP = r"[ \t]{2,}|\t"
QUOTED = r'"(?:[^"]|"")*"'


def read(data: bytes, encoding: str, chosen: str | None, progress: Progress) -> Grid:
    """Read UTF-8 text whose lines end in a line feed."""
    declared = None
    if hint := re.match(rb'"?sep=([,;\t|])"?[,;\t|]*(?=\n)', data, re.IGNORECASE):
        declared, data = hint[1].decode(), data[hint.end() :]
    delimiter = chosen or declared or _sniff(_sample(data))
    reading = Reading("text", encoding, delimiter)
    data, delimiter = _without_padding(_double_quoted(data, delimiter), delimiter)
    bare_na = _quotes_its_text(_sample(data), delimiter) and b"NA" in data
    grid = split(data, delimiter, reading, progress, missing=["NA"] if bare_na else [])
    if bare_na and re.search(rb"NA(?<![^\n,;\t| ]NA)(?![^\n,;\t| ])", data):
        return replace(grid, notes=(Note("The file quotes its text, so NA without quotes is read as missing."),))
    return grid


def split(data: bytes, delimiter: str, reading: Reading, progress: Progress, *, missing: list[str]) -> Grid:
    """Cut text into cells, keeping every line: short rows are padded. Unquoted `missing` words become blanks."""
    data = _without_blank_end(data, delimiter)
    try:
        width = _usual_width(_sample(data), delimiter)
        # Only a quoted cell can span lines, so without quotes the lines are the rows.
        line_count = _line_count(data)
        check_size(0 if b'"' in data else line_count, width, spare=SPARE_LINES)
        columns, lengths, order = _columns(data, delimiter, width, missing, progress)
    except (csv.Error, pa.ArrowInvalid) as error:
        _first_lines(data, delimiter)
        raise line_too_long() from error
    one_line_each = len(lengths) == line_count and data.count(b'"', data.rfind(b"\n", 0, -1) + 1) % 2 == 0
    lines = np.arange(1, len(lengths) + 1) if one_line_each else _first_lines(data, delimiter)

    def encode(position: int) -> Cells:
        cells = Cells.of(pa.chunked_array(columns.pop(position), pa.string()))
        return cells if order is None else cells.reordered(order)

    encoded: list[Cells] = []
    width = len(columns)
    for cells in each_column(encode, width, len(lengths)):
        encoded.append(cells)
        progress(0.4 + 0.3 * len(encoded) / width, "Collecting columns")
    return Grid(encoded, lines, lengths, reading, ends_mid_line=not data.endswith(b"\n"))


def _sample(data: bytes) -> str:
    """The first lines that are not empty, each of them whole."""
    lines = io.BytesIO(data[:BLOCK].lstrip(b"\n")).readlines(SAMPLE_BYTES)
    return b"".join(islice((line for line in lines if line != b"\n"), SAMPLE_LINES)).decode(errors="replace")


def _sniff(sample: str) -> str:
    # Padding is no part of a cell, and would count as a row of empty ones. Two spaces may still hold an empty cell.
    unpadded = re.sub(r"(?<=[,;|\t]) +|(?<! ) +(?=[,;|\t])|(?<=  ) +|\0", "", sample[:SAMPLE_BYTES])
    dialect = clevercsv.Sniffer().sniff(unpadded, delimiters=list(DELIMITERS))
    return dialect.delimiter if dialect and dialect.delimiter else ","


def _double_quoted(data: bytes, delimiter: str) -> bytes:
    """Weka and SQL tools put text in single quotes."""
    mark = re.escape(delimiter)
    cell = rf"(?<![^{mark}\n]) *({SINGLE_QUOTED}) *?(?![^{mark}\n])"
    if "'" not in (sample := _sample(data)) or "'" in re.sub(cell, "", sample) or b'"' in data:
        return data
    return re.sub(cell.encode(), as_csv, data)


def unquoted(token: bytes) -> bytes:
    """The text within quotes that escape with a backslash."""
    return re.sub(rb"\\(.)", lambda escape: b" " if escape[1] in b"nrt" else escape[1], token[1:-1])


def as_csv(found: re.Match[bytes]) -> bytes:
    """The match's first group in the quotes of CSV, or nothing if it has none."""
    return b'"' + unquoted(found[1]).replace(b'"', b'""') + b'"' if found[1] else b""


def _without_padding(data: bytes, delimiter: str) -> tuple[bytes, str]:
    """The text without the blanks that align columns or hide an opening quote, and what then parts its cells."""
    if delimiter == " ":
        data = data.removeprefix(b"# ")  # NumPy writes its header as a comment.
        if _is_single_spaced(data):
            return data, " "
    if delimiter in NARROW_GAP and _only_wide_gaps_line_up(_sample(data), NARROW_GAP[delimiter]):
        return _substitute(_substitute(data, EDGES, ""), WIDE_GAP, "\t"), "\t"
    if delimiter == " ":
        return _substitute(_substitute(data, rf"({QUOTED}|[^ \t\n]+)[ \t]*", r"\1 "), EDGES, ""), " "
    mark = re.escape(delimiter)
    if data.find(b' "', 0, data.rfind(b'"') + 1) >= 0 and re.search(f'{mark} +"'.encode(), data):
        data = _substitute(data, rf" *({QUOTED}[^{mark}\n]*|[^{mark}\n]+)", r"\1")
    return data, delimiter


def _only_wide_gaps_line_up(sample: str, narrow: str) -> bool:
    """Whether columns were aligned by eye: with runs of tabs or spaces, around cells that may hold a space."""
    lines = [line for line in re.sub(QUOTED, "x", sample).split("\n") if line.strip()]
    wide = {len(re.split(WIDE_GAP, line.strip())) for line in lines}
    plain = {len(re.split(narrow, line.strip(" "))) for line in lines}
    return len(wide) == 1 and wide != {1} and (len(plain) > 1 or max(wide) > max(plain))


def _is_single_spaced(data: bytes) -> bool:
    """Whether full lines have one space for each gap, so that two in a row mean an empty cell."""
    bare = _substitute(data, QUOTED, "x") if b'"' in data else data
    lines = pc.split_pattern(pa.array([bare], pa.large_binary()), "\n").flatten()
    spaces = pc.count_substring(lines, " ").to_numpy()
    gaps = np.bincount(spaces, spaces > 0).argmax()
    padded = mask(pc.match_substring_regex(lines, "^ |  | $"))
    if b"\t" in bare or padded[spaces == gaps].all():
        return False
    return not (pc.count_substring_regex(lines.filter(spaces > gaps), "[^ ]+").to_numpy() == gaps + 1).any()


def _line_count(data: bytes) -> int:
    return data.count(b"\n") + (not data.endswith(b"\n"))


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
    if '"' not in sample:
        return False
    cells = re.findall(rf"{QUOTED}|[^{re.escape(delimiter)}\n]+", sample.partition("\n")[2])
    needless = sum(cell[0] == '"' and len(cell) > 2 and not {'"', delimiter, "\n"} & {*cell[1:-1]} for cell in cells)
    bare = sum(cell[0].isalpha() and cell not in ("NA", "NaN", "Inf", "TRUE", "FALSE") for cell in cells)
    return needless > bare


def _usual_width(sample: str, delimiter: str) -> int:
    check_size(0, re.sub(QUOTED, "", sample).partition("\n")[0].rstrip(delimiter).count(delimiter))
    widths = Counter(len(row) for row in csv.reader(io.StringIO(sample), delimiter=delimiter) if row)
    return max(widths, key=lambda width: width * widths[width], default=1)


def _columns(
    data: bytes, delimiter: str, width: int, missing: list[str], progress: Progress
) -> tuple[dict[int, list[pa.Array]], np.ndarray, np.ndarray | None]:
    """Each column's chunks, and each row's length. If lengths differ, also where in the chunks each row lies."""
    odd: list[tuple[int, int, str]] = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd.append((row.number - 1, row.actual_columns, row.text))
        return "skip"

    batches, rows = [], 0
    for batch in _batches(data, delimiter, width, missing, set_aside):
        batches.append(batch)
        rows += batch.num_rows
        check_size(rows + len(odd), width, spare=SPARE_LINES)
        progress(0.4 * min(1, len(batches) * BLOCK / len(data)), "Reading rows")
    columns = {position: [batch.column(position) for batch in batches] for position in range(width)}
    lengths = np.full(rows + len(odd), width, np.int32)
    if not odd:
        return columns, lengths, None
    lengths[[row for row, _, _ in odd]] = [length for _, length, _ in odd]
    widest = max(width, int(lengths.max()))
    check_size(len(lengths), widest, spare=SPARE_LINES)
    columns |= {position: [pa.nulls(rows, pa.string())] for position in range(width, widest)}
    padded = b"".join(f"{text}{delimiter * (widest - length)}\n".encode() for _, length, text in odd)
    for batch in _batches(padded, delimiter, widest, missing, None):
        for position, chunk in enumerate(batch.columns):
            columns[position].append(chunk)
    is_odd = lengths != width
    return columns, lengths, np.where(is_odd, rows + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1


def _batches(
    data: bytes, delimiter: str, width: int, missing: list[str], on_odd_row: Callable[[Any], str] | None
) -> Iterator[pa.RecordBatch]:
    names = [str(position) for position in range(width)]
    return pyarrow.csv.open_csv(
        pa.BufferReader(data),
        # With threads, Arrow does not know the number of an odd row.
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=BLOCK),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=on_odd_row
        ),
        pyarrow.csv.ConvertOptions(
            check_utf8=False,
            column_types=dict.fromkeys(names, pa.string()),
            null_values=missing,
            strings_can_be_null=bool(missing),
            quoted_strings_can_be_null=False,
        ),
    )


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
