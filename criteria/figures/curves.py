"""The impurity curves, a gain as the gap to a chord, and three classes on a triangle."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from criteria.figures.base import Part, axis, figure, line, round_step, text
from criteria.figures.palette import NEUTRAL, translucent
from criteria.kernels.nodewise import impurities
from criteria.measures.criterion import Criterion
from criteria.measures.registry import defaults

_SHARES = np.linspace(0, 1, 201)
_CHORDS = (("solid", "circle"), ("dot", "square"))
_MOST_CHILDREN = 200


def unit_factor(criterion: Criterion, nats: bool = False, halve: bool = False) -> float:
    """What an impurity in bits is multiplied by. A factor changes values, and never which split wins."""
    return (math.log(2) if nats else 1) * (0.5 if halve else 1) if criterion.in_bits else 1


def _heights(criterion: Criterion, shares: np.ndarray) -> np.ndarray:
    return np.array([criterion.of_node(np.array([share, 1 - share])) for share in shares.tolist()], float)


def _share_axis(class_name: str) -> Part:
    return axis(f"Share of {text(class_name, 24)} in the node", range=[-0.03, 1.03], dtick=0.25, zeroline=False)


def impurity_curves(
    criteria: Sequence[Criterion] = (),
    *,
    halve: bool = False,
    nats: bool = False,
    mark: float | None = None,
    class_name: str = "one class",
) -> go.Figure:
    """Two-class impurity against the share p of one class. `mark` draws a line at one share."""
    traces = []
    for criterion in criteria or defaults("classification"):
        unit = (", nats" if nats else ", bits") + (" ÷ 2" if halve else "") if criterion.in_bits else ""
        heights = _heights(criterion, _SHARES) * unit_factor(criterion, nats, halve)
        traces.append(line(criterion, _SHARES, heights, name=text(criterion.label) + unit, hovertemplate="%{y:.3f}"))
    marks: Part = {}
    if mark is not None:
        rule = {"type": "line", "x0": mark, "x1": mark, "y0": 0, "y1": 1, "yref": "paper"}
        label = {"x": mark, "y": 0, "text": "this table", "showarrow": False, "yanchor": "bottom"}
        marks = {
            "shapes": [rule | {"line": {"color": NEUTRAL, "width": 1}}],
            "annotations": [label | {"xanchor": "left" if mark < 0.5 else "right"}],
        }
    y = axis("Impurity", rangemode="tozero")
    return figure(traces, 380, xaxis=_share_axis(class_name), yaxis=y, hovermode="x unified", **marks)


def against_the_rest(sums: np.ndarray, position: int) -> np.ndarray:
    """Counts of many classes as counts of two: one class, and all the others."""
    return np.column_stack([sums[:, position], np.delete(sums, position, axis=1).sum(axis=1)])


def _chord(criterion: Criterion, sums: np.ndarray, factor: float, name: str, dash: str, symbol: str) -> list[Part]:
    """One split's children, the way from each to their weighted mean, and the gap from there to the parent.
    With two children the ways make a chord."""
    total, sizes = sums.sum(axis=0), sums.sum(axis=1)
    share, mean = total[0] / total.sum(), criterion.of_children(sums) * factor
    largest = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_CHILDREN)]
    shares = sums[largest, 0] / sizes[largest]
    heights = _heights(criterion, shares) * factor
    across, up = ([at for end in ends for at in (end, hub, None)] for ends, hub in ((shares, share), (heights, mean)))
    child = {"color": NEUTRAL, "size": 8 + 10 * np.sqrt(sizes[largest] / total.sum()), "symbol": symbol}
    sides = ["top left" if p < 0.5 else "top right" for p in shares]
    gap = [mean, criterion.of_node(total) * factor]
    return [
        _points(across, up, "", mode="lines", line={"color": NEUTRAL, "width": 2, "dash": dash}),
        _points([share, share], gap, "", mode="lines", line={"color": criterion.colour, "width": 6}),
        _points(
            shares, heights, "child", marker=child, mode="markers+text", text=name, textposition=sides, cliponaxis=False
        ),
        _points([share], [mean], "weighted children", marker={"color": NEUTRAL, "size": 9, "symbol": "diamond"}),
    ]


def gain_gap(
    criterion: Criterion, splits: Mapping[str, np.ndarray], *, class_name: str = "one class", nats: bool = False
) -> go.Figure:
    """One or two named splits of one parent on the curve. Each split is a row of two counts for each branch."""
    factor, total = unit_factor(criterion, nats), next(iter(splits.values())).sum(axis=0)
    curve, share = _heights(criterion, _SHARES) * factor, total[0] / total.sum()
    traces = [line(criterion, _SHARES, curve, hoverinfo="skip", line={"color": criterion.colour, "width": 2})]
    for (name, sums), look in zip(splits.items(), _CHORDS, strict=False):
        traces += _chord(criterion, sums, factor, text(name), *look)
    side = "top center" if not 0.15 < abs(share - 0.5) < 0.4 else "top left" if share < 0.5 else "top right"
    label = {"mode": "markers+text", "text": "parent", "textposition": side, "cliponaxis": False}
    traces.append(
        _points(
            [share],
            [criterion.of_node(total) * factor],
            "parent",
            marker={"color": criterion.colour, "size": 11},
            **label,
        )
    )
    y, margin = axis(range=[-0.05 * curve.max(), 1.15 * curve.max()]), {"l": 0, "r": 14, "t": 4, "b": 0}
    return figure(traces, 230, xaxis=_share_axis(class_name), yaxis=y, showlegend=False, margin=margin)


def _points(x: object, y: object, name: str, **more: object) -> Part:
    hover = (
        {"hovertemplate": f"{name}: share %{{x:.3f}}, impurity %{{y:.3f}}<extra></extra>"}
        if name
        else {"hoverinfo": "skip"}
    )
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, **hover, **more}


def _contours(criterion: Criterion, factor: float) -> Iterator[tuple[float, np.ndarray]]:
    """Round levels, each with the mixes that have it, found along rays from the even mix to the triangle's rim.
    The browser takes over twice as long to find contours in a grid."""
    along = np.linspace(0, 1, 60, endpoint=False)[:, None]
    rim = np.concatenate([(1 - along) * np.eye(3)[k - 1] + along * np.eye(3)[k] for k in range(3)])
    steps = np.linspace(0, 1, 101)
    rays = rim[:, None] + steps[:, None] * (1 / 3 - rim[:, None])
    heights = impurities(criterion, rays.reshape(-1, 3)).reshape(rays.shape[:2]) * factor
    heights, gap = np.maximum.accumulate(heights, axis=1), round_step(np.ptp(heights) / 9 or 1)
    for level in np.arange(heights.min() // gap + 1, heights.max() / gap - 1e-9) * gap:
        inwards = np.array([np.interp(level, ray, steps) for ray in heights])
        yield level, rim + inwards[:, None] * (1 / 3 - rim)


def triangle(criterion: Criterion, classes: Sequence[str] = ("A", "B", "C"), *, nats: bool = False) -> go.Figure:
    """Contours of impurity over every mix of three classes. Each corner is a pure node."""
    top, traces = math.sqrt(3) / 2, []
    for i, (level, mixes) in enumerate(_contours(criterion, unit_factor(criterion, nats))):
        x, y = (np.vstack([mixes, mixes[:1]]) @ [[0, 0], [1, 0], [0.5, top]]).T
        look = {"fillcolor": translucent(criterion.colour, 0.05), "line": {"color": criterion.colour, "width": 1}}
        at = len(mixes) // 3 * (1 + i % 2)  # towards the lower corners in turn, where the lines are furthest apart
        label = f"{level:.3g}" if mixes[at].max() < 0.92 else ""
        traces += [
            _points(x, y, "", mode="lines", fill="toself", **look),
            _points(x[[at]], y[[at]], "", mode="text", text=label, textfont={"size": 12}),
        ]
    frame = _points([0, 1, 0.5, 0], [0, 0, top, 0], "", mode="lines", line={"color": NEUTRAL, "width": 3})
    corners = zip(classes, ((0, 0, -14, "left"), (1, 0, -14, "right"), (0.5, top, 14, "center")), strict=True)
    notes = [
        {"x": x, "y": y, "yshift": shift, "xanchor": anchor, "text": f"all {text(name, 14)}", "showarrow": False}
        for name, (x, y, shift, anchor) in corners
    ]
    x, y = axis(visible=False, range=[-0.02, 1.02]), axis(visible=False, range=[-0.1, 0.97], scaleanchor="x")
    return figure(
        [*traces, frame], 300, xaxis=x, yaxis=y, annotations=notes, showlegend=False, margin=dict.fromkeys("lrtb", 0)
    )
