"""What the way to a node says about each feature, with repeated questions merged into one interval or set."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from criteria.dataset.features import Feature
from criteria.search.splits import Grouping, Threshold, one_of
from criteria.tree.nodes import Fork, Leaf
from criteria.tree.tree import Tree


@dataclass(frozen=True, slots=True)
class Interval:
    """Numbers above `low` and up to `high`. None is no bound."""

    feature: Feature
    low: float | None = None
    high: float | None = None
    present: bool = True
    missing: bool = True

    def narrowed(self, fork: Fork, branch: int) -> "Interval":
        low, high, present = self.low, self.high, self.present
        if not isinstance(fork.split, Threshold):
            present = present and branch == 0
        elif branch == 0:
            high = min(fork.split.threshold, math.inf if high is None else high)
        else:
            low = max(fork.split.threshold, -math.inf if low is None else low)
        present = present and (low is None or high is None or low < high)
        return Interval(self.feature, low, high, present, self.missing and fork.missing_branch == branch)

    def text(self, or_missing: bool, most: int | None) -> str:
        name, write = self.feature.name, self.feature.text
        if self.low is None:
            known = f"{name} is present" if self.high is None else f"{name} ≤ {write(self.high)}"
        else:
            known = f"{name} > {write(self.low)}"
            known = known if self.high is None else f"{write(self.low)} < {name} ≤ {write(self.high)}"
        return known + " or missing" * or_missing if self.present else f"{name} is missing"


@dataclass(frozen=True, slots=True)
class LevelSet:
    """The `levels` that the tree saw going this way. If `others`, then also any level except those `excluded`."""

    feature: Feature
    levels: frozenset[int] = frozenset()
    excluded: frozenset[int] = frozenset()
    others: bool = True
    missing: bool = True

    @property
    def present(self) -> bool:
        return self.others or bool(self.levels)

    def narrowed(self, fork: Fork, branch: int) -> "LevelSet":
        assert isinstance(fork.split, Grouping)
        own, missing = frozenset(fork.split.groups[branch]), self.missing and fork.missing_branch == branch
        if branch != fork.largest:
            levels = own - self.excluded if self.others else own & self.levels
            return replace(self, levels=levels, others=False, missing=missing)
        elsewhere = frozenset(level for group in fork.split.groups for level in group) - own
        levels = (self.levels | own if self.others else self.levels) - elsewhere
        return replace(self, levels=levels, excluded=self.excluded | elsewhere, missing=missing)

    def text(self, or_missing: bool, most: int | None) -> str:
        names = [self.feature.text(level) for level in sorted(self.levels)]
        return f"{self.feature.name} is {one_of(names, or_missing or not names, most)}"


Bounds = Interval | LevelSet


def bounds_after(steps: Sequence[tuple[Fork, int]]) -> list[Bounds]:
    """One condition for each feature asked about, in the order first asked."""
    bounds: dict[str, Bounds] = {}
    for fork, branch in steps:
        feature = fork.split.feature
        whole = LevelSet(feature) if feature.kind == "category" else Interval(feature)
        bounds[feature.name] = bounds.get(feature.name, whole).narrowed(fork, branch)
    return list(bounds.values())


def rule_text(steps: Sequence[tuple[Fork, int]], most: int | None = None) -> list[str]:
    """The merged conditions in words. "Or missing" is said only of features whose missing values the tree has seen."""
    seen_missing = {fork.split.feature.name for fork, _ in steps if fork.split.missing is not None}
    return [bounds.text(bounds.missing and bounds.feature.name in seen_missing, most) for bounds in bounds_after(steps)]


def leaf_bounds(tree: Tree) -> Iterator[tuple[Leaf, list[Bounds]]]:
    return ((node, bounds_after(steps)) for node, steps in tree.walk() if isinstance(node, Leaf))
