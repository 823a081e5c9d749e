"""The node's rows by level of a category, and what moving each level to the other branch would do."""

import numpy as np

from criteria.explorer.cards import Cards, ClassCards
from criteria.explorer.focus import Json
from criteria.explorer.rows_panel import MOST_DOTS
from criteria.explorer.trials import Tried
from criteria.formats import plural, shortened
from criteria.search.gains import Tally
from criteria.search.splits import Grouping, Split
from criteria.search.sweep import Lineup

MISSING = -1
"""Stands for the rows without a level."""
MOST_CHIPS = 120


def put(split: Grouping, level: int, branch: int) -> Grouping:
    """A two-way grouping with one level, or `MISSING`, in this branch."""
    if level == MISSING:
        return Grouping(split.feature, split.groups, branch)
    groups = [set(group) - {level} for group in split.groups]
    groups[branch].add(level)
    return Grouping(split.feature, tuple(tuple(sorted(group)) for group in groups), split.missing)


class LevelChips:
    """Each level is a chip. Past `MOST_CHIPS`, the rarest are counted together, and are moved by name."""

    def __init__(self, line: Lineup, counted: Tally) -> None:
        assert isinstance(counted.split, Grouping)
        self.line, self.counted, self.split = line, counted, counted.split
        starts = np.concatenate([[0], line.cuts(), [len(line.values)] * bool(line.n_missing)]).astype(int)
        edges = np.append(starts, len(line.rows))
        self.levels = np.append(line.values, MISSING)[starts].astype(int)
        self.rows, self.counts = np.diff(edges), line.sums(edges)
        branch_of = {level: b for b, group in enumerate(self.split.groups) for level in group}
        self.branches = np.array([branch_of.get(level, self.split.missing) for level in self.levels.tolist()])
        commonest = np.argsort(-np.where(self.levels == MISSING, len(line.rows), self.rows), kind="stable")
        self.shown: list[int] = np.sort(commonest[:MOST_CHIPS]).tolist()
        is_pair = self.split.n_branches == 2
        self.movable = [i for i in self.shown if is_pair and self.rows[i] < counted.rows[self.branches[i]]]

    def tried(self) -> Tried:
        """The split as it is, then with each movable level on the other side."""
        splits: list[Split] = [self.split]
        rows, counts = [self.counted.rows], [self.counted.counts]
        for i in self.movable:
            change = np.array([1, -1] if self.branches[i] else [-1, 1])
            splits.append(put(self.split, int(self.levels[i]), 1 - int(self.branches[i])))
            rows.append(self.counted.rows + change * self.rows[i])
            counts.append(self.counted.counts + change[:, None] * self.counts[i])
        return Tried(splits, np.array(rows, np.int64), np.array(counts), self.line.searcher)

    def _pooled(self) -> list[str]:
        """For each side, what is not a chip of its own."""
        rest = np.delete(np.arange(len(self.levels)), self.shown)
        sides = [rest[self.branches[rest] == b] for b in (0, 1)] if self.split.n_branches == 2 else [rest]
        words = "and {}, with {}".format
        return [
            words(plural(len(side), "rarer level"), plural(self.rows[side].sum(), "row")) if len(side) else ""
            for side in sides
        ]

    def panel(self, cards: Cards, tried: Tried, made: list[Json]) -> Json:
        data, feature, ends = self.line.searcher.data, self.split.feature, self.rows.cumsum()
        chips = cards.of(data.outcome, self.rows[self.shown].tolist(), self.counts[self.shown], self.line.centre)
        trial_of = {i: position for position, i in enumerate(self.movable, start=1)}
        for i, chip in zip(self.shown, chips, strict=True):
            level = int(self.levels[i])
            chip["title"] = "(missing)" if level == MISSING else shortened(feature.text(level), 80)
            chip.update(level=level, branch=int(self.branches[i]), trial=trial_of.get(i))
            chip["size"] = round(float(self.rows[i] / self.rows.max()), 3)
            if isinstance(cards, ClassCards) and data.n_rows <= MOST_DOTS and self.rows.max() <= 40:
                answers = data.y[self.line.rows[ends[i] - self.rows[i] : ends[i]]]
                chip["dots"] = np.sort(cards.strands(data.outcome)[answers]).tolist()
        is_pair = self.split.n_branches == 2
        return {
            "kind": "levels",
            "chips": chips,
            "pair": is_pair,
            "pooled": self._pooled(),
            "by_name": is_pair and len(self.levels) > MOST_CHIPS,
            "about": plural(len(self.levels), "level") + ("" if is_pair else ", a branch each"),
        }
