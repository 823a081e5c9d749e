"""Several criteria's trees side by side."""

from markupsafe import Markup

from criteria.figures.drawing import tree_svg
from criteria.figures.excerpts import legible_part
from criteria.figures.graph import Style
from criteria.formats import plural
from criteria.studies.agreement import Agreement
from criteria.teaching.phrases import named, say
from criteria.tree.scoring import training_losses


def trees_html(agreement: Agreement) -> Markup:
    """The top of each tree, down to the first disagreement, which is framed. What all share is muted."""
    cards, first = [], agreement.first_disagreement
    for criterion, tree in agreement.trees.items():
        focus = tree.nearest(first or ())
        style = Style(compact=True)
        if first is not None:
            style = Style(compact=True, muted=agreement.shared[criterion], marked=[focus])
        excerpt = legible_part(tree, focus, most_leaves=2 if first else 4, most_branches=4)
        error = f"{tree.outcome.error_name} {tree.outcome.error_text(training_losses(tree).error)}"
        cards.append(
            say(
                '<div class="ss-card ss-tree"><b>{}</b>'
                '<p class="ss-note ss-soft">{}, depth {}; training {}</p>{}</div>',
                *(named(criterion), plural(tree.n_leaves, "leaf", "leaves"), tree.depth, error),
                Markup(tree_svg(tree, excerpt, style)),
            )
        )
    return say('<div class="ss-row ss-trees">{}</div>', Markup().join(cards))
