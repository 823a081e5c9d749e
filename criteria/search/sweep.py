"""Every threshold of one feature at one node, scored under each criterion. Nothing is skipped, only thinned after."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from criteria.dataset.dataset import Dataset
from criteria.dataset.features import Feature
from criteria.kernels.scratch import TOTAL
from criteria.kernels.sums import score_cuts
from criteria.measures.criterion import Criterion
from criteria.search.searcher import Searcher, rule_for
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
    left_counts: np.ndarray
    total: np.ndarray
    gains: dict[Criterion, np.ndarray]
    n_best: dict[Criterion, int]
    """How many allowed cuts, before thinning, tie for the highest gain."""
    centre: float


def sweep(
    data: Dataset,
    name: str,
    criteria: Sequence[Criterion],
    *,
    min_samples_leaf: int = 1,
    keep: Sequence[float] = (),
    most: int = 300,
) -> Sweep:
    """Past `most` thresholds, each stretch keeps its peaks, and the cuts that the thresholds in `keep` make stay."""
    position, searcher = data.columns.position(name), Searcher(data)
    feature, order = data.columns.features[position], data.columns.sorted.order[position]
    in_use = np.zeros(len(data.y), bool)
    in_use[data.rows] = True
    rows = order[in_use[order]]
    values = data.columns.values[position][rows]
    present = int(np.count_nonzero(values == values))
    cuts = np.flatnonzero(values[1:present] != values[: max(present - 1, 0)]) + 1
    known, absent = searcher.sum_slices(rows, np.array([0, present]), np.array([present, len(rows)]))
    sides = np.array([0, 1] if present < len(rows) else [0])
    gains = _score_all(searcher, rows, cuts, known + absent, sides[:, None] * absent, criteria)

    left_rows = cuts + sides[:, None] * (len(rows) - present)
    allowed = np.minimum(left_rows, len(rows) - left_rows) >= min_samples_leaf
    n_best = {}
    for criterion, gain in gains.items():
        top = gain[allowed].max(initial=0) - criterion.tolerance((known + absent) * data.scale)
        n_best[criterion] = int(np.count_nonzero(((gain >= top) & allowed).any(axis=0)))
    wanted = np.searchsorted(cuts, np.searchsorted(values[:present], keep, side="right"))
    shown = _thinned(values[cuts], list(gains.values()), wanted, most)
    lefts = _running_sums(searcher, rows, 0, cuts[shown]) + sides[:, None, None] * absent
    thresholds = [threshold_between(feature, float(values[cut - 1]), float(values[cut])) for cut in cuts[shown]]
    gains, centre = {c: gain[:, shown] for c, gain in gains.items()}, float(searcher.root[0].means[0])
    return Sweep(feature, thresholds, len(cuts), left_rows[:, shown], lefts, known + absent, gains, n_best, centre)


def _running_sums(searcher: Searcher, rows: np.ndarray, start: int, cuts: np.ndarray) -> np.ndarray:
    return searcher.sum_slices(rows, np.concatenate([[start], cuts])[:-1], np.array(cuts)).cumsum(axis=0)


def _score_all(
    searcher: Searcher,
    rows: np.ndarray,
    cuts: np.ndarray,
    total: np.ndarray,
    extras: np.ndarray,
    criteria: Sequence[Criterion],
) -> dict[Criterion, np.ndarray]:
    """In chunks, since a row of counts for every threshold could outgrow the table."""
    gains, scratch = {criterion: np.empty((len(extras), len(cuts))) for criterion in criteria}, searcher.scratch(0)
    scratch.vectors[TOTAL], before, start = total, np.zeros_like(total), 0
    for first in range(0, len(cuts), _CHUNK):
        part = slice(first, first + _CHUNK)
        lefts = before + _running_sums(searcher, rows, start, cuts[part])
        for side, extra in enumerate(extras):
            for criterion, gain in gains.items():
                rule = rule_for(criterion, searching=False)
                score_cuts(rule, searcher.target.scale, lefts + extra, scratch, gain[side, part])
        before, start = lefts[-1], cuts[part][-1]
    return gains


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
