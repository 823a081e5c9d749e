"""The repairs for each column, using what the rest of the file shows where a column leaves it open."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from criteria.errors import InputError
from criteria.formats import exact, listed, plural
from criteria.reading.cells import ColumnCells, among, mask, matching
from criteria.reading.dates import DateForm, SpanForm
from criteria.reading.grid import Grid
from criteria.reading.kinds import Guess, guess_kind, strays, unread
from criteria.reading.labels import BLANKS, DOUBTFUL, MISSING_AMONG_NUMBERS, match_labels, spellings
from criteria.reading.numbers import PLAIN, NumberForm, suspect_code
from criteria.reading.repairs import Change, MarkMissing, MergeLabels, ReadAs, Reread, Trim
from criteria.reading.replay import ColumnReading, ValueForm
from criteria.reading.table import Start, Suggestions, first_few, quoted

TICKS = r"(?:[1-9]|1[0-2])(?:,(?:[1-9]|1[0-2]))*|\D*"
"""The answer to "tick all that apply", or a gap."""
MANY_LABELS = 10_000
TWO_PARTS = r"\d+:\d\d|\D*"


@dataclass(eq=False)
class Column:
    """A column on its way into the frame. `reading` is how it is read before any repair."""

    position: int
    place: int
    cells: ColumnCells
    reading: ColumnReading
    kind: str | None
    """The user's choice."""
    is_declared: bool
    is_replayed: bool
    guess: Guess | None = None

    def examine(self) -> None:
        """The slow part, which needs no other column."""
        wanted = "category" if self.kind == "ordered" else self.kind
        own = "date" if self.reading.kind in ("time", "duration") else self.reading.kind
        if wanted and wanted != own:
            self.reading = ColumnReading(self.reading.name)
        if not self.cells.is_text and self.reading.form is None:
            self.cells = self.cells.as_labels()
        if self.reading.form:
            self.cells.read(self.reading.form)
        if self.cells.is_text and wanted != "category" and (self.is_replayed or not self.reading.form):
            self.guess = guess_kind(self.cells, wanted)


class Adviser:
    """Suggests the repairs for the columns of one table."""

    def __init__(self, grid: Grid, rows: np.ndarray, columns: list[Column], found: Suggestions) -> None:
        self.grid, self.rows, self.found = grid, rows, found
        sure = [(column, column.guess) for column in columns if column.guess and column.guess.start == "on"]
        sure = [(column, guess) for column, guess in sure if not _are_ticks(column)]
        self.comma = _agreed(guess for _, guess in sure if guess.form.kind == "number")
        self.has_points = any(guess.proves is False for _, guess in sure if guess.form.kind == "number")
        self.day_first = _agreed(guess for _, guess in sure if guess.form.kind == "date")
        self.missing_words: set[str] = set()
        for column, guess in sure:
            if guess.form.kind != "boolean" and (failed := unread(column.cells, guess.form)).any():
                self.missing_words.update(map(str.lower, column.cells.distinct(failed)))

    def advise(self, column: Column) -> None:
        form = column.reading.form
        if form and column.cells.is_text:
            form = self._given(column, form)
        elif not form and (column.kind or not column.is_replayed):
            form = self._guessed(column)
        if form is None:
            column.cells = column.cells.as_labels()
            self._merges(column, column.reading if column.is_replayed else self._cleaned(column))
        elif form.kind == "number" and not column.is_replayed:
            numbers = column.cells.read(form)
            if (code := suspect_code(column.cells, numbers)) is not None:
                self._missing(column, "code", (exact(code),), column.cells.count(numbers == code), "ask")

    def _offer(self, column: Column, key: str, change: Change, finding: str, start: Start, **about: Any) -> bool:
        about |= {"column": column.reading.name, "position": column.position}
        return self.found.offer(f"{key}{column.position}", change, finding, start, **about)

    def _losses(self, column: Column, form: ValueForm) -> tuple[list[str], int, bool]:
        """What reading in this form drops, in sentences; how many cells it changes; and whether any are strays."""
        cells, changed, sentences = column.cells, unread(column.cells, form), []
        stray = strays(cells, form) if changed.any() else changed
        if stray.any():
            texts = cells.by_row(np.arange(len(stray)))
            places = first_few(
                np.flatnonzero(cells.by_row(stray)),
                lambda row: f"{quoted(cells.texts[texts[row]].as_py())} on {self.grid.place(self.rows[row])}",
            )
            sentences.append(f"Cells that do not fit count as missing: {places}.")
        if changed.any() and (changed & ~stray).any():
            sentences.append(f"Words that count as missing: {first_few(cells.distinct(changed & ~stray))}.")
        if isinstance(form, NumberForm) and (form.signs or form.multiples or form.accounting):
            changed = changed | matching(cells.texts, r".*(?:[^-+\d.,'’ ].*|\d-)")
            dress = {
                f"The numbers are as written, without {listed(form.signs, 'or')}.": form.signs,
                "K, M and B stand for thousands, millions and billions.": form.multiples,
                "Brackets, or a minus at the end, mark negative numbers.": form.accounting,
            }
            sentences += [sentence for sentence, applies in dress.items() if applies]
        if form.kind == "date" and matching(cells.texts, r".*:\d\d.*(?:[-+][\d:]+|[A-Z]{2}T)").any():
            sentences.append("Times with an offset are given in UTC.")
        return sentences, cells.count(changed), bool(stray.any())

    def _given(self, column: Column, form: ValueForm) -> ValueForm | None:
        """A form that the file declares, or that the first table had."""
        if not strays(column.cells, form).any():
            return form
        guess, fits_none = column.guess, np.isnan(column.cells.read(form)).all()
        sentences, values, _ = self._losses(column, form)
        if not self._offer(column, "read", ReadAs(form), sentences[0], "on", values=values, warning=True):
            return None
        if guess and guess.start == "on" and guess.form != form and not strays(column.cells, guess.form).any():
            finding = "All of its cells fit another form than the first table’s."
            start: Start = "on" if fits_none and guess.form.kind == form.kind and not guess.other else "ask"
            self._offer(column, "other", ReadAs(guess.form, form), finding, start, warning=True)
        return form

    def _guessed(self, column: Column) -> ValueForm | None:
        guess, is_chosen = column.guess, column.kind in ("number", "date")
        if is_chosen and (guess is None or np.isnan(column.cells.read(guess.form)).all()):
            texts = first_few(column.cells.sample) or "nothing"
            raise InputError(f"{quoted(column.reading.name)} cannot be read as {column.kind}s: it holds {texts}.")
        guess = guess and self._in_context(column, guess)
        if guess is None or not (is_chosen or guess.start == "on" or guess.doubt):
            return None
        form, alternative = self._settled(column, guess)
        sentences, values, has_strays = self._losses(column, form)
        is_on = self.found.is_on(f"read{column.position}", guess.start, is_chosen or None)
        finding = " ".join([guess.doubt, *sentences] if is_on else [guess.doubt]).strip()
        warning = is_on and guess.start == "on" and (has_strays or bool(guess.doubt))
        about = {"values": values, "warning": warning, "routine": not finding, "answer": is_chosen or None}
        if not self._offer(column, "read", ReadAs(form), finding, guess.start, **about):
            return None
        if alternative:
            self._offer(column, "other", *alternative)
        if isinstance(form, NumberForm) and self.found.reading.decimal not in (",", form.decimal[0]):
            self.found.learn(decimal=form.decimal[0])
        if isinstance(form, DateForm) and (guess.other or guess.proves is not None):
            self.found.learn(day_first="dmy" in form.layouts)
        if isinstance(form, SpanForm) and "m:s" not in form.layouts and matching(column.cells.texts, TWO_PARTS).all():
            minutes = ReadAs(SpanForm("duration", ("m:s", "h:m:s")), form)
            self._offer(column, "other", minutes, "It could give minutes and seconds, not hours and minutes.", "off")
        return form

    def _in_context(self, column: Column, guess: Guess) -> Guess:
        """The guess, with the doubts that the file's format and its other columns raise."""
        cells, form, stored = column.cells, guess.form, self.grid.stored_numbers
        if column.is_declared and not column.kind:
            has_levels = self.found.reading.format == "text" or column.reading.levels
            is_open = guess.start == "on" and cells.sample and not has_levels
            return replace(guess, start="off", doubt="The file declares it as text." if is_open else "")
        if guess.start != "on" or not isinstance(form, NumberForm):
            return guess
        if form.decimal == "," and self.found.options.decimal != "," and not self.comma:
            signs = [self.has_points, self.found.reading.delimiter == ",", _are_ticks(column)]
            if sum(signs) > 1 or (self.found.options.decimal and any(signs)):
                example = cells.distinct(matching(cells.texts, ".*,.*"))[:1]
                return replace(guess, start="ask", doubt=f"{first_few(example)} may be a decimal number, or a list.")
        is_typed_as_text = stored is not None and column.place not in stored and form == PLAIN and not guess.other
        if is_typed_as_text and (zeros := cells.distinct(matching(cells.texts, r"\d*\.\d*0|0\d+"))):
            doubt = f"It is stored as text, and {quoted(zeros[0])} would lose a zero as a number."
            return replace(guess, start="ask", doubt=doubt)
        return guess

    def _settled(self, column: Column, guess: Guess) -> tuple[ValueForm, tuple[Reread, str, Start] | None]:
        """The form for values such as 1,234 and 03/04/2020, and the switch for the other one."""
        is_stored = guess.form.kind == "number" and column.place in (self.grid.stored_numbers or ())
        if guess.other is None or is_stored:
            return guess.form, None
        forms = {False: guess.form, True: guess.other}
        usual, other = (column.cells.read(form) for form in forms.values())
        at = int(((usual != other) & ~np.isnan(usual)).argmax())
        example, semicolons = column.cells.texts[at].as_py(), self.found.reading.delimiter == ";"
        values: tuple[Any, Any]
        if guess.form.kind == "number":
            setting, values, known, habit = "decimal", (".", ","), self.comma, semicolons and "," in example
            spelled = exact(usual[at]), exact(other[at])
            if "," not in example and not (known or self.found.options.decimal or (semicolons and known is None)):
                return guess.form, None
        else:
            setting, values, known = "day_first", (False, True), self.day_first
            habit = "." in example[:3] or semicolons or bool(self.comma)
            spelled = _spelled(usual[at]), _spelled(other[at])
        guessed = habit if known is None else known
        chosen = getattr(self.found.options, setting)
        taken = guessed if chosen is None else chosen == values[1]
        wording = f"Read it as {spelled[guessed]}", f"Read it as {spelled[not guessed]}"
        change = Reread(setting, values[not guessed], values[guessed], wording)
        is_open = known is None or (setting == "decimal" and "." in example)
        return forms[taken], (change, f"{quoted(example)} is read as {spelled[taken]}.", "ask" if is_open else "off")

    def _missing(self, column: Column, key: str, texts: tuple[str, ...], cells: int, start: Start) -> bool:
        why = {"blank": "marks a gap", "words": "also marks gaps among this file’s numbers", "code": "may mean missing"}
        finding = f"{listed(texts, 'or')} {why[key]}, in {plural(cells, 'row')}."
        return self._offer(column, key, MarkMissing(texts), finding, start, values=cells, routine=key == "blank")

    def _cleaned(self, column: Column) -> ColumnReading:
        """Suggest trimming, and words for missing. Gives the reading as their switches leave it."""
        cells, reading = column.cells, column.reading
        start: Start = "on" if reading.trim else "off"  # Formats that store text exactly ask for no trimming.
        if cells.texts is not cells.saved and (padded := cells.count(mask(pc.not_equal(cells.texts, cells.saved)))):
            on = self._offer(column, "trim", Trim(), "Some cells are padded.", start, values=padded, routine=True)
            reading = Trim().onto(reading, on)
        texts = cells.texts if reading.trim else cells.saved
        worded = texts.filter(among(pc.ascii_lower(texts), list(MISSING_AMONG_NUMBERS))).unique().to_pylist()
        words: dict[str, list[str]] = {"blank": [], "words": [], "code": []}
        for text in (text for text in worded if text not in reading.levels):
            if text in BLANKS:
                words["blank"].append(text)
            elif text.lower() in DOUBTFUL:
                words["words" if text.lower() in self.missing_words else "code"].append(text)
        starts: dict[str, Start] = {"blank": "on" if reading.missing else "off", "words": start, "code": "ask"}
        for key, some in ((key, tuple(some)) for key, some in words.items() if some):
            on = self._missing(column, key, some, cells.count(among(texts, some)), starts[key])
            reading = MarkMissing(some).onto(reading, on)
        return reading

    def _merges(self, column: Column, reading: ColumnReading) -> None:
        """Suggest reading the spellings of a label as the level that is known, or else as the commonest one."""
        if len(column.cells.texts) > max(50, 0.9 * len(self.rows)) and not reading.levels:
            return  # Identifiers are often case-sensitive.
        labels, counts = reading.labels(column.cells), column.cells.counts
        kept = _have_twins(labels) if len(labels) > MANY_LABELS and not reading.levels else mask(labels.is_valid())
        rows = Counter[str]()
        for label, count in zip(labels.filter(kept).to_pylist(), counts[kept].tolist(), strict=True):
            rows[label] += count
        if reading.levels:
            self._merge(column, "merge", sorted(match_labels(reading.levels, rows).items()), rows, "on")
            return
        same, doubtful = spellings(label for label in rows if label == label.strip())  # Padding has its own switch.
        self._merge(column, "merge", _respelled(same, rows), rows, "off" if column.is_declared else "on")
        self._merge(column, "similar", _respelled(doubtful, rows), rows, "off" if column.is_declared else "ask")

    def _merge(self, column: Column, key: str, pairs: list[tuple[str, str]], rows: Counter[str], start: Start) -> None:
        if pairs:
            named = first_few(pairs, lambda pair: " and ".join(map(quoted, pair)))
            finding = f"Some labels differ only in case, spacing or a full stop: {named}."
            values = sum(rows[old] for old, _ in pairs)
            self._offer(column, key, MergeLabels(tuple(pairs)), finding, start, values=values)


def _respelled(groups: list[list[str]], rows: Counter[str]) -> list[tuple[str, str]]:
    """Each rarer spelling with the commonest of its group."""
    ranked = (sorted(group, key=lambda one: (-rows[one], len(one), one)) for group in groups)
    return [(other, usual) for usual, *others in ranked for other in others]


def _have_twins(labels: pa.Array) -> np.ndarray:
    """The labels that may have another spelling among the rest, since `spellings` takes seconds for a million."""
    keys = pc.utf8_rtrim(pc.replace_substring(pc.utf8_lower(labels.fill_null("")), " ", ""), ".")
    places = keys.dictionary_encode().indices.to_numpy()
    return (np.bincount(places)[places] > 1) & mask(labels.is_valid())


def _are_ticks(column: Column) -> bool:
    """Whether every cell of a column with decimal commas could as well be a list of options."""
    return bool(column.guess and column.guess.proves and matching(column.cells.texts, TICKS).all())


def _agreed(guesses: Iterable[Guess]) -> bool | None:
    """The way of reading that some columns prove and none contradicts."""
    proven = {guess.proves for guess in guesses} - {None}
    return proven.pop() if len(proven) == 1 else None


def _spelled(moment: np.datetime64) -> str:
    date = pd.Timestamp(moment)
    return f"{date.day} {date.month_name()} {date.year}"
