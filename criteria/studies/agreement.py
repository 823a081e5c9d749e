"""Where criteria grow different trees from the same rows."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from criteria.dataset.dataset import Dataset
from criteria.measures.criterion import Criterion
from criteria.progress import Progress, tracked
from criteria.search.gains import Gains, find_gains
from criteria.search.splits import Split
from criteria.tree.growing import grow_with
from criteria.tree.nodes import NodeId, Path
from criteria.tree.recipe import Growth
from criteria.tree.tree import Tree

MOST_NODES = 255


@dataclass(frozen=True, eq=False)
class Agreement:
    trees: Mapping[Criterion, Tree]
    shared: frozenset[Path]
    """The nodes that hold the same rows in every tree, and where every tree does the same."""
    first_disagreement: Path | None
    predictions: Mapping[Criterion, np.ndarray]
    """Encoded like `Dataset.y`, for the rows in use."""
    differing: np.ndarray
    """Which of the rows in use do not get the same prediction from every tree."""


def _split_at(tree: Tree, node: NodeId) -> Split | None:
    return tree.flat.split(node, tree.features) if tree.flat.nodes["n_children"][node] else None


def compare_trees(data: Dataset, trees: Mapping[Criterion, Tree]) -> Agreement:
    shared, first = set(), None
    waiting: list[tuple[Path, list[NodeId]]] = [((), [0] * len(trees))]
    for path, nodes in waiting:
        split, *others = (_split_at(tree, node) for tree, node in zip(trees.values(), nodes, strict=True))
        if any(other != split for other in others):
            first = path if first is None else first
            continue
        shared.add(path)
        firsts = [int(tree.flat.nodes["first_child"][n]) for tree, n in zip(trees.values(), nodes, strict=True)]
        waiting += [((*path, b), [child + b for child in firsts]) for b in range(split.n_branches if split else 0)]
    predictions = {criterion: tree.answers[tree.leaves_of(data)] for criterion, tree in trees.items()}
    one, *rest = predictions.values()
    differing = np.zeros(data.n_rows, bool)
    for other in rest:
        differing |= ~np.isclose(one, other, rtol=1e-12, atol=0)
    return Agreement(trees, frozenset(shared), first, predictions, differing)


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
    data: Dataset, tree: Tree, criteria: Sequence[Criterion], progress: Progress = None
) -> list[Opinions]:
    """Ask each criterion at the tree's forks: all of them, or the `MOST_NODES` nearest the root."""
    verdicts: dict[Criterion, list[str]] = {criterion: [] for criterion in criteria}
    forks = tree.flat.forks[:MOST_NODES].tolist()
    for fork, gains in zip(tracked(forks, progress), _gains_at(data, tree, forks, criteria), strict=True):
        for criterion in criteria:
            verdicts[criterion].append(_opinion(gains, criterion, _split_at(tree, fork)))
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
    leaves, growth = tree.leaves_of(data), tree.recipe.growth
    for fork in forks:
        here = replace(data, rows=data.rows[tree.flat.below(fork)[leaves]])
        yield find_gains(here, criteria, multiway=growth.multiway, min_samples_leaf=growth.min_samples_leaf)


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
    data: Dataset, criteria: Sequence[Criterion], growth: Growth, rounds: int = 7, progress: Progress = None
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
