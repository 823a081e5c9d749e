"""What the rows of a grid look like, for telling headers, titles and totals from data."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from criteria.reading.cells import PADDING, ends_in_digit, lengths, mask, subset
from criteria.reading.dates import DATE, SPAN
from criteria.reading.grid import Grid, each_column
from criteria.reading.labels import MISSING_AMONG_NUMBERS
from criteria.reading.numbers import NUMBER

SAMPLE_ROWS = 24
SAMPLE_COLUMNS = 100
# A cell of nothing but delimiters is what is left of empty columns in a file that was saved twice.
FILLER = f"{PADDING}\u00a0,;|"


def is_value(text: str) -> bool:
    """Whether a cell is a number, a date, a time or a boolean."""
    return any(shape.fullmatch(text) for shape in (NUMBER, DATE, SPAN)) or text.lower() in ("true", "false")


def is_word(text: str) -> bool:
    return text.lower() not in MISSING_AMONG_NUMBERS and not is_value(text)


def _written(column: pa.Array) -> np.ndarray:
    written = ends_in_digit(column)
    if not written.all():
        written[~written] = lengths(pc.utf8_trim(subset(column, ~written).fill_null("NA"), FILLER)) > 0
    return written


class Rows:
    """A grid of text seen row by row. Counts cover every row; text is fetched only for the few rows in question."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.written = np.array(each_column(_written, grid.columns, len(grid.lines)))
        """By column, then row."""
        self.filled = self.written.sum(axis=0, dtype=np.int16 if len(grid.columns) < 2**15 else np.int32)
        self.used = np.flatnonzero(self.filled)
        self.width = int(np.percentile(self.filled[self.used[:10_000]], 75, method="higher")) if len(self.used) else 0
        """How many cells a well-filled row has."""
        self._entries: dict[int, dict[int, str]] = {}
        full = self.used[self.filled[self.used] * 2 > self.width][1:]
        chosen = full[:: max(1, len(full) // SAMPLE_ROWS)]
        held = np.flatnonzero(self.written[:, chosen].any(axis=1))[:SAMPLE_COLUMNS].tolist()
        self.sample = {at: [(text or "").strip() for text in grid.columns[at].take(chosen).to_pylist()] for at in held}
        values = {at: sum(map(is_value, texts)) - sum(map(is_word, texts)) for at, texts in self.sample.items()}
        self.typed = {at for at in held if values[at] > 0}
        """The sampled columns that mostly hold values."""
        self.worded = set(held) - self.typed

    def entries(self, row: int) -> dict[int, str]:
        """A row's filled cells by column, trimmed."""
        if row not in self._entries:
            cells = ((at, self.grid.columns[at][row].as_py()) for at in np.flatnonzero(self.written[:, row]).tolist())
            self._entries[row] = {at: (text or "NA").strip(f"{PADDING}\u00a0") for at, text in cells}
        return self._entries[row]

    def words(self, row: int) -> dict[int, str]:
        """The words that a row has in the sampled columns."""
        texts = ((at, self.grid.columns[at][row].as_py() or "") for at in self.sample if self.written[at, row])
        return {at: text.strip() for at, text in texts if is_word(text.strip())}

    def texts(self, row: int) -> list[str]:
        return [self.entries(row).get(at, "") for at in range(len(self.grid.columns))]

    def first(self, row: int) -> tuple[int, str]:
        return next(iter(self.entries(row).items()))

    def same(self, row: int, position: int, among: np.ndarray | None = None) -> np.ndarray:
        """The rows that hold in this column what `row` holds."""
        column = self.grid.columns[position]
        equal = mask(pc.equal(column if among is None else column.take(among), column[row]).fill_null(False))
        return np.flatnonzero(equal) if among is None else among[equal]

    def recurs(self, row: int, position: int, beyond: int = 1) -> bool:
        return len(self.same(row, position)) > beyond

    def repeats(self, position: int) -> bool:
        """Whether a column's values tend to recur, as levels do and names do not."""
        rows = self.used[:2000]
        return len(self.grid.columns[position].take(rows).unique()) - 1 <= 0.75 * (len(rows) - 1)

    def copies(self, row: int) -> np.ndarray:
        """The rows that repeat this row's filled cells, itself included."""
        first, *others = self.entries(row)
        same = self.same(row, first)
        for position in others:
            same = self.same(row, position, same) if len(same) > 1 else same
        return same

    def follows_gap(self, row: int) -> bool:
        return row > 0 and not self.filled[row - 1]

    def is_rule(self, row: int) -> bool:
        """Whether the row is a drawn line."""
        return all(re.fullmatch(r"[-=_+]{3,}", text) for text in self.entries(row).values())

    def is_all_words(self, row: int) -> bool:
        """Whether the row has words where the table has values, and no values there."""
        cells = [text for position, text in self.entries(row).items() if position in self.typed]
        return any(map(is_word, cells)) and not any(map(is_value, cells))
