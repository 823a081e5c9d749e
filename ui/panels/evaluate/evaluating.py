"""Scores on held-out rows, the search for better settings, and a boosted model to measure the tree against."""

import streamlit as st
from markupsafe import Markup

from criteria.dataset.dataset import Dataset
from criteria.figures import results as figures
from criteria.figures.markup import frame_html
from criteria.formats import amount, percent, plural, rounded
from criteria.settings import changed
from criteria.studies.boosting import LEARNING_RATES, N_ESTIMATORS, boost
from criteria.studies.evaluation import Evaluation, evaluate
from criteria.studies.folds import HoldOut, hold_out
from criteria.studies.tuning import tune, untuned
from criteria.teaching.findings import optimism, score_text
from criteria.teaching.notation import html_table
from criteria.teaching.phrases import named, say, strong
from criteria.tree.recipe import Recipe
from ui.kit import show, studying, widgets
from ui.session import cached, state
from ui.session.memory import remember
from ui.session.view import View

_MEANINGS = {
    "accuracy": "The share of rows predicted right.",
    "balanced accuracy": "The same, with every class counting equally.",
    "RMSE": "The root of the mean squared error.",
    "MAE": "The mean size of the errors.",
    "R²": "The share of the variance explained.",
}


def _divided(data: Dataset, how: HoldOut) -> tuple[Dataset, Dataset, tuple[str, ...]]:
    folds = hold_out(data, how)
    return *folds.datasets(data, 0), folds.notes


def _halves(view: View) -> tuple[Dataset, Dataset]:
    return remember(_divided, cached.plain_data(view), view.screen.hold_out)[:2]


def evaluation(view: View, recipe: Recipe) -> Evaluation:
    return remember(evaluate, *_halves(view), recipe)


def division(view: View) -> None:
    train, test, notes = remember(_divided, cached.plain_data(view), view.screen.hold_out)
    if box := widgets.folded("Which rows are held out", "division"):
        with box.container(horizontal=True, vertical_alignment="bottom"):
            widgets.setting("test_share", st.slider, format="percent", width=240)
            widgets.setting("seed", width=150)
            widgets.setting("stratify", disabled=not train.classes)
    few = " So few test rows make every score rough." if test.n_rows < 30 else ""
    show.note(
        f"This tree is grown on {plural(train.n_rows, 'row')} and tested on the other {test.n_rows:,}.{few}",
        *notes,
    )


def scores(view: View) -> None:
    found = evaluation(view, view.recipe)
    card = (
        '<div class="ss-card ss-figure">{}<b>{}</b>'
        '<p class="ss-note ss-soft">{}<br>Baseline {}; on training rows {}.</p></div>'
    )
    cards = (
        say(
            card,
            name[0].upper() + name[1:],
            score_text(name, value),
            _MEANINGS[name],
            *(score_text(name, other[name]) for other in (found.baseline, found.training)),
        )
        for name, value in found.scores.items()
    )
    show.html(say('<div class="ss-row ss-figures">{}</div>', Markup().join(cards)))
    if not found.tree.classes:
        show.section("Residuals", "Each column of dots is a leaf. Dots far from 0 are rows that it predicts badly.")
        show.chart(figures.residuals(found), "Residuals against predictions")
        return
    roc = found.roc()
    left, right = st.columns(2, gap="medium") if len(found.tree.classes) <= 6 else (st.container(), st.container())
    with left:
        show.section("Confusion matrix", "Rows on the diagonal are predicted right.")
        show.chart(figures.confusion_matrix(found), "Confusion matrix")
    if roc:
        with right:
            show.section(
                f"ROC curve, area {rounded(roc[2])}",
                "Finding more of one class costs more false alarms. An area of 0.5 is guessing.",
            )
            show.chart(figures.roc_curve(*roc[:2], found.tree.class_names[1]), "ROC curve")
    with st.container() if roc else right:
        show.section(
            "Each class",
            "Precision: how often that prediction is right. Recall: how much of the class is found. F1 blends them.",
        )
        report = found.report()
        table = (
            report.iloc[:, :3]
            .map(lambda value: percent(value) if value == value else "–")
            .assign(rows=report["rows"].map(amount))
        )
        show.html(frame_html(table, "Class"))


def tuning(view: View) -> None:
    train, criteria = _halves(view)[0], cached.criteria(view)
    show.note(
        "Try criteria, depths, leaf sizes and pruning levels by 5-fold cross-validation on the training rows. "
        "The test rows score only the winner, with any hand-made splits put back."
    )
    base, seed = untuned(view.recipe, criteria), view.screen.hold_out.seed
    found = studying.result("tuning", "Search the settings", tune, train, base, criteria, seed=seed)
    if not found:
        return
    best = changed(found.recipe, overrules=view.recipe.overrules)
    tested = evaluation(view, best)
    name, pruned = (
        next(iter(tested.scores)),
        f"pruned at α = {rounded(best.pruning.alpha)}" if best.pruning.alpha is not None else "unpruned",
    )
    settings = named(best.criterion, False), best.growth.max_depth, plural(best.growth.min_samples_leaf, "row"), pruned
    results = (
        tested.tree.outcome.error_text(found.errors[found.best]),
        name,
        strong(score_text(name, tested.scores[name])),
    )
    now = evaluation(view, view.recipe).scores[name]
    is_worse = tested.scores[name] < now if train.classes else tested.scores[name] > now
    remark = f" The current tree does better on the test rows ({score_text(name, now)}), which may be luck."
    with st.container(horizontal=True, vertical_alignment="center"):
        show.callout(
            say(
                "Best: {}, depth {}, leaves of at least {}, {}. Its cross-validated error is {}, "
                "and its test {} is {}.",
                *settings,
                *results,
            )
            + (remark if is_worse else ""),
            "teach",
        )
        st.button("Use these settings", on_click=state.change, kwargs={"recipe": best}, type="primary")
    show.chart(figures.tuning_map(found), "Heat map of cross-validated error by depth, criterion and leaf size")
    show.note(
        "Each cell is the cross-validated error at its best pruning level. Lower is better, and the winner is framed.",
        *found.notes,
    )


def boosting(view: View) -> None:
    train, test = _halves(view)
    sizes = f"{len(N_ESTIMATORS)} sizes and {len(LEARNING_RATES)} learning rates"
    show.note(
        "XGBoost adds up hundreds of small trees. It often predicts better, and cannot be read like one tree. "
        f"It is tuned over {sizes} by 3-fold cross-validation on the training rows."
    )
    found = studying.result("boosting", "Train XGBoost", boost, train, test)
    if found:
        own = evaluation(view, view.recipe)
        models = {"XGBoost": found.scores, "This tree": own.scores, "Baseline": own.baseline}
        rows = [
            [model, *(score_text(name, value) for name, value in values.items())] for model, values in models.items()
        ]
        show.html(html_table([["On the test rows", *found.scores], *rows], "ss-narrow"))
        show.text(
            say(
                "Its best parameters are <code>n_estimators={}</code> and <code>learning_rate={}</code>.",
                found.n_estimators,
                found.learning_rate,
            )
        )


def caveat(view: View) -> None:
    with st.container():
        if warning := optimism(view.recipe):
            show.callout(warning)
