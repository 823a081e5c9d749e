"""The cost-complexity path, and a slider along it."""

from dataclasses import replace

import numpy as np
import streamlit as st

from criteria.figures.results import pruning_curve
from criteria.formats import plural, rounded
from criteria.measures.registry import CRITERIA
from criteria.studies.folds import FEWEST_ROWS
from criteria.studies.subtrees import FOLDS, PruningErrors, cross_validate_path
from criteria.teaching.summaries import error_text
from criteria.tree.pruning import PruningPath, default_cost, pruning_path
from ui.kit import show, studying, widgets
from ui.session import cached, state
from ui.session.view import View

_QUICK_CELLS = 120_000
_MOST_STOPS = 200


def _choose(path: PruningPath, subtree: int) -> None:
    state.change(alpha=float(path.alphas[subtree]))


def _slider(view: View, path: PruningPath) -> None:
    leaves, at = path.n_leaves, None if view.alpha is None else path.position(view.alpha)
    spaced = len(leaves) - np.geomspace(1, len(leaves), _MOST_STOPS).round().astype(int)
    stops = sorted({*(range(len(leaves)) if len(leaves) <= _MOST_STOPS else spaced.tolist()), at or 0})
    labels = {-1: "off"} | {i: f"{plural(leaves[i], 'leaf', 'leaves')} (α = {rounded(path.alphas[i])})" for i in stops}
    widgets.control(
        st.select_slider,
        "Prune to",
        -1 if at is None else at,
        lambda i: state.change(alpha=None) if i < 0 else _choose(path, i),
        f"prune_{hash(tuple(labels.values()))}",
        options=list(reversed(labels)),
        format_func=labels.get,
        help="Each leaf is charged α. A split stays only if it saves more than its leaves cost.",
    )


def _suggestions(path: PruningPath, validated: PruningErrors) -> None:
    choices = {
        "Prune to the best": (validated.best, "The lowest cross-validated error."),
        "Prune to one SE": (validated.one_standard_error, "The smallest tree within one standard error of the best."),
    }
    for name, (i, about) in choices.items():
        label = (
            f"{name}: {plural(path.n_leaves[i], 'leaf', 'leaves')}, error {error_text(path.tree, validated.errors[i])}"
        )
        st.button(label, key=name, on_click=_choose, args=(path, i), help=about)


def _cost(view: View) -> None:
    task = view.criterion.task
    costs = {c.label: c for c in CRITERIA.values() if c.impurity and c.task == task}

    def choose(label: str) -> None:
        state.change(cost=None if costs[label] == default_cost(task) else costs[label], alpha=None)

    about = "What a split must save. CART and rpart count errors; scikit-learn uses the impurity that grew the tree."
    widgets.control(st.selectbox, "Cost", view.pruning_cost.label, choose, "cost", options=costs, help=about, width=190)


def pruning(view: View) -> None:
    data, inputs = cached.plain_data(view), (replace(view.recipe, pruning=None), view.pruning_cost)
    path = cached.remembered(
        view, ("path", inputs), lambda: pruning_path(cached.built(view).unpruned, view.pruning_cost)
    )
    if path.tree.n_leaves == 1:
        show.text("The tree is a single leaf, so there is nothing to prune.")
        return
    _slider(view, path)
    chart_place, validated = st.container(), None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _cost(view)
        if data.n_rows >= FEWEST_ROWS:
            is_quick = cached.cells(data) <= _QUICK_CELLS
            validated = studying.result(
                view,
                "pruning",
                inputs,
                lambda progress: cross_validate_path(data, path, progress=progress),
                "Cross-validate",
                quick=is_quick,
            )
        if validated:
            _suggestions(path, validated)
    with chart_place:
        at = None if view.alpha is None else path.position(view.alpha)
        show.chart(
            pruning_curve(path, validated, at), "Training and cross-validated error against the number of leaves"
        )
    show.note(
        f"The tree above is grown on all rows. Cross-validation regrows it {FOLDS} times, "
        "each time testing on a part left out.",
        "Hand-made splits were chosen on all rows, so they make that error optimistic." * bool(view.overrules),
        "Lift the depth limit to see a tree overfit." * (view.max_depth is not None and view.max_depth < 6),
        *(validated.notes if validated else ()),
    )
