"""What the way to a node says about each feature, with repeated questions merged into one interval or set."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from criteria.dataset.features import Feature
from criteria.formats import spelled
from criteria.search.splits import Grouping, Threshold, one_of
from criteria.tree.nodes import Fork, Leaf, NodeId
from criteria.tree.tree import Tree


@dataclass(frozen=True, slots=True)
class _Bounds:
    feature: Feature
    missing: bool = True
    """Whether missing values come this way."""
    saw_missing: bool = False
    """Whether the tree met any on the way. Only then do the words mention them."""

    def _missing_after(self, fork: Fork, branch: int) -> tuple[bool, bool]:
        return self.missing and fork.missing_branch == branch, self.saw_missing or fork.split.missing is not None


@dataclass(frozen=True, slots=True)
class Interval(_Bounds):
    """Numbers above `low` and up to `high`. None is no bound."""

    low: float | None = None
    high: float | None = None
    present: bool = True

    def narrowed(self, fork: Fork, branch: int) -> "Interval":
        low, high, present = self.low, self.high, self.present
        if not isinstance(fork.split, Threshold):
            present = present and branch == 0
        elif branch == 0:
            high = min(fork.split.threshold, math.inf if high is None else high)
        else:
            low = max(fork.split.threshold, -math.inf if low is None else low)
        present = present and (low is None or high is None or low < high)
        return Interval(self.feature, *self._missing_after(fork, branch), low, high, present)

    def text(self, most: int | None = None) -> str:
        name, write = self.feature.name, self.feature.text
        if self.low is None:
            known = f"{name} is present" if self.high is None else f"{name} ≤ {write(self.high)}"
        else:
            known = f"{name} > {write(self.low)}"
            known = known if self.high is None else f"{write(self.low)} < {name} ≤ {write(self.high)}"
        if not self.present:
            return f"{name} is missing"
        return f"{known} or missing" if self.missing and self.saw_missing else known


@dataclass(frozen=True, slots=True)
class LevelSet(_Bounds):
    """The `levels` that the tree saw going this way. If `others`, then also any level except those `excluded`."""

    levels: frozenset[int] = frozenset()
    excluded: frozenset[int] = frozenset()
    others: bool = True

    @property
    def present(self) -> bool:
        return self.others or bool(self.levels)

    def narrowed(self, fork: Fork, branch: int) -> "LevelSet":
        assert isinstance(fork.split, Grouping)
        own, missing = frozenset(fork.split.groups[branch]), self._missing_after(fork, branch)
        if branch != fork.largest:
            levels = own - self.excluded if self.others else own & self.levels
            return LevelSet(self.feature, *missing, levels, others=False)
        elsewhere = frozenset(level for group in fork.split.groups for level in group) - own
        levels = (self.levels | own if self.others else self.levels) - elsewhere
        return LevelSet(self.feature, *missing, levels, self.excluded | elsewhere, self.others)

    def text(self, most: int | None = None) -> str:
        names = spelled(sorted(self.levels), self.feature.text, most)
        return f"{self.feature.name} is {one_of(names, (self.missing and self.saw_missing) or not names, most)}"


Bounds = Interval | LevelSet


def _narrowed(bounds: Mapping[str, Bounds], fork: Fork, branch: int) -> dict[str, Bounds]:
    feature = fork.split.feature
    whole = LevelSet(feature) if feature.kind == "category" else Interval(feature)
    return {**bounds, feature.name: bounds.get(feature.name, whole).narrowed(fork, branch)}


def rule_text(tree: Tree, node: NodeId, most: int | None = None) -> list[str]:
    """One condition for each feature asked about on the way to a node, in the order first asked."""
    bounds: dict[str, Bounds] = {}
    for fork, branch in tree.steps(node):
        bounds = _narrowed(bounds, fork, branch)
    return [own.text(most) for own in bounds.values()]


def leaf_bounds(tree: Tree) -> Iterator[tuple[Leaf, list[Bounds]]]:
    """From left to right. Each node starts from its parent's conditions, so depth adds no cost."""
    above: list[dict[str, Bounds]] = []
    for node, parent, branch in tree.walk():
        del above[tree.depths[node.id] :]
        above.append(_narrowed(above[-1], parent, branch) if parent else {})
        if isinstance(node, Leaf):
            yield node, list(above[-1].values())
