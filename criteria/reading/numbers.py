"""Numbers as people write them."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from criteria.reading.cells import ColumnCells, characters, ends_in_digit, mask, matching, subset, translated

# Ł is the byte of £ in the Central European code page, which a file with no other accents can be taken for.
SIGN = r"%|[A-Z]{0,2}\$|[€£Ł¥₹₩₽₺₪₫฿¢]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|Rs\.?|kr\.?|zł|Kč"
UNIT = r"[°℃℉][CF]?|[kcm]?m|[km]?g|m?[lL]|lbs?|m?s|min|ft|k?Wh?|[kKM]"
MULTIPLES = {"k": 3, "K": 3, "M": 6, "B": 9, "bn": 9}
NUMBER = re.compile(
    rf"[-+−(]*(?:(?:{SIGN}) *)?[-(]?(?:[.,]?\d[\d.,'’ ]*(?:[eE][-+]?\d+)?|[Ii]nf)(?:{SIGN}|{UNIT})?[-)]?"
)
NEGATIVE = r"\D*[-(].*|.*\d ?[kKMBbn]*-.*"
# What stands before and after a number that has been written as 1.
SHAPE = re.compile(r"[-+−(]?([^-+−(1]*?) *[-(]?[.,]?1[-)]?([^1]*?)\)?")
MOST_SHAPES = 50
LARGEST_EXACT = 2.0**53


@dataclass(frozen=True, slots=True)
class NumberForm:
    """How a column writes its numbers. The mark that is not `decimal` parts thousands, as do spaces and apostrophes."""

    kind: ClassVar = "number"
    decimal: Literal[".", ",", ".,"] = "."
    signs: tuple[str, ...] = ()
    """Currencies, a unit or the per-cent sign, before or after the number. They are dropped, not converted."""
    multiples: bool = False
    """Whether a suffix from `MULTIPLES` multiplies by its power of ten."""
    accounting: bool = False
    """Whether `(12)` and `12-` are negative."""

    @property
    def plain(self) -> str:
        """A regular expression for the cells that `float` reads, once their decimal mark is a point."""
        mark = f"[{self.decimal}]"
        return rf"[-+]?(?:(?:\d+{mark}?\d*|{mark}\d+)(?:[eE][-+]?\d+)?|[Ii]nf|INF|[Ii]nfinity)"

    @property
    def dressed(self) -> str:
        """A regular expression for the other cells that are numbers, once in Unicode's NFKC form and with - for −."""
        mark, group = f"[{self.decimal}]", "[" + ".,".replace(self.decimal, "") + " '’]"
        whole = rf"\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
        amount = rf"(?:(?:{whole})(?:{mark}\d+)?|{mark}\d+)"
        if self.multiples:
            amount += f" ?(?:{'|'.join(MULTIPLES)})?"
        sign = f" *(?:{'|'.join(map(re.escape, self._signs)) or ' '})? *"
        usual = f"(?:[-+]{sign}|{sign}[-+]?){amount}{sign}"
        return rf"{usual}|{sign}(?:{amount}-|\({sign}{amount}{sign}\)){sign}" if self.accounting else usual

    @property
    def _signs(self) -> list[str]:
        return [unicodedata.normalize("NFKC", sign) for sign in self.signs]

    def read(self, texts: pa.Array) -> np.ndarray:
        done = ends_in_digit(texts)
        try:  # Most columns need no pattern, which would take ten times as long.
            if len(texts) > 10_000:  # A cast that fails still goes through every cell, and slowly.
                _floats(texts[:100].filter(done[:100]), self.decimal)
            plain = _floats(subset(texts, done), self.decimal)
        except pa.ArrowInvalid:
            return self._read_dressed(texts)
        if done.all():
            return plain
        numbers = np.full(len(texts), np.nan)
        numbers[done] = plain
        if len(characters(rest := subset(texts, ~done))):
            numbers[~done] = self._read_dressed(rest)
        return numbers

    def _read_dressed(self, texts: pa.Array) -> np.ndarray:
        if characters(texts).max(initial=0) > 127:
            texts = pc.replace_substring_regex(pc.utf8_normalize(texts, "NFKC"), "[−–]", "-")
        numbers, plain = np.full(len(texts), np.nan), matching(texts, self.plain)
        numbers[plain] = _floats(texts.filter(plain), self.decimal)
        if (dressed := matching(texts, self.dressed) & ~plain).any():
            texts = digits = subset(texts, dressed)
            written = characters(texts).tobytes()
            for extra in (*sorted(self._signs, key=len, reverse=True), *" '’+-()", *set(".,") - set(self.decimal)):
                digits = pc.replace_substring(digits, extra, "") if extra.encode() in written else digits
            for suffix, power in MULTIPLES.items() if self.multiples else ():
                digits = pc.replace_substring(digits, suffix, f"e{power}")
            numbers[dressed] = _floats(digits, self.decimal)
            if b"-" in written or b"(" in written:
                numbers[dressed] *= np.where(matching(texts, NEGATIVE), -1, 1)
        return numbers


PLAIN = NumberForm()


def _floats(texts: pa.Array, decimal: str) -> np.ndarray:
    if decimal != ".":
        texts = translated(texts, b",.", b".," if decimal == "," else b"..")
    # `to_numpy` would give a read-only view, which would have to be copied into the frame.
    return np.frombuffer(texts.cast(pa.float64()).buffers()[1], np.float64, len(texts))


def dress_of(cells: ColumnCells) -> NumberForm:
    """The signs, unit, multiples and accountant's minus that a column's numbers come with."""
    rest = np.isnan(cells.read(PLAIN))
    if not rest.any():
        return PLAIN
    shapes = translated(subset(cells.texts, rest), b"0123456789", b"1" * 10).dictionary_encode()
    places = shapes.indices.to_numpy()
    shapes = pc.replace_substring_regex(shapes.dictionary, r"1(?:[1.,'’ ]*1)?", "1").dictionary_encode()
    rows = np.bincount(shapes.indices.to_numpy()[places], cells.counts[rest])
    signs, suffixes, accounting = set(), Counter[str](), False
    for at in np.argsort(-rows)[:MOST_SHAPES]:
        if parts := SHAPE.fullmatch(shape := shapes.dictionary[at].as_py()):
            signs |= {part.strip() for part in parts.groups() if re.fullmatch(SIGN, part.strip())}
            suffixes[parts[2]] += rows[at]
            accounting = accounting or bool(re.search(r"\(.*1.*\)|1-(?!\w)", shape))
    scaled = MULTIPLES.keys() & {suffix.strip() for suffix in suffixes}
    multiples = bool(scaled & {"k", "K"} or (scaled and signs) or len(scaled) > 1)
    unit = next((suffix for suffix in suffixes if suffix.strip() not in {"", *signs}), "")
    marked = sum(count for suffix, count in suffixes.items() if suffix.strip() == unit.strip())
    share = marked / max(suffixes.total() + cells.count(~rest), 1)
    if re.fullmatch(rf" ?(?:{UNIT})| [^\W\d]\S{{0,11}}", unit) and (share == 1 or (share > 0.5 and not multiples)):
        signs, multiples = signs | {unit.strip()}, False
    return NumberForm(".", tuple(sorted(signs, key=lambda sign: (-len(sign), sign))), multiples, accounting)


def why_codes(cells: ColumnCells, numbers: np.ndarray) -> str:
    """Why these whole numbers would lose something as numbers, if they would."""
    texts = subset(cells.texts, ~np.isnan(numbers))
    padded = texts.filter(pc.starts_with(texts, "0"))
    if (pc.binary_length(padded).to_numpy() > 2).any() and mask(pc.ascii_is_decimal(texts)).all():
        return "The values have leading zeros."
    if texts[0].as_py().startswith("+") and matching(texts, r"\+\d{7,15}").all():
        return "The values look like phone numbers."
    if (np.abs(numbers) >= LARGEST_EXACT).any() and matching(texts, r"-?\d+").all():
        return "The values have more digits than a number keeps."
    return ""


def suspect_code(cells: ColumnCells, numbers: np.ndarray) -> float | None:
    """A repeated smallest or largest value that looks like a code for missing, and lies apart from the rest."""
    for code in (np.fmin.reduce(numbers), np.fmax.reduce(numbers)):
        if not re.fullmatch(r"-?99+(\.9+)?|-[19]|-[1-9]00+|-(777+|888+)", f"{code:.15g}"):
            continue
        rest = numbers[(numbers != code) & np.isfinite(numbers)]
        if len(rest) < 2 or cells.count(numbers == code) < 2:
            continue
        gap, spread = np.abs(rest - code).min(), np.ptp(rest)
        only_negative = code < 0 <= rest.min() and (code < -1 or len(np.unique(rest[:10_000])) > 10)
        if only_negative or (gap > spread * (1 if abs(code) < 100 else 0.5) and code != -1):
            # Among prices such as 199 and 499, or amounts in round hundreds, the extreme is just one more of them.
            rest = np.unique(rest)
            alike = np.floor(rest) % 10 == 9 if code > 0 else (rest % 100 == 0) & (rest < 0)
            if len(rest) > 1 and alike.mean() < 0.25:
                return float(code)
    return None
