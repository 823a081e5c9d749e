"""What luck alone can do at one node: gains on shuffled targets, and winners over resampled rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from criteria.dataset.dataset import Dataset
from criteria.measures.criterion import Criterion
from criteria.progress import Progress, tracked
from criteria.search.searcher import FREE, Constraints, Searcher, rule_for

SHUFFLES = 20
RESAMPLES = 200


def chance_gains(
    data: Dataset,
    criteria: Sequence[Criterion],
    constraints: Constraints = FREE,
    *,
    shuffles: int = SHUFFLES,
    seed: int = 0,
    progress: Progress = None,
) -> pd.DataFrame:
    """Each feature's mean best gain when the targets are shuffled among the rows. A column for each criterion's key."""
    random, table = np.random.default_rng(seed), Searcher(data).table
    rules = [rule_for(criterion, constraints) for criterion in criteria]
    totals, y = np.zeros((len(criteria), len(data.features))), data.y.copy()
    for _ in tracked(range(shuffles), progress):
        y[data.rows] = random.permutation(data.answers)
        searcher = Searcher(replace(data, y=y))
        for total, rule in zip(totals, rules, strict=True):
            total += np.maximum(searcher.search(rule, table, searcher.root[0], winner_only=False).found.scores[0], 0)
    return pd.DataFrame(totals.T / shuffles, data.features, [criterion.key for criterion in criteria])


def stability(
    data: Dataset,
    criteria: Sequence[Criterion],
    constraints: Constraints = FREE,
    *,
    resamples: int = RESAMPLES,
    seed: int = 0,
    progress: Progress = None,
) -> pd.DataFrame:
    """The share of bootstrap resamples in which each feature wins. Tied features share a win; a gain of 0 is none."""
    random = np.random.default_rng(seed)
    rules = [rule_for(criterion, constraints) for criterion in criteria]
    wins = np.zeros((len(criteria), len(data.features)))
    for _ in tracked(range(resamples), progress):
        draws = np.bincount(random.choice(data.rows, data.n_rows), minlength=len(data.y))
        # Real copies and not weights, because the leaf size counts rows.
        searcher = Searcher(replace(data, rows=np.repeat(np.arange(len(draws)), draws)))
        table = searcher.table_of(draws.astype(np.uint8))
        for won, rule in zip(wins, rules, strict=True):
            found, _, best, _ = searcher.search(rule, table, searcher.root[0], winner_only=True)
            if found.scores[best].max(initial=0) > 0:
                won += best[0] / best.sum()
    return pd.DataFrame(wins.T / resamples, data.features, [criterion.key for criterion in criteria])
