"""A tree as one flat rule for each leaf, however deep it is, in the words of a programming language."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from criteria.dataset.features import Feature
from criteria.formats import Label
from criteria.tree.conditions import Bounds, Interval, leaf_bounds
from criteria.tree.nodes import Leaf
from criteria.tree.tree import Tree


def leaves_in_order(tree: Tree) -> Iterator[Leaf]:
    """From left to right. Every export numbers them in this order, from 1."""
    return (node for node, _, _ in tree.walk() if isinstance(node, Leaf))


def leaf_numbers(tree: Tree) -> np.ndarray:
    """For each node, its number as a leaf; 0 for a fork."""
    numbers = np.zeros(tree.n_nodes, np.int64)
    numbers[[leaf.id for leaf in leaves_in_order(tree)]] = np.arange(1, tree.n_leaves + 1)
    return numbers


def variables(tree: Tree) -> dict[str, str]:
    """What exported code calls the value of each feature that the tree asks about."""
    return {feature.name: f"x{number}" for number, feature in enumerate(tree.used_features, start=1)}


@dataclass(frozen=True, slots=True)
class Language:
    """The words in which SQL and Python differ."""

    level: Callable[[Feature, Label], str]
    threshold: Callable[[Feature, float], str]
    words: Callable[[str], str]
    nothing: str
    levels: str
    compares_missing: bool
    """Whether a comparison with a missing value is simply not true."""

    def conditions(self, tree: Tree, names: dict[str, str]) -> list[str]:
        """For each leaf in order, what is true of its rows. `names` are those of the features in the code."""
        both = self.words(" and ")
        return [both.join(self._condition(names[own.feature.name], own) for own in way) for _, way in leaf_bounds(tree)]

    def _condition(self, name: str, bounds: Bounds) -> str:
        words = self.words
        absent, known = f"{name} {words('is')} {self.nothing}", f"{name} {words('is not')} {self.nothing}"
        if not bounds.present:
            return absent
        tests = self._tests(name, bounds)
        if bounds.missing:
            return f"({absent} {words('or')} {words(' and ').join(tests or [known])})"
        return words(" and ").join(tests if tests and self.compares_missing else [known, *tests])

    def _tests(self, name: str, bounds: Bounds) -> list[str]:
        feature = bounds.feature
        if isinstance(bounds, Interval):
            limits = ((">", bounds.low), ("<=", bounds.high))
            return [f"{name} {sign} {self.threshold(feature, limit)}" for sign, limit in limits if limit is not None]
        test, levels = ("not in", bounds.excluded) if bounds.others else ("in", bounds.levels)
        labels = ", ".join(self.level(feature, feature.levels[level]) for level in sorted(levels))
        return [f"{name} {self.words(test)} {self.levels.format(labels)}"] if levels else []
