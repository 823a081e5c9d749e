"""Numbers as people write them."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from criteria.reading.cells import Cells, characters, ends_in_digit, is_ascii, mask, matching, subset

# Ł is the byte of £ in the Central European code page, which a file with no other accents can be taken for.
CURRENCY = r"(?:[A-Z]{0,2}\$|[€£Ł¥₹₩₽₺₪₫฿¢]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|Rs\.?|kr\.?|zł|Kč)"
UNIT = re.compile(r"[-+]?[\d.,]*\d( [^\W\d][^\d ]{0,11}| ?[°℃℉][CF]?|[kcm]?m|[km]?g|m?[lL]|lbs?|m?s|min|ft|k?Wh?)")
LARGEST_EXACT = 2.0**53


def _plain(mark: str) -> str:
    return rf"[-+]?(?:(?:\d+[{mark}]?\d*|[{mark}]\d+)(?:[eE][-+]?\d+)?|[Ii]nf|INF|[Ii]nfinity)"


def _dressed(mark: str) -> str:
    """With thousands marks, a currency or per-cent sign, or an accountant's minus."""
    group = "," if mark == "." else "."
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    amount = rf"(?:(?:{whole})(?:[{mark}]\d+)?|[{mark}]\d+)"
    after = rf"(?: ?(?:%|{CURRENCY}))?"
    return rf"[-+]?(?:{CURRENCY} *)?(?:[-+]?{amount}|{amount}-|\({amount}%?\)){after}|\({CURRENCY}? ?{amount}{after}\)"


PLAIN = {mark: _plain(mark) for mark in ".,"}
DRESSED = {mark: _dressed(mark) for mark in ".,"}
NUMBER = re.compile("|".join([*PLAIN.values(), *DRESSED.values()]))


def parse(values: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Each value read with a decimal point, and with a decimal comma; NaN where it is no number."""
    if not is_ascii(values):
        values = pc.replace_substring_regex(pc.utf8_normalize(values, "NFKC"), "[−–]", "-")
    done = ends_in_digit(values)
    cast = _cast(subset(values, done))
    if cast is None:
        return _parse(values, "."), _parse(values, ",")
    if done.all():
        return cast
    rest = values.filter(~done)
    readings = np.empty(len(values)), np.empty(len(values))
    for reading, known, mark in zip(readings, cast, ".,", strict=True):
        reading[done], reading[~done] = known, _parse(rest, mark)
    return readings


def _cast(texts: pa.Array) -> tuple[np.ndarray, np.ndarray] | None:
    """Both readings without a pattern match, if all are plain numbers and their mark cannot be one of thousands."""
    marks = [mark for mark in ".," if (characters(texts) == ord(mark)).any()]
    mark, other = ",." if marks == [","] else ".,"
    first = texts[:20].to_pylist()
    if len(marks) > 1 or not all(re.fullmatch(PLAIN[mark], text) for text in first):
        return None
    if marks and all(re.fullmatch(f"{PLAIN[other]}|{DRESSED[other]}", text) for text in first):
        return None
    try:
        numbers = _floats(texts, mark)
    except pa.ArrowInvalid:
        return None
    unread = np.broadcast_to(np.nan, len(numbers)) if marks else numbers
    return (numbers, unread) if mark == "." else (unread, numbers)


def _parse(values: pa.Array, mark: str) -> np.ndarray:
    numbers = np.full(len(values), np.nan)
    if not ((characters(values) | 32 == ord("f")) | (characters(values) - ord("0") < 10)).any():
        return numbers  # Neither a digit nor "inf": the patterns, which are slow to compile, cannot match.
    plain = matching(values, PLAIN[mark])
    numbers[plain] = _floats(subset(values, plain), mark)
    if not plain.all() and (dressed := matching(values, DRESSED[mark]) & ~plain).any():
        texts = values.filter(dressed)
        digits = pc.replace_substring_regex(texts, rf"(?:Rs|kr)\.|[^0-9{mark}]", "")
        numbers[dressed] = _floats(digits, mark) * np.where(mask(pc.match_substring_regex(texts, "[-(]")), -1, 1)
    return numbers


def _floats(texts: pa.Array, mark: str) -> np.ndarray:
    if mark == "," and len(texts):
        validity, offsets, text = texts.buffers()
        pointed = pa.py_buffer(text.to_pybytes().replace(b",", b"."))
        texts = pa.Array.from_buffers(pa.string(), len(texts), [validity, offsets, pointed], offset=texts.offset)
    # `to_numpy` would give a read-only view, which would have to be copied into the frame.
    return np.frombuffer(texts.cast(pa.float64()).buffers()[1], np.float64, len(texts))


def without_unit(cells: Cells) -> tuple[pa.Array, str]:
    """The values without a unit that follows the number in most rows, and that unit."""
    for text in cells.values[:5].to_pylist():
        if found := UNIT.fullmatch(text):
            marked = mask(pc.ends_with(cells.values, found[1]))
            if marked.sum() > 1 and cells.counts[marked].sum() > cells.counts[~marked & _has_digit(cells)].sum():
                return pc.replace_substring_regex(cells.values, rf"\Q{found[1]}\E$", ""), found[1].strip()
    return cells.values, ""


def _has_digit(cells: Cells) -> np.ndarray:
    return matching(cells.values, r".*\d.*")


def signs(values: pa.Array, valid: np.ndarray) -> list[str]:
    """The currency and per-cent signs in an even sample of the numbers."""
    step = 1 + len(values) // 2000
    texts = values.take(np.flatnonzero(valid[::step]) * step)
    if not characters(texts).tobytes().translate(None, b"0123456789+-.,e"):
        return []
    found = pc.extract_regex(texts, f"(?P<sign>%|{CURRENCY})").drop_null().field("sign").unique().to_pylist()
    return sorted({sign.replace("Ł", "£") for sign in found})


def why_codes(texts: pa.Array, numbers: np.ndarray) -> str | None:
    """Why these digits would lose something as numbers, if they would."""
    if not all(text.lstrip("+-").isdecimal() for text in texts[:20].to_pylist()):
        return None
    padded = texts.filter(pc.starts_with(texts, "0"))
    if (pc.binary_length(padded).to_numpy() > 2).any() and mask(pc.ascii_is_decimal(texts)).all():
        return "have leading zeros"
    if matching(texts, r"\+\d{7,15}").all():
        return "look like phone numbers"
    if (np.abs(numbers) >= LARGEST_EXACT).any() and matching(texts, r"-?\d+").all():
        return "have more digits than a number keeps"
    return None


def suspect_code(numbers: np.ndarray, counts: np.ndarray) -> float | None:
    """A repeated smallest or largest value that looks like a code for missing, and lies apart from the rest."""
    for code in (np.fmin.reduce(numbers), np.fmax.reduce(numbers)):
        if not re.fullmatch(r"-?99+(\.9+)?|-[19]|-[1-9]00+|-(777+|888+)", f"{code:.15g}"):
            continue
        rest = numbers[(numbers != code) & np.isfinite(numbers)]
        if len(rest) < 2 or counts[numbers == code].sum() < 2:
            continue
        gap, spread = np.abs(rest - code).min(), np.ptp(rest)
        # Among prices such as 199 and 499, or amounts in round hundreds, the extreme is just one more of them.
        alike = np.mean(np.floor(rest) % 10 == 9) if code > 0 else np.mean((rest % 100 == 0) & (rest < 0))
        only_negative = code < 0 <= rest.min() and (code < -1 or len(rest) > 10)
        apart = gap > spread * (1 if abs(code) < 100 else 0.5) and code != -1
        if alike < 0.25 and (only_negative or apart):
            return float(code)
    return None
