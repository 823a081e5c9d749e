"""Rows under the header that may not be data: totals, section titles and footnotes.

`body` holds the rows of the table, and `ends` the places in it where a section ends.
"""

import re
from functools import cache
from itertools import takewhile

import numpy as np

from criteria.reading.cells import ColumnCells, ends_in_digit, matching, subset
from criteria.reading.kinds import number_guess
from criteria.reading.numbers import NUMBER
from criteria.reading.rows import Rows, is_word
from criteria.reading.table import Start

MOST_ROWS = 2000
LAST_ROWS = 30
SUM = "(?:grand |sub-?)?totals?|totale?s?|sum|summe|gesamt|insgesamt|totaal|somme|suma|razem|итого|всего|合计|总计|合計"
SUM_LABEL = rf"(?i:\s*(?:(?:{SUM})[:.]?(?: .*)?|.* total)\s*)"
SUMMARY_LABEL = rf"{SUM_LABEL}|(?i:(?:all|overall|average|avg|mean|median|count|min|max|std)[:.]?)"
MARKED = re.compile(
    r"(?is)(?:#|//) .*|```.*|[*†‡©]+ ?\w.*|\(?\d+ rows?\b.*|(?:sources?|notes?|quelle|fuente|fonte) ?:.*"
)


def find_remarks(rows: Rows, body: np.ndarray, ends: list[int]) -> dict[int, Start]:
    """Titles, footnotes and legends, looked for among thin rows and at the end of each section."""
    thin = body[(rows.filled[body] == 1) | (rows.grid.lengths[body] < rows.width)][:MOST_ROWS].tolist()
    found: dict[int, Start] = {row: "on" for row in thin if _is_marked(rows, row) or _is_title(rows, row)}
    for end in ends:
        upwards = body[max(1, end - LAST_ROWS) : end][::-1].tolist()
        for row in reversed(list(takewhile(lambda row: _is_marked(rows, row) or _is_unlike(rows, row), upwards))):
            is_legend = rows.filled[row] == 2 and found.get(row - 1) == "on"
            found[row] = "on" if row in found or is_legend or _is_marked(rows, row) or _is_prose(rows, row) else "ask"
    return found


def _is_marked(rows: Rows, row: int) -> bool:
    """Whether the row is a drawn line, or starts as a comment or a footnote does, unlike the rest of its column."""
    position, text = rows.first(row)
    if not MARKED.fullmatch(text) or any(map(MARKED.fullmatch, set(rows.sample.get(position, [])) - {text})):
        return rows.is_rule(row)
    return rows.grid.lengths[row] != rows.width or not rows.fits(row)


def _is_unlike(rows: Rows, row: int) -> bool:
    """Whether the row is a few words that the columns do not otherwise hold."""
    return rows.filled[row] <= min(2, rows.width - 1) and is_word(rows.first(row)[1]) and not rows.fits(row)


def _is_prose(rows: Rows, row: int) -> bool:
    """Whether the row is a sentence, far longer than its column's cells. Maria de la Cruz is none."""
    position, text = rows.first(row)
    usual = max((other.count(" ") for other in rows.sample.get(position, [])), default=0)
    return rows.filled[row] == 1 and text.count(" ") >= usual + 2 and sum(map(str.islower, text.split())) > 2


def _is_title(rows: Rows, row: int) -> bool:
    """Whether a word stands alone in the first column: among numbers, or after a gap and among other levels."""
    position, text = rows.first(row)
    if rows.filled[row] > 1 or position > min(rows.sample, default=0) or not is_word(text):
        return False
    if position in rows.typed and rows.width > 2:
        return True
    if not rows.follows_gap(row) or rows.grid.lengths[row] == 1:
        return rows.follows_gap(row)
    # Where every row follows a gap, one more sets nothing apart.
    return not rows.follows_gap(row - 2) and rows.repeats(position) and not rows.recurs(row, position)


def find_totals(rows: Rows, body: np.ndarray, ends: list[int]) -> dict[int, Start]:
    """Rows that are named as totals or look like them. Only their figures can prove it: Total is also a company."""

    @cache
    def numbers(at: int) -> np.ndarray:
        cells = ColumnCells(rows.grid.columns[at].take(body))
        return cells.by_row(cells.read(number_guess(cells).form))

    def adds_up(place: int, since: int) -> bool:
        """Whether half of the row's figures, or all if it has no label, are sums of the rows above it."""
        row, parts = int(body[place]), since + np.flatnonzero(is_part[since:place])
        figures = [(at, text) for at, text in rows.entries(row).items() if at in rows.typed and NUMBER.fullmatch(text)]
        fits = (_is_sum(text, numbers(at)[place], numbers(at)[parts]) for at, text in figures)
        if labels[place]:
            return 2 * sum(fits) >= max(len(figures), 1) and (len(parts) > 1 or since > 0)
        return len(parts) > 2 and len(figures) > 1 and all(fits)

    labels, found, previous = _labelled(rows, body, ends), dict[int, Start](), 0
    is_part = np.ones(len(body), bool)
    is_part[list(labels)] = False
    for place, label in labels.items():
        row, section = int(body[place]), max((end for end in ends if end <= place), default=0)
        has_blanks = not rows.written[list(rows.worded), row].all() or rows.first(row)[0] in rows.typed
        is_last = all(later in labels for later in range(place, min(end for end in ends if end > place)))
        says_sum = re.fullmatch(f"{SUM_LABEL}|(?i:all|overall)|", label)
        if says_sum and any(adds_up(place, since) for since in sorted({0, section, previous}, reverse=True)):
            found[row], previous = "on", place + 1
        elif label and (has_blanks or is_last):
            found[row] = "ask"
    return found


def _labelled(rows: Rows, body: np.ndarray, ends: list[int]) -> dict[int, str]:
    """The places in `body` at which a total may stand, each with its label, if it has one."""
    places = {place for end in ends for place in range(max(2, end - 8), end)}
    first = rows.grid.columns[min(rows.sample, default=0)].take(body)
    is_worded = ~ends_in_digit(first)
    is_named = matching(subset(first, is_worded).fill_null(""), SUM_LABEL)
    places.update(np.flatnonzero(is_worded)[is_named][:MOST_ROWS].tolist())
    labels = {}
    for place in sorted(places - {0}):
        row = int(body[place])
        at, label = next(((at, text) for at, text in rows.entries(row).items() if is_word(text)), (0, ""))
        if not label and place + 1 in ends and (rows.filled[row] < rows.width or rows.follows_gap(row) or place >= 10):
            labels[place] = ""
        elif re.fullmatch(SUMMARY_LABEL, label):
            is_level = rows.recurs(row, at, len(ends)) and rows.filled[row] >= rows.width
            if not is_level or label.lower().startswith("sub"):
                labels[place] = label
    return labels


def _is_sum(text: str, figure: float, parts: np.ndarray) -> bool:
    """Whether a figure is the sum of the parts, as far as its text gives it."""
    parts = parts[np.isfinite(parts)]
    if np.count_nonzero(parts) < min(2, len(parts)) or not len(parts):
        return False
    places = re.search(r"[.,](\d{1,9})\D*$", text)
    rounding = 0.51 * 10.0 ** -len(places[1]) if places else 0.51
    with np.errstate(all="ignore"):
        return bool(np.isclose(parts.sum(), figure, rtol=1e-9, atol=rounding if places or (parts % 1).any() else 0))
