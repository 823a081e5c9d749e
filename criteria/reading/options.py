"""The guesses a user may overrule."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from criteria.reading.labels import sorted_levels
from criteria.settings import Choice, Context, Counts, Form, Positions, Switch, Whole, check, setting

KINDS = ("number", "category", "date", "ordered")

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, little-endian",
    "utf-16-be": "UTF-16, big-endian",
    "utf-32": "UTF-32",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift-JIS)",
    "cp949": "Korean (Windows-949)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
}
DELIMITERS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Pipe", " ": "Spaces"}


class _RepairKey(Form):
    def wanted(self, value: Any) -> str | None:
        return None if isinstance(value, str) and re.fullmatch(r"[a-z]{1,12}\d{0,9}", value) else "a repair’s key"


@dataclass(frozen=True)
class _Pairs(Form):
    """In a link, `3-category.5-date`."""

    first: Form
    second: Form
    about: str
    between: str = "."

    def wanted(self, value: Any) -> str | None:
        is_fine = isinstance(value, tuple) and all(map(self._is_pair, value))
        return None if is_fine else f"a tuple of pairs of {self.about}"

    def _is_pair(self, pair: Any) -> bool:
        is_two = isinstance(pair, tuple) and len(pair) == 2
        return is_two and not self.first.wanted(pair[0]) and not self.second.wanted(pair[1])

    def read(self, text: str, table: Context) -> tuple[tuple[Any, Any], ...]:
        pairs = (part.split("-") for part in text.split(self.between))
        return tuple((self.first.read(first, table), self.second.read(second, table)) for first, second in pairs)

    def write(self, value: tuple[tuple[Any, Any], ...], table: Context) -> str:
        return self.between.join(f"{self.first.write(a, table)}-{self.second.write(b, table)}" for a, b in value)


_KINDS = _Pairs(Whole(), Choice({kind: kind for kind in KINDS}), f"a column’s position and a kind from {KINDS}")
_ORDERS = _Pairs(Whole(), Counts(), "a column’s position and a tuple of its levels’ positions", between="_")
_SWITCHES = _Pairs(_RepairKey(), Switch(), "a repair’s key and true or false")


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """How to read a file; `None` and `()` mean "guess". It goes into links, so it holds no name or cell value.

    Positions count from 0, and are those of the columns of `Table.frame`.
    """

    encoding: str | None = setting(
        None, Choice(ENCODINGS), "Encoding", link="encoding", flag="--encoding", about="Such as utf-8 or cp1252."
    )
    delimiter: str | None = setting(
        None,
        Choice(DELIMITERS),
        "Separator",
        link="delimiter",
        flag="--delimiter",
        about=r"One of , ; | \t or a space.",
    )
    header_row: int | None = setting(
        None,
        Whole(),
        "Header line",
        link="header",
        flag="--header-row",
        about="The line that holds the column names, counted from 1. 0 means that there is none.",
    )
    sheet: int | None = setting(None, Whole(), "Sheet", link="sheet", flag="--sheet", about="Counted from 0.")
    decimal: Literal[".", ","] | None = setting(
        None,
        Choice({".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
        "Decimal mark",
        link="decimal",
        flag="--decimal",
        about="A point or a comma.",
    )
    day_first: bool | None = setting(
        None, Switch(), "Day first", link="dayfirst", flag="--day-first", about="How to read 03/04/2020."
    )
    kinds: tuple[tuple[int, str], ...] = setting((), _KINDS, "Kinds of column", link="kinds")
    missing_codes: tuple[int, ...] = setting((), Positions(), "Columns whose suspect code is missing", link="missing")
    kept_codes: tuple[int, ...] = setting((), Positions(), "Columns whose suspect code is a real value", link="kept")
    orders: tuple[tuple[int, tuple[int, ...]], ...] = setting((), _ORDERS, "Orders of levels", link="levels")
    switches: tuple[tuple[str, bool], ...] = setting((), _SWITCHES, "Repairs switched by hand", link="repairs")
    as_saved: bool = setting(False, Switch(), "Start with every repair off", link="assaved")

    def __post_init__(self) -> None:
        check(self)

    def without_positions(self) -> "ReadOptions":
        """For a new layout of the file, in which a position may be another column's or another row's."""
        return replace(self, kinds=(), missing_codes=(), kept_codes=(), orders=(), switches=())

    def with_kind(self, position: int, kind: str | None) -> "ReadOptions":
        """These options, with one column read as `kind`, or guessed again."""
        return replace(self, kinds=with_pair(self.kinds, position, kind), orders=with_pair(self.orders, position, None))

    def with_order(self, position: int, levels: Sequence[str]) -> "ReadOptions":
        """These options, with one column an ordered category. `levels` are all of its levels, lowest first."""
        rank = {level: place for place, level in enumerate(sorted_levels(levels))}
        orders = with_pair(self.orders, position, tuple(rank[level] for level in levels))
        return replace(self.with_kind(position, "ordered"), orders=orders)

    def with_missing_code(self, position: int, *, missing: bool = True) -> "ReadOptions":
        """These options, with one column's suspect code read as missing, or as a value again."""
        positions = {*self.missing_codes, position} if missing else set(self.missing_codes) - {position}
        kept = tuple(other for other in self.kept_codes if other != position)
        return replace(self, missing_codes=tuple(sorted(positions)), kept_codes=kept)


def with_pair(pairs: tuple[tuple[Any, Any], ...], key: Any, value: Any) -> tuple[tuple[Any, Any], ...]:
    """Sorted pairs, with `value` for `key`. None takes the key out."""
    return tuple(sorted(pair for pair in {**dict(pairs), key: value}.items() if pair[1] is not None))
