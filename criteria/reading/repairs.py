"""Repairs: what could be changed in a file's cells, each with a switch."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from criteria.reading.options import ReadOptions, with_pair
from criteria.reading.replay import ColumnReading, ValueForm

Wording = tuple[str, str, str, str]
"""The outcome when off and when on, then the label of the button that switches off and of the one that switches on."""


@dataclass(frozen=True, slots=True)
class SkipRows:
    wording: ClassVar[Wording] = "Kept as data.", "Skipped.", "Keep as data", "Skip"
    lines: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Reshape:
    """A way of quoting, naming or choosing columns. It is followed on the way to the cells that other repairs see."""

    wording: Wording = "Kept as written.", "Read that way.", "Keep as written", "Read it that way"


@dataclass(frozen=True, slots=True)
class Reread:
    """Give a field of `ReadOptions` another value than the guess."""

    setting: str
    value: str | int | bool
    guess: str | int | bool
    buttons: tuple[str, str]

    @property
    def wording(self) -> Wording:
        return "", "", *self.buttons


@dataclass(frozen=True, slots=True)
class ReadAs:
    """Read a column in this form, and not as a category or in the form that it would have `otherwise`."""

    form: ValueForm
    otherwise: ValueForm | None = None

    @property
    def wording(self) -> Wording:
        if self.otherwise:
            return "It is not read that way.", "It is read that way.", "Go back", "Read it that way"
        kinds = {"time": "times of day", "boolean": "true and false"}.get(self.form.kind, f"{self.form.kind}s")
        return "Read as a category.", f"Read as {kinds}.", "Read as a category", f"Read as {kinds}"

    def onto(self, column: ColumnReading, on: bool) -> ColumnReading:
        return replace(column, form=self.form if on else self.otherwise)


@dataclass(frozen=True, slots=True)
class Trim:
    wording: ClassVar[Wording] = "Kept as written.", "Trimmed.", "Keep as written", "Trim"

    def onto(self, column: ColumnReading, on: bool) -> ColumnReading:
        return replace(column, trim=on)


@dataclass(frozen=True, slots=True)
class MarkMissing:
    wording: ClassVar[Wording] = "Kept as a value.", "Read as missing.", "Keep it as a value", "Read it as missing"
    texts: tuple[str, ...]

    def onto(self, column: ColumnReading, on: bool) -> ColumnReading:
        if column.form:
            return replace(column, codes=tuple(map(float, self.texts))) if on else column
        others = tuple(text for text in column.missing if text not in self.texts)
        return replace(column, missing=others + self.texts if on else others)


@dataclass(frozen=True, slots=True)
class MergeLabels:
    wording: ClassVar[Wording] = "They are kept apart.", "They are read as one.", "Keep them apart", "Read them as one"
    pairs: tuple[tuple[str, str], ...]

    def onto(self, column: ColumnReading, on: bool) -> ColumnReading:
        return replace(column, merges=column.merges + self.pairs) if on else column


ColumnChange = ReadAs | Trim | MarkMissing | MergeLabels
Change = SkipRows | Reshape | Reread | ColumnChange


@dataclass(frozen=True, slots=True)
class Repair:
    """A suggested change. `rows` and `values` count what it drops and changes when it is on."""

    key: str
    """Lower-case letters, then perhaps a position or a line number. It can go into a link."""
    change: Change
    text: str
    """What was found and what became of it, in plain sentences."""
    on: bool
    question: bool = False
    """Two readings are plausible and the user has chosen neither. It is off."""
    warning: bool = False
    """It deserves a look, though it is no question."""
    routine: bool = False
    """It only gives plainly written values their type, or trims cells."""
    column: str | None = None
    position: int | None = None
    rows: int = 0
    values: int = 0

    @property
    def is_code(self) -> bool:
        """Whether `ReadOptions.missing_codes` and `kept_codes` hold its switch."""
        return self.key == f"code{self.position}"

    def label(self, on: bool) -> str:
        """For a button that switches it on, or off."""
        return self.change.wording[2 + on]

    def switched(self, options: ReadOptions, on: bool) -> ReadOptions:
        """The options with this repair on or off. Either answers a question."""
        if isinstance(self.change, Reread):
            chosen: dict[str, Any] = {self.change.setting: self.change.value if on else self.change.guess}
            return replace(options, **chosen)
        if self.position is not None and self.is_code:
            options = options.with_missing_code(self.position, missing=on)
            return options if on else replace(options, kept_codes=tuple(sorted({*options.kept_codes, self.position})))
        if self.position is not None and isinstance(self.change, ReadAs) and not self.change.otherwise:
            options = options.with_kind(self.position, None)
        return replace(options, switches=with_pair(options.switches, self.key, on))
