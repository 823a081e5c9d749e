"""What a group of rows is called, wherever it appears: a node, a branch that is being tried, or a level."""

from collections.abc import Sequence

import numpy as np

from criteria.dataset.targets import Target
from criteria.explorer.focus import Focus, Json
from criteria.figures.palette import ACCENT, NEUTRAL, class_colour
from criteria.formats import shortened

MOST_COLOURS = 16


def whole_percent(share: float) -> str:
    """Only all and nothing are written as 100% and 0%."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _brief(rows: int) -> str:
    if rows < 10_000:
        return f"{rows:,}"
    return f"{rows / 1000:.0f}k" if rows < 999_500 else f"{rows / 1e6:.1f}M"


class ClassCards:
    """With two classes the rate is that of the rarer one. With more, it is that of each group's most common."""

    def __init__(self, focus: Focus) -> None:
        tree = focus.tree
        self.names = list(dict.fromkeys([*(focus.gains.data.class_names if focus.gains else ()), *tree.class_names]))
        self.rarer = tree.class_names[int(np.argmin(tree[0].counts))] if len(self.names) == 2 else None

    def strands(self, outcome: Target) -> np.ndarray:
        """Each class's place in the legend. Past `MOST_COLOURS`, they share the last."""
        return np.minimum([self.names.index(name) for name in outcome.class_names], MOST_COLOURS)

    def legend(self) -> list[Json]:
        named = enumerate(self.names[:MOST_COLOURS])
        entries = [{"name": shortened(name, 40), "colour": class_colour(k)} for k, name in named]
        if (others := len(self.names) - MOST_COLOURS) > 0:
            entries.append({"name": f"{others} more", "colour": NEUTRAL})
        return entries

    def mixes(self, outcome: Target, counts: np.ndarray, centres: np.ndarray | float) -> list[list[float]]:
        pooled = counts @ np.eye(min(len(self.names), MOST_COLOURS + 1))[self.strands(outcome)]
        return (pooled / np.maximum(pooled.sum(axis=1, keepdims=True), 1e-300)).round(3).tolist()

    def of(self, outcome: Target, rows: Sequence[int], counts: np.ndarray, centres: np.ndarray | float) -> list[Json]:
        """Rates are of real rows. The title is the prediction, which class weights can sway."""
        names = [shortened(name, 24) for name in outcome.class_names]
        answers, quoted = outcome.answers(counts * outcome.scale, centres), counts.argmax(axis=1)
        if self.rarer in outcome.class_names:
            quoted = np.full(len(counts), outcome.class_names.index(self.rarer))
        shares = counts[np.arange(len(counts)), quoted] / np.maximum(counts.sum(axis=1), 1e-300)
        groups = zip(rows, answers.tolist(), quoted.tolist(), map(whole_percent, shares.tolist()), strict=True)
        return [
            {
                "title": names[answer],
                "long": f"{rate} {names[k]} of {n:,}",
                "short": f"{rate} of {_brief(n)}",
                "mix": mix,
            }
            for (n, answer, k, rate), mix in zip(groups, self.mixes(outcome, counts, centres), strict=True)
        ]

    def key(self) -> str:
        return f"% = share of {shortened(self.rarer, 16)}" if self.rarer else "% = most common class"


class NumberCards:
    """A bar shows where the mean lies between the tree's lowest and highest."""

    def __init__(self, focus: Focus) -> None:
        tree = focus.tree
        self.target, self.around, (self.low, self.high) = tree.target, tree.sums[0], tree.answer_range

    def legend(self) -> list[Json]:
        return [{"name": f"mean {shortened(self.target, 30)}", "colour": ACCENT}]

    def mixes(self, outcome: Target, counts: np.ndarray, centres: np.ndarray | float) -> list[list[float]]:
        span = self.high - self.low
        levels = (outcome.answers(counts, centres) - self.low) / span if span else np.full(len(counts), 0.5)
        return (0.04 + 0.96 * levels.clip(0, 1)).round(3)[:, None].tolist()

    def of(self, outcome: Target, rows: Sequence[int], counts: np.ndarray, centres: np.ndarray | float) -> list[Json]:
        sizes = ("1 row" if n == 1 else f"{_brief(n)} rows" for n in rows)
        means = (outcome.answer_text(mean, self.around) for mean in outcome.answers(counts, centres).tolist())
        return [
            {"title": mean, "long": f"mean {mean} · {size}", "short": size, "mix": mix}
            for size, mean, mix in zip(sizes, means, self.mixes(outcome, counts, centres), strict=True)
        ]

    def key(self) -> str:
        return ""


Cards = ClassCards | NumberCards


def cards_for(focus: Focus) -> Cards:
    return ClassCards(focus) if focus.tree.classes else NumberCards(focus)
