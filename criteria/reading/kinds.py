"""Whether a column holds numbers, dates, times or labels, judged from its own cells."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from criteria.reading.cells import ColumnCells, among, characters, matching
from criteria.reading.dates import DATE, LAYOUTS, SPAN, SPANS, DateForm, SpanForm, layouts_in
from criteria.reading.labels import BLANKS, MISSING_AMONG_NUMBERS, TruthForm
from criteria.reading.numbers import NUMBER, PLAIN, NumberForm, dress_of, why_codes
from criteria.reading.replay import ValueForm
from criteria.reading.table import Start, quoted

FEW_LEVELS = 12
BOUND = r"[<>≤≥]=? ?\d.*|.*\d ?\+|\d+ ?- ?\d+|.*\d.*(?:more|plus|less|over)"
"""An open-ended or ranged answer: 4+, <1, 2-3, 5more."""
ONLY_A_POINT = re.compile(r"(?m)^-?(?:\d+\.(?:\d\d?|\d{4,})|0\.\d+)$")
WITH_UNIT = re.compile(rf"{NUMBER.pattern}(?:B|bn|[ )]*(?<=[ )])\S*)?")


@dataclass(frozen=True, slots=True)
class Guess:
    """A form that a column may have, how its repair starts, and what speaks against it."""

    form: ValueForm
    start: Start = "on"
    doubt: str = ""
    other: ValueForm | None = None
    """A form that fits as well and gives other values: with a decimal comma, or the day first."""
    proves: bool | None = None
    """Whether the cells prove a decimal comma, or that the day is first; False if they prove the opposite."""


def guess_kind(cells: ColumnCells, kind: str | None = None) -> Guess | None:
    """The best form for a column of text, or the best of this kind. None if it holds labels."""
    if kind == "date":
        tries = [_date_guess, _span_guess]
    elif kind == "number" or cells.codes is None or set(cells.sample) <= set(BLANKS):
        tries = [number_guess]
    elif any(text.lower() in ("true", "false") for text in cells.sample):
        return None if strays(cells, TruthForm()).any() else Guess(TruthForm())
    else:
        shapes = {_date_guess: DATE.fullmatch, _span_guess: SPAN.fullmatch, number_guess: WITH_UNIT.fullmatch}
        tries = [guess for guess, fits in shapes.items() if any(map(fits, cells.sample))]
    best = None
    for guess in filter(None, (_judged(cells, guess(cells)) for guess in tries)):
        if guess.start == "on":
            return guess
        best = best or guess
    return best


def unread(cells: ColumnCells, form: ValueForm) -> np.ndarray:
    """The values that are written, and do not fit the form."""
    failed = np.isnan(cells.read(form))
    if failed.any():
        failed[failed] = ~among(cells.texts.filter(failed), [""]) if cells.is_text else False
    return failed


def strays(cells: ColumnCells, form: ValueForm) -> np.ndarray:
    """The values that neither fit the form nor are words for missing."""
    failed = unread(cells, form)
    if failed.any():
        failed[failed] = ~among(pc.ascii_lower(cells.texts.filter(failed)), list(MISSING_AMONG_NUMBERS))
    return failed


def _judged(cells: ColumnCells, guess: Guess) -> Guess | None:
    """The guess as it stands if any text among the values is a slip, and not an answer of its own."""
    if (valid := ~np.isnan(cells.read(guess.form))).all():
        return guess
    text = strays(cells, guess.form)
    if not valid.any():
        is_empty = guess.form.kind == "number" and among(cells.texts, ["", *BLANKS]).all()
        return guess if is_empty else None
    if not text.any():
        return guess
    good, bad, distinct = cells.count(valid), cells.count(text), len(cells.texts.filter(valid).unique())
    words = cells.texts.filter(text)
    commonest = np.bincount(words.dictionary_encode().indices.to_numpy(), cells.counts[text]).max()
    is_answer = distinct <= FEW_LEVELS and (commonest > min(4, 1 + good // 200) or matching(words, BOUND).any())
    are_few = bad == 1 and distinct >= 5 if good < 19 else bad <= max(min(3, (good + bad) // 20), (good + bad) // 50)
    if are_few and not is_answer:
        return guess
    mostly = good >= 4 * bad and distinct > min(FEW_LEVELS, good / 2)
    doubt = f"It holds text such as {quoted(words[0].as_py())} beside its values." if good > bad else ""
    return replace(guess, start="ask" if mostly else "off", doubt=doubt)


def _either(cells: ColumnCells, usual: ValueForm, other: ValueForm, mixed: Guess) -> Guess:
    """Of two forms, the one that the cells prove. `mixed` is for a column in which each is proven somewhere."""
    some = cells.texts[:: len(cells.texts) // 200 + 1]
    for form, rival in (usual, other), (other, usual):  # Where a few cells decide, the column is read only once.
        if (np.isnan(rival.read(some)) & ~np.isnan(form.read(some))).any() and not strays(cells, form).any():
            return Guess(form, proves=form is other)
    first, second = ~np.isnan(cells.read(usual)), ~np.isnan(cells.read(other))
    only_first, only_second = cells.count(first & ~second), cells.count(second & ~first)
    if only_first and only_second and (~np.isnan(cells.read(mixed.form))).sum() > max(first.sum(), second.sum()):
        return mixed
    if only_first != only_second:
        return Guess(usual if only_first > only_second else other, proves=only_second > only_first)
    are_alike = np.array_equal(cells.read(usual), cells.read(other), equal_nan=True)
    return Guess(usual, other=None if are_alike else other)


def number_guess(cells: ColumnCells) -> Guess:
    form, text = dress_of(cells), characters(cells.texts).tobytes()
    if form == PLAIN and b"," not in text and ONLY_A_POINT.search("\n".join(cells.sample)):
        return Guess(PLAIN, proves=False)
    if b"," in text or b"." in text:
        mixed = "It mixes decimal points and decimal commas; both are taken for decimal marks."
        guess = _either(cells, form, replace(form, decimal=","), Guess(replace(form, decimal=".,"), "on", mixed))
    else:
        guess = Guess(form)
    numbers = cells.read(guess.form)
    if np.isnan(numbers).all():
        return guess
    if b"." not in text and (why := why_codes(cells, numbers)):
        return Guess(guess.form, "off", why)
    doubt = _number_doubt(cells, form, text)
    return replace(guess, start="ask", doubt=doubt, proves=None) if doubt else guess


def _number_doubt(cells: ColumnCells, form: NumberForm, text: bytes) -> str:
    """Why cells that can be read as numbers may as well be labels."""

    def example(pattern: str) -> str:
        return "".join(map(quoted, cells.texts.filter(matching(cells.texts, pattern))[:1].to_pylist()))

    if len({sign.replace("Ł", "£") for sign in form.signs}) > 1:
        return f"It mixes {' and '.join(form.signs)}, which are not converted."
    if "%" in form.signs and (share := example(r"0[.,]\d*[1-9]\d*")):
        return f"{share} stands beside percentages, and may be on another scale."
    if form.accounting and not form.signs:
        # Grades and options are few and short, and options all have their brackets.
        is_varied = example(r"\(..+\)|..+-") or len(cells.texts.unique()) > FEW_LEVELS
        if not (is_varied and example(r"[\d.,]*\d")) and not example(r"\(.*[.,].*\)"):
            return f"{example(r'[(].*|.*-')} may be a negative number, or a grade or an option."
    if form.multiples and (bare := example(r"\d{4,}")):
        return f"{bare} stands beside numbers with K or M, which may not mean thousands or millions."
    if b"E" in text and not re.search(rb"[.,]|E[-+]", text) and (code := example(r"\d+E\d+")):
        return f"{code} may be a code, or a number with an exponent."
    return ""


def _date_guess(cells: ColumnCells) -> Guess:
    layouts = layouts_in(cells.texts, LAYOUTS)
    if "mdy" not in layouts:
        return Guess(DateForm(layouts))
    day_first = tuple("dmy" if layout == "mdy" else layout for layout in layouts)
    mixed = "It mixes month-first and day-first dates; the month would be first where both fit."
    return _either(cells, DateForm(layouts), DateForm(day_first), Guess(DateForm((*layouts, "dmy")), "ask", mixed))


def _span_guess(cells: ColumnCells) -> Guess:
    layouts = layouts_in(cells.texts, SPANS)
    if {"clock", "h.m.s"}.issuperset(layouts):
        return Guess(SpanForm("time", layouts))
    # Beside 1:02:03 or 4:05.6, a time such as 59:30 gives minutes and seconds.
    has_minutes = "m:s" in layouts or (
        matching(cells.texts, r"\d:\d\d:.*").any() and matching(cells.texts, r"(?:2[5-9]|[3-5]\d):\d\d").any()
    )
    return Guess(SpanForm("duration", (*(["m:s"] if has_minutes else []), "h:m:s", "words")))
