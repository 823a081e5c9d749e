"""Dates in the usual spellings."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from criteria.reading.cells import mask, matching

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
ORDINAL = r"\d\d?(?:st|nd|rd|th|\.)?"
DAYS = [
    r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?",
    r"\d\d?[-/.]\d\d?[-/.]\d{4}",
    # With a short year and no padding, points and dashes are more often versions and scores.
    r"\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d",
    rf"{ORDINAL}[-/ ]?{MONTH},?[-/ ]?(?:\d\d)?\d\d",
    rf"{MONTH}[-/ ]{ORDINAL}(?:, ?|[-/ ])(?:\d\d)?\d\d",
    rf"\d{{4}}[-/ ]{MONTH}[-/ ]\d\d?",
]
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
TIME = r"(?:(?:t|,? +)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[-+]\d\d(?::?\d\d)?))?)?"
PATTERN = rf"{WEEKDAY}(?:{'|'.join(DAYS)}){TIME}|(?:19|20)\d\d-(?:0[1-9]|1[0-2])|{MONTH}[- ]\d{{4}}"
DATE = re.compile(PATTERN, re.IGNORECASE)
PARTS = (
    rf"^{WEEKDAY}(?P<a>\d+|[a-z]+)(?:st|nd|rd|th)?[^\da-z]*(?P<b>\d+|[a-z]+)(?:st|nd|rd|th)?[^\da-z]*(?P<c>\d*)\D*"
    r"(?:(?P<hour>\d+):(?P<minute>\d+):?(?P<second>\d*)[.,]?(?P<fraction>\d*) ?(?P<half>[ap]?)m? ?"
    r"(?P<sign>[-+]?)(?P<zone_hour>\d{0,2}):?(?P<zone_minute>\d{0,2}))?"
)


def resemble(values: pa.Array) -> bool:
    """Whether a column is worth reading as dates."""
    return any(DATE.fullmatch(text) for text in values[:12].to_pylist())


def has_offsets(values: pa.Array) -> bool:
    return bool(matching(values, r".*:\d\d.*[-+]\d\d(?::?\d\d)?").any())


def parse(values: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Each value read month first, and day first; NaT where it is no date. Times with an offset are put in UTC."""
    lowered = pc.ascii_lower(values)
    if matching(values, r"\d{8}").any():  # Such a column is read as numbers until the user calls it dates.
        lowered = pc.replace_substring_regex(lowered, r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3")
    shaped = matching(lowered, PATTERN)
    parts = pc.extract_regex(lowered.filter(shaped), PARTS)
    (a, a_named), (b, b_named), (c, _) = (_field(parts, name) for name in "abc")
    year_first, no_day = _length(parts, "a") == 4, _length(parts, "c") == 0
    year_first &= ~a_named
    year = np.select([year_first, no_day, _length(parts, "c") == 4, c < 69], [a, b, c, c + 2000], c + 1900)
    time = _time_of_day(parts)
    readings = []
    for day_first in (False, True):
        month_second = year_first | b_named | (day_first & ~a_named)
        day = np.select([no_day, year_first, month_second], [1, c, a], b)
        moments = np.full(len(values), np.datetime64("NaT", "us"))
        moments[shaped] = _midnight(year, np.where(month_second, b, a), day) + time
        readings.append(moments)
    return readings[0], readings[1]


def _length(parts: pa.StructArray, name: str) -> np.ndarray:
    return pc.binary_length(parts.field(name)).to_numpy()


def _field(parts: pa.StructArray, name: str) -> tuple[np.ndarray, np.ndarray]:
    """A part as a number, 0 if absent, and whether it was a month's name."""
    texts = parts.field(name)
    month = pc.index_in(pc.utf8_slice_codeunits(texts, 0, 3), pa.array(MONTHS)).fill_null(-1).to_numpy() + 1
    digits = pc.if_else(pc.ascii_is_decimal(texts), texts, "0")
    return digits.cast(pa.int64()).to_numpy() + month, month > 0


def _midnight(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    first = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    date = first.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    real = (year > 0) & (month >= 1) & (month <= 12) & (date.astype("datetime64[M]") == first)
    return np.where(real, date, np.datetime64("NaT", "D"))


def _time_of_day(parts: pa.StructArray) -> np.ndarray:
    hour, minute, second, zone_hour, zone_minute = (
        _field(parts, name)[0] for name in ("hour", "minute", "second", "zone_hour", "zone_minute")
    )
    real = (hour <= 24) & (minute < 60) & (second <= 60)
    hour = np.where(_length(parts, "half") > 0, hour % 12 + 12 * mask(pc.equal(parts.field("half"), "p")), hour)
    offset = (zone_hour * 60 + zone_minute) * np.where(mask(pc.equal(parts.field("sign"), "-")), -1, 1)
    micro = pc.utf8_rpad(pc.utf8_slice_codeunits(parts.field("fraction"), 0, 6), 6, "0").cast(pa.int64()).to_numpy()
    time = (((hour * 60 + minute - offset) * 60 + second) * 1_000_000 + micro).astype("timedelta64[us]")
    return np.where(real, time, np.timedelta64("NaT", "us"))
