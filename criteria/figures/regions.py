"""The rectangles that a tree cuts the plane of two features into, with the rows on them."""

import numpy as np
import plotly.graph_objects as go

from criteria.dataset.dataset import Dataset
from criteria.dataset.features import Feature
from criteria.figures.base import Part, feature_axis, figure, plotted, text, thinned
from criteria.figures.distributions import finite_range
from criteria.figures.palette import class_colour, class_marker, translucent
from criteria.tree.tree import Tree

_MOST_EDGES = 250


def _edges(tree: Tree, data: Dataset, feature: Feature) -> np.ndarray:
    """Cell borders along one axis: the tree's own thresholds, so that the picture is exact unless there are many."""
    low, high = finite_range(data.values(feature.name))
    if feature.kind == "category":
        return np.unique(np.linspace(low, high + 1, _MOST_EDGES).round()) - 0.5
    margin, cuts = (high - low or abs(low)) * 0.04 or 1, tree.thresholds(feature)
    return np.unique([low - margin, *cuts[(low <= cuts) & (cuts <= high)][:_MOST_EDGES], high + margin])


def regions(tree: Tree, data: Dataset, across: str, up: str) -> go.Figure:
    """`tree` asks about no features but these two. Rows that lack either are not drawn."""
    features = data.feature(across), data.feature(up)
    edges = [_edges(tree, data, feature) for feature in features]
    inner = [e[1:] - 0.5 * (feature.kind == "category") for e, feature in zip(edges, features, strict=True)]
    grid = dict(zip((across, up), (values.ravel() for values in np.meshgrid(*inner)), strict=True))
    leaves = tree.route(lambda feature: grid[feature.name], len(grid[across]))
    cells: Part = {
        "type": "heatmap",
        "x": plotted(features[0], edges[0]),
        "y": plotted(features[1], edges[1]),
        "z": tree.answers[leaves].reshape(len(inner[1]), -1).astype(float),
        "hoverinfo": "skip",
        "showscale": False,
    }
    shown, random = thinned(data.n_rows), np.random.default_rng(0)
    # Levels are jittered, or each would be one dot.
    x, y = (
        plotted(f, data.values(f.name)[shown]) + (f.kind == "category") * random.uniform(-0.35, 0.35, len(shown))
        for f in features
    )
    answers, size = data.y[data.rows[shown]], 9 if len(shown) < 400 else 5
    layout = {"xaxis": feature_axis(features[0]), "yaxis": feature_axis(features[1])}
    for name, feature, own in zip(layout, features, edges, strict=True):
        layout[name] |= {"range": plotted(feature, own[[0, -1]]).tolist(), "showgrid": False}
    if not data.classes:
        shared = {
            "colorscale": "Viridis",
            "cmin": answers.min(),
            "cmax": answers.max(),
            "colorbar": {"title": {"text": text(data.target, 16)}},
        }
        dots = {
            "type": "scatter",
            "mode": "markers",
            "x": x,
            "y": y,
            "marker": {
                "color": answers,
                "coloraxis": "coloraxis",
                "size": size,
                "line": {"width": 0.5, "color": "white"},
            },
        }
        return figure(
            [cells | {"coloraxis": "coloraxis", "opacity": 0.6}, dots | {"name": ""}],
            420,
            coloraxis=shared,
            showlegend=False,
            **layout,
        )
    count = len(data.classes)
    scale = [[(k + end) / count, translucent(class_colour(k), 0.22)] for k in range(count) for end in (0, 1)]
    traces = [cells | {"colorscale": scale, "zmin": -0.5, "zmax": count - 0.5}]
    for k, name in enumerate(data.class_names):
        marker = {"color": class_colour(k), "symbol": class_marker(k), "size": size}
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": text(name, 24),
                "x": x[answers == k],
                "y": y[answers == k],
                "marker": marker,
            }
        )
    return figure(traces, 420, showlegend=True, **layout)
