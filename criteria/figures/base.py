"""What all plotly figures share. They are built from plain dicts, which is many times faster than plotly.express."""

import html
from collections.abc import Iterable
from typing import Any

import numpy as np
import plotly.graph_objects as go

from criteria.dataset.features import Feature
from criteria.formats import shortened
from criteria.measures.criterion import Criterion

Part = dict[str, Any]
MOST_POINTS = 2000


def text(words: str, most: int = 48) -> str:
    """Users' text, safe from plotly's reading of HTML, `%{…}` and `$`."""
    return html.escape(shortened(words, most), quote=False).replace("$", "&#36;").replace("%", "&#37;")


def axis(title: str = "", **more: Any) -> Part:
    return {"title": {"text": title}, "automargin": True, "tickfont": {"size": 13}, "fixedrange": True, **more}


def named_axis(names: Iterable[str], title: str = "", **more: Any) -> Part:
    """Names at positions 0, 1, 2…, so that "1" and "10" stay names and shortened names cannot merge."""
    labels = [text(name, 32) for name in names]
    return axis(title, tickvals=list(range(len(labels))), ticktext=labels, showgrid=False, zeroline=False, **more)


def feature_axis(feature: Feature) -> Part:
    if feature.kind == "category" and len(feature.levels) <= 30:
        return named_axis(map(feature.text, range(len(feature.levels))), text(feature.name))
    dated = {"type": "date"} if feature.kind == "date" else {}
    return axis(text(feature.name), zeroline=False, showticklabels=feature.kind != "category", **dated)


def plotted(feature: Feature, values: np.ndarray) -> np.ndarray:
    """Encoded values as an axis takes them: dates in milliseconds."""
    return values / 1000 if feature.kind == "date" else values


def line(criterion: Criterion, x: Any, y: Any, **more: Any) -> Part:
    style = {"color": criterion.colour, "dash": criterion.dash, "width": 3}
    marker = {"symbol": criterion.marker, "size": 8, "color": criterion.colour}
    return {
        "type": "scatter",
        "mode": "lines",
        "name": text(criterion.label),
        "x": x,
        "y": y,
        "line": style,
        "marker": marker,
    } | more


def round_step(least: float) -> float:
    """The first of 1, 2 and 5 times a power of ten that is no smaller."""
    power = 10.0 ** np.floor(np.log10(least))
    return float(power * next(factor for factor in (1, 2, 5, 10) if factor * power >= least))


def thinned(count: int) -> np.ndarray:
    """Which of `count` points to draw. Only pictures are ever thinned."""
    if count <= MOST_POINTS:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, MOST_POINTS, replace=False))


def figure(traces: list[Part], height: int, **layout: Any) -> go.Figure:
    shared = {
        "height": height,
        "margin": {"l": 8, "r": 12, "t": 30, "b": 8},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1.02,
            "yanchor": "bottom",
            "font": {"size": 14},
            "traceorder": "normal",
        },
        "font": {"size": 14},
        "dragmode": False,
    }
    return go.Figure({"data": traces, "layout": shared | layout})
