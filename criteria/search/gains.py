"""Every feature's best split at one node, under each criterion."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from criteria.dataset.dataset import Dataset
from criteria.dataset.targets import Target
from criteria.errors import InputError
from criteria.measures.criterion import Criterion
from criteria.measures.registry import defaults, find_all
from criteria.search.searcher import Constraints, Searcher, pick, require_fit, rule_for
from criteria.search.splits import Split

Keys = str | Criterion | Iterable[str | Criterion]


@dataclass(frozen=True, eq=False)
class Tally:
    """A split with the rows it sends down each branch."""

    split: Split
    rows: np.ndarray
    counts: np.ndarray
    """A row of sums for each branch, before class weights. A numeric target is centred on `centre`."""
    outcome: Target
    centre: float = 0.0

    @property
    def sums(self) -> np.ndarray:
        """What a criterion is given: the counts times the class weights."""
        return self.counts * self.outcome.scale

    @property
    def answers(self) -> np.ndarray:
        """What each branch would predict."""
        return self.outcome.answers(self.sums, self.centre)


@dataclass(frozen=True, eq=False)
class Candidate:
    """One feature's best split under one criterion. `tally` is None if the feature cannot split."""

    feature: str
    criterion: Criterion
    tally: Tally | None
    gain: float
    rank: int
    winner: bool
    """The tree's choice: the first of the best."""
    tied: bool
    """Among the best, together with another feature."""
    eligible: bool
    approximate: bool

    @property
    def marks(self) -> list[str]:
        """What a table says beside the gain."""
        marks = {
            "best": self.winner and self.gain > 0,
            "tie": self.tied and self.gain > 0,
            "approximate": self.approximate,
            f"below-average {(self.criterion.cut_by or self.criterion).name} gain": not self.eligible
            and self.tally is not None,
        }
        return [mark for mark, applies in marks.items() if applies]

    @property
    def child_impurity(self) -> float | None:
        if self.tally is None or self.criterion.impurity is None:
            return None
        return float(self.criterion.of_children(self.tally.sums))


@dataclass(frozen=True, eq=False)
class Gains:
    """The candidates of one node: for each criterion, one for each feature, in column order."""

    data: Dataset
    constraints: Constraints
    candidates: dict[Criterion, tuple[Candidate, ...]]

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        return tuple(self.candidates)

    def of(self, criterion: Criterion, feature: str) -> Candidate:
        return self.candidates[criterion][self.data.columns.position(feature)]

    def ranked(self, criterion: Criterion) -> list[Candidate]:
        return sorted(self.candidates[criterion], key=lambda candidate: candidate.rank)

    def winner(self, criterion: Criterion) -> Candidate | None:
        """The best candidate, even if it gains nothing. None if no feature can split."""
        return next((candidate for candidate in self.candidates[criterion] if candidate.winner), None)

    def is_approximate(self, criterion: Criterion) -> bool:
        """Whether a better split than the winner may have been missed, on any feature."""
        return any(candidate.approximate for candidate in self.candidates[criterion])

    def to_frame(self) -> pd.DataFrame:
        records = [
            {
                "feature": candidate.feature,
                "criterion": criterion.key,
                "gain": candidate.gain,
                "split": str(candidate.tally.split) if candidate.tally else "",
                "child_impurity": candidate.child_impurity,
                "rank": candidate.rank,
                "winner": candidate.winner,
                "tied": candidate.tied,
                "eligible": candidate.eligible,
                "approximate": candidate.approximate,
            }
            for criterion, candidates in self.candidates.items()
            for candidate in candidates
        ]
        return pd.DataFrame(records).astype({"child_impurity": float})


def find_gains(data: Dataset, by: Keys | None = None, *, multiway: bool = False, min_samples_leaf: int = 1) -> Gains:
    """Search the rows in use. For a node of a tree, pass `tree.data_at(data, node)`."""
    criteria = defaults(data.task) if by is None else find_all(by)
    if not criteria:
        raise InputError("Name at least one criterion.")
    if min_samples_leaf < 1:
        raise InputError(f"min_samples_leaf is {min_samples_leaf}; it must be at least 1.")
    return gains_under(data, criteria, Constraints(multiway, min_samples_leaf))


def gains_under(data: Dataset, criteria: Sequence[Criterion], constraints: Constraints) -> Gains:
    for criterion in criteria:
        require_fit(data, criterion, constraints.multiway)
    searcher = Searcher(data)
    tallies: dict[tuple[int, int], Tally] = {}
    return Gains(data, constraints, {c: _candidates(searcher, c, constraints, tallies) for c in criteria})


def gain_table(
    data: Dataset, by: Keys | None = None, *, multiway: bool = False, min_samples_leaf: int = 1
) -> pd.DataFrame:
    """A row for each feature and criterion, with its best split and gain. A feature that cannot split has gain 0."""
    return find_gains(data, by, multiway=multiway, min_samples_leaf=min_samples_leaf).to_frame()


def _candidates(
    searcher: Searcher, criterion: Criterion, constraints: Constraints, tallies: dict[tuple[int, int], Tally]
) -> tuple[Candidate, ...]:
    """`tallies` holds the cuts already counted, since criteria often agree."""
    rule, table, root = rule_for(criterion, constraints), searcher.table, searcher.root[0]
    found, eligible, best, winners = searcher.search(rule, table, root, winner_only=False)
    can_split, cuts = found.gains[0] > -np.inf, found.cuts[0].tolist()
    new = np.array([f for f in np.flatnonzero(can_split) if (f, cuts[f]) not in tallies], np.int64)
    runs = searcher.spell_out(rule, table, pick(root, np.zeros_like(new)), new, found.cuts[0, new])
    for i, (f, split) in enumerate(zip(new.tolist(), searcher.splits_of(rule, table, runs, new), strict=True)):
        own = slice(runs.first[i], runs.first[i + 1])
        counts = np.zeros((runs.n_branches[i], len(searcher.target.scale)))
        np.add.at(counts, runs.branches[own], searcher.sum_slices(table.rows_by(f), runs.starts[own], runs.ends[own]))
        rows = np.bincount(runs.branches[own], runs.ends[own] - runs.starts[own]).astype(int)
        tallies[f, cuts[f]] = Tally(split, rows, counts, searcher.data.outcome, float(root.means[0]))
    gains = np.where(can_split, found.scores[0], 0.0)
    ranks, tie = _ranks(gains, can_split, eligible[0], found.tolerances[0]), best.sum() > 1
    return tuple(
        Candidate(
            feature=name,
            criterion=criterion,
            tally=tallies[f, cuts[f]] if can_split[f] else None,
            gain=float(gains[f]),
            rank=int(ranks[f]),
            winner=bool(f == winners[0]),
            tied=bool(best[0, f] and tie),
            eligible=bool(eligible[0, f]),
            approximate=bool(found.approximate[0, f]),
        )
        for f, name in enumerate(searcher.data.features)
    )


def _ranks(gains: np.ndarray, can_split: np.ndarray, eligible: np.ndarray, tolerance: float) -> np.ndarray:
    """1, 2, 2, 4: equal gains share a rank. Features that may not win come after all that may."""
    ranks, before = np.empty(len(gains), int), 0
    for tier in (eligible, can_split & ~eligible, ~can_split):
        rising = np.sort(gains[tier])
        ranks[tier] = before + 1 + len(rising) - np.searchsorted(rising, gains[tier] + tolerance, side="right")
        before += len(rising)
    return ranks
