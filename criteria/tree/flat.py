"""A tree's storage: flat arrays, so that any depth can be pickled, cut and walked without recursion."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from criteria.dataset.features import Feature
from criteria.dataset.targets import Target
from criteria.kernels.routing import NODE, route
from criteria.kernels.threads import share
from criteria.search.splits import Grouping, Split, Threshold, cut_at
from criteria.tree.nodes import NodeId, Stop

_CHUNK = 4096


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """`range(start, start + length)` for each pair, joined."""
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


def join(parts: Sequence[np.ndarray]) -> np.ndarray:
    """Node records end to end. As bytes, because NumPy is slow to match up the fields of each part."""
    return np.concatenate([part.view(np.uint8) for part in parts]).view(NODE)


class Questions:
    """Collects the splits of nodes in the form that the routing kernel reads."""

    def __init__(self) -> None:
        self._levels: list[tuple[int, int]] = []

    def write(self, nodes: np.ndarray, at: np.ndarray, splits: Sequence[Split]) -> None:
        records = []
        for split in splits:
            first = len(self._levels)
            if isinstance(split, Grouping):
                self._levels += sorted((level, b) for b, group in enumerate(split.groups) for level in group)
            threshold = split.threshold if isinstance(split, Threshold) else np.inf
            records.append(
                (threshold, -1 if split.missing is None else split.missing, first, len(self._levels) - first)
            )
        for name, column in zip(
            ("threshold", "missing", "first_level", "n_levels"), zip(*records, strict=True), strict=True
        ):
            nodes[name][at] = column

    @property
    def levels(self) -> np.ndarray:
        return np.array(self._levels, np.int32).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Flat:
    """Nodes in breadth-first order, their sums, and the (level, branch) pairs of their categories."""

    nodes: np.ndarray
    sums: np.ndarray
    levels: np.ndarray

    @cached_property
    def forks(self) -> np.ndarray:
        return np.flatnonzero(self.nodes["n_children"])

    @cached_property
    def parents(self) -> np.ndarray:
        """The root's is -1."""
        return np.concatenate([[-1], np.repeat(self.forks, self.nodes["n_children"][self.forks])])

    @cached_property
    def generations(self) -> list[slice]:
        """The nodes at each depth."""
        ends, result = 1 + np.cumsum(self.nodes["n_children"]), [slice(0, 1)]
        while result[-1].stop < len(self.nodes):
            result.append(slice(result[-1].stop, int(ends[result[-1].stop - 1])))
        return result

    @cached_property
    def depths(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.generations)), [g.stop - g.start for g in self.generations])

    def add_upwards(self, at_nodes: np.ndarray) -> np.ndarray:
        """For each node, the total of a quantity over the node and everything below it."""
        totals = at_nodes.copy()
        for generation in reversed(self.generations[1:]):
            np.add.at(totals, self.parents[generation], totals[generation])
        return totals

    def below(self, node: NodeId) -> np.ndarray:
        """Which nodes are `node` or its descendants."""
        inside = np.arange(len(self.nodes)) == node
        for generation in self.generations[1:]:
            inside[generation] |= inside[self.parents[generation]]
        return inside

    def split(self, node: NodeId, features: Sequence[Feature]) -> Split:
        record = self.nodes[node]
        feature, missing = features[record["feature"]], int(record["missing"]) if record["missing"] >= 0 else None
        if feature.kind != "category":
            return cut_at(feature, float(record["threshold"]), missing)
        groups: list[list[int]] = [[] for _ in range(record["n_children"])]
        for level, branch in self.levels[record["first_level"] :][: record["n_levels"]].tolist():
            groups[branch].append(level)
        return Grouping(feature, tuple(map(tuple, groups)), missing)

    def mark_largest(self, outcome: Target) -> "Flat":
        """Point each fork at its heaviest branch, the first of equals. The last step in making a tree."""
        if len(self.forks):
            weights = outcome.weight(self.sums[1:])
            by_weight = np.lexsort((-weights, self.parents[1:])) + 1
            first = self.nodes["first_child"][self.forks]
            self.nodes["largest"][self.forks] = by_weight[first - 1] - first
        return self

    def closed(self, which: np.ndarray, stop: Stop) -> "Flat":
        """With these nodes as leaves. Those that were leaves already keep their own reason."""
        nodes = self.nodes.copy()
        which = np.intersect1d(which, self.forks)
        for name, value in (("n_children", 0), ("stop", stop), ("gain", 0), ("by_hand", False), ("approximate", False)):
            nodes[name][which] = value
        return _reachable(nodes, self.sums, self.levels)

    def grafted(self, subtrees: Mapping[NodeId, "Flat"]) -> "Flat":
        """With each given node, and everything below it, replaced by a tree."""
        parts, n_nodes, n_levels, roots = [self.nodes], len(self.nodes), len(self.levels), []
        for subtree in subtrees.values():
            part = subtree.nodes.copy()
            part["first_child"] += n_nodes
            part["first_level"] += n_levels
            parts.append(part)
            roots.append(n_nodes)
            n_nodes, n_levels = n_nodes + len(part), n_levels + len(subtree.levels)
        nodes, sums = join(parts), np.concatenate([self.sums, *(subtree.sums for subtree in subtrees.values())])
        nodes[list(subtrees)], sums[list(subtrees)] = nodes[roots], sums[roots]
        return _reachable(nodes, sums, np.concatenate([self.levels, *(tree.levels for tree in subtrees.values())]))

    @cached_property
    def used_features(self) -> list[int]:
        return sorted(set(self.nodes["feature"][self.forks].tolist()))

    def leaves(self, values_of: Callable[[int], np.ndarray], n_rows: int) -> np.ndarray:
        """The leaf that each row reaches, given each feature's encoded values."""
        used, leaves = self.used_features, np.empty(n_rows, np.int32)
        columns, slots = [values_of(feature) for feature in used], np.zeros(max(used, default=0) + 1, np.uint32)
        slots[used] = range(len(used))

        def work(_thread: int, first: int, last: int) -> None:
            size = min(_CHUNK, n_rows)
            values, moving = np.empty((len(used), size)), np.empty(size, np.uint32)
            for start in range(first * _CHUNK, last * _CHUNK, _CHUNK):
                chunk = leaves[start : start + _CHUNK]
                for slot, column in enumerate(columns):
                    values[slot, : len(chunk)] = column[start : start + _CHUNK]
                route(self.nodes, self.levels, slots, values, chunk, moving)

        share(work, -(-n_rows // _CHUNK), n_rows)
        return leaves


def _reachable(nodes: np.ndarray, sums: np.ndarray, levels: np.ndarray) -> Flat:
    """The nodes that hang from the first, renumbered breadth first."""
    generations = [np.array([0])]
    while len(generations[-1]):
        generations.append(spans(nodes["first_child"][generations[-1]], nodes["n_children"][generations[-1]]))
    kept = np.concatenate(generations)
    return linked(nodes[kept], sums[kept], levels)


def linked(nodes: np.ndarray, sums: np.ndarray, levels: np.ndarray) -> Flat:
    """A tree of nodes in breadth-first order, where each one's number of children tells which they are."""
    nodes["first_child"] = 1 + np.cumsum(nodes["n_children"]) - nodes["n_children"]
    return Flat(nodes, sums, levels)
