"""Features ranked by something: gain, importance, or how often they win."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from criteria.figures.base import axis, figure, named_axis, text
from criteria.formats import percent, rounded
from criteria.measures.criterion import Criterion
from criteria.search.gains import Gains
from criteria.tree.tree import Tree

MOST_FEATURES = 12
_PATTERNS = ("", "/", ".", "x", "-", "\\", "|", "+")


def _bars(values: pd.DataFrame, labels: pd.DataFrame, criteria: Sequence[Criterion], title: str) -> go.Figure:
    """A group of bars for each row. Both frames have a column for each criterion's key."""
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": text(criterion.label),
            "y": list(range(len(values))),
            "x": values[criterion.key].tolist(),
            "text": labels[criterion.key].tolist(),
            "textposition": "outside",
            "constraintext": "none",
            "cliponaxis": False,
            "hovertemplate": "%{text}",
            "marker": {
                "color": criterion.colour,
                "pattern": {"shape": _PATTERNS[i % 8], "fillmode": "overlay", "solidity": 0.15},
            },
        }
        for i, criterion in enumerate(criteria)
    ]
    x = axis(title, tickformat=".0%", range=[0, 1.18 * (values.max().max() or 1)])
    y, height = named_axis(values.index, range=[len(values) - 0.5, -0.5]), 100 + len(values) * (12 + 17 * len(criteria))
    return figure(traces, height, xaxis=x, yaxis=y, showlegend=len(criteria) > 1)


def _leading(values: pd.DataFrame) -> pd.DataFrame:
    return values.loc[values.max(axis=1).sort_values(ascending=False, kind="stable").index[:MOST_FEATURES]]


def gain_bars(gains: Gains) -> go.Figure:
    """Criteria have different units, so each bar is drawn against its own criterion's largest gain."""
    table = pd.DataFrame(
        {c.key: [one.gain for one in all_] for c, all_ in gains.candidates.items()}, gains.data.features
    )
    shares = _leading((table / table.max()).fillna(0))
    return _bars(
        shares, table.loc[shares.index].map(rounded), gains.criteria, "Gain, as a share of the criterion’s largest"
    )


def win_bars(wins: pd.DataFrame, criteria: Sequence[Criterion]) -> go.Figure:
    shown = _leading(wins[wins.max(axis=1) >= min(0.01, wins.max().max())]).head(6)
    return _bars(shown, shown.map(percent), criteria, "Share of resamples won")


def importance_bars(tree: Tree) -> go.Figure:
    shares = tree.importances().to_frame(tree.criterion.key)
    shown = _leading(shares[shares[tree.criterion.key] > 0])
    return _bars(shown, shown.map(percent), [tree.criterion], "Share of the tree’s total gain")
