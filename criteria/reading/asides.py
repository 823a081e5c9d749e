"""Rows under the header that are not data: repeated headers, totals, section titles and footnotes."""

import re

import numpy as np

from criteria.reading import numbers
from criteria.reading.grid import matching
from criteria.reading.rows import Rows, is_value, is_word

SUM = (
    r"(?:grand |sub-?)?totals?|totale?s?|sum|summe|gesamt|insgesamt|totaal|somme|suma|razem|итого|всего|合计|总计|合計"
)
SUMMARY = r"all|overall|average|avg|mean|median|count|min|max|std"
TOTAL = re.compile(rf"(?:(?P<sum>{SUM})|{SUMMARY})[:.]?(?: .*)?|.* (?P<part>total)", re.IGNORECASE)
REMARK = r"(?i:[*†‡©]+ ?\S.*|(?:#|//) .*|```.*|\(?\d+ rows?\b.*|(?:sources?|notes?|quelle|fuente|fonte)\b.*|[^:]+: .*)"


def find_asides(rows: Rows, body: np.ndarray, header: int | None) -> dict[str, np.ndarray]:
    """The rows of `body` that are not data, by what they are."""
    repeated = np.array([], int) if header is None else np.intersect1d(rows.copies(header)[1:], body[1:])
    found: dict[str, list[int]] = {"a total": [], "a title or footnote": []}
    if rows.width > 1:
        # Totals and footnotes close a table, and the title of a stacked one stands just above its header.
        ends = np.searchsorted(body, repeated[:1000]).tolist()
        for start, end in zip([0, *(end + 1 for end in ends)], [*ends, len(body)], strict=True):
            _trim_end(rows, body[start:end], found)
        first = min(rows.entries(int(body[len(body) // 2])))
        first = first if header is None else min(first, *rows.entries(header))
        found["a title or footnote"] += _section_titles(rows, body, first)
        found["a total"] += _subtotals(rows, body, first)
    return {"a repeated header": repeated} | {what: np.unique(np.array(at, int)) for what, at in found.items()}


def _trim_end(rows: Rows, section: np.ndarray, found: dict[str, list[int]]) -> None:
    for end in range(len(section) - 1, max(0, len(section) - 100), -1):
        row = int(section[end])
        if _is_total(rows, row, section[:end]):
            found["a total"].append(row)
        elif _is_footnote(rows, row) or rows.is_rule(row):
            found["a title or footnote"].append(row)
        else:
            return


def _is_footnote(rows: Rows, row: int) -> bool:
    entries = rows.entries(row)
    position, text = next(iter(entries.items()))
    if len(entries) >= rows.width or is_value(text) or rows.occurrences(row, position) > max(1, len(rows.copies(row))):
        return False
    usual = [other for other in rows.sample[position] if other and other != text]
    is_marked = re.fullmatch(rf"{REMARK}|.*:", text) and not any(re.fullmatch(REMARK, other) for other in usual)
    is_prose = text.count(" ") >= 2 + max((other.count(" ") for other in usual), default=0)
    if len(entries) > 1:
        is_short = rows.grid.lengths[row] < rows.width or not any(map(is_value, entries.values()))
        return bool(
            (is_marked and (is_short or len(entries) == 2)) or (is_prose and is_short and rows.follows_gap(row))
        )
    return is_word(text) and bool(is_marked or is_prose or position in rows.typed or rows.follows_gap(row))


def _is_total(rows: Rows, row: int, above: np.ndarray) -> bool:
    """A label alone never decides: Total is also a company, and Average a grade."""
    entries = rows.entries(row)
    words = {position: text for position, text in entries.items() if is_word(text)}
    figures = [position for position, text in entries.items() if numbers.NUMBER.fullmatch(text)]
    text_columns = {position for position, texts in enumerate(rows.sample) if any(texts)} - rows.typed
    if not words:
        needed = 1 if text_columns else 2
        is_apart = bool(text_columns) or len(entries) < rows.width or rows.follows_gap(row) or len(above) > 9
        return (
            is_apart
            and len(figures) >= needed
            and len(above) > 2
            and all(_adds_up(rows, row, above, at) for at in figures)
        )
    position, text = next(iter(words.items()))
    label = TOTAL.fullmatch(text)
    if not label or rows.occurrences(row, position) > 1 + len(above) // 20:
        return False
    alone = all(TOTAL.fullmatch(other) for other in words.values())
    if alone and position in rows.typed and (rows.typed | text_columns) - entries.keys():
        return True
    if alone and (label["sum"] or label["part"] or rows.follows_gap(row)) and text_columns - words.keys():
        return True
    agreeing = sum(_adds_up(rows, row, above, at, or_mean=alone and not label["sum"]) for at in figures)
    return agreeing > 0 and 2 * agreeing >= len(figures) and (alone or bool(label["sum"]))


def _adds_up(rows: Rows, row: int, above: np.ndarray, position: int, *, or_mean: bool = False) -> bool:
    cells = rows.grid.columns[position]
    for reading in numbers.parse(cells.values):
        parts, figure = reading[cells.codes[above]], reading[cells.codes[row]]
        parts = parts[np.isfinite(parts)]
        if len(parts) < 2 or not np.isfinite(figure):
            continue
        places = re.search(r"[.,](\d{1,9})\D*$", cells.text(row))
        rounding = 0.51 * 10.0 ** -len(places[1]) if places else 0.0
        is_sum = np.count_nonzero(parts) > 1 and figure and np.isclose(parts.sum(), figure, rtol=1e-9, atol=rounding)
        if is_sum or (or_mean and np.isclose(parts.mean(), figure, rtol=1e-9, atol=rounding)):
            return True
    return False


def _section_titles(rows: Rows, body: np.ndarray, first: int) -> list[int]:
    """Comments anywhere, and lone words in a first column of values."""
    cells = rows.grid.columns[first]
    short = body[(rows.filled[body] == 1) | (rows.grid.lengths[body] < rows.width)]
    if not len(short):
        return []
    marked = matching(cells.values, r"(?:#|//) .*|```.*")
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
    others = [at for at, texts in enumerate(rows.sample) if at != first and at not in rows.typed and any(texts)]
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
