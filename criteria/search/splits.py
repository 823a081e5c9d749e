"""The questions that a node can ask, and how they are worded."""

import math
import sys
from dataclasses import dataclass
from decimal import Context, Decimal
from numbers import Integral

from criteria.dataset.features import DAY, SECOND, Feature
from criteria.errors import InputError
from criteria.formats import abridged, listed, spelled
from criteria.measures.criterion import Shape

_DECIMAL = Context(prec=40)
_EXACT_WHOLES = 2.0**52
_ROUND_UNITS = {"date": (DAY, SECOND, 1), "duration": (60, 1)}
_FURTHEST = {"number": math.inf, "date": 2.0**62, "duration": 2.0**62 / SECOND}


def one_of(names: list[str], or_missing: bool, most: int | None = None) -> str:
    """`a, b or missing`. However many names are left out, missing is not. A level of that name is quoted."""
    names = abridged(("“missing”" if name == "missing" else name for name in names), most)
    return listed([*names, "missing"] if or_missing else names, "or")


class _Question:
    __slots__ = ()
    feature: Feature

    def answer(self, branch: int, most: int | None = None) -> str:
        """What a branch's rows answer, naming at most about `most` levels."""
        raise NotImplementedError

    @property
    def n_branches(self) -> int:
        return 2

    @property
    def shapes(self) -> set[Shape]:
        return set()

    def mentions(self, value: float) -> bool:
        """Whether the question names a branch for this value, which is not missing."""
        return True

    def condition(self, branch: int, most: int | None = None) -> str:
        """An answer as a statement: `Age ≤ 30`, `Home is rent or other`."""
        return f"{self.feature.name} is {self.answer(branch, most)}"

    def answers(self, most: int | None = None) -> tuple[str, ...]:
        return tuple(self.answer(branch, most) for branch in range(self.n_branches))

    def conditions(self, most: int | None = None) -> tuple[str, ...]:
        return tuple(self.condition(branch, most) for branch in range(self.n_branches))

    def text(self, most: int | None = None) -> str:
        """The whole split in one line."""
        return self.condition(0, most)

    def __str__(self) -> str:
        return self.text()


@dataclass(frozen=True, slots=True)
class Threshold(_Question):
    """Values up to and including `threshold` go left. `missing` is a branch, or None if the node saw no such rows."""

    feature: Feature
    threshold: float
    missing: int | None = None

    @property
    def shapes(self) -> set[Shape]:
        return {"threshold"}

    def answer(self, branch: int, most: int | None = None) -> str:
        known = f"{'≤>'[branch]} {self.feature.text(self.threshold)}"
        return f"{known} or missing" if branch == self.missing else known

    def condition(self, branch: int, most: int | None = None) -> str:
        return f"{self.feature.name} {self.answer(branch)}"


@dataclass(frozen=True, slots=True)
class Presence(_Question):
    """Rows with a value go left, and rows without one go right."""

    feature: Feature

    @property
    def missing(self) -> int:
        return 1

    def answer(self, branch: int, most: int | None = None) -> str:
        return ("present", "missing")[branch]

    def text(self, most: int | None = None) -> str:
        return self.condition(1)


@dataclass(frozen=True, slots=True)
class Grouping(_Question):
    """`groups[i]` holds the positions of the levels that take branch i. A branch for missing alone has none."""

    feature: Feature
    groups: tuple[tuple[int, ...], ...]
    missing: int | None = None

    @property
    def n_branches(self) -> int:
        return len(self.groups)

    @property
    def shapes(self) -> set[Shape]:
        fits: dict[Shape, bool] = {"two groups": self.n_branches == 2, "each level": max(map(len, self.groups)) == 1}
        return {shape for shape, does_fit in fits.items() if does_fit}

    def mentions(self, value: float) -> bool:
        return any(value in group for group in self.groups)

    def answer(self, branch: int, most: int | None = None) -> str:
        return one_of(spelled(self.groups[branch], self.feature.text, most), branch == self.missing, most)

    def text(self, most: int | None = None) -> str:
        if self.n_branches == 2:
            return self.condition(int(len(self.groups[1]) < len(self.groups[0])), most)
        answers = spelled(range(self.n_branches), lambda branch: self.answer(branch, most), most)
        return f"{self.feature.name}: {' | '.join(abridged(answers, most))}"


Split = Threshold | Presence | Grouping


def cut_at(feature: Feature, threshold: float, missing: int | None) -> Split:
    """The question for a cut through ordered values. Past all of them, at infinity, it asks whether there is one."""
    if feature.kind != "category":
        return Presence(feature) if threshold == math.inf else Threshold(feature, threshold, missing)
    levels, low = tuple(range(len(feature.levels))), int(min(threshold + 1, len(feature.levels)))
    return Grouping(feature, (levels[:low], levels[low:]), missing)


def checked(split: Split) -> Split:
    """A split that someone made, or an `InputError`. The routing kernel follows whatever it is given."""
    feature, fault = split.feature, None
    if isinstance(split, Grouping) != (feature.kind == "category"):
        fault = "groups of levels are for categories, and thresholds for numbers and dates"
    elif isinstance(split, Threshold) and not abs(split.threshold) < _FURTHEST[feature.kind]:
        fault = "its threshold is out of range"
    elif split.missing is not None and not _is_among(split.missing, split.n_branches):
        fault = "it sends missing values down a branch that it does not have"
    elif isinstance(split, Grouping):
        levels = [level for group in split.groups for level in group]
        is_known = all(_is_among(level, len(feature.levels)) for level in levels)
        if not (split.n_branches > 1 and is_known and 0 < len(levels) == len(set(levels))):
            fault = "it needs two or more groups of the feature's levels, with no level twice"
    if fault:
        raise InputError(f"The split on {feature.name} cannot be used: {fault}.")
    return split


def _is_among(position: object, count: int) -> bool:
    return isinstance(position, Integral) and not isinstance(position, bool) and 0 <= int(position) < count


def threshold_between(feature: Feature, low: float, high: float) -> float:
    """A finite number that is at least `low` and below `high`: their midpoint, without float noise."""
    if math.isinf(low) or math.isinf(high):
        if math.isfinite(low):
            return low
        below = 0.0 if math.isinf(high) else min(high - 1, math.nextafter(high, -math.inf))
        return max(below, -sys.float_info.max)
    # Halving the sum of the printed values gives 0.15 for 0.1 and 0.2, where floats give 0.15000000000000002.
    is_whole = low.is_integer() and high.is_integer() and abs(low) + abs(high) < _EXACT_WHOLES
    midpoint = (
        (low + high) / 2
        if is_whole
        else float(_DECIMAL.divide(_DECIMAL.add(Decimal(repr(low)), Decimal(repr(high))), 2))
    )
    if units := _ROUND_UNITS.get(feature.kind):
        whole = (midpoint // unit * unit for unit in units)
        midpoint = next((stamp for stamp in whole if stamp >= low), low)
    # Between adjacent floats the midpoint can round up to `high`, which would send both rows left.
    return midpoint if low <= midpoint < high else low
