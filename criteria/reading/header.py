"""Which row names the columns, and which rows under it still describe them."""

import re
from decimal import Decimal
from itertools import islice, pairwise, takewhile

import numpy as np

from criteria.reading.dates import DATE
from criteria.reading.numbers import PLAIN, SIGN, UNIT
from criteria.reading.replay import ColumnReading
from criteria.reading.rows import Rows, is_value, is_word
from criteria.reading.table import Start

LEAD_ROWS = 100
YEAR = re.compile(r"(?:19|20)\d\d")
QUESTION = re.compile(r"\w \w+\?$|^(?:Open-Ended )?Response$")
ORANGE_TYPE = re.compile(r"c|continuous|d|discrete|s|string|text|t|time|.* .*|")
ORANGE_ROLE = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|\S+=\S+)(?: |$))*")


def find_header(rows: Rows) -> tuple[int, bool, bool]:
    """The table's first row, whether it names the columns, and whether the file leaves that open."""
    lead = rows.used[:LEAD_ROWS].tolist()
    start = next((index for index, row in enumerate(lead) if not _is_preamble(rows, row)), 0)
    gaps = [index for index in range(start + 1, min(start + 8, len(lead) - 1)) if rows.follows_gap(lead[index])]
    start = next((index for index in reversed(gaps) if _are_details(rows, lead[start:index], lead[index])), start)
    while start + 2 < len(lead) and _is_caption(rows, lead[start], lead[start + 1]):
        start += 1
    if start + 2 < len(lead) and _completes(rows, lead[start + 1], lead[start]):
        return lead[start + 1], True, False
    named, doubtful = _judge(rows, lead[start])
    # The header may leave some columns unnamed, and so look like a title.
    above = lead[start] - 1
    if not named and start and rows.filled[above] > max(1, rows.width // 3) and _judge(rows, above)[0]:
        return above, *_judge(rows, above)
    return lead[start], named, doubtful


def _is_preamble(rows: Rows, row: int) -> bool:
    """Whether the row has the shape of a title, a comment or a "key, value" line."""
    filled, (position, text) = int(rows.filled[row]), rows.first(row)
    if filled == rows.width - 1 > 0 and position == 1 and rows.written[0, rows.used[-1]]:
        return False  # The header of a table saved with its index.
    is_comment = re.match(r"#(?: \w+ |$)", text) and not (text == "#" and filled == rows.width)
    return bool(filled * 2 <= rows.width or filled <= 2 < rows.width or is_comment or rows.is_rule(row))


def _names(rows: Rows, row: int) -> int:
    return len(set(rows.entries(row).values()))


def _could_be_header(rows: Rows, row: int) -> bool:
    is_named = rows.is_all_words(row) if rows.typed else _judge(rows, row) == (True, False)
    return is_named and _names(rows, row) >= rows.width - 1


def _are_details(rows: Rows, block: list[int], header: int) -> bool:
    """Whether the rows above a gap are prose or "key, value" lines, and not a first table with its header."""
    if rows.entries(header) == rows.entries(block[0]) or not _could_be_header(rows, header):
        return False
    if not rows.typed and len(block) == 1 and rows.filled[block[0]] == rows.width:
        return any(map(is_value, rows.texts(block[0])))  # Otherwise it is the header, set off by an empty line.
    fits = all(rows.filled[row] <= 2 or rows.grid.lengths[row] != rows.grid.lengths[header] for row in block)
    has_data = any(is_value(text) for row in block[1:] for text in rows.texts(row))
    return fits and not (has_data and rows.is_all_words(block[0]))


def _is_caption(rows: Rows, row: int, below: int) -> bool:
    """Whether the row is a title with delimiters in it, or names groups of the columns that the next row names."""
    if rows.filled[below] > rows.width:
        return False
    upper = rows.entries(row)
    if not is_word(rows.first(row)[1]) or not _could_be_header(rows, below):
        return False
    if not rows.typed:
        return _names(rows, row) < _names(rows, below) - 1
    is_title = rows.grid.lengths[row] != rows.grid.lengths[below] and _names(rows, below) == rows.width != len(upper)
    return is_title or (_names(rows, row) < _names(rows, below) and not any(map(is_value, upper.values())))


def _completes(rows: Rows, row: int, upper: int) -> bool:
    """Whether this is the lower row of a header with merged cells: it repeats some names, and fills in the rest."""
    shared = [at for at, text in rows.entries(upper).items() if text == rows.entries(row).get(at)]
    is_fuller = rows.filled[row] > rows.filled[upper] and rows.is_all_words(upper)
    return bool(shared and is_fuller) and not any(rows.recurs(row, at, 2) for at in shared)


def _judge(rows: Rows, row: int) -> tuple[bool, bool]:
    """Whether the row names the columns, and whether that is in doubt."""
    entries = {at: text for at, text in rows.entries(row).items() if at in rows.sample} or rows.entries(row)
    # Frequent or adjacent copies are duplicate rows of data, not a header that comes again.
    again = rows.copies(row)
    copies = len(again) if np.all(np.diff(again) > (1 if rows.is_all_words(row) else 4)) else 1
    values = {at: text for at, text in entries.items() if at in rows.typed and _fits(text, rows.sample[at])}
    others = (at for at, text in entries.items() if at in rows.typed - values.keys())
    worded = (at for at in others if (is_word(entries[at]) or is_value(entries[at])))
    words = len(list(islice((at for at in worded if not rows.recurs(row, at, copies)), max(1, len(values)))))
    if words and words >= len(values):
        return True, False
    recurring = [text for at, text in entries.items() if rows.recurs(row, at, copies)]
    # A name is what its column never holds again, though the column's other words repeat.
    new = [text for at, text in entries.items() if rows.repeats(at) and not rows.recurs(row, at, copies)]
    if values:
        named = words > 0 or any(map(is_word, new))
        numbered = _is_series(rows, values, after_words=named) and 2 * len(recurring) < len(entries)
        return numbered, numbered or words > 0
    fewer, more = sorted((len(new), len(recurring)))
    by_chance = all(len(text) == 1 for text in recurring) and any(len(text) > 2 for text in new)
    return len(new) >= len(recurring) or by_chance, 2 * fewer >= more


def _fits(text: str, column: list[str]) -> bool:
    """Whether a cell is a value like those of its column, and not a date or a percentage above plain numbers."""
    own, *others = ((bool(DATE.fullmatch(cell)), cell[-1:].isalpha() or cell[-1:] == "%") for cell in [text, *column])
    return is_value(text) and (not any(own) or own in others)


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


def find_subheader(rows: Rows, header: int) -> tuple[list[int], Start]:
    """The rows under the header that may hold units or a survey's questions, and whether the data proves it."""
    below = rows.used[rows.used > header][:4].tolist()[:-1]
    for count, row in enumerate(below, 1):
        if all(text.startswith('{"ImportId"') for text in rows.entries(row).values()):  # Qualtrics' last header row.
            return below[:count], "on"
    # A drawn line, as in a Markdown table, or dashes for "no unit".
    is_drawn = below and all(re.fullmatch(r":?-+:?|[-=_+]{3,}", text) for text in rows.entries(below[0]).values())
    if is_drawn and not any(rows.recurs(below[0], at, 3) for at in rows.worded.intersection(rows.entries(below[0]))):
        return below[:1], "on"
    found = list(takewhile(lambda row: _describes(rows, row, header), below))
    proven = list(takewhile(lambda row: _cannot_be_data(rows, row, header), found))
    return (proven, "on") if proven else (found[:1], "ask")


def _describes(rows: Rows, row: int, header: int) -> bool:
    """Whether the row holds no value, and nothing that its columns hold elsewhere."""
    words, names = rows.words(row), rows.entries(header)
    if not words or any(map(is_value, rows.entries(row).values())):
        return False
    is_new = not any(rows.recurs(row, at, 1 + (text == names.get(at))) for at, text in words.items())
    return is_new and bool(rows.typed.intersection(words) or _asks(rows, row, header))


def _asks(rows: Rows, row: int, header: int) -> bool:
    """Whether the row is worded as a survey's second header: questions above answers, or the names again."""
    entries, names = rows.entries(row), rows.entries(header)
    asking = [at for at in rows.sample if QUESTION.search(entries.get(at, ""))]
    has_question = any(sum(map(bool, map(QUESTION.search, rows.sample[at]))) <= 1 for at in asking)
    has_names = sum(text == names.get(at) for at, text in entries.items()) > 1
    return (has_question or has_names) and any(rows.repeats(at) for at in rows.sample if at in entries)


def _cannot_be_data(rows: Rows, row: int, header: int) -> bool:
    words = rows.words(row)
    units = {text for at, text in words.items() if at in rows.typed}
    is_marked = [re.fullmatch(rf"[(\[{{].*[)\]}}]|.*\?|{SIGN}|{UNIT}|\S+/\S+", text) for text in units]
    if _asks(rows, row, header) or (units and all(is_marked)):
        return True
    # A row of data has a name or a label beside its missing figures.
    return len(units) > 1 and (any(is_marked) or not rows.worded.intersection(words))


def orange_columns(rows: Rows, header: int) -> tuple[dict[int, ColumnReading], int | None] | None:
    """What an Orange file's second and third lines declare: the columns' kinds, and the target's position."""
    if header + 2 >= len(rows.filled) or not all(map(ORANGE_TYPE.fullmatch, types := rows.texts(header + 1))):
        return None
    roles = rows.texts(header + 2)
    named = [at for at, text in enumerate(types) if text and " " not in text]
    is_new = named and not any(rows.recurs(header + 1, at, 1 + (roles[at] == types[at])) for at in named)
    has_class = "class" in roles and "" in roles and not rows.recurs(header + 2, roles.index("class"))
    if not all(map(ORANGE_ROLE.fullmatch, roles)) or not (is_new or has_class):
        return None
    declared = {at: ColumnReading("", PLAIN) for at, text in enumerate(types) if text in ("c", "continuous")}
    for at, text in enumerate(types):
        levels = [level.replace("\\ ", " ") for level in re.split(r"(?<!\\) +", text)] if " " in text else []
        if levels or text in ("d", "discrete", "s", "string", "text"):
            declared[at] = ColumnReading("", levels=tuple(levels))
    return declared, next((at for at, role in enumerate(roles) if {"class", "c"} & set(role.split())), None)
