"""Pictures of what the studies found."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from criteria.dataset.targets import Target
from criteria.figures.base import Part, axis, figure, line, named_axis, text, thinned
from criteria.figures.palette import ACCENT, MARK, NEUTRAL, translucent
from criteria.studies.evaluation import Evaluation
from criteria.studies.subtrees import PruningErrors
from criteria.studies.tuning import DEPTHS, Tuning
from criteria.studies.validation import Validation
from criteria.tree.pruning import PruningPath
from criteria.tree.scoring import training_losses

_TINT = [[0, translucent(ACCENT, 0.04)], [1, translucent(ACCENT, 0.7)]]


def _error_axis(outcome: Target) -> Part:
    return axis(outcome.error_name.capitalize(), tickformat=outcome.error_format, zeroline=False)


def _upright(x: float, **style: object) -> Part:
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": {"color": NEUTRAL, **style}}


def pruning_curve(path: PruningPath, validated: PruningErrors | None = None, at: int | None = None) -> go.Figure:
    """Error against size along the path. `at` marks one subtree."""
    tree, leaves = path.tree, path.n_leaves
    lost, mode = training_losses(tree), "lines+markers" if len(leaves) <= 60 else "lines"
    curve = {"type": "scatter", "mode": mode, "x": leaves}
    training = path.total(lost.at_nodes) / lost.weight
    traces = [curve | {"name": "Training", "y": training, "line": {"color": NEUTRAL, "dash": "dash"}}]
    if validated:
        low, high = (validated.errors + sign * validated.standard_errors for sign in (-1, 1))
        band = {"x": [*leaves, *leaves[::-1]], "y": [*low, *high[::-1]], "fill": "toself", "mode": "none"}
        traces.append(curve | band | {"fillcolor": translucent(ACCENT, 0.18), "hoverinfo": "skip", "showlegend": False})
        traces.append(
            curve | {"name": "Cross-validated, ± 1 SE", "y": validated.errors, "line": {"color": ACCENT, "width": 3}}
        )
        for name, symbol, i in (
            ("Best", "star", validated.best),
            ("One SE", "diamond-open", validated.one_standard_error),
        ):
            marker = {"symbol": symbol, "size": 16, "color": MARK, "line": {"width": 2 * ("open" in symbol)}}
            traces.append(
                curve
                | {"mode": "markers", "name": name, "x": [leaves[i]], "y": [validated.errors[i]], "marker": marker}
            )
    x = axis(
        "Leaves", **({"type": "log", "dtick": "D2", "minorloglabels": "complete"} if leaves[0] > 20 else {"dtick": 1})
    )
    shapes = [] if at is None else [_upright(leaves[at], width=2)]
    return figure(traces, 300, xaxis=x, yaxis=_error_axis(tree.outcome), shapes=shapes, showlegend=True)


def error_by_depth(validation: Validation) -> go.Figure:
    traces = [line(c, np.arange(len(e)), e, mode="lines+markers") for c, e in validation.by_depth.items()]
    y = _error_axis(validation.outcome)
    return figure(traces, 320, xaxis=axis("Depth limit", dtick=1), yaxis=y, hovermode="x unified", showlegend=True)


def differences(validation: Validation) -> go.Figure:
    """Each pair's difference in error, with its interval. One that crosses 0 could be noise."""
    found = validation.differences()
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": [d.mean for d in found],
        "y": list(range(len(found))),
        "error_x": {"array": [d.high - d.mean for d in found], "color": ACCENT, "thickness": 3, "width": 6},
        "marker": {"color": ACCENT, "size": 11, "symbol": ["diamond" if d.is_real else "circle-open" for d in found]},
        "hovertemplate": "%{x}<extra></extra>",
    }
    y = named_axis([""] * len(found), range=[len(found) - 0.5, -0.5])
    y["ticktext"] = [f"{text(d.first.label)} −<br>{text(d.second.name)}" for d in found]
    x = _error_axis(validation.outcome) | {"title": {"text": "Difference in error, with 95% interval"}}
    return figure([trace], max(320, 60 + 44 * len(found)), xaxis=x, yaxis=y, shapes=[_upright(0, width=2)])


def _grid(values: np.ndarray, columns: Part, rows: Part, form: str, height: int, **more: object) -> go.Figure:
    cells = {"type": "heatmap", "z": values, "colorscale": _TINT, "showscale": False, "xgap": 2, "ygap": 2}
    labels = {"texttemplate": f"%{{z:{form}}}", "textfont": {"size": 14}} if values.shape[1] <= 20 else {}
    trace = cells | labels | {"hovertemplate": f"%{{z:{form}}}<extra></extra>"}
    return figure([trace], height, xaxis=columns, yaxis=rows | {"autorange": "reversed"}, **more)


def tuning_map(tuning: Tuning) -> go.Figure:
    """Error by depth, criterion and leaf size, each at its best pruning. The paler the better; the best is framed."""
    errors = tuning.errors.min(axis=3).reshape(len(DEPTHS), -1).T
    names: Sequence[str] = [f"{c.label}, leaf ≥ {size}" for c in tuning.criteria for size in tuning.leaf_sizes]
    depth, criterion, leaf, _ = tuning.best
    row = criterion * len(tuning.leaf_sizes) + leaf
    frame = {"type": "rect", "x0": depth - 0.5, "x1": depth + 0.5, "y0": row - 0.5, "y1": row + 0.5}
    form, columns = (
        ".3~s" if tuning.criteria[0].numeric and errors.min() > 1 else ".3~g",
        named_axis(map(str, DEPTHS), "Depth limit"),
    )
    form = form if tuning.criteria[0].numeric else ".1%"
    shapes = [frame | {"line": {"color": MARK, "width": 3}}]
    return _grid(errors, columns, named_axis(names), form, 90 + 30 * len(names), shapes=shapes)


def confusion_matrix(evaluation: Evaluation) -> go.Figure:
    names = evaluation.tree.class_names
    axes = named_axis(names, "Predicted"), named_axis(names, "Actual")
    return _grid(evaluation.confusion(), *axes, ",d", min(max(300, 100 + 24 * len(names)), 800))


def roc_curve(false: np.ndarray, true: np.ndarray, positive: str) -> go.Figure:
    curve = {"type": "scatter", "x": false, "y": true, "name": "This tree", "line": {"color": ACCENT, "width": 3}}
    chance = {
        "type": "scatter",
        "mode": "lines",
        "x": [0, 1],
        "y": [0, 1],
        "name": "Guessing",
        "line": {"color": NEUTRAL, "dash": "dash"},
    }
    x, y = (
        axis(f"Others wrongly called {text(positive, 20)}", tickformat=".0%"),
        axis(f"{text(positive, 20)} found", tickformat=".0%"),
    )
    return figure([curve, chance], 300, xaxis=x, yaxis=y)


def residuals(evaluation: Evaluation) -> go.Figure:
    shown = thinned(len(evaluation.actual))
    x, y = evaluation.predicted[shown], (evaluation.actual - evaluation.predicted)[shown]
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "name": "",
        "marker": {"color": ACCENT, "opacity": 0.55},
    }
    title = f"Predicted {text(evaluation.tree.target)}"
    return figure(
        [dots], 320, xaxis=axis(title), yaxis=axis("Actual − predicted", zeroline=True, zerolinecolor=NEUTRAL)
    )
