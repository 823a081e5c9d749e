"""Dates, times of day and durations in the usual spellings. Every pattern is matched in lower case."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from criteria.reading.cells import lengths, mask, matching, subset, translated

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
ZONES = {"z": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3}
ZONES |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_NAME = rf"(?P<name>{'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_NTH = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_SECONDS = r"(?P<second>[0-5]\d(?:[.,]\d+)?)"
_CLOCK = rf"(?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d)(?::{_SECONDS})?(?: ?(?P<half>[ap])\.?m\.?)?"
_OFFSET = r"(?:(?:(?P<west>-)|\+)(?P<zone_hour>[01]?\d):?(?P<zone_minute>[0-5]\d)?)?"
_ZONE = rf" ?(?P<zone>{'|'.join(ZONES)})?{_OFFSET}"
_DAYS = {
    "ymd": r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
    "mdy": rf"(?P<month>\d\d?)[-/.](?P<day>\d\d?)[-/.]{_YEAR}",
    "dmy": rf"(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.]{_YEAR}",
    "d month y": rf"{_NTH}[-/ ]?{_NAME},?[-/ ]?{_YEAR}",
    "month d y": rf"{_NAME}[-/ ]{_NTH}(?:, ?|[-/ ]){_YEAR}",
    "y month d": rf"(?P<year>\d{{4}})[-/ ]{_NAME}[-/ ](?P<day>\d\d?)",
}
LAYOUTS = {name: rf"{_WEEKDAY}{day}(?:(?:t|,? +){_CLOCK}{_ZONE})?" for name, day in _DAYS.items()} | {
    "ym": r"(?P<year>(?:19|20)\d\d)-(?P<month>0[1-9]|1[0-2])",
    "month y": rf"{_NAME}[- ](?P<year>\d{{4}})",
    "yyyymmdd": r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
}
SPANS = {
    "clock": _CLOCK,
    "h.m.s": rf"(?P<hour>[01]\d|2[0-3])\.(?P<minute>[0-5]\d)\.{_SECONDS}",
    "h:m:s": rf"(?P<minus>-)?(?:(?P<day>\d+) days?,? )?(?P<hour>\d+):(?P<minute>[0-5]\d)(?::{_SECONDS})?",
    "m:s": rf"(?P<minus>-)?(?P<minute>\d+):{_SECONDS}",
    "words": r"p?(?:(?P<day>\d+) ?d(?:ays?)?,? ?)?t?(?:(?P<hour>\d+) ?h(?:rs?|ours?)? ?)?"
    r"(?:(?P<minute>\d+) ?m(?:ins?|inutes?)? ?)?(?:(?P<second>\d+(?:\.\d+)?) ?s(?:ecs?|econds?)?)?",
}


def _any_of(patterns: list[str]) -> str:
    return re.sub(r"\?P<\w+>", "?:", "|".join(patterns))


# With a short year and no padding, points and dashes are more often versions and scores.
_VERSION = r"(?:\d[-.]\d\d?|\d\d[-.]\d)[-.]\d\d$"
DATE = re.compile(rf"(?!{_VERSION}|\d{{8}}$)(?:{_any_of([*LAYOUTS.values()])})", re.IGNORECASE)
# One part alone, as in 3D or 5m, is no duration.
SPAN = re.compile(rf"(?=p|.*\d\D+\d)(?=.*\d)(?:{_any_of([*SPANS.values()])})", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class DateForm:
    """The first of `layouts`, which are keys of `LAYOUTS`, that gives a real date. Times with a zone are put in UTC."""

    kind: ClassVar = "date"
    layouts: tuple[str, ...] = ("ymd",)
    declared: str = ""
    """A `strptime` format, which takes the place of the layouts."""

    def __post_init__(self) -> None:
        if not LAYOUTS.keys() >= set(self.layouts):
            raise ValueError(f"unknown layouts of dates: {self.layouts}")
        if self.declared:
            self.read(pa.array(["?"]))  # Raises for a format that is none.

    def read(self, texts: pa.Array) -> np.ndarray:
        if self.declared:
            moments = pd.to_datetime(texts.to_pandas(), format=self.declared, errors="coerce", utc=True)
            return moments.dt.tz_localize(None).to_numpy("datetime64[us]")
        if self.layouts == ("ymd",):
            with suppress(pa.ArrowInvalid):
                return mask(texts.cast(pa.timestamp("us")))
        return _read(texts, [LAYOUTS[layout] for layout in self.layouts], "datetime64[us]")


@dataclass(frozen=True, slots=True)
class SpanForm:
    """A time of day or a duration, in the first of `layouts`, which are keys of `SPANS`, that fits."""

    kind: Literal["time", "duration"]
    layouts: tuple[str, ...] = ("clock", "h:m:s")

    def __post_init__(self) -> None:
        if not SPANS.keys() >= set(self.layouts):
            raise ValueError(f"unknown layouts of times: {self.layouts}")

    def read(self, texts: pa.Array) -> np.ndarray:
        return _read(texts, [SPANS[layout] for layout in self.layouts], "timedelta64[us]")


def layouts_in(texts: pa.Array, layouts: dict[str, str]) -> tuple[str, ...]:
    """The layouts that some text needs."""
    rest, used = pc.ascii_lower(texts.filter(pc.match_substring_regex(texts, r"\d"))), []
    for name, pattern in layouts.items():
        if len(rest) and (fits := matching(rest, pattern)).any():
            rest = rest.filter(~fits)
            used.append(name)
    return tuple(used)


def _read(texts: pa.Array, patterns: list[str], dtype: str) -> np.ndarray:
    values, lowered = np.full(len(texts), "NaT", dtype), pc.ascii_lower(texts)
    has_digit = mask(pc.match_substring_regex(texts, r"\d"))
    for pattern in patterns:
        at = np.flatnonzero(np.isnat(values) & has_digit)
        parts = pc.extract_regex(lowered.take(at), f"^(?:{pattern})$")
        at, parts = at[mask(parts.is_valid())], parts.drop_null()
        values[at] = _moment(parts) if values.dtype.kind == "M" else _span(parts, _number(parts, "day"))
    return values


def _number(parts: pa.StructArray, name: str, absent: int = 0) -> np.ndarray:
    numbers = np.full(len(parts), float(absent))
    if name in parts.type.names and (given := lengths(parts.field(name)) > 0).any():
        numbers[given] = translated(subset(parts.field(name), given), b",", b".").cast(pa.float64())
    return numbers


def _place(parts: pa.StructArray, name: str, words: list[str]) -> np.ndarray:
    """Which of the words a part is, counted from 1; 0 if it is absent."""
    if name not in parts.type.names:
        return np.zeros(len(parts), int)
    return pc.index_in(parts.field(name), pa.array(words)).fill_null(-1).to_numpy() + 1


def _moment(parts: pa.StructArray) -> np.ndarray:
    year, day = _number(parts, "year").astype(int), _number(parts, "day", 1).astype(int)
    year = np.where(lengths(parts.field("year")) == 2, (year + 31) % 100 + 1969, year)
    month = _number(parts, "month").astype(int) + _place(parts, "name", MONTHS)
    first = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    date = first.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    real = (year > 0) & (month >= 1) & (month <= 12) & (date.astype("datetime64[M]") == first)
    offset = (_number(parts, "zone_hour") * 60 + _number(parts, "zone_minute")) * (1 - 2 * _place(parts, "west", ["-"]))
    offset += np.array([0, *ZONES.values()])[_place(parts, "zone", [*ZONES])] * 60
    return np.where(real, date + _span(parts, 0) - offset.astype("timedelta64[m]"), np.datetime64("NaT", "us"))


def _span(parts: pa.StructArray, days: np.ndarray | int) -> np.ndarray:
    hour, half = _number(parts, "hour"), _place(parts, "half", ["a", "p"])
    hour = np.where(half > 0, hour % 12 + 12 * (half - 1), hour)
    seconds = ((days * 24 + hour) * 60 + _number(parts, "minute")) * 60 + _number(parts, "second")
    ticks = np.rint(seconds * 1e6) * (1 - 2 * _place(parts, "minus", ["-"]))
    return np.where(np.abs(ticks) < 2.0**62, ticks, np.nan).astype("timedelta64[us]")
