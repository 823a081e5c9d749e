"""The guesses a user may overrule."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

from criteria.errors import InputError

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


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """How to read a file; `None` and `()` mean "guess". It goes into links, so it holds no name or cell value.

    `header_row` counts lines or sheet rows from 1, and 0 means no header. `sheet` counts from 0, as do the
    positions in `kinds` and `missing_codes`, which are those of the columns of `Table.frame`.
    """

    encoding: str | None = None
    delimiter: str | None = None
    header_row: int | None = None
    sheet: int | None = None
    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None
    kinds: tuple[tuple[int, Kind], ...] = ()
    missing_codes: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        menus = {"encoding": ENCODINGS, "delimiter": DELIMITERS, "decimal": ".,", "day_first": (True, False)}
        for name, menu in menus.items():
            if getattr(self, name) not in (None, *menu):
                self._refuse(name, "one of " + ", ".join(map(repr, menu)))
        for name in ("header_row", "sheet"):
            if getattr(self, name) is not None and not _is_position(getattr(self, name)):
                self._refuse(name, "a whole number, 0 or more")
        if not (isinstance(self.kinds, tuple) and all(map(_is_kind_at_position, self.kinds))):
            self._refuse("kinds", f"a tuple of (column position, kind) pairs, with kinds from {KINDS}")
        if not (isinstance(self.missing_codes, tuple) and all(map(_is_position, self.missing_codes))):
            self._refuse("missing_codes", "a tuple of column positions")

    def with_kind(self, position: int, kind: Kind) -> "ReadOptions":
        """These options, with one column read as `kind`."""
        return replace(self, kinds=tuple(sorted({**dict(self.kinds), position: kind}.items())))

    def with_missing_code(self, position: int, *, missing: bool = True) -> "ReadOptions":
        """These options, with one column's suspect code read as missing, or as a value again."""
        positions = {*self.missing_codes, position} if missing else set(self.missing_codes) - {position}
        return replace(self, missing_codes=tuple(sorted(positions)))

    def _refuse(self, name: str, wanted: str) -> None:
        raise InputError(f"The reading option {name} is {getattr(self, name)!r}. It must be {wanted}.")


def _is_position(value: object) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and value >= 0


def _is_kind_at_position(pair: object) -> bool:
    return isinstance(pair, tuple) and len(pair) == 2 and _is_position(pair[0]) and pair[1] in KINDS
