"""The cost-complexity path, and a slider along it."""

from collections.abc import Iterator

import numpy as np
import streamlit as st

from criteria.figures.results import pruning_curve
from criteria.formats import plural, rounded
from criteria.measures.registry import CRITERIA
from criteria.settings import changed, declared
from criteria.studies.folds import FEWEST_ROWS
from criteria.studies.subtrees import FOLDS, PruningErrors, cross_validate_path
from criteria.tree.pruning import PruningPath, pruning_path
from ui.kit import show, studying, widgets
from ui.session import cached, state
from ui.session.memory import remember
from ui.session.view import View

_QUICK_CELLS = 120_000
_MOST_STOPS = 200


def _choose(path: PruningPath, subtree: int) -> None:
    state.change(alpha=float(path.alphas[subtree]))


def _slider(view: View, path: PruningPath) -> None:
    leaves, at = path.n_leaves, None if view.recipe.pruning.alpha is None else path.position(view.recipe.pruning.alpha)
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
        error = path.tree.outcome.error_text(validated.errors[i])
        label = f"{name}: {plural(path.n_leaves[i], 'leaf', 'leaves')}, error {error}"
        st.button(label, key=name, on_click=_choose, args=(path, i), help=about)


def _cost(path: PruningPath) -> None:
    outcome, cost = path.tree.outcome, declared(View)["cost"]
    costs = {c.label: c for c in CRITERIA.values() if c.impurity and not c.obstacle(outcome.task, len(outcome.classes))}

    def choose(label: str) -> None:
        state.change(cost=None if costs[label] == outcome.default_cost else costs[label], alpha=None)

    widgets.control(
        st.selectbox, cost.label, path.cost.label, choose, "cost", options=costs, help=cost.about, width=190
    )


def _notes(view: View) -> Iterator[str]:
    yield "The tree above is grown on all rows."
    yield f"Cross-validation regrows it {FOLDS} times, each time testing on a part left out."
    if view.recipe.overrules:
        yield "Hand-made splits were chosen on all rows, so they make that error optimistic."
    if view.recipe.growth.max_depth in range(6):
        yield "Lift the depth limit to see a tree overfit."


def pruning(view: View) -> None:
    data, unpruned = cached.plain_data(view), cached.built(changed(view, alpha=None)).unpruned
    path = remember(pruning_path, unpruned, view.recipe.pruning.cost)
    if path.tree.n_leaves == 1:
        show.text("The tree is a single leaf, so there is nothing to prune.")
        return
    _slider(view, path)
    chart_place, validated = st.container(), None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _cost(path)
        if data.n_rows >= FEWEST_ROWS:
            is_quick = data.n_cells <= _QUICK_CELLS
            validated = studying.result("pruning", "Cross-validate", cross_validate_path, data, path, quick=is_quick)
        if validated:
            _suggestions(path, validated)
    with chart_place:
        at = None if view.recipe.pruning.alpha is None else path.position(view.recipe.pruning.alpha)
        show.chart(
            pruning_curve(path, validated, at), "Training and cross-validated error against the number of leaves"
        )
    show.note(*_notes(view), *(validated.notes if validated else ()))
