"""Which row names the columns, and which rows under it still describe them."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from itertools import islice, pairwise, takewhile

import numpy as np

from criteria.reading.options import Kind
from criteria.reading.rows import MISSING, Rows, is_value, is_word

LEAD_ROWS = 100
UNITS = "units or descriptions"
YEAR = re.compile(r"(?:19|20)\d\d")
ORANGE_KINDS: dict[str, Kind | None] = {"c": "number", "continuous": "number", "d": "category", "discrete": "category"}
ORANGE_KINDS |= dict.fromkeys(["s", "string", "text", "t", "time", ""])
ORANGE_ROLE = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|\S+=\S+)(?: |$))*")


@dataclass(frozen=True, slots=True)
class Header:
    """The row in question, whether it names the columns, and whether the file leaves that open."""

    row: int
    found: bool
    doubtful: bool = False


@dataclass(frozen=True, slots=True)
class Subheader:
    """Rows between the header and the data, and what they declare."""

    rows: tuple[int, ...] = ()
    holds: str = ""
    kinds: dict[int, Kind] = field(default_factory=dict)
    target: int | None = None
    may_be_header: bool = False


def find_header(rows: Rows) -> Header:
    lead = [int(row) for row in rows.used[:LEAD_ROWS]]
    start = next((index for index, row in enumerate(lead) if not _is_preamble(rows, row)), 0)
    for index in range(start + 1, min(start + 12, len(lead) - 1)):
        if _supersedes(rows, lead[index], lead[start:index]):
            start = index
    if start + 2 < len(lead) and _completes(rows, lead[start + 1], lead[start]):
        return Header(lead[start + 1], found=True)
    header = _judge(rows, lead[start])
    if header.found:
        return header
    # The header may leave some columns unnamed, and so look like a title.
    for index in reversed(range(start)):
        if rows.follows_gap(lead[index + 1]):
            break
        if rows.filled[lead[index]] > max(1, rows.width // 3) and (above := _judge(rows, lead[index])).found:
            return above
    return header


def _is_preamble(rows: Rows, row: int) -> bool:
    """Whether the row has the shape of a title, a comment or a "key, value" line."""
    filled, texts = rows.filled[row], rows.texts(row)
    if filled == rows.width - 1 > 0 and not texts[0] and rows.written(0, rows.used[-1:]).all():
        return False  # The header of a table saved with its index.
    is_comment = re.match(r"#(?: \w+ |$)", texts[0]) and not (texts[0] == "#" and filled == rows.width)
    return bool(filled * 2 <= rows.width or filled <= 2 < rows.width or is_comment or rows.is_rule(row))


def _supersedes(rows: Rows, row: int, above: list[int]) -> bool:
    """Whether this row is a better header than the rows above it, none of which is data."""
    names = len(set(rows.entries(row).values()))
    if names < rows.width - 1 or rows.texts(row) == rows.texts(above[0]):
        return False
    if not (rows.is_all_words(row) if rows.typed else _judge(rows, row) == Header(row, found=True)):
        return False
    if rows.follows_gap(row) and _are_details(rows, above, rows.grid.lengths[row]):
        return True
    if rows.typed:
        return all(_is_caption(rows, other, names) for other in above)
    return all(len(set(rows.entries(other).values())) < names - 1 for other in above)


def _completes(rows: Rows, row: int, upper: int) -> bool:
    """Whether this is the lower row of a header with merged cells: it repeats some names, and fills in the rest."""
    shared = [at for at, text in rows.entries(upper).items() if text == rows.texts(row)[at]]
    is_fuller = rows.filled[row] > rows.filled[upper] and rows.is_all_words(upper)
    return bool(shared and is_fuller) and not any(rows.recurs(row, at, 2) for at in shared)


def _are_details(rows: Rows, block: list[int], length: int) -> bool:
    """Whether the rows above a gap are prose or "key, value" lines, and not a first table with its header."""
    fits = all(rows.filled[row] <= 2 or rows.grid.lengths[row] != length for row in block)
    has_data = any(is_value(text) for row in block[1:] for text in rows.texts(row))
    if not rows.typed and len(block) == 1 and rows.filled[block[0]] == rows.width:
        return any(map(is_value, rows.texts(block[0])))  # Otherwise it is the header, set off by an empty line.
    return len(block) < 8 and fits and not (has_data and rows.is_all_words(block[0]))


def _is_caption(rows: Rows, row: int, names: int) -> bool:
    """Whether the row is a title with delimiters in it, or names groups of columns."""
    texts = list(rows.entries(row).values())
    if len(texts) > rows.width and names == rows.width:
        return True
    return len(set(texts)) < names and ((is_word(texts[0]) and len(texts) < names) or not any(map(is_value, texts)))


def _judge(rows: Rows, row: int) -> Header:
    entries, copies = rows.entries(row), _copies(rows, row)
    typed = {position: text for position, text in entries.items() if position in rows.typed}
    values = {at: text for at, text in typed.items() if rows.fits(at, text)}
    others = (at for at, text in typed.items() if at not in values and text.lower() not in MISSING)
    new_words = (at for at in others if not rows.recurs(row, at, copies))
    words = len(list(islice(new_words, max(1, len(values)))))
    if words and words >= len(values):
        return Header(row, found=True)
    recurring = [text for position, text in entries.items() if rows.recurs(row, position, copies)]
    # A name is what its column never holds again, though the column's other words repeat.
    new = [text for at, text in entries.items() if rows.repeats(at) and not rows.recurs(row, at, copies)]
    if values:
        named = words > 0 or any(map(is_word, new))
        numbered = _is_series(rows, values, after_words=named) and 2 * len(recurring) < len(entries)
        return Header(row, found=numbered, doubtful=numbered or words > 0)
    fewer, more = sorted((len(new), len(recurring)))
    by_chance = all(len(text) == 1 for text in recurring) and any(len(text) > 2 for text in new)
    return Header(row, found=len(new) >= len(recurring) or by_chance, doubtful=2 * fewer >= more)


def _copies(rows: Rows, row: int) -> int:
    """How often the row would occur as a header. Frequent or adjacent copies are duplicate rows of data."""
    copies = rows.copies(row)
    return len(copies) if np.all(np.diff(copies) > (1 if rows.is_all_words(row) else 4)) else 1


def _is_series(rows: Rows, values: dict[int, str], *, after_words: bool) -> bool:
    """Whether numbers count up as names do: 0, 1, 2, or wavelengths, or years above what are not years."""
    texts = list(values.values())
    if not all(re.fullmatch(r"\d{1,4}(?:\.\d{1,4})?", text) for text in texts):
        return False
    steps = {Decimal(right) - Decimal(left) for left, right in pairwise(texts)}
    is_even = len(steps) == 1 and steps != {0}
    if all(map(YEAR.fullmatch, texts)):
        above_years = all(YEAR.fullmatch(text) for at in values for text in rows.sample[at] if is_value(text))
        return not above_years and (is_even or len(set(texts)) == len(texts) > 2)
    counts_up = steps == {1} and (texts[0] == "0" or (after_words and texts[0] == "1"))
    return counts_up or (is_even and len(texts) > (2 if after_words else 4))


def find_subheader(rows: Rows, header: int) -> Subheader:
    below = rows.used[rows.used > header][:3].tolist()
    if not below:
        return Subheader()
    row = below[0]
    if rows.is_rule(row):
        return Subheader((row,), "a drawn line")
    if orange := _orange(rows, row):
        return orange
    if units := tuple(takewhile(partial(_are_units, rows), below[:-1])):
        return Subheader(units, UNITS, may_be_header=bool(rows.filled[row] >= rows.width))
    return Subheader()


def _orange(rows: Rows, row: int) -> Subheader | None:
    """Orange's .tab files give each column's type on the second line and its role on the third."""
    if row + 1 >= len(rows.filled):
        return None
    types, roles = rows.texts(row), rows.texts(row + 1)
    if not all(text in ORANGE_KINDS or " " in text for text in types) or not all(map(ORANGE_ROLE.fullmatch, roles)):
        return None
    named = [position for position, text in enumerate(types) if text and text in ORANGE_KINDS]
    is_new = named and all(
        not rows.recurs(row, position, 1 + (roles[position] == types[position])) for position in named
    )
    if not is_new and not ("class" in roles and "" in roles and not rows.recurs(row + 1, roles.index("class"))):
        return None
    kinds = {position: kind for position, text in enumerate(types) if (kind := ORANGE_KINDS.get(text, "category"))}
    target = next((position for position, role in enumerate(roles) if {"class", "c"} & set(role.split())), None)
    return Subheader((row, row + 1), "Orange's column types and roles", kinds, target)


def _are_units(rows: Rows, row: int) -> bool:
    """Whether the row holds no value, and nothing that its columns hold elsewhere."""
    entries = rows.entries(row)
    words = {position: text for position, text in entries.items() if is_word(text)}
    if any(map(is_value, entries.values())) or any(rows.recurs(row, position) for position in words):
        return False
    if not words:
        return set(entries.values()) == {"-"} and entries.keys() <= rows.typed
    units = {text for position, text in words.items() if position in rows.typed}
    return len(units) > 1 or all(at in rows.typed or text[0] + text[-1] in ("()", "[]") for at, text in words.items())
