"""Noticing a feature that is probably the answer under another name."""

from markupsafe import Markup

from criteria.dataset.dataset import Dataset
from criteria.search.gains import Gains
from criteria.teaching.phrases import say, strong
from criteria.tree.growing import grow
from criteria.tree.scoring import training_losses

_FEWEST_ROWS = 30
_MOST_ERROR_LEFT = 0.05
_LEAVES_FOR_A_NUMBER = 16


def giveaway(gains: Gains) -> str | None:
    """At the root: a feature that alone removes nearly all the error, while no other gains half as much."""
    data = gains.data
    first, *rest = gains.ranked(next((one for one in gains.criteria if one.impurity), gains.criteria[0]))
    if data.n_rows < _FEWEST_ROWS or not rest or rest[0].gain >= first.gain / 2:
        return None
    alone = grow(data.with_features([first.feature]), max_leaves=len(data.classes) or _LEAVES_FOR_A_NUMBER)
    lost = training_losses(alone)
    return first.feature if lost.error <= _MOST_ERROR_LEFT * lost.by_depth(0)[0] else None


def giveaway_warning(data: Dataset, name: str) -> Markup:
    template = "{} alone gives {} away, and the other columns add little. If it is only known afterwards, leave it out."
    return say(template, strong(name), data.target)
