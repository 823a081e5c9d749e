"""Every threshold of one feature at one node, scored under each criterion. Nothing is skipped, only thinned after."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from criteria.dataset.dataset import Dataset
from criteria.dataset.features import Feature
from criteria.kernels.cuts import Cuts, score_cuts
from criteria.kernels.rules import Rule
from criteria.kernels.scratch import TOTAL
from criteria.measures.criterion import Criterion
from criteria.search.searcher import FREE, Constraints, Searcher, judged, rule_for
from criteria.search.splits import threshold_between

_CHUNK = 65_536


@dataclass(frozen=True, eq=False)
class Sweep:
    """Arrays are indexed by side, then threshold. Side 0 sends missing rows right. Side 1, if there are any, left."""

    feature: Feature
    thresholds: list[float]
    n_thresholds: int
    """Before thinning."""
    left_rows: np.ndarray
    gains: dict[Criterion, np.ndarray]
    allowed: np.ndarray
    best: dict[Criterion, np.ndarray]
    """Which cuts tie for the highest gain among those allowed."""
    n_best: dict[Criterion, int]
    """How many thresholds do, before thinning."""


@dataclass(frozen=True, eq=False)
class Lineup:
    """The rows in use, in the order of one feature. Those without a value come last."""

    searcher: Searcher
    feature: Feature
    rows: np.ndarray
    values: np.ndarray
    """Of the rows that have one."""

    @property
    def n_missing(self) -> int:
        return len(self.rows) - len(self.values)

    @property
    def centre(self) -> float:
        return float(self.searcher.root[0].means[0])

    def cuts(self) -> np.ndarray:
        """Wherever the value changes, how many rows come before."""
        return np.flatnonzero(self.values[1:] != self.values[:-1]) + 1

    def threshold(self, cut: int) -> float:
        return threshold_between(self.feature, float(self.values[cut - 1]), float(self.values[cut]))

    def sums(self, edges: Sequence[int] | np.ndarray) -> np.ndarray:
        """Of the rows between each two of these places in the line."""
        places = np.array(edges, np.int64)
        return self.searcher.sum_slices(self.rows, places[:-1].copy(), places[1:].copy())


def line_up(data: Dataset, name: str) -> Lineup:
    position = data.columns.position(name)
    rows = data.columns.sorted.rows_by(position)
    if data.n_rows < len(data.y):
        in_use = np.zeros(len(data.y), bool)
        in_use[data.rows] = True
        rows = rows.compress(in_use.take(rows))
    values = data.columns.values[position].take(rows)
    return Lineup(Searcher(data), data.columns.features[position], rows, values[: np.count_nonzero(values == values)])


def score_pairs(
    searcher: Searcher, criterion: Criterion, constraints: Constraints, rows: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The gains of two-way splits of one node, and which are allowed. Arrays are indexed by split, then branch."""
    gains, allowed, scratch = np.empty(len(rows)), np.empty(len(rows), bool), searcher.scratch(0)
    scratch.vectors[TOTAL] = counts[0].sum(axis=0)
    rule, lefts = rule_for(criterion, constraints, searching=False), np.ascontiguousarray(counts[:, 0])
    score_cuts(rule, searcher.target.scale, lefts, rows[:, 0].copy(), int(rows[0].sum()), scratch, gains, allowed)
    return gains, allowed


def sweep(
    data: Dataset,
    name: str,
    criteria: Sequence[Criterion],
    constraints: Constraints = FREE,
    *,
    keep: Sequence[float] = (),
    most: int = 300,
) -> Sweep:
    """Past `most` thresholds, each stretch keeps its peaks, and the cuts that the thresholds in `keep` make stay."""
    line = line_up(data, name)
    searcher, rows, values, present, cuts = line.searcher, line.rows, line.values, len(line.values), line.cuts()
    known, absent = line.sums([0, present, len(rows)])
    sides = np.array([0, 1] if present < len(rows) else [0])
    left_rows, extras, total = cuts + sides[:, None] * (len(rows) - present), sides[:, None] * absent, known + absent
    rules = {criterion: rule_for(criterion, constraints, searching=False) for criterion in criteria}
    gains, allowed = _score_all(searcher, rows, left_rows, total, extras, rules)
    best = {c: _best(rules[c], gain, allowed, c.tolerance(total * data.scale)) for c, gain in gains.items()}

    wanted = np.searchsorted(cuts, np.searchsorted(values, keep, side="right"))
    shown = _thinned(values[cuts], list(gains.values()), wanted, most)
    return Sweep(
        line.feature,
        thresholds=[line.threshold(cut) for cut in cuts[shown]],
        n_thresholds=len(cuts),
        left_rows=left_rows[:, shown],
        gains={criterion: gain[:, shown] for criterion, gain in gains.items()},
        allowed=allowed[:, shown],
        best={criterion: tied[:, shown] for criterion, tied in best.items()},
        n_best={criterion: int(np.count_nonzero(tied.any(axis=0))) for criterion, tied in best.items()},
    )


def _best(rule: Rule, gains: np.ndarray, allowed: np.ndarray, tolerance: float) -> np.ndarray:
    """Cuts are judged as features are."""
    rivals = np.where(allowed, gains, -np.inf).reshape(1, -1)
    found = Cuts(rivals, rivals, np.empty((1, 0), np.int64), np.empty((1, 0), bool), np.array([tolerance], float))
    return judged(rule, found).best.reshape(gains.shape)


def _running_sums(searcher: Searcher, rows: np.ndarray, start: int, cuts: np.ndarray) -> np.ndarray:
    return searcher.sum_slices(rows, np.concatenate([[start], cuts])[:-1], np.array(cuts)).cumsum(axis=0)


def _score_all(
    searcher: Searcher,
    rows: np.ndarray,
    left_rows: np.ndarray,
    total: np.ndarray,
    extras: np.ndarray,
    rules: Mapping[Criterion, Rule],
) -> tuple[dict[Criterion, np.ndarray], np.ndarray]:
    """The gains, and which cuts are allowed. In chunks, since a row of counts for each could outgrow the table."""
    gains, allowed = {criterion: np.empty(left_rows.shape) for criterion in rules}, np.empty(left_rows.shape, bool)
    cuts, scratch, scale = left_rows[0], searcher.scratch(0), searcher.target.scale
    scratch.vectors[TOTAL], before, start = total, np.zeros_like(total), 0
    for first in range(0, len(cuts), _CHUNK):
        part = slice(first, first + _CHUNK)
        lefts = before + _running_sums(searcher, rows, start, cuts[part])
        for side, extra in enumerate(extras):
            sizes = left_rows[side, part], len(rows)
            for criterion, rule in rules.items():
                score_cuts(
                    rule, scale, lefts + extra, *sizes, scratch, gains[criterion][side, part], allowed[side, part]
                )
        before, start = lefts[-1], cuts[part][-1]
    return gains, allowed


def _thinned(values: np.ndarray, gains: list[np.ndarray], wanted: np.ndarray, most: int) -> np.ndarray:
    """Stretches are even in rows and also in value, so that neither a crowd nor a long tail goes bare."""
    if len(values) <= most:
        return np.arange(len(values))
    curves, finite = [curve for gain in gains for curve in gain], values[np.isfinite(values)]
    count = max(most // (2 * len(gains)), 8)
    by_value = np.searchsorted(values, np.linspace(finite[0] / 2, finite[-1] / 2, count) * 2)
    edges = np.union1d(np.linspace(0, len(values), count).astype(int), by_value)
    peaks = [low + curve[low:high].argmax() for low, high in pairwise(edges) for curve in curves]
    return np.unique(np.concatenate([edges, peaks, wanted]).clip(0, len(values) - 1).astype(int))
