"""The node's rows along a number, and the stops of the cursor that cuts them."""

import numpy as np

from criteria.explorer.cards import Cards, ClassCards
from criteria.explorer.focus import Focus, Json
from criteria.explorer.ruler import Ruler, ruler
from criteria.explorer.trials import Tried
from criteria.formats import plural, shortened
from criteria.search.gains import Gains
from criteria.search.splits import Presence, Split, Threshold
from criteria.search.sweep import Lineup

MOST_DOTS = 220
MOST_STOPS = 120
_BINS, _BINS_FOR_DOTS = 48, 64


def _cut_of(line: Lineup, split: Split) -> int:
    """How many rows with a value go left."""
    if isinstance(split, Threshold):
        return int(np.searchsorted(line.values, split.threshold, side="right"))
    return len(line.values)


class NumberLine:
    """Past `MOST_STOPS` thresholds the stops are evenly spaced, and take in each criterion's best."""

    def __init__(self, focus: Focus, gains: Gains, line: Lineup, split: Split) -> None:
        self.gains, self.line, self.split = gains, line, split
        self.has_dots = len(line.rows) <= MOST_DOTS
        self.ruler: Ruler = ruler(line.values, _BINS_FOR_DOTS if self.has_dots else _BINS)
        self.missing = (1 if split.missing is None else split.missing) if line.n_missing else None
        bests = (gains.of(criterion, split.feature.name) for criterion in gains.criteria)
        self.bests = [best.tally.split if best.tally and best.gain > 0 else None for best in bests]
        self.n_thresholds = int(np.count_nonzero(line.values[1:] != line.values[:-1]))
        stops: dict[int, Split] = {
            cut: Threshold(line.feature, line.threshold(cut), self.missing) for cut in self._cuts()
        }
        if self.missing == 1:
            stops[len(line.values)] = Presence(line.feature)
        own = focus.own
        if own and own.feature == line.feature and own.missing == self.missing and self._divides(_cut_of(line, own)):
            stops[_cut_of(line, own)] = own
        stops[_cut_of(line, split)] = split
        self.cuts = np.array(sorted(stops))
        self.splits = [stops[cut] for cut in self.cuts.tolist()]

    def _divides(self, cut: int) -> bool:
        return 0 < cut + self.line.n_missing * (self.missing == 0) < len(self.line.rows)

    def _cuts(self) -> list[int]:
        line = self.line
        if self.n_thresholds <= MOST_STOPS:
            return line.cuts().tolist()
        even = np.searchsorted(line.values, self.ruler.evenly(MOST_STOPS), side="right").tolist()
        cuts = {*even, *(_cut_of(line, best) for best in self.bests if best)}
        return [cut for cut in cuts if 0 < cut < len(line.values)]

    def tried(self) -> Tried:
        line, to_the_left = self.line, self.missing == 0
        sums = line.sums([0, *self.cuts, len(line.values), len(line.rows)])
        lefts, rows = sums[:-2].cumsum(axis=0) + to_the_left * sums[-1], self.cuts + to_the_left * line.n_missing
        rights = sums[-2:0:-1].cumsum(axis=0)[::-1] + (not to_the_left) * sums[-1]
        counts = np.stack([lefts, rights], axis=1)
        return Tried(self.splits, np.column_stack([rows, len(line.rows) - rows]), counts, line.searcher)

    def _bin_edges(self) -> np.ndarray:
        inner = np.searchsorted(self.line.values, self.ruler.edges[1:-1], side="right")
        return np.concatenate([[0], inner, [len(self.line.values)]])

    def _dots(self, cards: Cards, low: float, high: float) -> Json:
        """A dot goes left from the stop numbered `turn` on. `y` is its place in its pile, or its target's height."""
        line, data, edges = self.line, self.gains.data, self._bin_edges()
        order = np.arange(len(line.values))
        answers, bins = data.y[line.rows[order]], np.searchsorted(edges, order, side="right") - 1
        dots = {"x": self.ruler.place(line.values).round(4), "turn": np.searchsorted(self.cuts, order, side="right")}
        if isinstance(cards, ClassCards):
            dots["strand"], dots["y"] = cards.strands(data.outcome)[answers], np.empty(len(order), int)
            dots["y"][np.lexsort((dots["strand"], bins))] = order - edges[bins]
        else:
            dots["y"] = ((answers - low) / (high - low or 1)).round(3)
        # Dots may stand abreast only where no threshold passes through a pile.
        abreast = len(np.unique(bins)) == self.n_thresholds + 1
        return {"dots": {name: values.tolist() for name, values in dots.items()} | {"abreast": abreast}}

    def _picture(self, cards: Cards, tried: Tried) -> Json:
        line, data, edges = self.line, self.gains.data, self._bin_edges()
        sizes = np.diff(edges)
        filled, counts = np.flatnonzero(sizes), line.sums(edges)[sizes > 0]
        picture: Json = {"bins": len(sizes), "tallest": int(sizes.max()), "above": ""}
        low = high = 0.0
        means: list[float | None] = [None] * len(filled)
        if not data.classes:
            shown = data.answers if self.has_dots else data.outcome.answers(counts, line.centre)
            low, high = float(shown.min()), float(shown.max())
            steps = (data.outcome.answers(tried.counts, line.centre) - low) / (high - low or 1)
            what = shortened(data.target, 24) if self.has_dots else f"● mean {shortened(data.target, 24)}"
            picture["steps"] = steps.clip(0, 1).round(3).tolist()
            picture["above"] = f"{what}, {data.answer_text(low)} to {data.answer_text(high)}"
            means = ((shown - low) / (high - low or 1)).round(3).tolist()
        if self.has_dots:
            return picture | self._dots(cards, low, high)
        made = cards.of(data.outcome, sizes[filled].tolist(), counts, line.centre)
        bars = zip(filled.tolist(), made, means, strict=True)
        return picture | {
            "bars": [
                {"at": at, "rows": int(sizes[at]), "mix": c["mix"], "about": c["long"], "mean": m} for at, c, m in bars
            ]
        }

    def _curves(self, made: list[Json]) -> Json:
        """Impurities share a scale. A statistic has other units, so then each criterion has its own."""
        peaks = np.array([trial["gains"] for trial in made]).max(axis=0)
        highest = max(made, key=lambda trial: max(trial["gains"]))["texts"][int(peaks.argmax())]
        is_shared = all(criterion.impurity for criterion in self.gains.criteria)
        stars = [self.splits.index(best) if best in self.splits else None for best in self.bests]
        about = f"Gain {'at' if self.n_thresholds <= MOST_STOPS else 'along'} {plural(self.n_thresholds, 'threshold')}"
        return {
            "tops": [float(peaks.max() if is_shared else peak) or 1 for peak in peaks],
            "stars": stars,
            "below": f"{about}, up to {highest}" if is_shared else f"{about}, each on its own scale",
        }

    def panel(self, cards: Cards, tried: Tried, made: list[Json]) -> Json:
        """Also tells each trial where its stop is."""
        line, feature = self.line, self.line.feature
        ats = [split.threshold if isinstance(split, Threshold) else None for split in self.splits]
        places = self.ruler.place([np.inf if at is None else at for at in ats]).round(4).tolist()
        for trial, at, x in zip(made, ats, places, strict=True):
            trial.update(x=x, at=at, typed="" if at is None else feature.text(at))
        ends = (float(line.values[0]), float(line.values[-1]))
        panel: Json = {"kind": "number", "ticks": self.ruler.ticks(feature, *ends), "tails": self.ruler.tails()}
        if self.missing is not None:
            panel["missing"] = {"label": f"{line.n_missing:,} missing", "branch": self.missing}
        panel["about"] = plural(self.n_thresholds, "threshold")
        return panel | self._picture(cards, tried) | self._curves(made)
