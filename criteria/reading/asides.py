"""Rows under the header that may not be data: totals, section titles and footnotes."""

import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile

import numpy as np

from criteria.reading.cells import ColumnCells, matching
from criteria.reading.kinds import number_guess
from criteria.reading.numbers import NUMBER
from criteria.reading.rows import Rows, is_value, is_word
from criteria.reading.table import Start

MOST_ROWS = 2000
LAST_ROWS = 30
SUM = (
    r"(?:grand |sub-?)?totals?|totale?s?|sum|summe|gesamt|insgesamt|totaal|somme|suma|razem|итого|всего|合计|总计|合計"
)
SUM_LABEL = rf"(?i:\s*(?:(?:{SUM})[:.]?(?: .*)?|.* total)\s*)"
MEAN_LABEL = r"(?i:(?:all|overall|average|avg|mean|median|count|min|max|std)[:.]?)"
COMMENT = r"(?:#|//) .*|```.*"
FOOTNOTE = rf"(?is:[*†‡©]+ ?\S.*|{COMMENT}|\(?\d+ rows?\b.*|(?:sources?|notes?|quelle|fuente|fonte) ?:.*)"


def find_remarks(rows: Rows, body: np.ndarray, ends: list[int]) -> dict[int, Start]:
    """Titles and footnotes. `ends` are the places in `body` where a section of the table ends."""
    found: dict[int, Start] = {}
    first, thin = min(rows.sample, default=0), min(rows.width - 1, max(2, rows.width // 2))
    for row in body[(rows.filled[body] == 1) | (rows.grid.lengths[body] < rows.width)][:MOST_ROWS].tolist():
        position, text = rows.first(row)
        is_title = rows.filled[row] == 1 and position <= first and is_word(text)
        is_apart = rows.follows_gap(row) and (rows.repeats(position) or rows.grid.lengths[row] == 1)
        if re.fullmatch(COMMENT, text) or (is_title and is_apart):
            found[row] = "on"
        elif is_title and position in rows.typed:
            found[row] = "on" if rows.width > 2 else "ask"
    for end in ends:
        upwards = body[max(1, end - LAST_ROWS) : end][::-1].tolist()
        for row in takewhile(lambda row: row in found or _is_footnote(rows, row), upwards):
            found[row] = "on" if _is_footnote(rows, row) else found[row]
        # A legend, or "key, value" lines: thin rows below a gap.
        closing = list(takewhile(lambda row: row in found or rows.filled[row] <= thin, upwards))
        block = list(dropwhile(lambda row: not rows.follows_gap(row), reversed(closing)))
        if len(block) > 1 and (block[0] in found or any(map(rows.is_all_words, block))):
            found.update(dict.fromkeys(block, "on"))
    return found


def _is_footnote(rows: Rows, row: int) -> bool:
    position, text = rows.first(row)
    if rows.is_rule(row):
        return True
    if not is_word(text) or rows.recurs(row, position):
        return False
    usual = [other for other in rows.sample.get(position, []) if other != text]
    has_values = any(is_value(cell) for at, cell in rows.entries(row).items() if at in rows.typed)
    if re.fullmatch(FOOTNOTE, text) and not any(re.fullmatch(FOOTNOTE, other) for other in usual):
        return rows.grid.lengths[row] != rows.width or not has_values
    # Among names, a long name is no sentence: Maria de la Cruz.
    is_long = text.count(" ") >= 2 + max((other.count(" ") for other in usual), default=0)
    is_prose = is_long and sum(word.islower() for word in text.split()) > 2
    is_apart = rows.follows_gap(row) and (is_long or ":" in text)
    return bool(rows.filled[row] <= min(2, rows.width - 1) and (is_apart or (is_prose and not has_values)))


def find_totals(rows: Rows, body: np.ndarray, ends: list[int]) -> dict[int, Start]:
    """Rows that are named as totals or look like them. Only their figures can prove it: Total is also a company."""
    labels = _labelled(rows, body, ends)
    figures, found, start = _Figures(rows, body, list(labels)), dict[int, Start](), 0
    for place, label in labels.items():
        row = int(body[place])
        section = max((end for end in ends if end <= place), default=0)
        has_blanks = any(not rows.written[at, row] for at in rows.worded) or rows.first(row)[0] in rows.typed
        says_sum = not label or re.fullmatch(SUM_LABEL, label) or label.lower() in ("all", "overall")
        sums = says_sum and any(figures.agree(place, since, "sum", label) for since in {0, section, start})
        # A mean can fit by chance: Good 3, Poor 1, Average 2.
        is_mean = label and (has_blanks or place - section > 8) and figures.agree(place, section, "mean", label)
        if sums or is_mean or (label and found.get(int(body[place - 1])) == "on" and _closes(place, ends, labels)):
            found[row], start = "on", place + 1
        elif label and (has_blanks or _closes(place, ends, labels)):
            found[row] = "ask"
    return found


def _closes(place: int, ends: list[int], labels: dict[int, str]) -> bool:
    return all(later in labels for later in range(place, min(end for end in ends if end > place)))


def _labelled(rows: Rows, body: np.ndarray, ends: list[int]) -> dict[int, str]:
    """The places in `body` at which a total may stand, each with its label, if it has one."""
    places = {place for end in ends for place in range(max(2, end - 8), end)}
    first = min(rows.sample, default=0)
    lacks_words = ~np.asarray(rows.written[list(rows.worded)].all(axis=0))
    named = body if first in rows.worded else body[lacks_words[body]]
    named = named[matching(rows.grid.columns[first].take(named).fill_null(""), SUM_LABEL)]
    places.update(np.searchsorted(body, named[:MOST_ROWS]).tolist())
    labels = {}
    for place in sorted(places - {0}):
        row = int(body[place])
        words = list(rows.words(row).items())
        if not words and place + 1 in ends and (rows.filled[row] < rows.width or rows.follows_gap(row) or place >= 10):
            labels[place] = ""
        elif words and re.fullmatch(f"{SUM_LABEL}|{MEAN_LABEL}", words[0][1]):
            is_level = rows.recurs(row, words[0][0], len(ends)) and rows.filled[row] >= rows.width
            if not is_level or words[0][1].lower().startswith("sub"):
                labels[place] = words[0][1]
    return labels


class _Figures:
    """The numbers of a table's columns, read when a total is first held against them."""

    def __init__(self, rows: Rows, body: np.ndarray, totals: list[int]) -> None:
        self.rows, self.body = rows, body
        self.is_part = ~np.isin(np.arange(len(body)), totals, kind="table" if totals else None)
        self._columns: dict[int, np.ndarray] = {}

    def agree(self, place: int, since: int, how: str, label: str) -> bool:
        """Whether half of the row's figures, or all if it has no label, are sums or means of the rows above it."""
        if label:
            fits = list(self._compared(place, since, how))
            return any(fits) and 2 * sum(fits) >= len(fits)
        leading = len(list(takewhile(bool, self._compared(place, since, how))))
        return place - since > 2 and leading > 1 and all(self._compared(place, since, how))

    def _compared(self, place: int, since: int, how: str) -> Iterator[bool]:
        for at, text in self.rows.entries(int(self.body[place])).items():
            if at in self.rows.typed and NUMBER.fullmatch(text):
                if at not in self._columns:
                    cells = ColumnCells(self.rows.grid.columns[at].take(self.body))
                    self._columns[at] = cells.by_row(cells.read(number_guess(cells).form))
                parts, figure = self._columns[at][since:place][self.is_part[since:place]], self._columns[at][place]
                parts = parts[np.isfinite(parts)]
                places = re.search(r"[.,](\d{1,9})\D*$", text)
                rounding = 0.51 * 10.0 ** -len(places[1]) if places else 0.51 * bool((parts % 1).any())
                with np.errstate(all="ignore"):
                    result = parts.sum() / (len(parts) if how == "mean" else 1)
                is_telling = np.count_nonzero(parts) > 1 or (len(parts) == 1 and since > 0)
                yield bool(is_telling and np.isclose(result, figure, rtol=1e-9, atol=rounding))
