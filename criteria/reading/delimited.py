"""Delimited text to a grid."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from criteria.errors import InputError
from criteria.reading.cells import mask
from criteria.reading.grid import LONGEST_LINE, SPARE_LINES, Grid, OnStep, check_size, each_column, line_too_long
from criteria.reading.options import DELIMITERS
from criteria.reading.repairs import Reread, Reshape
from criteria.reading.table import Suggestions

BLOCK = LONGEST_LINE
SAMPLE_LINES = 100
SAMPLE_BYTES = 65_536
SINGLE_QUOTED = r"'(?:[^'\\\n]|\\.)*'"
EDGES = r"(?m)^[ \t]+|[ \t]+$"
NARROW_GAP = {" ": r"[ \t]+", "\t": r"\t"}
WIDE_GAP = r"[ \t]{2,}|\t"
QUOTED = r'"[^"]*(?:""[^"]*)*"'
BARE_NA = rb"NA(?<![^\n,;\t| ]NA)(?![^\n,;\t| ])"


def read(data: bytes, found: Suggestions, progress: OnStep) -> Grid:
    """Read UTF-8 text whose lines end in a line feed. An `NA` that R wrote for a missing value becomes null."""
    declared = None
    if hint := re.match(rb'"?sep=([,;\t|])"?[,;\t|]*(?=\n)', data, re.IGNORECASE):
        declared, data = hint[1].decode(), data[hint.end() :]
    data = _unwrapped(data, found)
    delimiter = found.options.delimiter or declared or _sniff(_sample(data))
    found.learn(delimiter=delimiter)
    if delimiter == " " and not found.options.delimiter and not re.search(r"\d|(?: .*){3}", _sample(data)):
        change = Reread("delimiter", "\t", " ", ("They part the cells", "Read each line as one cell"))
        found.offer("phrases", change, "Spaces are read as delimiters, though each line could be one phrase.", "off")
    data, delimiter = _without_padding(_with_usual_quotes(data, delimiter, found), delimiter)
    missing = []
    if _quotes_its_text(_sample(data), delimiter) and (bare := len(re.findall(BARE_NA, data))):
        finding = "The file quotes its text, so NA without quotes means missing."
        missing = ["NA"] if found.offer("barena", Reshape(), finding, "on", values=bare) else []
    return split(data, delimiter, progress, missing)


def split(data: bytes, delimiter: str, progress: OnStep, missing: list[str] | None = None) -> Grid:
    """Cut text into cells, keeping every line: short rows are padded. Unquoted `missing` words become null."""
    data = _without_blank_end(data, delimiter)
    width, line_count = _usual_width(_sample(data), delimiter), data.count(b"\n") + (not data.endswith(b"\n"))
    # Only a quoted cell can span lines, so without quotes the lines are the rows.
    check_size(0 if b'"' in data else line_count, width, spare=SPARE_LINES)
    try:
        columns, lengths = _columns(data, delimiter, width, missing or [], progress)
    except pa.ArrowInvalid as error:
        _check_quotes(data, delimiter)
        raise line_too_long() from error
    lines = np.arange(1, len(lengths) + 1)
    if len(lengths) != line_count or data.count(b'"', data.rfind(b"\n", 0, -1) + 1) % 2:
        _check_quotes(data, delimiter)
        breaks = sum(pc.count_substring(column, "\n").fill_null(0).to_numpy() for column in columns)
        lines += np.cumsum(breaks) - breaks
    return Grid(columns, lines, lengths, row_word="line", ends_mid_line=not data.endswith(b"\n"))


def _sample(data: bytes) -> str:
    """The first lines that are not empty, each of them whole."""
    lines = io.BytesIO(data[:BLOCK].lstrip(b"\n")).readlines(SAMPLE_BYTES)
    return b"".join(islice((line for line in lines if line != b"\n"), SAMPLE_LINES)).decode(errors="replace")


def _sniff(sample: str) -> str:
    # Padding is no part of a cell, and would count as a row of empty ones. Two spaces may still hold an empty cell.
    unpadded = re.sub(r"(?<=[,;|\t]) +|(?<! ) +(?=[,;|\t])|(?<=  ) +|\0", "", sample[:SAMPLE_BYTES])
    if not any(mark in unpadded for mark in DELIMITERS if mark != ","):
        return ","  # On a wide table, the sniffer takes longer than reading does.
    dialect = clevercsv.Sniffer().sniff(unpadded, delimiters=list(DELIMITERS))
    return dialect.delimiter if dialect and dialect.delimiter else ","


def _unwrapped(data: bytes, found: Suggestions) -> bytes:
    """A spreadsheet that took each line for one cell saves it in one pair of quotes."""
    lines = _sample(data).splitlines()
    if len(lines) < 2 or not all(re.fullmatch(QUOTED, line) for line in lines):
        return data
    inner = [re.sub(QUOTED, "", line[1:-1].replace('""', '"')) for line in lines]
    if not any(all(mark in line for line in inner) for mark in ",;\t|"):
        return data
    if not found.offer("unwrap", Reshape(), "Each whole line is in quotes, with its cells inside them.", "on"):
        return data
    return _substitute(data, '(?m)^"(.*)"$', r"\1").replace(b'""', b'"')


def _with_usual_quotes(data: bytes, delimiter: str, found: Suggestions) -> bytes:
    """Weka and SQL tools put text in single quotes. R and MySQL write a backslash before a quote within quotes."""
    mark = re.escape(delimiter)
    if b'"' in data:
        # In usual CSV, a delimiter or a second quote follows a backslash and a quote.
        is_escaped = b"\\" in data and re.search(rf'\\"(?:[^"\n{mark}]|"(?:\n|{mark}"[^"]))'.encode(), data)
        if is_escaped and found.offer("backslash", Reshape(), "A backslash marks a quote within a cell.", "on"):
            return re.sub(rb'\\(["\\])', lambda escape: escape[1].replace(b'"', b'""'), data)
        return data
    cell = rf"(?<![^{mark}\n]) *({SINGLE_QUOTED}) *?(?![^{mark}\n])"
    is_quoted = "'" in (sample := _sample(data)) and "'" not in re.sub(cell, "", sample)
    if is_quoted and found.offer("quotes", Reshape(), "Single quotes mark where a cell starts and ends.", "on"):
        return re.sub(cell.encode(), as_csv, data)
    return data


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
        data = _substitute(data, rf" *({QUOTED}[^{mark}\n]*)|([^{mark}\n]+)", r"\1\2")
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
    lines = [line for line in re.sub(QUOTED, "x", sample).split("\n") if line]
    widths = Counter(line.count(delimiter) + 1 for line in lines)
    return max(widths, key=lambda width: width * widths[width], default=1)


def _columns(
    data: bytes, delimiter: str, width: int, missing: list[str], progress: OnStep
) -> tuple[list[pa.Array], np.ndarray]:
    """The columns, and each row's length. Arrow takes rows of one length, so the others are padded and read after."""
    odd: list[tuple[int, int, str]] = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd.append((row.number - 1, row.actual_columns, row.text))
        return "skip"

    batches, rows = [], 0
    for batch in _batches(data, delimiter, width, missing, set_aside):
        batches.append(batch)
        rows += batch.num_rows
        check_size(rows + len(odd), width, spare=SPARE_LINES)
        progress(0.6 * min(1, len(batches) * BLOCK / len(data)), "Reading rows")
    columns = pa.Table.from_batches(batches).columns if batches else [pa.chunked_array([], pa.string())] * width
    batches.clear()
    lengths, order = np.full(rows + len(odd), width, np.int32), None
    if odd:
        lengths[[row for row, _, _ in odd]] = [length for _, length, _ in odd]
        widest = max(width, int(lengths.max()))
        check_size(len(lengths), widest, spare=SPARE_LINES)
        padded = b"".join(f"{text}{delimiter * (widest - length)}\n".encode() for _, length, text in odd)
        later = pa.Table.from_batches(_batches(padded, delimiter, widest, missing, None)).columns
        columns += [pa.chunked_array([pa.repeat("", rows)])] * (widest - width)
        columns = [pa.chunked_array(a.chunks + b.chunks) for a, b in zip(columns, later, strict=True)]
        order = np.where(lengths != width, rows + np.cumsum(lengths != width), np.cumsum(lengths == width)) - 1

    def joined(position: int) -> pa.Array:
        whole, columns[position] = columns[position].combine_chunks(), None  # A large table is never held twice.
        return whole if order is None else whole.take(order)

    return each_column(joined, range(len(columns)), rows), lengths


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


def _check_quotes(data: bytes, delimiter: str) -> None:
    """A stray quote must not swallow the rows after it."""
    mark = re.escape(delimiter)
    cell = rf'"(?:[^"]++|"")*+" *+(?![^{mark}\n])|"(?:[^"\n]++|"")*+"[^{mark}\n]*+|[^"{mark}\n][^{mark}\n]*+'
    sound = re.match(rf"(?:{cell}|[{mark}\n])*+".encode(), data)
    if sound and sound.end() < len(data):
        line = data.count(b"\n", 0, sound.end()) + 1
        raise InputError(
            f"A cell on line {line} never ends: a quotation mark is not closed properly or has a backslash before it, "
            "or the file is truncated. Correct that line."
        )
