"""What the explorer is looking at: a node of a tree, one of its features, and a split of that feature."""

import contextlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from criteria.errors import InputError
from criteria.measures.criterion import Criterion
from criteria.search.gains import Gains, Tally
from criteria.search.splits import Grouping, Split
from criteria.tree.nodes import Fork, NodeId
from criteria.tree.tallies import tally
from criteria.tree.tree import Tree

Json = dict[str, Any]
DETAILS = {"gain": "Gain only", "children": "Children’s impurity", "chance": "Gain by chance"}


@dataclass(frozen=True, eq=False)
class Focus:
    tree: Tree
    node: NodeId
    gains: Gains | None
    """Of the table's rows at the node. None if no row reaches it, as in a tree that was grown on other rows."""
    chosen: str | None = None
    """The feature that was asked for, if any."""
    probe: Split | None = None
    """The split that is being tried. Without one, the tree is drawn as it is."""
    detail: str = "gain"
    chance: pd.DataFrame | None = None

    @property
    def criterion(self) -> Criterion:
        return self.tree.criterion

    @cached_property
    def own(self) -> Split | None:
        """The tree's split at the node."""
        return self.tree.split(self.node)

    @property
    def by_hand(self) -> bool:
        node = self.tree[self.node]
        return isinstance(node, Fork) and node.by_hand

    @cached_property
    def feature(self) -> str:
        """The chosen one, or else the tree's. At first sight, a root with nothing to drag gives way to a rival."""
        assert self.gains
        known, ranked = self.gains.data.columns.positions, self.gains.ranked(self.criterion)
        if self.chosen in known:
            return str(self.chosen)
        if not self.own or self.own.feature.name not in known:
            return ranked[0].feature
        if self.node == 0 and not self.by_hand and not _has_a_handle(self.own) and self.own.n_branches == 2:
            rivals = (one.feature for one in ranked if one.tally and one.gain > 0 and _has_a_handle(one.tally.split))
            return next(rivals, self.own.feature.name)
        return self.own.feature.name

    @cached_property
    def counted(self) -> Tally | None:
        """The split on show: the one being tried, the tree's own, or the feature's best. None if there is none."""
        if not self.gains or self.gains.data.is_pure:
            return None
        best = self.gains.of(self.criterion, self.feature).tally
        for split in (self.probe, self.own):
            if best and split == best.split:
                return best
            if split and split.feature.name == self.feature:
                with contextlib.suppress(InputError):  # it divided other rows, and does not divide these
                    return tally(self.gains.data, split)
        return best


def _has_a_handle(split: Split) -> bool:
    """Whether a drag can turn it into another split of its feature."""
    if not isinstance(split, Grouping):
        return True
    return split.n_branches == 2 and sum(map(len, split.groups)) + (split.missing is not None) > 2
