"""The guesses a user may overrule."""

from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from criteria.settings import Choice, Context, Form, Positions, Switch, Whole, check, read_count, setting

Kind = Literal["number", "category", "date"]
KINDS: tuple[Kind, ...] = get_args(Kind)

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


class _KindsByPosition(Form):
    """`3-category.5-date`."""

    def wanted(self, value: Any) -> str | None:
        is_fine = isinstance(value, tuple) and all(map(_is_kind_at_position, value))
        return None if is_fine else f"a tuple of (column position, kind) pairs, with kinds from {KINDS}"

    def read(self, text: str, table: Context) -> tuple[tuple[int, str], ...]:
        return tuple((read_count(position), kind) for position, kind in (part.split("-") for part in text.split(".")))

    def write(self, value: tuple[tuple[int, str], ...], table: Context) -> str:
        return ".".join(f"{position}-{kind}" for position, kind in value)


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
    kinds: tuple[tuple[int, Kind], ...] = setting((), _KindsByPosition(), "Kinds of column", link="kinds")
    missing_codes: tuple[int, ...] = setting((), Positions(), "Columns whose suspect code is missing", link="missing")
    kept_codes: tuple[int, ...] = setting((), Positions(), "Columns whose suspect code is a real value", link="kept")

    def __post_init__(self) -> None:
        check(self)

    def with_kind(self, position: int, kind: Kind) -> "ReadOptions":
        """These options, with one column read as `kind`."""
        return replace(self, kinds=tuple(sorted({**dict(self.kinds), position: kind}.items())))

    def with_missing_code(self, position: int, *, missing: bool = True) -> "ReadOptions":
        """These options, with one column's suspect code read as missing, or as a value again."""
        positions = {*self.missing_codes, position} if missing else set(self.missing_codes) - {position}
        return replace(self, missing_codes=tuple(sorted(positions)))


def _is_kind_at_position(pair: object) -> bool:
    return isinstance(pair, tuple) and len(pair) == 2 and not Whole().wanted(pair[0]) and pair[1] in KINDS
