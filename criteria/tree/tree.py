"""A fitted tree: reading its nodes and predicting with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from criteria.dataset.dataset import Dataset, named_columns
from criteria.dataset.features import Feature
from criteria.errors import InputError
from criteria.formats import Label, label_text, listed, plural
from criteria.measures.arithmetic import TIE
from criteria.measures.criterion import Criterion, Task
from criteria.measures.registry import defaults
from criteria.search.searcher import impurities
from criteria.tree.flat import Flat
from criteria.tree.nodes import Fork, Leaf, Node, NodeId, Path, Stop
from criteria.tree.recipe import Recipe


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """`tree[0]` is the root. A tree holds no rows of the table that it was grown on."""

    flat: Flat
    recipe: Recipe
    features: tuple[Feature, ...]
    target: str
    classes: tuple[Label, ...]
    scale: np.ndarray
    """The class weights, or ones."""

    @property
    def criterion(self) -> Criterion:
        return self.recipe.criterion

    @property
    def task(self) -> Task:
        return self.criterion.task

    @cached_property
    def class_names(self) -> list[str]:
        return [label_text(label) for label in self.classes]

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

    @cached_property
    def sums(self) -> np.ndarray:
        """Every node's sums, with class weights applied."""
        return self.flat.sums * self.scale

    @cached_property
    def weights(self) -> np.ndarray:
        return self.sums.sum(axis=1) if self.classes else self.sums[:, 0]

    @cached_property
    def shares(self) -> np.ndarray:
        """Every node's share of each class."""
        return self.sums / self.weights[:, None]

    @cached_property
    def impurities(self) -> np.ndarray:
        return impurities(self.measure, self.sums)

    @cached_property
    def answers(self) -> np.ndarray:
        """What each node predicts, encoded like `Dataset.y`. Tied classes go to the first."""
        if not self.classes:
            return self.flat.nodes["mean"]
        return (self.sums >= self.sums.max(axis=1, keepdims=True) * (1 - TIE)).argmax(axis=1)

    @cached_property
    def answer_range(self) -> tuple[float, float]:
        return float(self.answers.min()), float(self.answers.max())

    @cached_property
    def contributions(self) -> np.ndarray:
        """Each node's gain on a scale that compares across nodes: weighted by its share of the rows."""
        return self.flat.nodes["gain"] * (1 if self.criterion.grows_with_rows else self.weights) / self.weights[0]

    def __getitem__(self, node: NodeId) -> Node:
        record, answer = self.flat.nodes[node], self.answers[node]
        prediction = self.classes[answer] if self.classes else float(answer)
        counts = tuple(self.flat.sums[node].tolist())
        shared = int(node), int(record["rows"]), counts, float(self.impurities[node]), prediction
        if not record["n_children"]:
            return Leaf(*shared, Stop(record["stop"]))
        return Fork(
            *shared,
            split=self.flat.split(node, self.features),
            children=tuple(range(record["first_child"], record["first_child"] + record["n_children"])),
            gain=float(record["gain"]),
            largest=int(record["largest"]),
            by_hand=bool(record["by_hand"]),
            approximate=bool(record["approximate"]),
        )

    def __iter__(self) -> Iterator[Node]:
        """Breadth first."""
        return (self[node] for node in range(self.n_nodes))

    def walk(self) -> Iterator[tuple[Node, list[tuple[Fork, int]]]]:
        """Depth first: each node with the forks above it and the branch taken at each."""
        stack: list[tuple[NodeId, list[tuple[Fork, int]]]] = [(0, [])]
        while stack:
            node_id, steps = stack.pop()
            node = self[node_id]
            yield node, steps
            if isinstance(node, Fork):
                stack += [(child, [*steps, (node, b)]) for b, child in reversed(list(enumerate(node.children)))]

    def path(self, node: NodeId) -> Path:
        branches = []
        while node:
            parent = self.flat.parents[node]
            branches.append(int(node - self.flat.nodes["first_child"][parent]))
            node = parent
        return tuple(reversed(branches))

    def steps(self, path: Sequence[int]) -> list[tuple[Fork, int]]:
        """The forks along a path and the branch taken at each, as far as the tree goes."""
        node, steps = self[0], []
        for branch in path:
            if not isinstance(node, Fork) or not 0 <= branch < len(node.children):
                break
            steps.append((node, branch))
            node = self[node.children[branch]]
        return steps

    def nearest(self, path: Sequence[int]) -> NodeId:
        """The node at the end of a path, or the last one on it that this tree has."""
        steps = self.steps(path)
        return steps[-1][0].children[steps[-1][1]] if steps else 0

    def apply(self, frame: pd.DataFrame) -> np.ndarray:
        """The leaf that each row reaches. Columns are found by name, and only those that the tree asks about."""
        named = named_columns(frame)
        if absent := [self.features[f].name for f in self.flat.used_features if self.features[f].name not in named]:
            raise InputError(f"The tree asks about {listed(map(repr, absent), most=5)}, which the table lacks.")
        return self.flat.leaves(lambda f: self.features[f].encode(named[self.features[f].name]), len(frame))

    def leaves_of(self, data: Dataset) -> np.ndarray:
        """Like `apply`, for the rows in use of the dataset that the tree was grown on, or of a fold of it."""
        if data.columns.features != self.features:
            return self.apply(data.frame.iloc[data.rows])
        if 4 * data.n_rows < len(data.y):
            return self.flat.leaves(lambda f: data.columns.values[f][data.rows], data.n_rows)
        return self.flat.leaves(data.columns.values.__getitem__, len(data.y))[data.rows]

    def data_at(self, data: Dataset, node: NodeId) -> Dataset:
        """The rows of `data` that pass through a node."""
        if node == 0:
            return data
        return replace(data, rows=data.rows[self.flat.below(node)[self.leaves_of(data)]])

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        return self.labels(self.answers)[self.apply(frame)]

    def predict_proba(self, frame: pd.DataFrame) -> np.ndarray:
        """For each row, its leaf's share of each of `classes`."""
        if not self.classes:
            raise InputError("A regression tree has no class probabilities. Use predict().")
        return self.shares[self.apply(frame)]

    def labels(self, answers: np.ndarray) -> np.ndarray:
        """Encoded answers as the target's own values."""
        if not self.classes:
            return answers
        is_uniform = len(set(map(type, self.classes))) == 1 and not isinstance(self.classes[0], str)
        return np.array(self.classes, None if is_uniform else object)[answers]

    def importances(self) -> pd.Series:
        """Each feature's share of all the gain in the tree."""
        forks = self.flat.forks
        totals = np.bincount(self.flat.nodes["feature"][forks], self.contributions[forks], len(self.features))
        return pd.Series(totals / (totals.sum() or 1), [feature.name for feature in self.features], name="importance")

    def closed(self, nodes: np.ndarray, stop: Stop) -> "Tree":
        """With these nodes as leaves."""
        return replace(self, flat=self.flat.closed(nodes, stop))

    def cut(self, depth: int) -> "Tree":
        """The tree that a lower depth limit would have grown."""
        nodes = self.flat.nodes.copy()
        at_limit = self.flat.depths == depth
        nodes["stop"][at_limit & (nodes["stop"] != Stop.PURE)] = Stop.DEPTH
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
