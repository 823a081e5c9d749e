"""What the rows of a grid look like, for telling headers, titles and totals from data."""

import re
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from criteria.reading.cells import Cells, ends_in_digit
from criteria.reading.dates import DATE
from criteria.reading.grid import Grid, each_column
from criteria.reading.labels import MISSING_AMONG_NUMBERS, TRUTHS
from criteria.reading.numbers import NUMBER

MISSING = frozenset(MISSING_AMONG_NUMBERS)
SAMPLE_ROWS = 24
RULE = re.compile(r"[-=_+]{3,}")
MARKDOWN_RULE = re.compile(rf"{RULE.pattern}|:?-+:?")


def is_value(text: str) -> bool:
    """Whether a cell is a number, a date or a boolean."""
    return bool(NUMBER.fullmatch(text) or DATE.fullmatch(text)) or text.lower() in TRUTHS


def is_word(text: str) -> bool:
    return text.lower() not in MISSING and not is_value(text)


def _form(text: str) -> tuple[bool, bool]:
    return bool(DATE.fullmatch(text)), text.endswith("%")


def _is_written(cells: Cells) -> np.ndarray:
    # A cell of nothing but delimiters is what is left of empty columns in a file that was saved twice.
    written = ends_in_digit(cells.values)
    written[~written] = pc.binary_length(pc.ascii_trim(cells.values.filter(~written), ",;| ")).to_numpy() > 0
    return written


class Rows:
    """A grid seen row by row. Counts cover every row; text is fetched only for the few rows in question."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._written = list(each_column(lambda at: _is_written(grid.columns[at]), len(grid.columns), len(grid.lines)))
        self.filled = np.full(len(grid.lines), len(grid.columns), np.int32)
        for position, written in enumerate(self._written):
            if not written.all():
                self.filled -= ~self.written(position)
        self.used = np.flatnonzero(self.filled)
        self._texts: dict[int, list[str]] = {}

    def written(self, position: int, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Which rows have something in this column."""
        return self._written[position].take(self.grid.columns[position].codes[rows])

    def texts(self, row: int) -> list[str]:
        if row not in self._texts:
            self._texts[row] = [
                cells.text(row) if self._written[position][cells.codes[row]] else ""
                for position, cells in enumerate(self.grid.columns)
            ]
        return self._texts[row]

    def entries(self, row: int) -> dict[int, str]:
        """A row's filled cells by column."""
        return {position: text for position, text in enumerate(self.texts(row)) if text}

    def recurs(self, row: int, position: int, beyond: int = 1) -> bool:
        """Whether what this row holds in a column is found in more than `beyond` of its rows."""
        return self.grid.columns[position].occurs(row, more_than=beyond)

    def fits(self, position: int, text: str) -> bool:
        """Whether a cell is a value like those of its column, and not a date or a percentage above plain numbers."""
        form = _form(text)
        return is_value(text) and (not any(form) or any(_form(other) == form for other in self.sample[position]))

    def repeats(self, position: int) -> bool:
        """Whether a column's values tend to recur, as levels do and names do not."""
        return len(self.grid.columns[position].values) - 1 <= 0.75 * (len(self.used) - 1)

    def copies(self, row: int) -> np.ndarray:
        """The rows that repeat this row's filled cells, itself included."""
        same = self.used
        for position in self.entries(row):
            if len(same) > 1:
                same = self.grid.columns[position].same_as(row, same)
        return same

    def follows_gap(self, row: int) -> bool:
        return row > 0 and not self.filled[row - 1]

    def is_rule(self, row: int) -> bool:
        """Whether the row is a drawn line, as under the header of a Markdown table."""
        rule = MARKDOWN_RULE if self.grid.reading.delimiter == "|" else RULE
        return all(rule.fullmatch(text) for text in self.entries(row).values())

    @cached_property
    def width(self) -> int:
        """How many cells a well-filled row has."""
        filled = np.sort(self.filled[self.used[:10_000]])
        return int(filled[len(filled) * 3 // 4])

    @cached_property
    def sample(self) -> list[list[str]]:
        """Each column's cells in some well-filled rows from all over the table, the first of those rows aside."""
        full = self.used[self.filled[self.used] * 2 > self.width][1:]
        chosen = full[:: max(1, len(full) // SAMPLE_ROWS)]
        return [cells.values.take(cells.codes[chosen]).to_pylist() for cells in self.grid.columns]

    @cached_property
    def typed(self) -> frozenset[int]:
        """The columns that mostly hold numbers, dates or booleans."""
        present = ([text for text in texts if text.lower() not in MISSING] for texts in self.sample)
        return frozenset(
            position for position, texts in enumerate(present) if 2 * sum(map(is_value, texts)) > len(texts)
        )

    @cached_property
    def worded(self) -> frozenset[int]:
        """The columns that mostly hold words."""
        return frozenset(position for position, texts in enumerate(self.sample) if any(texts)) - self.typed

    def is_all_words(self, row: int) -> bool:
        """Whether the row has words where the table has values, and no values there."""
        cells = [text for position, text in self.entries(row).items() if position in self.typed]
        return any(map(is_word, cells)) and not any(map(is_value, cells))
