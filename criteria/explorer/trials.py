"""Every split that a drag can reach, worked out beforehand, so that the painter only looks one up."""

from dataclasses import dataclass

import numpy as np

from criteria.explorer.cards import Cards
from criteria.explorer.curves_panel import Chords
from criteria.explorer.focus import Focus, Json
from criteria.figures.excerpts import MOST_BRANCHES
from criteria.formats import rounded, shortened
from criteria.kernels.nodewise import impurities
from criteria.measures.criterion import Criterion
from criteria.search.gains import Gains
from criteria.search.searcher import Searcher
from criteria.search.splits import Split
from criteria.search.sweep import score_pairs

_MOST_TERMS = 3


@dataclass(frozen=True, eq=False)
class Tried:
    """Splits of one node, with equally many branches. Arrays are indexed by split, then branch."""

    splits: list[Split]
    rows: np.ndarray
    counts: np.ndarray
    searcher: Searcher

    @property
    def sums(self) -> np.ndarray:
        return self.counts * self.searcher.data.scale


def _scores(gains: Gains, tried: Tried) -> tuple[dict[Criterion, np.ndarray], np.ndarray]:
    """Each criterion's gains, and which splits the limits on size allow."""
    if tried.rows.shape[1] == 2:
        found = {c: score_pairs(tried.searcher, c, gains.constraints, tried.rows, tried.counts) for c in gains.criteria}
        return {criterion: scores for criterion, (scores, _) in found.items()}, found[gains.criteria[0]][1]
    shape = gains.data.task, len(gains.data.classes), tried.rows.shape[1]
    scores = {
        c: np.array([0.0 if c.obstacle(*shape) else c.gain(s) for s in tried.sums], float) for c in gains.criteria
    }
    return scores, tried.rows.min(axis=1) >= gains.constraints.min_rows


def _workings(criterion: Criterion, tried: Tried) -> list[str]:
    """Each gain's arithmetic, up to its equals sign."""
    sums = tried.sums
    if not criterion.impurity:
        return [f"{criterion.label} scores the split as a whole:"] * len(sums)
    weights = tried.searcher.data.outcome.weight(sums)
    shares = weights / weights.sum(axis=1, keepdims=True)
    own = impurities(criterion, sums.reshape(-1, sums.shape[-1])).reshape(weights.shape)
    parent = rounded(criterion.of_node(sums[0].sum(axis=0)), 4)
    if sums.shape[1] > _MOST_TERMS:
        return [f"{parent} − {rounded(mean, 4)} =" for mean in (shares * own).sum(axis=1)]
    digits = 4 if sums.shape[1] == 2 else 3
    terms = (
        " + ".join(f"{rounded(share, digits)} × {rounded(value, digits)}" for share, value in zip(*pair, strict=True))
        for pair in zip(shares.tolist(), own.tolist(), strict=True)
    )
    return [f"{parent} − ({children}) =" for children in terms]


def _standings(focus: Focus, gains: Gains, scores: np.ndarray, allowed: np.ndarray) -> list[str]:
    """How each gain compares with the feature's best, and with the best of all."""
    best, winner = gains.of(focus.criterion, focus.feature), gains.winner(focus.criterion)
    margin, peak = focus.criterion.tolerance(gains.data.sums), "No split here gains more."
    if winner and winner.gain > best.gain + margin:
        peak = f"That is this feature’s best; {shortened(winner.feature, 30)} gains {rounded(winner.gain)}."
    elif gains.is_approximate(focus.criterion) or focus.criterion.cut_by:
        peak = "That is the best that the search found."
    below, above = f"This feature’s best gains {rounded(best.gain)}.", "The tree’s own search does not choose this cut."
    words = np.select(
        [~allowed, scores > best.gain + margin, scores < best.gain - margin],
        ["A branch is below the leaf size, so the tree would not choose it.", above, below],
        peak,
    )
    return words.tolist()


def _branches(focus: Focus, cards: Cards, tried: Tried) -> list[list[Json]]:
    data, shown = tried.searcher.data, min(tried.rows.shape[1], MOST_BRANCHES)
    rows, counts = tried.rows[:, :shown].ravel(), tried.counts[:, :shown].reshape(-1, tried.counts.shape[-1])
    made = cards.of(data.outcome, rows.tolist(), counts, float(tried.searcher.root[0].means[0]))
    flows = rows / data.n_rows * focus.tree.rows[focus.node] / focus.tree.rows[0]
    answers = (split.answer(branch, 2) for split in tried.splits for branch in range(shown))
    for card, flow, answer in zip(made, flows.round(4).tolist(), answers, strict=True):
        card.update(flow=flow, answer=shortened(answer, 60))
    return [made[first : first + shown] for first in range(0, len(made), shown)]


def trials(focus: Focus, gains: Gains, cards: Cards, tried: Tried, chords: Chords) -> list[Json]:
    scores, allowed = _scores(gains, tried)
    columns = {
        "gains": np.array(list(scores.values())).T.tolist(),
        "branches": _branches(focus, cards, tried),
        "working": _workings(focus.criterion, tried),
        "standing": _standings(focus, gains, scores[focus.criterion], allowed),
        "plot": chords.plots(tried.sums),
    }
    made = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
    own = gains.criteria.index(focus.criterion)
    for trial, split in zip(made, tried.splits, strict=True):
        trial["texts"] = [rounded(gain) for gain in trial["gains"]]
        trial["gains"] = [float(f"{gain:.5g}") for gain in trial["gains"]]
        trial["says"] = f"{shortened(split.text(2), 60)} gains {trial['texts'][own]}."
        trial["own"] = split == focus.own
    return made
