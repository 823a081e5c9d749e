"""A gain as a gap: the parent lies on the impurity curve, and its children's weighted mean on the chord below.

With two classes there is one curve, over the share of a class. With more, or with a number, the parent is still a
blend of its two children, so the curve is the impurity of every such blend and the gap is still the true gain.
"""

import numpy as np

from criteria.explorer.cards import Cards, ClassCards, whole_percent
from criteria.explorer.focus import Json
from criteria.formats import shortened
from criteria.kernels.nodewise import impurities
from criteria.search.gains import Gains, Tally
from criteria.teaching.verdicts import most_separated

_SHARES = np.linspace(0, 1, 201)
_BLENDS = np.linspace(0, 1, 13)
_MOST_CHILDREN = 40
_MARGIN, _TILTED_MARGIN = 0.18, 0.04
_LEAST_GAP = 0.1


class Chords:
    """Heights are in units of the parent's impurity."""

    def __init__(self, gains: Gains, cards: Cards, counted: Tally, anchor: Tally) -> None:
        """The view always takes in the children of `anchor`, so that it holds still while the chord slides."""
        self.data, self.anchor = gains.data, anchor
        self.curved = {i: criterion for i, criterion in enumerate(gains.criteria) if criterion.impurity}
        self.units = {i: float(c.of_node(self.data.sums)) or 1.0 for i, c in self.curved.items()}
        bests = [gains.of(c, counted.split.feature.name).gain / self.units[i] for i, c in self.curved.items()]
        self.spans = [max(best, max(bests) / 3, 1e-4) for best in bests]
        self.digits = 2 + int(np.ceil(-np.log10(min(*self.spans, 0.1))))
        names = self.data.class_names
        self.is_blend = len(names) != 2 and counted.split.n_branches == 2
        self.shown = most_separated(counted.sums)[0] if len(names) > 2 else 0
        if isinstance(cards, ClassCards) and cards.rarer in names:
            self.shown = names.index(cards.rarer)
        children = self._heights(anchor.sums)[0]
        gap = 1 - np.average(children, weights=self.data.outcome.weight(anchor.sums))
        # On a steep stretch no zoom helps, since the slope grows with the gap. Tilting keeps vertical gaps.
        self.is_tilted = bool(anchor.split.n_branches == 2 and gap < _LEAST_GAP * np.ptp(children))

    def _heights(self, sums: np.ndarray) -> np.ndarray:
        """With one more axis at the front, for the criterion."""
        flat = sums.reshape(-1, sums.shape[-1])
        return np.array([impurities(c, flat).reshape(sums.shape[:-1]) / self.units[i] for i, c in self.curved.items()])

    def _places(self, sums: np.ndarray) -> np.ndarray:
        if self.is_blend:
            return np.broadcast_to([0.0, 1.0], sums.shape[:-1])
        if self.data.classes:
            return sums[..., self.shown] / sums.sum(axis=-1)
        means = self.data.outcome.answers(sums, 0.0)
        return (means - means.min()) / (np.ptp(means) or 1)

    def _views(self, places: np.ndarray) -> np.ndarray:
        low, high = places.min(axis=1), places.max(axis=1)
        if len(self.data.classes) != 2:
            return np.column_stack([low - 0.1, high + 0.1])
        anchored = self._places(self.anchor.sums)
        low, high = np.minimum(low, anchored.min()), np.maximum(high, anchored.max())
        margin = np.maximum((_TILTED_MARGIN if self.is_tilted else _MARGIN) * (high - low), 0.01)
        return np.column_stack([low - margin, high + margin]).clip(0, 1)

    def _axis(self, low: float, high: float) -> str:
        if self.is_blend:
            return "Every blend of the two branches’ rows"
        if not self.data.classes:
            return f"Mean {shortened(self.data.target, 30)}, from the lowest branch to the highest"
        name = shortened(self.data.class_names[self.shown], 30)
        return f"Share of {name}, from {whole_percent(max(low, 0))} to {whole_percent(min(high, 1))}"

    def plots(self, sums: np.ndarray) -> list[Json]:
        """`sums` are indexed by split, then branch."""
        weights = self.data.outcome.weight(sums)
        shares, places, heights = weights / weights.sum(axis=1, keepdims=True), self._places(sums), self._heights(sums)
        kept, views = np.sort(np.argsort(-weights[0])[:_MOST_CHILDREN]), self._views(places)
        columns = {
            "view": views.round(4),
            "xs": places[:, kept].round(5),
            "x": (shares * places).sum(axis=1).round(5),
            "ys": heights[..., kept].swapaxes(0, 1).round(self.digits),
            "means": (shares * heights).sum(axis=2).T.round(self.digits),
        }
        if self.is_blend:
            each = sums / weights[..., None]
            blends = each[:, :1] * (1 - _BLENDS[:, None]) + each[:, 1:] * _BLENDS[:, None]
            columns["curves"] = self._heights(blends).swapaxes(0, 1).round(self.digits)
        lists = (values.tolist() for values in columns.values())
        plots = [dict(zip(columns, values, strict=True)) for values in zip(*lists, strict=True)]
        tilted = "; tilted to show the gap" if self.is_tilted else ""
        return [plot | {"axis": self._axis(*plot["view"]) + tilted} for plot in plots]

    def panel(self) -> Json:
        """What all the plots share. `spans` keep a small gain from being zoomed until it looks large."""
        panel: Json = {"criteria": list(self.curved), "spans": self.spans, "tilted": self.is_tilted}
        if len(self.data.classes) == 2:
            mixes = np.column_stack([_SHARES, 1 - _SHARES])[:, :: -1 if self.shown else 1]
            panel["curves"] = self._heights(mixes).round(self.digits + 1).tolist()
        return panel
