"""The criteria's trees side by side, and the studies that say whether their differences matter."""

import numpy as np
import streamlit as st

from criteria.figures.bars import win_bars
from criteria.figures.comparison import trees_html
from criteria.figures.results import differences, error_by_depth
from criteria.formats import percent, plural
from criteria.settings import changed
from criteria.studies import agreement as agreeing
from criteria.studies.chance import RESAMPLES, stability
from criteria.studies.validation import cross_validate
from criteria.teaching import findings
from criteria.teaching.notation import html_table
from criteria.teaching.phrases import joined, named, say
from criteria.tree.conditions import rule_text
from criteria.tree.tree import Tree
from ui.kit import show, studying, widgets
from ui.panels.common import node_choice
from ui.session import cached, state
from ui.session.memory import remember
from ui.session.view import View

_QUICK_CELLS = 120_000
_SAMPLE_ROWS = 200


def agreement(view: View) -> agreeing.Agreement:
    return remember(agreeing.compare_trees, cached.data(view), *_rivals(view))


def _rivals(view: View) -> list[Tree]:
    return [cached.tree(changed(view, criterion=criterion)) for criterion in cached.criteria(view)]


def _trees(view: View) -> None:
    found, data = agreement(view), cached.data(view)
    show.picture(remember(trees_html, found), "side_by_side")
    if found.first_disagreement is not None:
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Explore that node", type="primary", icon=":material/arrow_forward:", icon_position="right"):
                state.go("home", node=found.first_disagreement, feature=None, probe=None)
            show.note("The framed node is the first disagreement. Splits that all the trees share are muted.")
    if found.differing.any() and (box := widgets.folded("The rows predicted differently", "differing")):
        shown = np.flatnonzero(found.differing)[:_SAMPLE_ROWS]
        rows = show.numbered(data.frame, data.rows[shown])
        rows = rows[[data.target, *data.features[:50]]]
        for i, (criterion, tree) in enumerate(found.trees.items()):
            name = f"{criterion.label} predicts"
            rows.insert(
                i, name + ("_" if name in rows else ""), tree.outcome.labels(found.predictions[criterion][shown])
            )
        with box:
            st.dataframe(rows, height=280, placeholder="")
            show.note(
                f"The first {len(shown)} of {plural(found.differing.sum(), 'row')}."
                if len(shown) == _SAMPLE_ROWS
                else ""
            )


def _opinions(view: View) -> None:
    tree, data = cached.tree(view), cached.data(view)
    others = [criterion for criterion in cached.criteria(view) if criterion != view.criterion]
    forks = len(tree.forks)
    if not forks or not others:
        show.text("This takes a tree with a split, and a second criterion.")
        return
    part = (
        f"its top {agreeing.MOST_NODES} splits"
        if forks > agreeing.MOST_NODES
        else f"each of its {plural(forks, 'split')}"
    )
    show.text(
        say(
            "Take the {} tree. At {}, what would the others have done with the same rows?",
            named(view.criterion, False),
            part,
        )
    )
    is_quick = data.n_cells <= _QUICK_CELLS and forks * len(data.features) <= 600
    found = studying.result(
        "opinions", "Ask at every node", agreeing.second_opinions, data, tree, tuple(others), quick=is_quick
    )
    if not found:
        return
    if found[0].total < min(forks, agreeing.MOST_NODES):
        show.note("Splits that no row of this table reaches are left out.")
    rows = [
        [
            named(o.criterion),
            *(f"{n} ({percent(n / o.total)})" for n in (o.same, o.other_cut, o.other_feature, len(o.stalls))),
        ]
        for o in found
    ]
    show.html(
        html_table(
            [
                ["Criterion", "The same split", "Same feature, other cut", "Another feature", "Stalls at zero gain"],
                *rows,
            ]
        )
    )
    for opinion in (opinion for opinion in found if opinion.stalls):
        show.section(
            say("Where {} stalls", named(opinion.criterion, False)),
            "It sees no gain in any split here, so its own tree would stop.",
        )
        for path in opinion.stalls[:5]:
            with st.container(horizontal=True, vertical_alignment="center"):
                if st.button("See why", key=f"stall_{opinion.criterion.key}_{path}"):
                    state.go("home", node=path, feature=None, probe=None)
                show.text(joined(rule_text(tree, tree.nearest(path), 3), most=6) or "All rows")


def _accuracy(view: View) -> None:
    data, criteria = cached.plain_data(view), cached.criteria(view)
    show.note(
        "Cross-validation grows each tree on four fifths of the rows and tests it on the rest, 25 times over. "
        "All criteria get the same folds."
    )
    # Whichever criterion is selected, the study is the same.
    recipe = changed(view.recipe, criterion=criteria[0])
    found = studying.result("validation", "Cross-validate", cross_validate, data, recipe, criteria)
    if not found:
        return
    name, tree = found.outcome.error_name, cached.tree(view)
    means = joined(
        say("{} {}", named(c, False), tree.outcome.error_text(errors.mean())) for c, errors in found.errors.items()
    )
    own = " with your hand-made splits" if recipe.overrules else ""
    own += ", pruned" if recipe.pruning.is_on else ""
    show.callout(
        (findings.validation_verdict(found) if len(criteria) > 1 else "")
        + say(" Under the current settings{}, the {} averages: {}.", own, name, means),
        "teach",
    )
    left, right = st.columns(2, gap="medium")
    with left:
        show.section(
            "At other depths", "Trees limited only by depth and size, on rows they have not seen. Lower is better."
        )
        show.chart(error_by_depth(found), "Cross-validated error against the depth limit, for each criterion")
    if len(criteria) > 1:
        with right:
            show.section("The gaps under the current settings", "An interval that crosses 0 could be noise.")
            show.chart(differences(found), "Paired differences in error, with confidence intervals")
            show.note("The intervals allow for folds sharing rows (corrected resampled t).")
    if remarks := [*found.folds.notes, *filter(None, [findings.optimism(view.recipe)])]:
        show.callout(" ".join(remarks))


def _stable(view: View) -> None:
    data, criteria = cached.node_data(view), cached.criteria(view)
    node_choice.breadcrumb(view)
    if not data.n_rows:
        show.text(node_choice.NO_ROWS)
        return
    show.note(f"Draw this node’s rows again, with replacement, {RESAMPLES} times. How often does each feature win?")
    wins = studying.result("stability", "Resample", stability, data, criteria, cached.constraints(view))
    if wins is not None:
        show.callout(findings.stability_verdict(wins, view.criterion), "teach")
        if wins.to_numpy().any():
            show.chart(win_bars(wins, criteria), "How often each feature wins, for each criterion")


def _speed(view: View) -> None:
    data, criteria = cached.data(view), cached.criteria(view)
    show.note("Gini needs no logarithm, so it is said to be faster. Time each criterion on this table, on this server.")
    found = studying.result("timing", "Time them", agreeing.time_criteria, data, criteria, view.recipe.growth)
    if found:
        if len(found) > 1:
            show.callout(findings.timing_verdict(found), "teach")
        rows = [
            [named(t.criterion), *map(findings.duration, (t.median, min(t.seconds), max(t.seconds))), f"{t.n_leaves:,}"]
            for t in found
        ]
        show.html(html_table([["Time to grow one tree", "Median", "Fastest", "Slowest", "Leaves"], *rows]))
        show.note(
            "The features are sorted beforehand. A criterion that stops early grows a smaller tree, "
            "and is faster for that alone."
        )


def disagreements(view: View) -> None:
    _trees(view)
    show.part("nodes", "At every node")
    _opinions(view)


def consequences(view: View) -> None:
    show.section("Which predicts better?")
    _accuracy(view)
    show.part("stability", "How stable is the choice?")
    _stable(view)
    show.part("speed", "Which is faster?")
    _speed(view)
