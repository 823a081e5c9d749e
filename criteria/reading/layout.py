"""Where in a grid the table lies: its named columns, and the rows that could be skipped."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from criteria.errors import InputError
from criteria.formats import plural
from criteria.reading.asides import find_remarks, find_totals
from criteria.reading.grid import Grid
from criteria.reading.header import find_header, find_subheader, orange_columns
from criteria.reading.repairs import Reread, Reshape, SkipRows
from criteria.reading.replay import ColumnReading
from criteria.reading.rows import Rows, is_word
from criteria.reading.table import Start, Suggestions, first_few

HEADER_ONLY = "The file has a header but no rows of data. Add rows, or choose another file."
SECTIONS = 50
SEPARATE_SWITCHES = 12
ASIDES = {"remark": (find_remarks, "title or footnote"), "total": (find_totals, "total or summary of the rows above")}
NAMING = Reshape(("These names are not used.", "These names are used.", "Do not use them", "Use them"))
SKIPPING = Reshape(("Kept, after the other columns.", "Skipped.", "Keep", "Skip"))


@dataclass(frozen=True, eq=False)
class Layout:
    """The table within a grid, before any row is skipped. Columns go by their places in the grid."""

    rows: np.ndarray
    """Which rows of the grid belong to it."""
    names: dict[int, str]
    declared: dict[int, ColumnReading]
    target: int | None = None


def find_layout(grid: Grid, found: Suggestions) -> Layout:
    if grid.names is None:
        return _Finder(Rows(grid), found).layout()
    kept = np.ones(len(grid.lines), bool)
    if found.reading.format == "arff":
        rows = Rows(grid)
        _check_lengths(rows, rows.used, len(grid.names), found)
        kept = rows.filled > 0
    return Layout(kept, _unique(dict(enumerate(grid.names)), found), grid.declared)


class _Finder:
    """Suggests what to skip. `body` holds the rows that nothing speaks against, wherever the user sets the switches."""

    def __init__(self, rows: Rows, found: Suggestions) -> None:
        self.rows, self.found, self.body = rows, found, rows.used
        self.skipped = np.zeros(len(rows.filled), bool)

    def layout(self) -> Layout:
        rows, (top, named) = self.rows, self._header()
        inside = rows.filled > 0
        inside[top:], inside[top] = True, not named
        self.body = np.flatnonzero(inside & (rows.filled > 0))
        above = [row for row in rows.used[rows.used < top].tolist() if named or not _is_sparse_data(rows, row)]
        self._offer("above", above, "Text above the table", "on")
        titles, orange = [], None
        if named:
            titles, orange = rows.texts(top)[: rows.grid.lengths[top]], orange_columns(rows, top)
            if not orange:
                titles = self._subheader(top, titles)
            elif not self._offer("orange", [top + 1, top + 2], "Orange’s column types and roles", "on"):
                orange = None
        self._offer("empty", np.flatnonzero(inside & (rows.filled == 0) & ~self.skipped), "Empty rows", "on")
        self._asides(rows.copies(top) if named else self.body[:0])
        _refuse_second_table(rows, self.body)
        titles = self._fitted(titles)
        _check_lengths(rows, self.body[~self.skipped[self.body]], len(titles), self.found)
        names = _unique(self._columns(titles, inside & ~self.skipped), self.found)
        return Layout(inside, names, *(orange or ({}, None)))

    def _offer(self, key: str, at: np.ndarray | list[int], what: str, start: Start) -> bool:
        if not len(at):
            return False
        change = SkipRows(tuple(self.rows.grid.lines[at].tolist()))
        on = self.found.offer(key, change, f"{what}: {first_few(at, self.rows.describe)}.", start, rows=len(at))
        self.skipped[at] = on
        if start == "on":
            self.body = self.body[~np.isin(self.body, at, kind="table")]
        if not len(self.body):
            raise InputError(HEADER_ONLY)
        return on

    def _header(self) -> tuple[int, bool]:
        rows, chosen = self.rows, self.found.options.header_row
        if not len(rows.used):
            raise InputError("The file is empty: none of its cells holds anything.")
        if chosen and chosen not in rows.grid.lines[rows.used]:
            raise InputError(f"Row {chosen} is empty or past the end of the file, so it cannot be the header.")
        top, named, doubtful = (
            (int(np.searchsorted(rows.grid.lines, chosen)), True, False) if chosen else find_header(rows)
        )
        line, place, named = int(rows.grid.lines[top]), rows.grid.place(top), named and chosen != 0
        self.found.learn(header_row=line if named else 0)
        if named and top == rows.used[-1]:
            raise InputError(HEADER_ONLY)
        if named and doubtful:
            change = Reread("header_row", 0, line, ("It is the header", "Read it as data"))
            self.found.offer("header", change, f"The header is read from {place}, though it could be data.", "ask")
        elif not named and chosen is None:
            change = Reread("header_row", line, 0, ("It is data", "Use it as the header"))
            finding = f"There is no header: {place} is read as data, and the columns are numbered."
            self.found.offer("header", change, finding, "ask" if doubtful else "off")
        return top, named

    def _subheader(self, header: int, titles: list[str]) -> list[str]:
        """The names, completed by the row under the header if that fills their gaps."""
        below, start = find_subheader(self.rows, header)
        what = "Units or more of the header" if start == "on" else "Perhaps units or more of the header"
        if not self._offer("units", below, what, start) or self.rows.is_rule(below[0]):
            return titles
        pairs = list(zip(titles, self.rows.texts(below[0]), strict=False))
        if not any(lower.strip(":-") and not upper for upper, lower in pairs[1:]):
            return titles
        if any(upper and upper == lower for upper, lower in pairs):  # Cells that are merged down both rows.
            joined = [lower or upper for upper, lower in pairs]
        else:
            joined = [upper if lower == "Response" else f"{upper} {lower}".strip() for upper, lower in pairs]
        finding = f"The header’s two rows together give the names {first_few(joined)}."
        return joined if self.found.offer("joined", NAMING, finding, "on") else titles

    def _asides(self, headers: np.ndarray) -> None:
        again = headers[headers >= self.body[0]]
        self._offer("again", again, "The header again", "on")
        for key, (find, what) in ASIDES.items() if self.rows.width > 1 else ():
            starts = find(
                self.rows, self.body, [*np.searchsorted(self.body, again[:SECTIONS]).tolist(), len(self.body)]
            )
            for start in sorted(set(starts.values()), reverse=True):
                at = sorted(row for row in starts if starts[row] == start)
                finding = f"A {what}" if start == "on" else f"Perhaps a {what}"
                for some in [[row] for row in at] if len(at) <= SEPARATE_SWITCHES else [at]:
                    self._offer(f"{key}{self.rows.grid.lines[some[0]]}", some, finding, start)

    def _fitted(self, titles: list[str]) -> list[str]:
        """The names, where every row has another number of cells than the header."""
        grid, delimiter = self.rows.grid, self.found.reading.delimiter
        cells, fewest = int(grid.lengths[self.body].max()), grid.lengths[self.body].min()
        is_one_short = titles and titles[0] and fewest == cells == len(titles) + 1
        if is_one_short and self.rows.written[cells - 1, self.body].any() and not self.rows.repeats(0):
            finding = "Each row has one cell more than the header, so the names would start at the second column."
            on = self.found.offer("shifted", NAMING, finding, "on", warning=delimiter == ",")
            return ["", *titles] if on else [*titles, ""]
        if not any(titles[cells:]) or (grid.ends_mid_line and len(self.body) == 1):
            return titles
        finding = (
            f"The header has {len(titles)} names, but no row has more than {plural(cells, 'cell')}. If a name holds "
            f"the delimiter, put it in quotes. The first names are {first_few(titles[:cells])}."
        )
        # Many programs leave out a last column that is empty.
        start: Start = "on" if delimiter != " " and len(titles) == cells + 1 else "ask"
        return titles if self.found.offer("names", NAMING, finding, start, warning=start == "on") else []

    def _columns(self, titles: list[str], kept: np.ndarray) -> dict[int, str]:
        """Each column's title. Those with neither title nor data come last, so that their switch moves no other."""
        written, given = self.rows.written, dict(enumerate(titles))
        columns = {at: given.get(at, "") for at in range(len(written)) if given.get(at) or written[at, self.body].any()}
        spare = [at for at in range(len(written)) if at not in columns]
        empty = [at for at in spare if not written[at, kept].any()]
        finding = f"Without name or values: {plural(len(empty), 'empty column')}."
        if empty and self.found.offer("columns", SKIPPING, finding, "on"):
            spare = [at for at in spare if at not in empty]
        return columns | dict.fromkeys(spare, "")


def _is_sparse_data(rows: Rows, row: int) -> bool:
    """Whether a thinly filled row at the top of a table without a header fits the columns."""
    entries = rows.entries(row)
    return not any(is_word(entries[at]) for at in rows.typed & entries.keys()) and (len(entries) > 1 or rows.fits(row))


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
    found.remark(f"{text}: {first_few(short, grid.place)}.", attention=True)


def _unique(titles: dict[int, str], found: Suggestions) -> dict[int, str]:
    """A name of its own for each column."""
    unnamed = "Unnamed: {0}" if any(titles.values()) else "Column {1}"
    given = [" ".join(title.split()) or unnamed.format(at, at + 1) for at, title in enumerate(titles.values())]
    taken, uses, names = set(given), Counter[str](), []
    for title in given:
        uses[title] += 1
        while uses[title] > 1 and f"{title} ({uses[title]})" in taken:
            uses[title] += 1
        names.append(f"{title} ({uses[title]})" if uses[title] > 1 else title)
    if renamed := [name for name in names if name not in taken]:
        found.remark(f"Duplicate column names were numbered: {first_few(renamed)}.")
    return dict(zip(titles, names, strict=True))
