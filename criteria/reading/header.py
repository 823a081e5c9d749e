"""Which row names the columns, and which rows under it still describe them."""

import re
from decimal import Decimal
from itertools import pairwise

import numpy as np

from criteria.reading.dates import DATE
from criteria.reading.numbers import PLAIN, SIGN, UNIT
from criteria.reading.replay import ColumnReading
from criteria.reading.rows import Rows, is_value, is_word
from criteria.reading.table import Start

LEAD_ROWS = 100
TITLE_ROWS = 8
YEAR = re.compile(r"(?:19|20)\d\d")
QUESTION = re.compile(r'\w \w+\?$|^(?:Open-Ended )?Response$|^\{"ImportId"')
UNIT_CELL = re.compile(rf"[(\[{{].*[)\]}}]|.*\?|{SIGN}|{UNIT}|\S+/\S+")
ORANGE_TYPE = re.compile(r"c|continuous|d|discrete|s|string|text|t|time|.* .*|")
ORANGE_ROLE = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|\S+=\S+)(?: |$))*")


def find_header(rows: Rows) -> tuple[int, bool, bool]:
    """The table's first row, whether it names the columns, and whether the file leaves that open."""
    lead = rows.used[:LEAD_ROWS].tolist()
    start = next((index for index, row in enumerate(lead) if not _is_thin(rows, row)), 0)
    for index in range(start + 1, min(start + TITLE_ROWS, len(lead) - 1)):
        if _are_titles(rows, lead[start:index], lead[index]) and _judge(rows, lead[index]) == (True, False):
            start = index
    named, doubtful = _judge(rows, lead[start])
    # The header may leave some columns unnamed, and so look like a title.
    above = lead[start] - 1
    if not named and start and rows.filled[above] > max(1, rows.width // 3) and _judge(rows, above)[0]:
        return above, *_judge(rows, above)
    return lead[start], named, doubtful


def _is_thin(rows: Rows, row: int) -> bool:
    """Whether the row has the shape of a title, a comment or a "key, value" line."""
    filled, (position, text) = int(rows.filled[row]), rows.first(row)
    if filled == rows.width - 1 > 0 and position == 1 and rows.written[0, rows.used[-1]]:
        return False  # The header of a table saved with its index.
    is_comment = re.match(r"#(?: \w+ |$)", text) and not (text == "#" and filled == rows.width)
    return bool(filled * 2 <= rows.width or filled <= 2 < rows.width or is_comment or rows.is_rule(row))


def _are_titles(rows: Rows, block: list[int], header: int) -> bool:
    """Whether well-filled rows give way to a later one: as prose, export details, or the names of column groups."""
    if rows.has_values(header) or (rows.is_all_words(block[0]) and any(map(rows.has_values, block))):
        return False
    upper, lower = (list(rows.entries(row).values()) for row in (block[0], header))
    has_cell_too_many = rows.grid.lengths[header] > np.median(rows.grid.lengths[rows.used[rows.used > header][:9]])
    if len(set(lower)) < len(lower) - 1 or rows.filled[header] < rows.width - 1 or has_cell_too_many:
        return False
    is_ragged = all(rows.grid.lengths[block] != rows.grid.lengths[header])
    if rows.follows_gap(header) and upper != lower and (is_ragged or max(rows.filled[block]) <= 2):
        return bool(is_ragged or rows.typed or any(map(is_value, upper)))
    # Among words alone, a first row of data has names enough too.
    has_fewer = len(set(upper)) < len(set(lower)) - (0 if rows.typed else 1) and not any(map(is_value, upper))
    is_prose = is_ragged and rows.typed and len(upper) != len(lower) and rows.filled[header] >= rows.width
    return len(block) == 1 and bool(has_fewer or is_prose)


def _judge(rows: Rows, row: int) -> tuple[bool, bool]:
    """Whether the row names the columns, and whether that is in doubt. A name is unlike the rest of its column."""
    entries = {at: text for at, text in rows.entries(row).items() if at in rows.sample} or rows.entries(row)
    # Frequent or adjacent copies are duplicate rows of data, not a header that comes again.
    again = rows.copies(row)
    copies = len(again) if np.all(np.diff(again) > (1 if rows.is_all_words(row) else 4)) else 1
    values = {at: text for at, text in entries.items() if at in rows.typed and _fits(text, rows.sample[at])}
    recurring = {at for at in entries if rows.recurs(row, at, copies)}
    new = [at for at in entries.keys() - values.keys() - recurring if is_word(entries[at]) or is_value(entries[at])]
    above_values = len(rows.typed.intersection(new))
    if above_values >= max(1, len(values)):
        return True, False
    above_levels = sum(map(rows.repeats, new))
    if values:
        is_named = 2 * len(recurring) < len(entries) and _counts_up(rows, values, above_values + above_levels > 0)
        return is_named, is_named or above_values > 0
    fewer, more = sorted((above_levels, len(recurring)))
    return above_levels >= len(recurring), 2 * fewer >= more


def _fits(text: str, column: list[str]) -> bool:
    """Whether a cell is a value like those of its column, and not a date or a percentage above plain numbers."""
    own, *others = ((bool(DATE.fullmatch(cell)), cell[-1:].isalpha() or cell[-1:] == "%") for cell in [text, *column])
    return is_value(text) and (not any(own) or own in others)


def _counts_up(rows: Rows, values: dict[int, str], beside_names: bool) -> bool:
    """Whether numbers count up as names do: 0, 1, 2, or wavelengths, or years above what are not years."""
    texts = list(values.values())
    if not all(re.fullmatch(r"\d{1,4}(?:\.\d{1,4})?", text) for text in texts):
        return False
    steps = {Decimal(right) - Decimal(left) for left, right in pairwise(texts)}
    if len(texts) > 1 and 0 not in steps and all(map(YEAR.fullmatch, texts)):
        return not all(YEAR.fullmatch(text) for at in values for text in rows.sample[at] if is_value(text))
    is_long = len(texts) > (2 if beside_names else 4)
    return (steps == {1} and texts[0] == "0") or (is_long and len(steps) == 1 and 0 not in steps)


def find_subheader(rows: Rows, header: int) -> tuple[list[int], Start]:
    """The rows under the header that may hold units or a survey's questions, and whether the data proves it."""
    below = rows.used[rows.used > header][:4].tolist()[:-1]
    starts = [*(_as_subheader(rows, row, header) for row in below), "off"]
    proven = next(count for count, start in enumerate(starts) if start != "on")
    return (below[:1], "ask") if starts[0] == "ask" else (below[:proven], "on")


def _as_subheader(rows: Rows, row: int, header: int) -> Start:
    """Such a row holds no value, and nothing that its columns hold elsewhere."""
    entries, names = rows.entries(row), rows.entries(header)
    if all(re.fullmatch(r":?-+:?|[-=_+]{3,}", text) for text in entries.values()):  # As in Markdown, or "no unit".
        return "off" if any(rows.recurs(row, at, 3) for at in rows.worded.intersection(entries)) else "on"
    words = {at: text for at, text in entries.items() if at in rows.sample and is_word(text)}
    named = {at for at, text in words.items() if text == names.get(at)}
    if any(rows.recurs(row, at, 2 if at in named else 1) for at in words):
        return "off"
    if named and len(entries) > len(names):  # The lower half of a header with merged cells.
        return "on"
    if any(map(is_value, entries.values())):
        return "off"
    asks = [
        at for at in words if QUESTION.search(words[at]) and sum(map(bool, map(QUESTION.search, rows.sample[at]))) < 3
    ]
    units = [text for at, text in words.items() if at in rows.typed]
    is_survey = (asks or len(named) > 1) and (units or any(map(rows.repeats, words)))
    # A row of data has a name or a label beside its missing figures.
    if is_survey or any(map(UNIT_CELL.fullmatch, units)) or len(units) == len(words) > 1:
        return "on"
    return "ask" if units else "off"


def orange_columns(rows: Rows, header: int) -> tuple[dict[int, ColumnReading], int | None] | None:
    """What an Orange file's second and third lines declare: the columns' kinds, and the target's position."""
    if header + 2 >= len(rows.filled) or not all(map(ORANGE_TYPE.fullmatch, rows.entries(header + 1).values())):
        return None
    types, roles = rows.texts(header + 1), rows.texts(header + 2)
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
