"""Where in a grid the table lies: its named columns and its rows of data."""

from dataclasses import dataclass, replace

import numpy as np

from criteria.errors import InputError
from criteria.formats import plural
from criteria.reading.asides import TOTAL, find_asides
from criteria.reading.grid import Grid, check_size
from criteria.reading.header import UNITS, Header, Subheader, find_header, find_subheader
from criteria.reading.options import Kind, ReadOptions
from criteria.reading.rows import Rows, is_value
from criteria.reading.table import Note, first_few, quoted

HEADER_ONLY = "The file has a header but no rows of data. Add rows, or choose another file."


@dataclass(frozen=True, slots=True, eq=False)
class Layout:
    """The table within a grid. `names`, `kinds` and `target` go by the grid's column positions."""

    rows: np.ndarray
    names: dict[int, str]
    header_row: int | None
    kinds: dict[int, Kind]
    target: int | None
    notes: tuple[Note, ...]


def find_layout(grid: Grid, options: ReadOptions) -> Layout:
    rows = Rows(grid)
    if not len(rows.used):
        raise InputError(HEADER_ONLY if grid.names else "The file is empty: none of its cells holds anything.")
    notes: list[Note] = []
    if grid.names is not None:
        body = np.arange(len(grid.lines)) if grid.reading.format == "parquet" else rows.used
        titles, header_row, subheader = grid.names, None, Subheader()
    else:
        header = _chosen_header(rows, options.header_row) or find_header(rows)
        subheader = find_subheader(rows, header.row) if header.found else Subheader()
        header_row = int(grid.lines[header.row]) if header.found else 0
        notes += _header_notes(rows, header, subheader, options)
        body = _data_rows(rows, header, subheader, notes)
        titles = _titles(rows, header.row, subheader, body, notes) if header.found else []
    notes += _check_lengths(rows, body, len(titles))
    names = _names(rows, titles, body, notes)
    check_size(len(body), len(names))
    return Layout(body, names, header_row, grid.kinds | subheader.kinds, subheader.target, tuple(notes))


def _chosen_header(rows: Rows, line: int | None) -> Header | None:
    if line is None:
        return None
    if line == 0:
        return Header(find_header(rows).row, found=False)
    at = rows.used[rows.grid.lines[rows.used] == min(line, 2**31)]
    if not len(at):
        raise InputError(f"Row {line} is empty or past the end of the file, so it cannot be the header.")
    return Header(int(at[0]), found=True)


def _header_notes(rows: Rows, header: Header, subheader: Subheader, options: ReadOptions) -> list[Note]:
    place, line = rows.grid.place(header.row), int(rows.grid.lines[header.row])
    notes = []
    if not header.found:
        text = f"There is no header: {place} is read as data, and the columns are numbered."
        notes.append(Note(text, header.doubtful, None, replace(options, header_row=line), "Use it as the header"))
    elif header.doubtful:
        text = f"{place.capitalize()} is read as the header, though it could be data."
        notes.append(Note(text, True, None, replace(options, header_row=0), "Read it as data"))
    if subheader.rows:
        note = _skipped(rows, np.array(subheader.rows), subheader.holds)
        if subheader.may_be_header:
            switch = replace(options, header_row=int(rows.grid.lines[subheader.rows[0]]))
            note = Note(note.text, True, None, switch, "Use it as the header")
        notes.append(note)
    return notes


def _data_rows(rows: Rows, header: Header, subheader: Subheader, notes: list[Note]) -> np.ndarray:
    above = rows.used[rows.used < header.row]
    body = rows.used[rows.used > max((header.row, *subheader.rows)) - (not header.found)]
    if not header.found:
        sparse = np.array([_is_sparse_data(rows, int(row)) for row in above], bool)
        above, body = above[~sparse], np.concatenate([above[sparse], body])
    if not len(body):
        raise InputError(HEADER_ONLY)
    asides = {"text above the table": above} | find_asides(rows, body, header.row if header.found else None)
    notes += [_skipped(rows, at, what) for what, at in asides.items() if len(at)]
    if empty := int(np.count_nonzero(rows.filled[body[0] :] == 0)):
        notes.append(Note(f"Skipped {plural(empty, 'empty row')}."))
    body = body[~np.isin(body, np.concatenate(list(asides.values())), kind="table")]
    if not len(body):
        raise InputError(HEADER_ONLY)
    _refuse_second_table(rows, body)
    last = int(body[-1])
    position, label = next(iter(rows.entries(last).items()))
    if (found := TOTAL.fullmatch(label)) and found["sum"] and not rows.recurs(last, position):
        text = f"{quoted(label)} on {rows.grid.place(last)} is not the sum of the rows above it, so it is kept as data."
        notes.append(Note(f"{text} If it is a total, delete that row.", attention=True))
    return body


def _is_sparse_data(rows: Rows, row: int) -> bool:
    """Whether a thinly filled row at the top of a table without a header fits the columns."""
    return all(
        is_value(text) if position in rows.typed else rows.recurs(row, position) or rows.filled[row] > 1
        for position, text in rows.entries(row).items()
    )


def _skipped(rows: Rows, at: np.ndarray, what: str) -> Note:
    def place(row: int) -> str:
        start = next(iter(rows.entries(int(row)).values()), "")
        return rows.grid.place(row) + (f" ({quoted(start)})" if start else "")

    return Note(f"Skipped as {what}: {first_few(at, place)}.")


def _refuse_second_table(rows: Rows, body: np.ndarray) -> None:
    for index in np.flatnonzero(np.diff(body[:-1]) > 1)[:20] + 1:
        row = int(body[index])
        entries = rows.entries(row)
        is_new = all(not rows.recurs(row, position, 2) for position in entries)
        is_no_typo = len(entries.keys() & rows.typed) > 1 or any(map(rows.repeats, entries.keys() & rows.worded))
        if len(set(entries.values())) > 1 and rows.is_all_words(row) and is_new and is_no_typo:
            raise InputError(
                f"A second table with other column names starts on {rows.grid.place(row)}. Keep one table in the "
                "file, or choose that row as the header to read the second."
            )


def _titles(rows: Rows, header: int, subheader: Subheader, body: np.ndarray, notes: list[Note]) -> list[str]:
    """The header's cells. R leaves it one cell short when it saves row names."""
    titles, first = rows.texts(header)[: rows.grid.lengths[header]], rows.grid.columns[0]
    if subheader.holds == UNITS:
        pairs = list(zip(titles, rows.texts(subheader.rows[0]), strict=False))
        if any(lower and not upper for upper, lower in pairs[1:]):  # The upper row names groups of columns.
            titles = [f"{upper} {lower}".strip() for upper, lower in pairs]
    is_short = np.all(rows.grid.lengths[body] == len(titles) + 1) and rows.written(len(titles), body).any()
    if is_short and titles[0] and len(first.values.take(first.codes[body]).unique()) == len(body):
        text = "Each row has one cell more than the header, so the first is read as the row's name."
        notes.append(Note(text, attention=rows.grid.reading.delimiter == ","))
        return ["", *titles]
    return titles


def _check_lengths(rows: Rows, body: np.ndarray, named: int) -> list[Note]:
    """Refuse rows whose cells cannot be matched to columns, and point out short ones."""
    grid, lengths = rows.grid, rows.grid.lengths[body]
    expected = named or int(np.bincount(lengths).argmax())
    for position in range(expected, len(grid.columns)):
        if len(long := body[rows.written(position, body)]):
            raise InputError(
                f"There are {grid.lengths[long[0]]} cells on {grid.place(long[0])}, but the table has "
                f"{plural(expected, 'column')}. Put quotes around a value that holds the delimiter, or choose "
                "another delimiter or header row."
            )
    while expected > 1 and not rows.written(expected - 1, body).any() and grid.names is None:
        expected -= 1
    short = body[lengths < expected]
    if not len(short):
        return []
    if grid.ends_mid_line and short[0] == len(grid.lines) - 1:
        raise InputError(
            f"The file looks truncated: it ends on {grid.place(short[0])} after {grid.lengths[short[0]]} of "
            f"{expected} cells. Save or download it again, or complete that line."
        )
    places = first_few(short, grid.place)
    return [Note(f"Some rows have fewer than {expected} cells; their last cells are read as missing: {places}.", True)]


def _names(rows: Rows, titles: list[str], body: np.ndarray, notes: list[Note]) -> dict[int, str]:
    """A unique name for each column that has a title or any data."""
    given = {position: " ".join(title.split()) for position, title in enumerate(titles) if title}
    kept = [at for at in range(len(rows.grid.columns)) if at in given or rows.written(at, body).any()]
    if empty := len(rows.grid.columns) - len(kept):
        notes.append(Note(f"Skipped {plural(empty, 'empty column')}."))
    names: dict[int, str] = {}
    taken, last_copy, renamed = set(given.values()), dict[str, int](), []
    for index, position in enumerate(kept):
        title = given.get(position) or (f"Unnamed: {index}" if titles else f"Column {index + 1}")
        name = title
        if title in last_copy or (position not in given and title in taken):
            while name in taken:
                last_copy[title] = last_copy.get(title, 1) + 1
                name = f"{title} ({last_copy[title]})"
            renamed.append(name)
        last_copy.setdefault(title, 1)
        taken.add(name)
        names[position] = name
    if renamed:
        notes.append(Note(f"Duplicate column names were numbered: {first_few(renamed)}."))
    return names
