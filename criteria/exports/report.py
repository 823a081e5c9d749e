"""One self-contained HTML page: the curves, the gains, the tree and the comparison."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from criteria.dataset.dataset import Dataset
from criteria.exports.code import to_rules
from criteria.exports.document import document
from criteria.figures.comparison import trees_html
from criteria.figures.curves import impurity_curves
from criteria.figures.drawing import tree_svg
from criteria.figures.markup import MOST_FEATURES, gain_html, leading_features, legend
from criteria.formats import plural
from criteria.measures.criterion import Criterion
from criteria.measures.registry import defaults
from criteria.project.project import Project
from criteria.search.gains import Gains, gains_under
from criteria.settings import changed
from criteria.studies.agreement import compare_trees
from criteria.teaching.findings import agreement_verdict
from criteria.teaching.notation import html_table, mathml
from criteria.teaching.phrases import named, say
from criteria.teaching.summaries import settings_text, tree_summary
from criteria.teaching.verdicts import reasons, verdict
from criteria.teaching.worked import counts_table, steps_html, work_out
from criteria.tree.tree import Tree

_MOST_RULES = 64


def _paragraph(text: object, kind: str = "") -> Markup:
    return say('<p class="{}">{}</p>', kind, text)


def _curves(criteria: Sequence[Criterion]) -> Iterator[Markup]:
    yield say("<h2>The criteria</h2>")
    curved = [criterion for criterion in criteria if criterion.impurity and not criterion.numeric]
    if curved:
        chart = impurity_curves(curved).update_layout(template="plotly_white")
        yield Markup(chart.to_html(full_html=False, include_plotlyjs=True, config={"displayModeBar": False}))
    rows = ([named(c), mathml(c.latex) if c.latex else "", c.meaning] for c in criteria)
    yield html_table([["Criterion", "Formula", "Meaning"], *rows], "ss-left")


def _gains(gains: Gains, criterion: Criterion) -> Iterator[Markup]:
    yield say("<h2>Gains at the root</h2>")
    yield _paragraph(Markup(" ").join(reasons(gains, criterion)))
    features = leading_features(gains, criterion)
    yield gain_html(gains, features[:MOST_FEATURES])
    if len(features) > MOST_FEATURES:
        yield _paragraph(f"The best {MOST_FEATURES} of {len(features):,} features.", "ss-soft")
    if (winner := gains.winner(criterion)) and winner.tally:
        yield say("<h3>{} under {}, worked out</h3>", winner.feature, named(criterion, False))
        yield html_table(counts_table(winner.tally), "ss-narrow")
        yield steps_html(work_out(criterion, winner.tally).steps)


def _tree(tree: Tree) -> Iterator[Markup]:
    yield say("<h2>The tree</h2>")
    yield _paragraph(say("{} {}", tree_summary(tree), settings_text(tree.recipe)))
    yield legend(tree.class_names)
    yield say('<div class="ss-tree">{}</div>', Markup(tree_svg(tree)))
    if tree.n_leaves <= _MOST_RULES:
        yield say(
            '<details><summary>As rules</summary><pre style="white-space:pre-wrap">{}</pre></details>', to_rules(tree)
        )


def report(project: Project, data: Dataset, criteria: Sequence[Criterion] = (), notes: Sequence[object] = ()) -> str:
    """`notes` say how the file was read."""
    recipe = project.recipe
    data, criteria = recipe.weigh(data), tuple(dict.fromkeys([*(criteria or defaults(data.task)), recipe.criterion]))
    gains = gains_under(data, criteria, recipe.growth.constraints(data))
    trees = {criterion: changed(project, criterion=criterion).built(data).tree for criterion in criteria}
    title = f"Splitscope report: {project.source.title}"
    about = f"{plural(data.n_rows, 'row')}, {plural(len(data.features), 'feature')}, target {data.target}."
    parts = [
        say("<h1>{}</h1>", title),
        _paragraph(" ".join([about, *data.notes]), "ss-soft"),
        _paragraph(verdict(gains), "ss-lead"),
    ]
    parts += [*_curves(criteria), *_gains(gains, recipe.criterion), *_tree(trees[recipe.criterion])]
    if len(criteria) > 1:
        agreement = compare_trees(data, *trees.values())
        parts += [
            say("<h2>The criteria compared</h2>"),
            _paragraph(agreement_verdict(agreement)),
            trees_html(agreement),
        ]
    if notes:
        parts += [say("<h2>How the file was read</h2>"), *map(_paragraph, notes)]
    return document(title, parts)
