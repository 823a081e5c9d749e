"""Where in a grid the table lies: its named columns, and the rows that could be skipped."""

from dataclasses import dataclass, field
from itertools import count

import numpy as np

from criteria.errors import InputError
from criteria.formats import plural
from criteria.reading.asides import find_remarks, find_totals
from criteria.reading.grid import Grid
from criteria.reading.header import find_header, find_subheader, orange_columns
from criteria.reading.repairs import NameColumns, Reread, SkipColumns, SkipRows
from criteria.reading.replay import ColumnReading
from criteria.reading.rows import Rows, is_value
from criteria.reading.table import Note, Start, Suggestions, first_few, quoted

HEADER_ONLY = "The file has a header but no rows of data. Add rows, or choose another file."
SECTIONS = 50
SEPARATE_SWITCHES = 12


@dataclass(eq=False)
class Layout:
    """The table within a grid, before any row is skipped. Columns go by their places in the grid."""

    rows: np.ndarray
    """Which rows of the grid belong to it."""
    names: dict[int, str] = field(default_factory=dict)
    declared: dict[int, ColumnReading] = field(default_factory=dict)
    target: int | None = None


def find_layout(grid: Grid, found: Suggestions) -> Layout:
    kept = np.ones(len(grid.lines), bool)
    if grid.names is None or found.reading.format == "arff":
        rows = Rows(grid)
        if not len(rows.used):
            raise InputError(HEADER_ONLY if grid.names else "The file is empty: none of its cells holds anything.")
        if grid.names is None:
            return _Finder(rows, found).layout()
        _check_lengths(rows, rows.used, len(grid.names), found)
        kept = rows.filled > 0
    return Layout(kept, _unique(dict(enumerate(grid.names)), "Unnamed: {}", found), grid.declared)


class _Finder:
    """Suggests what to skip. `body` holds the rows that nothing speaks against, wherever the user sets the switches."""

    def __init__(self, rows: Rows, found: Suggestions) -> None:
        self.rows, self.found, self.body = rows, found, rows.used
        self.skipped = np.zeros(len(rows.filled), bool)

    def layout(self) -> Layout:
        rows, (top, named) = self.rows, self._header()
        layout = Layout((np.arange(len(rows.filled)) > top) | (rows.filled > 0))
        layout.rows[top] = not named
        self.body = self.body[self.body != top] if named else self.body
        above = [row for row in self.body[self.body < top].tolist() if named or not self._is_sparse_data(row)]
        self._offer("above", above, "Text above the table", "on")
        titles = self._titles(top, layout) if named else []
        if not len(self.body):
            raise InputError(HEADER_ONLY)
        self._offer("empty", np.flatnonzero(layout.rows & (rows.filled == 0) & ~self.skipped), "Empty rows", "on")
        self._doubt_spaces()
        self._asides(top if named else None)
        _refuse_second_table(rows, self.body)
        titles = self._fitted(titles)
        _check_lengths(rows, self.body[~self.skipped[self.body]], len(titles) if any(titles) else 0, self.found)
        columns = self._columns(titles, layout.rows & ~self.skipped)
        layout.names = _unique(columns, "Unnamed: {}" if any(titles) else "Column {1}", self.found)
        return layout

    def _doubt_spaces(self) -> None:
        is_guessed = self.found.reading.delimiter == " " and not self.found.options.delimiter
        if is_guessed and not self.rows.typed and self.rows.width < 4:
            change = Reread("delimiter", "\t", " ", ("", "", "They part the cells", "Read each line as one cell"))
            finding = "Spaces are read as delimiters, though each line could be one phrase."
            self.found.offer("phrases", change, finding, "off")

    def _offer(self, key: str, at: np.ndarray | list[int], what: str, start: Start) -> bool:
        if not len(at):
            return False
        grid, rows = self.rows.grid, self.rows
        places = first_few(
            at, lambda row: grid.place(row) + (f" ({quoted(rows.first(row)[1])})" if rows.filled[row] else "")
        )
        change = SkipRows(tuple(grid.lines[at].tolist()))
        self.skipped[at] = self.found.offer(key, change, f"{what}: {places}.", start, rows=len(at))
        if start == "on":
            self.body = self.body[~np.isin(self.body, at, kind="table")]
        return bool(self.skipped[at[0]])

    def _header(self) -> tuple[int, bool]:
        rows, chosen = self.rows, self.found.options.header_row
        if chosen:
            self.found.learn(header_row=chosen)
            if not len(at := rows.used[rows.grid.lines[rows.used] == chosen]):
                raise InputError(f"Row {chosen} is empty or past the end of the file, so it cannot be the header.")
            return int(at[0]), True
        top, named, doubtful = find_header(rows)
        line, place, named = int(rows.grid.lines[top]), rows.grid.place(top), named and chosen is None
        self.found.learn(header_row=line if named else 0)
        if named and doubtful:
            change = Reread("header_row", 0, line, ("", "", "It is the header", "Read it as data"))
            self.found.offer("header", change, f"The header is read from {place}, though it could be data.", "ask")
        elif not named and chosen is None:
            change = Reread("header_row", line, 0, ("", "", "It is data", "Use it as the header"))
            finding = f"There is no header: {place} is read as data, and the columns are numbered."
            self.found.offer("header", change, finding, "ask" if doubtful else "off")
        return top, named

    def _is_sparse_data(self, row: int) -> bool:
        """Whether a thinly filled row at the top of a table without a header fits the columns."""
        rows = self.rows
        return all(
            is_value(text) if at in rows.typed else rows.recurs(row, at) or rows.filled[row] > 1
            for at, text in rows.entries(row).items()
        )

    def _titles(self, header: int, layout: Layout) -> list[str]:
        rows = self.rows
        titles = rows.texts(header)[: rows.grid.lengths[header]]
        if orange := orange_columns(rows, header):
            if self._offer("orange", [header + 1, header + 2], "Orange’s column types and roles", "on"):
                layout.declared, layout.target = orange
            return titles
        below, start = find_subheader(rows, header)
        what = "Units or more of the header" if start == "on" else "Perhaps units or more of the header"
        if not self._offer("units", below, what, start):
            return titles
        pairs = list(zip(titles, rows.texts(below[0]), strict=False))
        fills_gaps = any(lower and not upper for upper, lower in pairs[1:])
        if fills_gaps and rows.words(below[0]) and not rows.is_rule(below[0]):
            joined = [f"{upper} {lower}".strip() if lower != "Response" else upper for upper, lower in pairs]
            finding = f"The header’s two rows together give the names {first_few(joined)}."
            return joined if self.found.offer("joined", NameColumns(tuple(joined)), finding, "on") else titles
        return titles

    def _asides(self, header: int | None) -> None:
        rows = self.rows
        again = self.body[:0] if header is None else rows.copies(header)
        again = again[again >= self.body[0]]
        self._offer("again", again, "The header again", "on")
        for key, find, what in ASIDES if rows.width > 1 and len(self.body) else ():
            ends = [*np.searchsorted(self.body, again[:SECTIONS]).tolist(), len(self.body)]
            starts = find(rows, self.body, ends)
            for start in ("on", "ask"):
                at = sorted(row for row in starts if starts[row] == start)
                for some in [[row] for row in at] if len(at) <= SEPARATE_SWITCHES else [at]:
                    self._offer(f"{key}{rows.grid.lines[some[0]]}", some, what[start], start)
        if not len(self.body):
            raise InputError(HEADER_ONLY)

    def _fitted(self, titles: list[str]) -> list[str]:
        """The names, where every row has another number of cells than the header."""
        rows, lengths, delimiter = self.rows, self.rows.grid.lengths[self.body], self.found.reading.delimiter
        cells = int(lengths.max())
        is_one_short = titles and titles[0] and lengths.min() == cells == len(titles) + 1
        if is_one_short and rows.written[cells - 1, self.body].any():
            if len(rows.grid.columns[0].take(self.body).unique()) < len(self.body):
                return titles
            finding = "Each row has one cell more than the header, so the names would start at the second column."
            on = self.found.offer("shifted", NameColumns(("", *titles)), finding, "on", warning=delimiter == ",")
            return ["", *titles] if on else [*titles, ""]
        if not any(titles[cells:]) or (rows.grid.ends_mid_line and len(self.body) == 1):
            return titles
        finding = (
            f"The header has {len(titles)} names, but no row has more than {plural(cells, 'cell')}. If a name holds "
            f"the delimiter, put it in quotes. The first names are {first_few(titles[:cells])}."
        )
        # Many programs leave out a last column that is empty.
        start: Start = "on" if delimiter != " " and len(titles) == cells + 1 else "ask"
        on = self.found.offer("names", NameColumns(tuple(titles)), finding, start, warning=start == "on")
        return titles if on else []

    def _columns(self, titles: list[str], kept: np.ndarray) -> dict[int, str]:
        """Each column's title. Those with neither title nor data come last, so that their switch moves no other."""
        rows = self.rows
        given = {at: title for at, title in enumerate(titles) if title}
        spare = [at for at in range(len(rows.written)) if at not in given and not rows.written[at, self.body].any()]
        needed = [at for at in spare if rows.written[at, kept].any()]
        if empty := tuple(at for at in spare if at not in needed):
            finding = f"Without name or values: {plural(len(empty), 'empty column')}."
            needed += [] if self.found.offer("columns", SkipColumns(empty), finding, "on") else empty
        return {at: given.get(at, "") for at in [*sorted(set(range(len(rows.written))) - set(spare)), *needed]}


ASIDES = [
    ("remark", find_remarks, {"on": "A title or footnote", "ask": "Perhaps a title"}),
    ("total", find_totals, {"on": "A total or summary of the rows above", "ask": "Perhaps a total or summary"}),
]


def _refuse_second_table(rows: Rows, body: np.ndarray) -> None:
    for row in body[np.flatnonzero(np.diff(body[:-1]) > 1)[:20] + 1].tolist():
        if not rows.is_all_words(row) or len(set((entries := rows.entries(row)).values())) < 2:
            continue
        is_no_typo = len(entries.keys() & rows.typed) > 1 or any(map(rows.repeats, entries.keys() & rows.worded))
        if is_no_typo and not any(rows.recurs(row, position, 2) for position in entries):
            raise InputError(
                f"A second table with other column names starts on {rows.grid.place(row)}. Keep one table in the "
                "file, or choose that row as the header to read the second."
            )


def _check_lengths(rows: Rows, body: np.ndarray, named: int, found: Suggestions) -> None:
    """Refuse rows whose cells cannot be matched to columns, and point out short ones."""
    grid, lengths = rows.grid, rows.grid.lengths[body]
    expected = named or int(np.bincount(lengths, minlength=1).argmax())
    if len(long := body[rows.written[expected:, body].any(axis=0)]):
        raise InputError(
            f"There are {grid.lengths[long[0]]} cells on {grid.place(long[0])}, but the table has "
            f"{plural(expected, 'column')}. Put quotes around a value that holds the delimiter, or choose "
            "another delimiter or header row."
        )
    while expected > 1 and not rows.written[expected - 1, body].any() and grid.names is None:
        expected -= 1
    if not len(short := body[lengths < expected]):
        return
    if grid.ends_mid_line and short[0] == len(grid.lines) - 1:
        raise InputError(
            f"The file looks truncated: it ends on {grid.place(short[0])} after {grid.lengths[short[0]]} of "
            f"{expected} cells. Save or download it again, or complete that line."
        )
    text = f"Some rows have fewer than {expected} cells; their last cells are read as missing"
    found.remarks.append(Note(f"{text}: {first_few(short, grid.place)}.", True))


def _unique(titles: dict[int, str], unnamed: str, found: Suggestions) -> dict[int, str]:
    """A name of its own for each column. `unnamed` is filled in with the position from 0 and from 1."""
    given = {at: " ".join(title.split()) for at, title in titles.items()}
    taken, copies, names, renamed = set(given.values()), dict[str, count](), {}, []
    for index, (at, written) in enumerate(given.items()):
        name = title = written or unnamed.format(index, index + 1)
        is_copy = title in copies or (not written and title in taken)
        numbers = copies.setdefault(title, count(2))
        if is_copy:
            name = next(other for number in numbers if (other := f"{title} ({number})") not in taken)
            renamed.append(name)
        taken.add(name)
        names[at] = name
    if renamed:
        found.remarks.append(Note(f"Duplicate column names were numbered: {first_few(renamed)}."))
    return names
