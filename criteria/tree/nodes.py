"""What a reader of a tree sees."""

from dataclasses import dataclass
from enum import IntEnum

from criteria.formats import Label
from criteria.search.splits import Split

NodeId = int
Path = tuple[int, ...]
"""The branches taken from the root. Unlike a `NodeId`, it means the same in a pruned or deeper tree."""


class Stop(IntEnum):
    """Why a leaf is a leaf."""

    PURE = 1
    DEPTH = 2
    TOO_FEW_ROWS = 3
    NO_SPLIT = 4
    ZERO_GAIN = 5
    SMALL_GAIN = 6
    PRUNED = 7
    BY_HAND = 8
    NOT_YET = 9
    LEAF_LIMIT = 10

    @property
    def reason(self) -> str:
        return _REASONS[self]


_REASONS = {
    Stop.PURE: "all its rows have the same target",
    Stop.DEPTH: "it is at the depth limit",
    Stop.TOO_FEW_ROWS: "it has too few rows to be split under the size limits",
    Stop.NO_SPLIT: "no feature can divide its rows into large enough branches",
    Stop.ZERO_GAIN: "every split has a gain of 0",
    Stop.SMALL_GAIN: "its best gain is below the minimum gain",
    Stop.PRUNED: "its branches were pruned",
    Stop.BY_HAND: "it was made a leaf by hand",
    Stop.NOT_YET: "it has not been grown yet",
    Stop.LEAF_LIMIT: "the limit on leaves left no room for its split",
}


@dataclass(frozen=True, slots=True)
class _Node:
    id: NodeId
    rows: int
    counts: tuple[float, ...]
    """Of each class, before class weights. For a numeric target: weight, sum and sum of squares about the mean."""
    impurity: float
    """Under `Tree.measure`."""
    prediction: Label
    approximate: bool
    """Whether some feature had too many levels to try every grouping, so that a better split may exist."""


@dataclass(frozen=True, slots=True)
class Leaf(_Node):
    stop: Stop


@dataclass(frozen=True, slots=True)
class Fork(_Node):
    """A node that asks a question; `children[i]` takes the rows routed to branch i."""

    split: Split
    children: tuple[NodeId, ...]
    gain: float
    largest: int
    """The branch for values that this node never saw."""
    by_hand: bool

    @property
    def missing_branch(self) -> int:
        return self.largest if self.split.missing is None else self.split.missing


Node = Leaf | Fork
