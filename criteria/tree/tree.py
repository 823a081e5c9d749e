"""A fitted tree: reading its nodes and predicting with it."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from criteria.dataset.dataset import Dataset
from criteria.dataset.encoding import named_columns
from criteria.dataset.features import Feature
from criteria.dataset.targets import HasTarget, Target
from criteria.errors import InputError
from criteria.formats import Label, listed, plural
from criteria.kernels.nodewise import impurities
from criteria.measures.criterion import Criterion
from criteria.measures.registry import defaults
from criteria.progress import checkpoint
from criteria.search.splits import Split
from criteria.tree.flat import Flat
from criteria.tree.nodes import Fork, Leaf, Node, NodeId, Path, Stop
from criteria.tree.ranking import best_first, past_the_limit, weighted_gains
from criteria.tree.recipe import Growth, Recipe

_NODES_BETWEEN_CHECKPOINTS = 1024


@dataclass(frozen=True, eq=False, repr=False)
class Tree(HasTarget):
    """`tree[0]` is the root, and nodes are numbered breadth first. A tree holds no rows of its table."""

    flat: Flat
    """For this package alone."""
    recipe: Recipe
    features: tuple[Feature, ...]
    outcome: Target

    @property
    def criterion(self) -> Criterion:
        return self.recipe.criterion

    @property
    def n_nodes(self) -> int:
        return len(self.flat.nodes)

    @property
    def n_leaves(self) -> int:
        return self.n_nodes - len(self.flat.forks)

    @property
    def depth(self) -> int:
        return len(self.flat.generations) - 1

    @property
    def measure(self) -> Criterion:
        """The impurity shown in nodes: the criterion's own, or the nearest one for a criterion without."""
        choices = (self.criterion, self.criterion.cut_by, *defaults(self.task))
        return next(choice for choice in choices if choice and choice.impurity)

    @property
    def forks(self) -> np.ndarray:
        return self.flat.forks

    @property
    def parents(self) -> np.ndarray:
        return self.flat.parents

    @property
    def depths(self) -> np.ndarray:
        return self.flat.depths

    @property
    def n_children(self) -> np.ndarray:
        return self.flat.nodes["n_children"]

    @property
    def rows(self) -> np.ndarray:
        return self.flat.nodes["rows"]

    @cached_property
    def n_below(self) -> np.ndarray:
        return self.flat.add_upwards(np.ones(self.n_nodes, int)) - 1

    @cached_property
    def used_features(self) -> tuple[Feature, ...]:
        """Those that the tree asks about, from the root down."""
        return tuple(self.features[f] for f in dict.fromkeys(self.flat.nodes["feature"][self.forks].tolist()))

    @cached_property
    def sums(self) -> np.ndarray:
        """Every node's sums, with class weights applied."""
        return self.flat.sums * self.scale

    @cached_property
    def weights(self) -> np.ndarray:
        return self.outcome.weight(self.sums)

    @cached_property
    def shares(self) -> np.ndarray:
        """Every node's share of each class."""
        return self.sums / self.weights[:, None]

    @cached_property
    def impurities(self) -> np.ndarray:
        return impurities(self.measure, self.sums)

    @cached_property
    def answers(self) -> np.ndarray:
        """What each node predicts, encoded like `Dataset.y`."""
        return self.outcome.node_answers(self.sums, self.flat.nodes["mean"])

    @cached_property
    def answer_range(self) -> tuple[float, float]:
        return float(self.answers.min()), float(self.answers.max())

    @cached_property
    def contributions(self) -> np.ndarray:
        """Each node's gain on a scale that compares across nodes: weighted by its share of the rows."""
        return self._worth / self.weights[0]

    @property
    def _worth(self) -> np.ndarray:
        return weighted_gains(self.criterion, self.flat.nodes["gain"], self.weights)

    def answer_text(self, node: NodeId) -> str:
        return self.outcome.answer_text(self.answers[node], self.sums[0])

    def contents(self, node: NodeId, most: int) -> list[str]:
        return self.outcome.contents(self.flat.sums[node], self.answers[node], self.sums[0], most)

    def children(self, node: NodeId) -> range:
        first = int(self.flat.nodes["first_child"][node])
        return range(first, first + int(self.n_children[node]))

    def split(self, node: NodeId) -> Split | None:
        return self.flat.split(node, self.features) if self.n_children[node] else None

    def mentioned_levels(self) -> dict[str, set[int]]:
        """By feature, the levels that the tree's questions name."""
        found: dict[str, set[int]] = {}
        forks = self.flat.nodes[self.forks][["feature", "first_level", "n_levels"]]
        for position, first, count in forks[forks["n_levels"] > 0].tolist():
            found.setdefault(self.features[position].name, set()).update(
                self.flat.levels[first : first + count, 0].tolist()
            )
        return found

    def thresholds(self, feature: Feature) -> np.ndarray:
        """Wherever the tree cuts a number."""
        forks = self.flat.nodes[self.forks]
        return forks["threshold"][[self.features[position].name == feature.name for position in forks["feature"]]]

    def __getitem__(self, node: NodeId) -> Node:
        record, counts = self.flat.nodes[node], tuple(self.flat.sums[node].tolist())
        prediction, approximate = self.outcome.label(self.answers[node]), bool(record["approximate"])
        shared = int(node), int(record["rows"]), counts, float(self.impurities[node]), prediction, approximate
        if not record["n_children"]:
            return Leaf(*shared, Stop(record["stop"]))
        return Fork(
            *shared,
            split=self.flat.split(node, self.features),
            children=tuple(self.children(node)),
            gain=float(record["gain"]),
            largest=int(record["largest"]),
            by_hand=bool(record["by_hand"]),
        )

    def __iter__(self) -> Iterator[Node]:
        """Breadth first."""
        return (self[node] for node in range(self.n_nodes))

    def walk(self) -> Iterator[tuple[Node, Fork | None, int]]:
        """Depth first: each node with its parent, and the branch that leads from there to it."""
        stack: list[tuple[NodeId, Fork | None, int]] = [(0, None, 0)]
        while stack:
            at, parent, branch = stack.pop()
            if at % _NODES_BETWEEN_CHECKPOINTS == 0:
                checkpoint()
            node = self[at]
            yield node, parent, branch
            if isinstance(node, Fork):
                stack += reversed([(child, node, b) for b, child in enumerate(node.children)])

    def line(self, node: NodeId) -> list[NodeId]:
        """The nodes from the root down to this one."""
        line = [int(node)]
        while line[-1]:
            line.append(int(self.parents[line[-1]]))
        return line[::-1]

    def path(self, node: NodeId) -> Path:
        line = np.array(self.line(node))
        return tuple((line[1:] - self.flat.nodes["first_child"][line[:-1]]).tolist())

    def nearest(self, path: Sequence[int]) -> NodeId:
        """The node at the end of a path, or the last one on it that this tree has."""
        node, firsts, counts = 0, self.flat.nodes["first_child"], self.n_children
        for branch in path:
            if not 0 <= branch < counts[node]:
                break
            node = int(firsts[node]) + branch
        return node

    def reaches(self, path: Sequence[int]) -> bool:
        return bool(self.depths[self.nearest(path)] == len(path))

    def step_to(self, node: NodeId) -> tuple[Fork, int]:
        """The fork above a node other than the root, and the branch that leads to it."""
        fork = self[int(self.parents[node])]
        assert isinstance(fork, Fork)
        return fork, int(node) - fork.children[0]

    def steps(self, node: NodeId) -> list[tuple[Fork, int]]:
        """The forks from the root to a node, and the branch taken at each."""
        return [self.step_to(below) for below in self.line(node)[1:]]

    def way_to(self, node: NodeId) -> bytes:
        """A digest of the questions and answers that lead to a node. Trees that share it send the same rows there."""
        line = self.line(node)
        forks, digest = self.flat.nodes[line[:-1]], hashlib.sha256(repr(self.path(node)).encode())
        for name in ("threshold", "missing", "largest"):
            digest.update(forks[name].tobytes())
        for position, first, count in forks[["feature", "first_level", "n_levels"]].tolist():
            feature, levels = self.features[position], self.flat.levels[first : first + count].tolist()
            digest.update(repr((feature.name, [(feature.levels[level], b) for level, b in levels])).encode())
        return digest.digest()

    def route(self, values_of: Callable[[Feature], np.ndarray], n_rows: int) -> np.ndarray:
        """The leaf that each row reaches, given the encoded values of each feature that the tree asks about."""
        return self.flat.leaves(lambda position: values_of(self.features[position]), n_rows)

    def apply(self, frame: pd.DataFrame) -> np.ndarray:
        """The leaf that each row reaches. Columns are found by name, and only those that the tree asks about."""
        named = named_columns(frame)
        if absent := [feature.name for feature in self.used_features if feature.name not in named]:
            raise InputError(f"The tree asks about {listed(map(repr, absent), most=5)}, which the table lacks.")
        return self.route(lambda feature: feature.encode(named[feature.name]), len(frame))

    def leaves_of(self, data: Dataset) -> np.ndarray:
        """Like `apply`, for the rows in use of the dataset that the tree was grown on, or of a fold of it."""
        if data.columns.features != self.features:
            return self.apply(data.frame.iloc[data.rows])
        if 4 * data.n_rows < len(data.y):
            return self.flat.leaves(lambda f: data.columns.values[f][data.rows], data.n_rows)
        return self.flat.leaves(data.columns.values.__getitem__, len(data.y))[data.rows]

    def data_at(self, data: Dataset, node: NodeId, leaves: np.ndarray | None = None) -> Dataset:
        """The rows of `data` that pass through a node. `leaves` saves working out `leaves_of` again."""
        if node == 0:
            return data
        leaves = self.leaves_of(data) if leaves is None else leaves
        return replace(data, rows=data.rows[self.flat.below(node)[leaves]])

    def counts_of(self, data: Dataset) -> np.ndarray:
        """For every node, the sums of the rows of `data` that reach it. A number's are about the node's prediction."""
        counts = data.outcome.add_up(data.answers, data.row_weights, self.leaves_of(data), self.answers)
        for generation in reversed(self.flat.generations[1:]):
            parents = self.parents[generation]
            moved = data.outcome.recentred(counts[generation], self.answers[generation], self.answers[parents])
            np.add.at(counts, parents, moved)
        return counts

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        return self.outcome.labels(self.answers)[self.apply(frame)]

    def predict_proba(self, frame: pd.DataFrame) -> np.ndarray:
        """For each row, its leaf's share of each of `classes`."""
        if not self.classes:
            raise InputError("A regression tree has no class probabilities. Use predict().")
        return self.shares[self.apply(frame)]

    def importances(self) -> pd.Series:
        """Each feature's share of all the gain in the tree."""
        forks = self.flat.forks
        totals = np.bincount(self.flat.nodes["feature"][forks], self.contributions[forks], len(self.features))
        return pd.Series(totals / (totals.sum() or 1), [feature.name for feature in self.features], name="importance")

    def closed(self, nodes: np.ndarray, stop: Stop) -> "Tree":
        """With these nodes as leaves."""
        return replace(self, flat=self.flat.closed(nodes, stop))

    def with_classes(self, more: Sequence[Label]) -> "Tree":
        """With further classes, of which no node has a row."""
        if not (new := [label for label in more if label not in self.classes]):
            return self
        weights = self.outcome.class_weights and (*self.outcome.class_weights, *[1.0] * len(new))
        outcome = replace(self.outcome, classes=(*self.classes, *new), class_weights=weights)
        flat = replace(self.flat, sums=np.pad(self.flat.sums, ((0, 0), (0, len(new)))))
        return Tree(flat, replace(self.recipe, class_weights=outcome.weighting), self.features, outcome)

    def growth_order(self) -> list[NodeId]:
        """The forks in the order of best-first growth."""
        return list(best_first(self._worth, self.n_children))

    def with_at_most(self, leaves: int | None) -> "Tree":
        """The tree that best-first growth reaches within a limit on its leaves."""
        if leaves is None or self.n_leaves <= leaves:
            return self
        return self.closed(np.flatnonzero(past_the_limit(self._worth, self.n_children, leaves)), Stop.LEAF_LIMIT)

    def within(self, growth: Growth) -> "Tree":
        """The tree of `growth`, which differs from this one's only in lower limits on depth and leaves."""
        shallow = self if growth.max_depth is None else self.cut(growth.max_depth)
        return replace(shallow.with_at_most(growth.max_leaves), recipe=replace(self.recipe, growth=growth))

    def cut(self, depth: int) -> "Tree":
        """The tree that a lower depth limit would have grown, given no limit on leaves."""
        nodes = self.flat.nodes.copy()
        at_limit = self.flat.depths == depth
        nodes["stop"][at_limit & (nodes["stop"] != Stop.PURE)] = Stop.DEPTH
        nodes["approximate"][at_limit] = False
        flat = replace(self.flat, nodes=nodes).closed(np.flatnonzero(at_limit), Stop.DEPTH)
        growth = self.recipe.growth
        growth = replace(growth, max_depth=depth if growth.max_depth is None else min(depth, growth.max_depth))
        return replace(self, flat=flat, recipe=replace(self.recipe, growth=growth))

    def __repr__(self) -> str:
        size = f"{plural(self.n_leaves, 'leaf', 'leaves')}, depth {self.depth}"
        return f"<Tree for {self.target} by {self.criterion.name}: {size}>"

    def _repr_svg_(self) -> str:
        from criteria.figures.drawing import tree_svg

        return tree_svg(self)
