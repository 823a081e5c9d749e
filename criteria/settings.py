"""Declaring a setting once, as a field of a frozen value.

Its check, link parameter, command option, widget and saved form are all derived from that declaration.
"""

import functools
import math
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, dataclass, field, fields, replace
from itertools import groupby
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, cast

from criteria.errors import InputError
from criteria.formats import exact

if TYPE_CHECKING:
    from criteria.dataset.encoding import EncodedTable

Holder = TypeVar("Holder")
BAD_TEXT = (ValueError, LookupError, OverflowError)
"""What reading a malformed text raises. An `InputError` is a `ValueError`."""
_LARGEST_WHOLE = 10**9
_LONGEST_LIST = 10_000
_LONGEST_PATH = 100_000


@dataclass(frozen=True, eq=False)
class Context:
    """The table that a link is about. A private table's names and values stay out of links."""

    columns: "EncodedTable"
    private: bool = False

    def __contains__(self, name: str) -> bool:
        return name in self.columns.named

    def position(self, name: str) -> int:
        return int(self.columns.frame.columns.get_loc(name))

    def name(self, position: int) -> str:
        return str(self.columns.frame.columns[position])


NO_TABLE = cast(Context, None)
"""For settings that mention no column."""


class Form:
    """A setting's type and range, and how its values are written as text and saved as JSON."""

    is_switch: ClassVar[bool] = False
    """Whether it is set by a toggle or a bare flag, which stand for the texts 1 and 0."""

    def wanted(self, value: Any) -> str | None:
        """What the value should have been, or None if it is fine."""
        return None

    def read(self, text: str, table: Context) -> Any:
        return text

    def write(self, value: Any, table: Context) -> str:
        return str(value)

    def saved(self, value: Any) -> Any:
        return value

    def restored(self, saved: Any) -> Any:
        """JSON has lists where values have tuples."""
        return tuple(map(self.restored, saved)) if isinstance(saved, list) else saved


class Switch(Form):
    is_switch = True
    _WORDS: ClassVar = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}

    def wanted(self, value: Any) -> str | None:
        return None if value in (True, False) else "true or false"

    def read(self, text: str, table: Context) -> bool:
        return self._WORDS[text.lower()]

    def write(self, value: bool, table: Context) -> str:
        return str(int(value))


@dataclass(frozen=True)
class Whole(Form):
    least: int = 0
    most: int = _LARGEST_WHOLE

    def wanted(self, value: Any) -> str | None:
        if isinstance(value, Integral) and not isinstance(value, bool) and self.least <= int(value) <= self.most:
            return None
        return f"a whole number from {self.least} to {self.most:,}"

    def read(self, text: str, table: Context) -> int:
        return int(text)


@dataclass(frozen=True)
class Amount(Form):
    least: float = 0.0
    most: float = math.inf
    step: float = 0.005

    def wanted(self, value: Any) -> str | None:
        if isinstance(value, Real) and math.isfinite(value) and self.least <= float(value) <= self.most:
            return None
        ceiling = f" and at most {exact(self.most)}" if math.isfinite(self.most) else ""
        return f"a number of at least {exact(self.least)}{ceiling}"

    def read(self, text: str, table: Context) -> float:
        return float(text)

    def write(self, value: float, table: Context) -> str:
        return exact(value)


@dataclass(frozen=True, eq=False)
class Choice(Form):
    labels: Mapping[str, str]
    """By value."""

    def wanted(self, value: Any) -> str | None:
        return (
            None if isinstance(value, str) and value in self.labels else f"one of {', '.join(map(repr, self.labels))}"
        )

    def read(self, text: str, table: Context) -> str:
        return text.lower().replace("\\t", "\t")


class Counts(Form):
    """Whole numbers in order: `0.1.0`. A long run is written `1x500`, so that a deep node still fits a link."""

    def wanted(self, value: Any) -> str | None:
        is_fine = isinstance(value, tuple) and not any(map(Whole().wanted, value))
        return None if is_fine else "a tuple of whole numbers, 0 or more"

    def read(self, text: str, table: Context) -> tuple[int, ...]:
        runs = [(read_count(one), read_count(times or "1")) for one, _, times in _parts(text, "x")]
        if sum(times for _, times in runs) > _LONGEST_PATH:
            raise ValueError(text)
        return tuple(one for one, times in runs for _ in range(times))

    def write(self, value: Iterable[int], table: Context) -> str:
        runs = ((one, len(list(run))) for one, run in groupby(value))
        return ".".join(f"{one}x{times}" if times > 8 else write_counts([one] * times) for one, times in runs)


class Positions(Counts):
    """A set of whole numbers: `0-3.7` is 0, 1, 2, 3 and 7."""

    def read(self, text: str, table: Context) -> tuple[int, ...]:
        found: set[int] = set()
        for first, _, last in _parts(text, "-"):
            if read_count(last or first) > _LONGEST_LIST:
                raise ValueError(text)
            found.update(range(read_count(first), read_count(last or first) + 1))
        return tuple(sorted(found))

    def write(self, value: Iterable[int], table: Context) -> str:
        neighbours = groupby(enumerate(sorted(value)), lambda pair: pair[1] - pair[0])
        runs = ([position for _, position in run] for _, run in neighbours)
        return ".".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


class ColumnName(Form):
    """In a link, the name or the position. For a private table, only the position."""

    def wanted(self, value: Any) -> str | None:
        return None if isinstance(value, str) else "a column’s name"

    def read(self, text: str, table: Context) -> str:
        return text if not table.private and text in table else table.name(read_count(text))

    def write(self, value: str, table: Context) -> str:
        return str(table.position(value)) if table.private else value


@dataclass(frozen=True)
class ColumnNames(Form):
    """In a link, their positions."""

    positions: Counts

    def wanted(self, value: Any) -> str | None:
        return None if isinstance(value, tuple) and all(isinstance(n, str) for n in value) else "a tuple of names"

    def read(self, text: str, table: Context) -> tuple[str, ...]:
        return tuple(map(table.name, self.positions.read(text, table)))

    def write(self, value: Iterable[str], table: Context) -> str:
        return self.positions.write(map(table.position, value), table)


def _parts(text: str, sign: str) -> list[tuple[str, str, str]]:
    return [part.partition(sign) for part in text.split(".")] if text else []


def read_count(text: str) -> int:
    if not 0 <= (count := int(text)) <= _LARGEST_WHOLE:
        raise ValueError(text)
    return count


def read_counts(text: str) -> tuple[int, ...]:
    return tuple(map(read_count, text.split("."))) if text else ()


def write_counts(counts: Iterable[int]) -> str:
    return ".".join(map(str, counts))


@dataclass(frozen=True, eq=False)
class Setting:
    default: Any
    form: Form
    label: str
    link: str = ""
    """Its parameter in a link, if it has one."""
    flag: str = ""
    """Its option in the command, if it has one."""
    about: str = ""
    says: str = ""
    """In a sentence about a tree, where it is not at its default: `a depth limit of {}`."""
    none: str = ""
    """What None means, where that is worth saying. A default of None allows None either way."""
    name: str = ""
    groups: tuple["Group", ...] = ()
    """The way down to the value that has this field."""

    def of(self, holder: object) -> Any:
        for group in self.groups:
            holder = getattr(holder, group.read_through)
        return getattr(holder, self.name)

    def wanted(self, value: Any) -> str | None:
        return None if value is None and self.default is None else self.form.wanted(value)

    def read(self, text: str, table: Context = NO_TABLE) -> Any:
        """Raises one of `BAD_TEXT`."""
        value = None if self.none and text.lower() == "none" else self.form.read(text, table)
        if wanted := self.wanted(value):
            raise InputError(f"{text!r} is not {wanted}")
        return value

    def write(self, value: Any, table: Context = NO_TABLE) -> str:
        return "none" if value is None else self.form.write(value, table)


@dataclass(frozen=True)
class Group:
    """A field whose value has settings of its own."""

    holder: type
    read_through: str = ""
    name: str = ""


def setting(default: Any, form: Form, label: str, **words: str) -> Any:
    """A dataclass field that is a setting. `words` are the other fields of `Setting`; `MISSING` is no default."""
    return field(default=default, metadata={Setting: Setting(default, form, label, **words)})  # type: ignore[arg-type]


def group(holder: type, *, read_through: str = "", required: bool = False) -> Any:
    """A dataclass field that holds more settings. `read_through` names a property to find them in."""
    factory: Any = MISSING if required else holder
    return field(default_factory=factory, metadata={Group: Group(holder, read_through)})


@functools.cache
def _own(holder: type) -> tuple[tuple[Setting, ...], tuple[Group, ...]]:
    settings = [replace(f.metadata[Setting], name=f.name) for f in fields(holder) if Setting in f.metadata]
    groups = [(f.name, f.metadata[Group]) for f in fields(holder) if Group in f.metadata]
    return tuple(settings), tuple(Group(g.holder, g.read_through or name, name) for name, g in groups)


@functools.cache
def declared(holder: type) -> dict[str, Setting]:
    """Every setting of a class and of the groups in it, by its field's name."""
    settings, groups = _own(holder)
    inner = [replace(s, groups=(g, *s.groups)) for g in groups for s in declared(g.holder).values()]
    found = {one.name: one for one in (*settings, *inner)}
    assert len(found) == len(settings) + len(inner), "two settings have one name"
    return found


@functools.cache
def _names(holder: type) -> set[str]:
    below = ({inner.read_through, *_names(inner.holder)} for inner in _own(holder)[1])
    return {one.name for one in fields(holder)}.union(*below)


def check(holder: Any) -> None:
    """For `__post_init__`: refuse a value outside its setting's range."""
    for one in _own(holder.__class__)[0]:
        value = getattr(holder, one.name)
        if value is not one.default and (wanted := one.wanted(value)):
            raise InputError(f"{one.name} is {value!r}; it must be {wanted}.")
    for inner in _own(holder.__class__)[1]:
        if not isinstance(value := getattr(holder, inner.read_through), inner.holder):
            raise InputError(f"{inner.name} is {value!r}; it must be a {inner.holder.__name__}.")


def changed(holder: Holder, **values: Any) -> Holder:
    """A copy with other values for some fields, however deep their groups lie. An untouched group stays as it is."""
    for inner in _own(cast(type, type(holder)))[1]:
        below = {name: values.pop(name) for name in list(values) if name in _names(inner.holder)}
        if below or inner.read_through in values:
            before = getattr(holder, inner.read_through)
            after = changed(values.pop(inner.read_through, before), **below)
            if after != before:
                values[inner.name] = after
    return replace(holder, **values) if values else holder  # type: ignore[type-var]


def to_record(holder: Any) -> dict[str, Any]:
    """The settings as JSON values, with a record for each group."""
    settings, groups = _own(holder.__class__)
    values = ((one, getattr(holder, one.name)) for one in settings)
    record = {one.name: None if value is None else one.form.saved(value) for one, value in values}
    return record | {inner.name: to_record(getattr(holder, inner.read_through)) for inner in groups}


def from_record(holder: type[Holder], record: Mapping[str, Any]) -> Holder:
    """A setting that the record lacks gets its default, so that adding one leaves older files readable."""
    settings, groups = _own(cast(type, holder))
    found = ((one, record[one.name]) for one in settings if one.name in record or one.default is MISSING)
    values = {one.name: None if saved is None else one.form.restored(saved) for one, saved in found}
    return holder(**values, **{inner.name: from_record(inner.holder, record.get(inner.name) or {}) for inner in groups})
