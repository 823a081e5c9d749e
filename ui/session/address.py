"""A view as the parameters of an address, and back. `docs/app.md` lists them.

Only what differs from the table's default view is written. For a private table that is a hash, column positions and
settings: never a name, and never a split, whose threshold or levels are values.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import pandas as pd

from criteria.dataset.features import encode
from criteria.formats import exact
from criteria.measures import registry
from criteria.measures.criterion import Criterion
from criteria.reading import ReadOptions
from criteria.search.splits import Grouping, Presence, Split, Threshold, checked
from criteria.teaching.exercises import KINDS
from criteria.teaching.lesson import lesson
from criteria.tree.recipe import Overrule
from ui.session.view import View

HASH_LENGTH = 24
MOST_SANDBOX_ROWS = 1_000_000
MOST_SEED = 999_999
_LONGEST_LIST = 10_000
BAD_TEXT = (ValueError, LookupError, OverflowError)
"""What reading a malformed parameter raises. An `InputError` is a `ValueError`."""


@dataclass(frozen=True, slots=True)
class Parameter:
    field: str
    read: Callable[[str], Any]
    write: Callable[[Any], str] = str


def _within(convert: Callable[[str], Any], least: float, most: float) -> Callable[[str], Any]:
    def read(text: str) -> Any:
        if not least <= (value := convert(text)) <= most:
            raise ValueError(text)
        return value

    return read


_count, _amount = _within(int, 0, 10**9), _within(float, 0, 1e300)


def _switch(field: str) -> Parameter:
    words = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
    return Parameter(field, lambda text: words[text.lower()], lambda on: str(int(on)))


def _choice(field: str, choices: Iterable[str]) -> Parameter:
    return Parameter(field, lambda text: {choice: choice for choice in choices}[text.lower()])


def _read_counts(text: str) -> tuple[int, ...]:
    return tuple(map(_count, text.split("."))) if text else ()


def _write_counts(counts: Iterable[int]) -> str:
    return ".".join(map(str, counts))


def _read_ranges(text: str) -> tuple[int, ...]:
    """`0-3.7` is 0, 1, 2, 3 and 7."""
    found: set[int] = set()
    for first, _, last in (part.partition("-") for part in text.split(".")):
        found.update(range(_count(first), _within(int, 0, _LONGEST_LIST)(last or first) + 1))
    return tuple(sorted(found))


def _write_ranges(positions: Iterable[int]) -> str:
    runs = ([p for _, p in run] for _, run in groupby(enumerate(sorted(positions)), lambda pair: pair[1] - pair[0]))
    return ".".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _read_sandbox(text: str) -> tuple[int, ...]:
    first, second, *lefts = counts = _read_counts(text)
    fits = len(lefts) == 4 and max(lefts[::2]) <= first and max(lefts[1::2]) <= second
    if not fits or not 0 < max(first, second) <= MOST_SANDBOX_ROWS:
        raise ValueError(text)
    return counts


def _read_criterion(text: str) -> Criterion:
    return registry.find(text.lower())


def _read_kinds(text: str) -> tuple[tuple[int, str], ...]:
    return tuple((_count(position), kind) for position, kind in (part.split("-") for part in text.split(".")))


READING = {
    "encoding": Parameter("encoding", str),
    "delimiter": Parameter("delimiter", str),
    "header": Parameter("header_row", _count),
    "sheet": Parameter("sheet", _count),
    "decimal": Parameter("decimal", str),
    "dayfirst": _switch("day_first"),
    "kinds": Parameter("kinds", _read_kinds, lambda kinds: ".".join(f"{at}-{kind}" for at, kind in kinds)),
    "missing": Parameter("missing_codes", _read_ranges, _write_ranges),
}
_SETTINGS = {
    "kept": Parameter("kept_codes", _read_ranges, _write_ranges),
    "criterion": Parameter("criterion", _read_criterion, lambda criterion: criterion.key),
    "also": Parameter(
        "also", lambda text: tuple(map(_read_criterion, text.split("."))), lambda also: ".".join(c.key for c in also)
    ),
    "multiway": _switch("multiway"),
    "balanced": _switch("balanced"),
    "depth": Parameter("max_depth", lambda text: None if text == "none" else _count(text), lambda d: str(d).lower()),
    "leaf": Parameter("min_samples_leaf", _within(int, 1, 10**9)),
    "split": Parameter("min_samples_split", _within(int, 2, 10**9)),
    "gain": Parameter("min_gain", _amount, exact),
    "zero": _switch("split_on_zero_gain"),
    "below": _switch("grow_below"),
    "alpha": Parameter("alpha", _amount, exact),
    "cost": Parameter("cost", _read_criterion, lambda criterion: criterion.key),
    "node": Parameter("node", _read_counts, _write_counts),
    "tab": Parameter("tab", str),
    "step": Parameter("step", _count),
    "row": Parameter("row", _within(int, 1, 10**9)),
    "halve": _switch("halve"),
    "nats": _switch("nats"),
    "counts": Parameter("sandbox", _read_sandbox, _write_counts),
    "test": Parameter("test_share", _within(float, 0.05, 0.5), exact),
    "stratify": _switch("stratify"),
    "seed": Parameter("seed", _within(int, 0, MOST_SEED)),
    "exercise": _choice("exercise", KINDS),
    "variant": Parameter("variant", _within(int, 0, MOST_SEED)),
    "ascounts": _switch("as_counts"),
    "lesson": Parameter("lesson", _within(int, 0, len(lesson()))),
    "present": _switch("presenting"),
}


class Columns:
    """The parameters that mention a table's columns."""

    def __init__(self, frame: pd.DataFrame, private: bool) -> None:
        self.frame, self.private = frame, private

    def position(self, name: str) -> int:
        return int(self.frame.columns.get_loc(name))

    def name(self, position: int) -> str:
        return str(self.frame.columns[position])

    def read_column(self, text: str) -> str:
        return text if not self.private and text in self.frame.columns else self.name(_count(text))

    def write_column(self, name: str) -> str:
        return str(self.position(name)) if self.private else name

    def read_split(self, text: str) -> Split:
        """`position~cut~branch of missing`. The cut is a threshold, nothing, or groups of levels such as `0.2_1`."""
        position, cut, missing = text.split("~")
        feature, branch = encode(name := self.name(_count(position)), self.frame[name])[0], _read_counts(missing)
        if feature.kind == "category":
            return checked(Grouping(feature, tuple(map(_read_counts, cut.split("_"))), *branch[:1]))
        return checked(Threshold(feature, float(cut), *branch[:1]) if cut else Presence(feature))

    def write_split(self, split: Split) -> str:
        cut = exact(split.threshold) if isinstance(split, Threshold) else ""
        if isinstance(split, Grouping):
            cut = "_".join(map(_write_counts, split.groups))
        return f"{self.position(split.feature.name)}~{cut}~{'' if split.missing is None else split.missing}"

    def read_overrules(self, text: str) -> tuple[Overrule, ...]:
        pairs = (part.split(":") for part in text.split(","))
        return tuple(
            Overrule(_read_counts(at), None if what == "leaf" else self.read_split(what)) for at, what in pairs
        )

    def write_overrules(self, choices: Sequence[Overrule]) -> str:
        known = [choice for choice in choices if not choice.split or choice.split.feature.name in self.frame.columns]
        return ",".join(f"{_write_counts(c.path)}:{self.write_split(c.split) if c.split else 'leaf'}" for c in known)

    def parameters(self) -> dict[str, Parameter]:
        """In the order to apply them."""
        names = {
            "target": Parameter("target", self.read_column, self.write_column),
            "task": _choice("task", ("classification", "regression")),
            "features": Parameter(
                "features",
                lambda text: tuple(map(self.name, _read_ranges(text))),
                lambda names: _write_ranges(map(self.position, names)),
            ),
            "feature": Parameter("feature", self.read_column, self.write_column),
            "plane": Parameter(
                "plane",
                lambda text: tuple(map(self.name, _read_counts(text))),
                lambda names: _write_counts(map(self.position, names)),
            ),
        }
        values = {
            "cut": Parameter("probe", self.read_split, self.write_split),
            "hand": Parameter("overrules", self.read_overrules, self.write_overrules),
        }
        return names | _SETTINGS | ({} if self.private else values)


def _differences(value: object, default: object, parameters: Mapping[str, Parameter]) -> dict[str, str]:
    own = ((name, p, getattr(value, p.field)) for name, p in parameters.items())
    return {name: p.write(now) for name, p, now in own if now != getattr(default, p.field)}


def write(view: View, default: View, columns: Columns, default_table: str) -> dict[str, str]:
    table = {"data": view.source.key} if view.source.key != default_table else {}
    table = {"file": view.source.key[:HASH_LENGTH]} if view.source.owner else table
    default = replace(default, criterion=registry.defaults(view.criterion.task)[0])
    return (
        table | _differences(view.reading, ReadOptions(), READING) | _differences(view, default, columns.parameters())
    )


def read_fields(
    texts: Mapping[str, str], parameters: Mapping[str, Parameter], rejected: list[str]
) -> dict[str, tuple[str, Any]]:
    """For each parameter given, its field and value. Those that cannot be read are added to `rejected`."""
    fields = {}
    for name in filter(texts.__contains__, parameters):
        try:
            fields[name] = parameters[name].field, parameters[name].read(texts[name])
        except BAD_TEXT:
            rejected.append(name)
    return fields
