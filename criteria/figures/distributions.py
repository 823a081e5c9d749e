"""How one feature's values are spread, by class or with the mean of a numeric target."""

from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from criteria.dataset.dataset import Dataset
from criteria.dataset.features import Feature
from criteria.figures.base import axis, feature_axis, figure, named_axis, plotted, text
from criteria.figures.palette import ACCENT, NEUTRAL, class_colour

_BINS = 48
MOST_LEVELS = 24


@dataclass(frozen=True, eq=False)
class Spread:
    """Bins of a number, or levels of a category."""

    places: np.ndarray
    """The middle of each bin, or each level's position."""
    width: float
    rows: np.ndarray
    by_class: np.ndarray
    """A row of counts for each place. For a numeric target, one column: its mean."""


def finite_range(values: np.ndarray) -> tuple[float, float]:
    finite = values[np.isfinite(values)]
    # Bounded, so that the width of the range is finite too.
    low, high = np.clip([finite.min(), finite.max()], -1e300, 1e300) if len(finite) else (0, 0)
    return float(low), float(high)


def spread(data: Dataset, feature: Feature, values: np.ndarray) -> Spread:
    """Of the present `values`, one for each row in use. Few distinct values each get a bin of their own."""
    present = values == values
    values, y = values[present], data.answers[present]
    low, high = finite_range(values)
    values = values.clip(low, high)
    if feature.kind == "category" or len(np.unique(values[:5000])) <= _BINS >= len(np.unique(values)):
        places, bins = np.unique(values, return_inverse=True)
        width = 1.0 if feature.kind == "category" or len(places) < 2 else float(np.diff(places).min())
    else:
        is_whole = bool((values == np.floor(values)).all())
        # Bins of unequally many whole numbers would draw a comb that the data does not have.
        width = float(np.ceil((high - low + 1) / _BINS)) if is_whole else (high - low) / _BINS
        low -= 0.5 * is_whole
        bins = np.minimum((values - low) / width, _BINS - 1).astype(int)
        places = low + width * (np.arange(bins.max() + 1) + 0.5)
    rows, n_classes = np.bincount(bins, minlength=len(places)), len(data.classes)
    by_class: np.ndarray
    if n_classes:
        by_class = np.bincount(bins * n_classes + y, minlength=len(places) * n_classes).reshape(-1, n_classes)
    else:
        by_class = (np.bincount(bins, y, len(places)) / np.maximum(rows, 1))[:, None]
    return Spread(places[rows > 0], width, rows[rows > 0], by_class[rows > 0])


def distribution(data: Dataset, feature: Feature, values: np.ndarray) -> go.Figure:
    """Stacked bars by class. A category shows its most common levels."""
    found = spread(data, feature, values)
    shown, x_axis = np.arange(len(found.places)), feature_axis(feature)
    x, width = plotted(feature, found.places), plotted(feature, np.array(found.width * 0.9)).item()
    if feature.kind == "category":
        shown = np.sort(np.argsort(-found.rows, kind="stable")[:MOST_LEVELS])
        part = f" (the {len(shown)} most common of {len(found.rows):,} levels)" if len(shown) < len(found.rows) else ""
        x, x_axis = np.arange(len(shown)), named_axis(map(feature.text, found.places[shown]), text(feature.name) + part)
    bar = {"type": "bar", "x": x, "width": width}
    if data.classes:
        traces = [
            bar | {"y": found.by_class[shown, k], "name": text(name, 24), "marker": {"color": class_colour(k)}}
            for k, name in enumerate(data.class_names)
        ]
        return figure(traces, 300, xaxis=x_axis, yaxis=axis("Rows"), barmode="stack", showlegend=True)
    means = {"type": "scatter", "mode": "markers", "x": x, "y": found.by_class[shown, 0], "yaxis": "y2"}
    traces = [
        bar | {"y": found.rows[shown], "name": "Rows", "marker": {"color": NEUTRAL, "opacity": 0.5}},
        means | {"name": f"Mean {text(data.target)}", "marker": {"color": ACCENT, "size": 8}},
    ]
    second = axis(f"Mean {text(data.target, 24)}", overlaying="y", side="right", showgrid=False)
    return figure(traces, 300, xaxis=x_axis, yaxis=axis("Rows"), yaxis2=second)
