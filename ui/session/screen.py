"""What is on show, apart from the project: the node, the feature, the cursor, the tab, and each page's own switches."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote

from criteria.explorer.focus import DETAILS
from criteria.measures.criterion import Criterion
from criteria.measures.registry import ByKey
from criteria.search.spelling import Spelled
from criteria.search.splits import Split
from criteria.settings import (
    Choice,
    ColumnName,
    ColumnNames,
    Context,
    Counts,
    Form,
    Switch,
    Whole,
    check,
    group,
    read_count,
    setting,
)
from criteria.studies.folds import MOST_SEED, HoldOut
from criteria.teaching.exercises import KINDS
from criteria.teaching.lesson import lesson
from criteria.tree.nodes import Path

MOST_SANDBOX_ROWS = 1_000_000


class _Criteria(Form):
    def read(self, text: str, table: Context) -> tuple[Criterion, ...]:
        return tuple(ByKey().read(key, table) for key in text.split("."))

    def write(self, value: tuple[Criterion, ...], table: Context) -> str:
        return ".".join(criterion.key for criterion in value)


class _TypedValues(Form):
    """Text for some features. In a link, `0~12,4~rent`."""

    holds_cells = True

    def read(self, text: str, table: Context) -> tuple[tuple[str, str], ...]:
        pairs = (part.split("~", 1) for part in text.split(",") if text)
        return tuple((table.name(read_count(position)), unquote(typed)) for position, typed in pairs)

    def write(self, value: tuple[tuple[str, str], ...], table: Context) -> str:
        known = ((name, typed) for name, typed in value if name in table)
        return ",".join(f"{table.position(name)}~{quote(typed)}" for name, typed in known)


class _SandboxCounts(Counts):
    """Two counts each: the parent, A's left branch, B's left branch."""

    def wanted(self, value: Any) -> str | None:
        if not super().wanted(value) and len(value) == 6:
            first, second, *lefts = value
            if max(lefts[::2]) <= first and max(lefts[1::2]) <= second and 0 < max(first, second) <= MOST_SANDBOX_ROWS:
                return None
        return "a parent’s two counts, and two pairs that fit inside them"


@dataclass(frozen=True, slots=True)
class Preferences:
    """The part of a screen that stays when another table is opened."""

    also: tuple[Criterion, ...] = setting((), _Criteria(), "More criteria", link="also")
    tab: str = setting("", Form(), "Tab", link="tab")
    halve: bool = setting(
        False,
        Switch(),
        "Halve entropy",
        link="halve",
        about="So that all the curves peak alike, and their shapes can be compared.",
    )
    nats: bool = setting(
        False,
        Switch(),
        "Entropy in nats",
        link="nats",
        about="Natural logarithms scale every value by 0.693, and never change which split wins.",
    )
    sandbox: tuple[int, ...] = setting((4, 4, 3, 1, 2, 4), _SandboxCounts(), "Counts", link="counts")
    exercise: str = setting(
        "disagree", Choice({key: kind.title for key, kind in KINDS.items()}), "Kind", link="exercise"
    )
    variant: int = setting(
        1, Whole(most=MOST_SEED), "Variant", link="variant", about="The same number gives the same exercise everywhere."
    )
    as_counts: bool = setting(False, Switch(), "Give counts, not rows", link="ascounts")
    presenting: bool = setting(
        False, Switch(), "Present", link="present", about="Large type and no sidebar, for a projector."
    )

    def __post_init__(self) -> None:
        check(self)


@dataclass(frozen=True, slots=True)
class Screen:
    node: Path = setting((), Counts(), "Node", link="node")
    feature: str | None = setting(None, ColumnName(), "Feature", link="feature")
    probe: Split | None = setting(None, Spelled(), "Cursor", link="cut")
    """The split under the cursor, where it is not the feature's best."""
    detail: str = setting("gain", Choice(DETAILS), "Beside each gain", link="show")
    worked: Criterion | None = setting(None, ByKey(), "The arithmetic’s criterion", link="worked")
    against: int | None = setting(None, Whole(), "One class against the rest", link="class")
    step: int = setting(0, Whole(), "Splits made", link="step")
    row: int = setting(1, Whole(1), "Row", link="row", about="Pick a row, then change any value.")
    typed: tuple[tuple[str, str], ...] = setting((), _TypedValues(), "Typed values", link="typed")
    """What the traced row has instead of its own values."""
    plane: tuple[str, ...] = setting((), ColumnNames(Counts()), "The map’s features", link="plane")
    lesson: int = setting(0, Whole(most=len(lesson())), "Step", link="lesson")
    guessed: bool = setting(False, Switch(), "The target is a guess", link="guessed")
    hold_out: HoldOut = group(HoldOut)
    preferences: Preferences = group(Preferences)

    def __post_init__(self) -> None:
        check(self)
