"""Rows under the header that are not data: repeated headers, totals, section titles and footnotes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, takewhile

import numpy as np

from criteria.reading import numbers
from criteria.reading.cells import matching
from criteria.reading.columns import Readings
from criteria.reading.rows import Rows, is_value, is_word

SECTIONS = 50
SUM = (
    r"(?:grand |sub-?)?totals?|totale?s?|sum|summe|gesamt|insgesamt|totaal|somme|suma|razem|итого|всего|合计|总计|合計"
)
SUMMARY = r"(?P<whole>all|overall)|(?P<mean>average|avg|mean)|median|count|min|max|std"
TOTAL = re.compile(rf"(?:(?P<sum>{SUM})|{SUMMARY})[:.]?(?: .*)?|.* (?P<part>total)", re.IGNORECASE)
COMMENT = r"(?:#|//) .*|```.*"
FOOTNOTE = rf"(?i:[*†‡©]+ ?\S.*|{COMMENT}|\(?\d+ rows?\b.*|(?:sources?|notes?|quelle|fuente|fonte)\b.*|.*:)"
REMARK = rf"{FOOTNOTE}|[^:]+: .*"


@dataclass(frozen=True, slots=True)
class Figure:
    """How a number compares with the column above it."""

    is_sum: bool
    is_mean: bool
    exceeds_all: bool


def find_asides(rows: Rows, body: np.ndarray, header: int | None) -> dict[str, np.ndarray]:
    """The rows of `body` that are not data, by what they are."""
    repeated = body[:0] if header is None else rows.copies(header)
    repeated = repeated[repeated >= body[0]]
    found: dict[str, list[int]] = {"a total": [], "a title or footnote": []}
    if rows.width > 1:
        # Totals and footnotes close a table, and the title of a stacked one stands just above its header.
        ends = np.searchsorted(body, repeated[:SECTIONS]).tolist()
        for start, end in zip([0, *(end + 1 for end in ends)], [*ends, len(body)], strict=True):
            _trim_end(rows, body[start:end], found)
        first = min(rows.entries(int(body[len(body) // 2])))
        first = first if header is None else min(first, *rows.entries(header))
        found["a title or footnote"] += _section_titles(rows, body, first)
        found["a total"] += _subtotals(rows, body, first)
    totals = np.unique(np.array(found["a total"], int))
    remarks = np.setdiff1d(np.array(found["a title or footnote"], int), totals)
    return {"a repeated header": repeated, "a total": totals, "a title or footnote": remarks}


def _trim_end(rows: Rows, section: np.ndarray, found: dict[str, list[int]]) -> None:
    for end in range(len(section) - 1, max(0, len(section) - 100), -1):
        row = int(section[end])
        if _is_total(rows, row, section[:end]):
            found["a total"].append(row)
        elif _is_footnote(rows, row) or rows.is_rule(row):
            found["a title or footnote"].append(row)
        else:
            found["a title or footnote"] += _closing_block(rows, section[: end + 1])
            return


def _closing_block(rows: Rows, section: np.ndarray) -> list[int]:
    """A legend or "key, value" lines: thin rows below a gap, under a title or with words among values."""
    most = min(rows.width - 1, max(2, rows.width // 2))
    thin = list(takewhile(lambda row: rows.filled[row] <= most, section[:0:-1][:30].tolist()))
    block = list(dropwhile(lambda row: not rows.follows_gap(row), reversed(thin)))
    return block if len(block) > 1 and (_is_footnote(rows, block[0]) or any(map(rows.is_all_words, block))) else []


def _is_footnote(rows: Rows, row: int) -> bool:
    entries = rows.entries(row)
    position, text = next(iter(entries.items()))
    if is_value(text) or rows.recurs(row, position, len(rows.copies(row))):
        return False
    usual = [other for other in rows.sample[position] if other and other != text]
    is_marked = re.fullmatch(REMARK, text) and not any(re.fullmatch(REMARK, other) for other in usual)
    if len(entries) >= rows.width:  # A sentence can hold the delimiter.
        cannot_be_data = len(entries) > rows.width or (rows.is_all_words(row) and rows.worded <= {position})
        return bool(is_marked and cannot_be_data and re.fullmatch(FOOTNOTE, text))
    is_prose = text.count(" ") >= 2 + max((other.count(" ") for other in usual), default=0)
    if len(entries) > 1:
        is_short = rows.grid.lengths[row] < rows.width or not any(map(is_value, entries.values()))
        is_pair = len(entries) == 2 and (rows.follows_gap(row) or re.fullmatch(FOOTNOTE, text))
        return bool((is_marked and (is_short or is_pair)) or (is_prose and is_short and rows.follows_gap(row)))
    if not (rows.follows_gap(row) or rows.repeats(position) or rows.grid.lengths[row] == 1):
        # Among names, a long name is no sentence: Maria de la Cruz.
        is_prose = is_prose and sum(word.islower() for word in text.split()) > 2
    is_apart = rows.follows_gap(row) and (rows.repeats(position) or rows.grid.lengths[row] == 1)
    return is_word(text) and bool(is_marked or is_prose or is_apart or position in rows.typed)


def _is_total(rows: Rows, row: int, above: np.ndarray, depth: int = 0) -> bool:
    """A label alone never decides: Total is also a company, and Average a grade."""
    entries = rows.entries(row)
    words = {position: text for position, text in entries.items() if is_word(text)}
    if not words:
        return _is_unlabelled_total(rows, row, above)
    position, text = next(iter(words.items()))
    label = TOTAL.fullmatch(text)
    if not label or rows.recurs(row, position, 1 + len(above) // 20):
        return False
    figures, says_sum = list(_each_figure(rows, row, above)), bool(label["sum"] or label["part"])
    alone = all(TOTAL.fullmatch(other) for other in words.values())
    may_sum = says_sum or label["whole"]
    may_average = (label["mean"] or label["whole"]) and len(above) * len(figures) > 2
    agreeing = sum(bool((may_sum and figure.is_sum) or (may_average and figure.is_mean)) for figure in figures)
    if agreeing and 2 * agreeing >= len(figures) and (alone or says_sum):
        return True
    if not alone:
        return False
    if position in rows.typed or rows.worded - words.keys():
        # The figures may be rounded, or sum rows that a filter has since removed.
        is_large = not figures or any(figure.exceeds_all for figure in figures)
        if (says_sum and is_large) or rows.follows_gap(row) or (position in rows.typed and rows.worded - words.keys()):
            return True
    # A mean or a count under a total belongs with it.
    return depth < 8 and len(above) > 2 and not says_sum and _is_total(rows, int(above[-1]), above[:-1], depth + 1)


def _is_unlabelled_total(rows: Rows, row: int, above: np.ndarray) -> bool:
    has_blanks = rows.filled[row] < rows.width
    if len(above) < 3 or not (has_blanks or rows.follows_gap(row) or len(above) >= 10):
        return False
    agreeing = 0
    for figure in _each_figure(rows, row, above):
        if not figure.is_sum:
            return False
        agreeing += 1
    lacks_name = rows.worded and min(rows.worded) < min(rows.entries(row))
    return agreeing >= (1 if lacks_name else 2)


def _each_figure(rows: Rows, row: int, above: np.ndarray) -> Iterator[Figure]:
    wanted = np.zeros(len(rows.filled), bool)
    wanted[above] = wanted[row] = True
    for position, text in rows.entries(row).items():
        if not numbers.NUMBER.fullmatch(text):
            continue
        cells = rows.grid.columns[position].only(wanted)
        readings = Readings.of(*numbers.parse(cells.values))
        column = cells.by_row(readings.choose(bool(readings.proves_other)))
        parts, figure = column[:-1][np.isfinite(column[:-1])], column[-1]
        if len(parts) < 2:
            continue
        places = re.search(r"[.,](\d{1,9})\D*$", text)
        rounding = 0.51 * 10.0 ** -len(places[1]) if places else 0.0
        with np.errstate(all="ignore"):
            is_sum, is_mean = np.isclose([parts.sum(), parts.mean()], figure, rtol=1e-9, atol=rounding)
        yield Figure(bool(is_sum and figure and np.count_nonzero(parts) > 1), bool(is_mean), figure > parts.max())


def _section_titles(rows: Rows, body: np.ndarray, first: int) -> list[int]:
    """Comments anywhere, and lone words in a first column of values."""
    cells = rows.grid.columns[first]
    short = body[(rows.filled[body] == 1) | (rows.grid.lengths[body] < rows.width)]
    if not len(short):
        return []
    marked = matching(cells.values, COMMENT)
    titles = short[marked[cells.codes[short]]].tolist()
    lone = short[rows.filled[short] == 1]
    if first in rows.typed:
        codes = np.unique(cells.codes[lone])
        worded = codes[[is_word(text) for text in cells.values.take(codes).to_pylist()]]
        return titles + lone[np.isin(cells.codes[lone], worded)].tolist()
    return titles + [
        int(row) for row in lone[:100] if rows.written(first, np.array([row]))[0] and _is_footnote(rows, int(row))
    ]


def _subtotals(rows: Rows, body: np.ndarray, first: int) -> list[int]:
    """Rows labelled as totals that leave every other text column empty."""
    others = rows.worded - {first}
    found = body if others else body[:0]
    for position in others:
        found = found[~rows.written(position, found)]
    if not len(found):
        return []
    cells = rows.grid.columns[first]
    labelled = matching(cells.values, rf"(?i:(?:{SUM}):?|.* total|subtotal .*)")
    # A label that also stands in complete rows is a level.
    labelled &= np.bincount(cells.codes[found], minlength=len(labelled)) == cells.counts
    return found[labelled[cells.codes[found]]].tolist()
