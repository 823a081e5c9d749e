"""The rectangles that a tree cuts the plane of two features into, with the rows on them."""

from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from criteria.dataset.dataset import Dataset
from criteria.dataset.features import Feature
from criteria.figures.base import Part, feature_axis, figure, plotted, text, thinned
from criteria.figures.distributions import finite_range
from criteria.figures.palette import NEUTRAL, class_colour, class_marker, translucent
from criteria.tree.tree import Tree

_MOST_EDGES = 250
_BAND = 0.08
_LEAST_LABELLED = 0.09, 0.06


@dataclass(frozen=True, eq=False)
class _Side:
    """One axis of the map. If any row lacks the feature, its first cell is a band for those rows."""

    feature: Feature
    edges: np.ndarray
    values: np.ndarray
    """One from inside each cell."""

    @property
    def has_band(self) -> bool:
        return bool(np.isnan(self.values[0]))

    @property
    def drawn(self) -> np.ndarray:
        return plotted(self.feature, self.edges)

    def places(self, values: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Levels and missing values are jittered, or each would be one dot."""
        jitter = random.uniform(-0.35, 0.35, len(values))
        in_band = self.edges[0] + (0.5 + jitter) * (self.edges[1] - self.edges[0])
        known = values + jitter if self.feature.kind == "category" else values
        return plotted(self.feature, np.where(np.isnan(values), in_band, known))

    def axis(self) -> Part:
        return feature_axis(self.feature) | {"range": self.drawn[[0, -1]].tolist(), "showgrid": False}


def _side(tree: Tree, data: Dataset, name: str) -> _Side:
    """Cells end at the tree's own thresholds, so that the picture is exact unless there are many."""
    feature, column = data.feature(name), data.values(name)
    low, high = finite_range(column)
    if feature.kind == "category":
        edges = np.unique(np.linspace(low, high + 1, _MOST_EDGES).round()) - 0.5
        values = edges[1:] - 0.5
    else:
        margin, cuts = (high - low or abs(low)) * 0.04 or 1, tree.thresholds(feature)
        edges = np.unique([low - margin, *cuts[(low <= cuts) & (cuts <= high)][:_MOST_EDGES], high + margin])
        values = edges[1:]
    if np.isnan(column).any():
        edges, values = np.insert(edges, 0, edges[0] - _BAND * np.ptp(edges)), np.insert(values, 0, np.nan)
    return _Side(feature, edges, values)


def _borders(leaves: np.ndarray, across: _Side, up: _Side) -> Part:
    """Wherever two neighbouring cells belong to different leaves, and along each band."""
    walls, floors = leaves[:, 1:] != leaves[:, :-1], leaves[1:] != leaves[:-1]
    walls[:, :1] |= across.has_band
    floors[:1] |= up.has_band
    xs, ys, x, y = across.drawn, up.drawn, [], []
    for column, start, end in _stretches(walls.T):
        x += [xs[column + 1], xs[column + 1], None]
        y += [ys[start], ys[end], None]
    for row, start, end in _stretches(floors):
        x += [xs[start], xs[end], None]
        y += [ys[row + 1], ys[row + 1], None]
    look = {"line": {"color": NEUTRAL, "width": 1.5}, "hoverinfo": "skip", "showlegend": False}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, **look}


def _stretches(marked: np.ndarray) -> list[tuple[int, int, int]]:
    """Each unbroken run of marks: its row, its start and its end."""
    rows, ends = np.nonzero(np.diff(np.pad(marked, ((0, 0), (1, 1))), axis=1))
    return list(zip(rows[::2].tolist(), ends[::2].tolist(), ends[1::2].tolist(), strict=True))


def _labels(tree: Tree, leaves: np.ndarray, across: _Side, up: _Side) -> list[Part]:
    """What each leaf predicts, in the corner of its largest piece if that has room. And the name of each band."""
    xs, ys, labels = across.drawn, up.drawn, []
    for leaf in np.unique(leaves).tolist():
        owned = leaves == leaf
        owned[:, 0] &= not across.has_band
        owned[0] &= not up.has_band
        if not owned.any():
            continue
        (_, left, right), (_, low, high) = (
            max(_stretches(owned.any(axis=axis)[None]), key=lambda run: run[2] - run[1]) for axis in (0, 1)
        )
        room = (xs[right] - xs[left]) / np.ptp(xs), (ys[high] - ys[low]) / np.ptp(ys)
        if all(np.greater(room, _LEAST_LABELLED)):
            corner = {"x": xs[left], "y": ys[high], "xanchor": "left", "yanchor": "top"}
            labels.append(corner | {"text": f"<b>{text(tree.answer_text(leaf), max(int(50 * room[0]), 6))}</b>"})
    if across.has_band:
        labels.append(
            {"x": xs[:2].mean(), "y": 1, "yref": "paper", "yanchor": "top", "textangle": -90, "text": "missing"}
        )
    if up.has_band:
        labels.append({"x": 1, "xref": "paper", "xanchor": "right", "y": ys[:2].mean(), "text": "missing"})
    return [label | {"showarrow": False, "font": {"size": 13}} for label in labels]


def regions(tree: Tree, data: Dataset, across: str, up: str) -> go.Figure:
    """`tree` asks about no features but these two."""
    sides = _side(tree, data, across), _side(tree, data, up)
    grid = dict(zip((across, up), (values.ravel() for values in np.meshgrid(*(s.values for s in sides))), strict=True))
    leaves = tree.route(lambda feature: grid[feature.name], len(grid[across])).reshape(len(sides[1].values), -1)
    cells: Part = {"type": "heatmap", "x": sides[0].drawn, "y": sides[1].drawn, "z": tree.answers[leaves].astype(float)}
    cells |= {"hoverinfo": "skip", "showscale": False}
    shown, random = thinned(data.n_rows), np.random.default_rng(0)
    x, y = (side.places(data.values(side.feature.name)[shown], random) for side in sides)
    answers, size = data.y[data.rows[shown]], 9 if len(shown) < 400 else 5
    layout: Part = {"xaxis": sides[0].axis(), "yaxis": sides[1].axis(), "annotations": _labels(tree, leaves, *sides)}
    dots: Part = {"type": "scatter", "mode": "markers"}
    if not data.classes:
        bar = {"title": {"text": text(data.target, 16)}}
        layout["coloraxis"] = {"colorscale": "Viridis", "cmin": answers.min(), "cmax": answers.max(), "colorbar": bar}
        marker = {"color": answers, "coloraxis": "coloraxis", "size": size, "line": {"width": 0.5, "color": "white"}}
        traces = [
            cells | {"coloraxis": "coloraxis", "opacity": 0.45},
            dots | {"x": x, "y": y, "marker": marker, "name": ""},
        ]
    else:
        count = len(data.classes)
        scale = [[(k + end) / count, translucent(class_colour(k), 0.22)] for k in range(count) for end in (0, 1)]
        traces = [cells | {"colorscale": scale, "zmin": -0.5, "zmax": count - 0.5}]
        for k, name in enumerate(data.class_names):
            marker = {"color": class_colour(k), "symbol": class_marker(k), "size": size}
            traces.append(dots | {"name": text(name, 24), "x": x[answers == k], "y": y[answers == k], "marker": marker})
    return figure([*traces, _borders(leaves, *sides)], 420, showlegend=bool(data.classes), **layout)
