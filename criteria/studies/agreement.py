"""Where criteria grow different trees from the same rows."""

import time
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

import numpy as np

from criteria.dataset.dataset import Dataset
from criteria.measures.criterion import Criterion
from criteria.progress import Progress, tracked
from criteria.search.gains import Gains, gains_under
from criteria.search.splits import Split
from criteria.tree.growing import grow_with
from criteria.tree.nodes import NodeId, Path
from criteria.tree.recipe import Growth
from criteria.tree.tree import Tree

MOST_NODES = 255


@dataclass(frozen=True, eq=False)
class Agreement:
    trees: Mapping[Criterion, Tree]
    shared: Mapping[Criterion, Set[NodeId]]
    """The nodes that hold the same rows in every tree, and where every tree does the same."""
    first_disagreement: Path | None
    predictions: Mapping[Criterion, np.ndarray]
    """Encoded like `Dataset.y`, for the rows in use."""
    differing: np.ndarray
    """Which of the rows in use do not get the same prediction from every tree."""


def compare_trees(data: Dataset, *rivals: Tree) -> Agreement:
    """One tree for each criterion."""
    trees = {tree.criterion: tree for tree in rivals}
    shared: dict[Criterion, set[NodeId]] = {criterion: set() for criterion in trees}
    first, waiting = None, [(0,) * len(trees)]
    for nodes in waiting:
        split, *others = (tree.split(node) for tree, node in zip(trees.values(), nodes, strict=True))
        if any(other != split for other in others):
            first = next(iter(trees.values())).path(nodes[0]) if first is None else first
            continue
        for own, node in zip(shared.values(), nodes, strict=True):
            own.add(node)
        waiting += zip(*(tree.children(node) for tree, node in zip(trees.values(), nodes, strict=True)), strict=True)
    predictions = {criterion: tree.answers[tree.leaves_of(data)] for criterion, tree in trees.items()}
    one, *rest = predictions.values()
    differing = np.zeros(data.n_rows, bool)
    for other in rest:
        differing |= ~np.isclose(one, other, rtol=1e-12, atol=0)
    return Agreement(trees, shared, first, predictions, differing)


@dataclass(frozen=True, slots=True)
class Opinions:
    """What one criterion would do at the forks of another's tree."""

    criterion: Criterion
    same: int
    other_cut: int
    other_feature: int
    stalls: tuple[Path, ...]
    """The forks where its best gain is 0."""

    @property
    def total(self) -> int:
        return self.same + self.other_cut + self.other_feature + len(self.stalls)


def second_opinions(
    data: Dataset, tree: Tree, criteria: Sequence[Criterion], *, progress: Progress = None
) -> list[Opinions]:
    """Ask each criterion at the tree's forks: all of them, or the `MOST_NODES` nearest the root."""
    verdicts: dict[Criterion, list[str]] = {criterion: [] for criterion in criteria}
    # A tree that was grown on other rows can have forks that none of these reaches.
    is_reached = data.outcome.weight(tree.counts_of(data)) > 0
    forks = tree.forks[is_reached[tree.forks]][:MOST_NODES].tolist()
    for fork, gains in zip(tracked(forks, progress), _gains_at(data, tree, forks, criteria), strict=True):
        for criterion in criteria:
            verdicts[criterion].append(_opinion(gains, criterion, tree.split(fork)))
    return [
        Opinions(
            criterion,
            said.count("same"),
            said.count("cut"),
            said.count("feature"),
            stalls=tuple(tree.path(fork) for fork, verdict in zip(forks, said, strict=True) if verdict == "stall"),
        )
        for criterion, said in verdicts.items()
    ]


def _gains_at(data: Dataset, tree: Tree, forks: list[NodeId], criteria: Sequence[Criterion]) -> Iterator[Gains]:
    leaves, constraints = tree.leaves_of(data), tree.recipe.growth.constraints(data)
    for fork in forks:
        yield gains_under(tree.data_at(data, fork, leaves), criteria, constraints)


def _opinion(gains: Gains, criterion: Criterion, split: Split | None) -> str:
    assert split is not None
    winner = gains.winner(criterion)
    if winner is None or winner.tally is None or winner.gain == 0:
        return "stall"
    if winner.tally.split == split:
        return "same"
    return "cut" if winner.feature == split.feature.name else "feature"


@dataclass(frozen=True, slots=True)
class Timing:
    criterion: Criterion
    seconds: tuple[float, ...]
    n_leaves: int

    @property
    def median(self) -> float:
        return float(np.median(self.seconds))


def time_criteria(
    data: Dataset, criteria: Sequence[Criterion], growth: Growth, *, rounds: int = 7, progress: Progress = None
) -> list[Timing]:
    """Criteria take turns, so that a busy moment hits them alike. A first, untimed round sorts and compiles."""
    leaves = [grow_with(data, criterion, growth).n_leaves for criterion in criteria]
    seconds: list[list[float]] = [[] for _ in criteria]
    for _ in tracked(range(rounds), progress):
        for criterion, taken in zip(criteria, seconds, strict=True):
            start = time.perf_counter()
            grow_with(data, criterion, growth)
            taken.append(time.perf_counter() - start)
    return [Timing(c, tuple(taken), n) for c, taken, n in zip(criteria, seconds, leaves, strict=True)]
