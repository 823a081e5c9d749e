"""Several criteria's trees side by side."""

from markupsafe import Markup

from criteria.figures.drawing import tree_svg
from criteria.figures.graph import Style
from criteria.formats import plural
from criteria.studies.agreement import Agreement
from criteria.teaching.phrases import named, say
from criteria.teaching.summaries import error_text
from criteria.tree.scoring import error_name, training_losses


def trees_html(agreement: Agreement) -> Markup:
    """The top of each tree, down to the first disagreement, which is framed. What all share is muted."""
    cards, first = [], agreement.first_disagreement
    near = [path for path in agreement.shared if len(path) <= len(first or ()) + 3]
    for criterion, tree in agreement.trees.items():
        focus = tree.nearest(first or ())
        muted = {tree.nearest(path) for path in near} if first is not None else ()
        style = Style(compact=True, muted=muted, marked=() if first is None else [focus], most_branches=4)
        error = f"{error_name(tree.task, tree.recipe.balanced)} {error_text(tree, training_losses(tree).error)}"
        cards.append(
            say(
                '<div class="ss-card ss-tree"><b>{}</b>'
                '<p class="ss-note ss-soft">{}, depth {}; training {}</p>{}</div>',
                *(named(criterion), plural(tree.n_leaves, "leaf", "leaves"), tree.depth, error),
                Markup(tree_svg(tree, focus, most_leaves=2 if first else 4, style=style)),
            )
        )
    return say('<div class="ss-row ss-trees">{}</div>', Markup().join(cards))
