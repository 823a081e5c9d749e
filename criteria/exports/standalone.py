"""The functions that exported Python reads cells with. Their source is copied, so they use only the standard library.

Each reads one cell as `criteria.reading` reads a column, and is given that package's patterns.
"""

import re
import unicodedata
from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from numbers import Number
from typing import Any

from criteria.reading.cells import PADDING
from criteria.reading.dates import MONTHS, ZONES
from criteria.reading.labels import label_key, name_key
from criteria.reading.numbers import MULTIPLES


def _cell(row: Any, name: str, *other_names: str) -> Any:
    """None if it is empty. The column's name may differ in case and spacing."""
    found = [key for key in (name, *other_names) if key in row]
    found = found or [key for key in dict(row) if name_key(str(key).strip('\ufeff"')) == name_key(name)]
    if not found:
        raise KeyError(f"The row has no column {name!r}.")
    value = row[found[0]]
    try:
        return value if value == value else None  # NaN and NaT differ from themselves
    except TypeError:  # pandas.NA
        return None


def _trimmed(value: Any) -> str:
    text = unicodedata.normalize("NFC", "" if value is None else str(value))
    return re.sub("[\u00a0\u2000-\u200a\u202f\u3000]", " ", text).strip(PADDING)


def _label(value: Any, trim: bool, missing: Collection[str], merges: Mapping, spellings: Mapping) -> str | None:
    if value is None:
        return None
    text = value if isinstance(value, str) else str(value).removesuffix(" 00:00:00")
    text = _trimmed(text.replace("\r\n", "\n")) if trim else text
    if text in missing:
        return None
    text = merges.get(text, text)
    return spellings.get(label_key(text), text)


def _truth(value: Any) -> bool | None:
    if isinstance(value, Number):
        return bool(value)
    return {"true": True, "false": False}.get(_trimmed(value).lower())


def _number(value: Any, decimal: str, plain: str, dressed: str, signs: str) -> float | None:
    if hasattr(value, "total_seconds"):
        return value.total_seconds()
    if isinstance(value, Number):
        return float(value if isinstance(value, int) else str(value))  # by way of text, a float32's 0.1 stays 0.1
    text = re.sub("[−–]", "-", unicodedata.normalize("NFKC", _trimmed(value)))
    if re.fullmatch(plain, text, re.ASCII):
        return float(text.replace(",", "."))
    if not re.fullmatch(dressed, text, re.ASCII):
        return None
    unsigned = re.sub(signs, "", text)
    digits = re.sub(f"[^0-9{decimal}]", "", unsigned).replace(",", ".")
    power = MULTIPLES.get(re.sub("[^A-Za-z]", "", unsigned), 0)
    return float(f"{digits}e{power}") * (-1 if re.search("[-(]", unsigned) else 1)


def _unless(value: float | None, codes: Collection[float]) -> float | None:
    return None if value in codes else value


def _parts(value: Any, layout: str) -> dict[str, str] | None:
    text = _trimmed(value).lower()
    found = re.search("[0-9]", text) and re.fullmatch(layout, text, re.ASCII)
    return {name: part for name, part in found.groupdict().items() if part} if found else None


def _clock(parts: Mapping[str, str]) -> timedelta:
    hour, minute, second = (float(parts.get(name, "0").replace(",", ".")) for name in ("hour", "minute", "second"))
    if "half" in parts:
        hour = hour % 12 + (12 if parts["half"] == "p" else 0)
    return timedelta(hours=hour, minutes=minute, seconds=second)


def _seconds(value: Any, *layouts: str) -> float | None:
    if hasattr(value, "total_seconds"):
        return value.total_seconds()
    for parts in filter(None, (_parts(value, layout) for layout in layouts)):
        try:
            span = _clock(parts) + timedelta(days=int(parts.get("day", 0)))
        except OverflowError:
            continue
        return span.total_seconds() * (-1 if "minus" in parts else 1)
    return None


def _date(value: Any, *layouts: str) -> str | None:
    """In UTC, as text that sorts by time."""
    for parts in filter(None, (_parts(value, layout) for layout in layouts)):
        year = int(parts["year"]) if len(parts["year"]) == 4 else (int(parts["year"]) + 31) % 100 + 1969
        month = MONTHS.index(parts["name"]) + 1 if "name" in parts else int(parts["month"])
        offset = timedelta(hours=int(parts.get("zone_hour", 0)), minutes=int(parts.get("zone_minute", 0)))
        offset = (-offset if "west" in parts else offset) + timedelta(hours=ZONES[parts.get("zone", "utc")])
        try:
            return str(datetime(year, month, int(parts.get("day", 1))) + _clock(parts) - offset)
        except (ValueError, OverflowError):
            continue
    return None


def _declared_date(value: Any, pattern: str) -> str | None:
    """In UTC, as text that sorts by time."""
    try:
        moment = value if isinstance(value, datetime) else datetime.strptime(_trimmed(value), pattern)
    except ValueError:
        return None
    return str(moment.replace(tzinfo=None) - (moment.utcoffset() or timedelta()))
