"""A tree as a picture."""

import re

from criteria.figures.excerpts import Excerpt, legible_part, whole
from criteria.figures.graph import MOST_LEAVES_IN_A_PICTURE, PLAIN, Style, excerpt_dot
from criteria.figures.rendering import render, render_apart
from criteria.tree.tree import Tree

PICTURE_FORMATS = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
_MOST_LEAVES_IN_THIS_PROCESS = 32


def picture(tree: Tree, form: str = "svg") -> bytes:
    """The tree as a file. Past `MOST_LEAVES_IN_A_PICTURE`, its top, with a count of what lies below."""
    is_whole = tree.n_leaves <= MOST_LEAVES_IN_A_PICTURE
    source = excerpt_dot(tree, whole(tree) if is_whole else legible_part(tree, most_leaves=MOST_LEAVES_IN_A_PICTURE))
    return render(source, form) if tree.n_leaves <= _MOST_LEAVES_IN_THIS_PROCESS else render_apart(source, form)


def tree_svg(tree: Tree, excerpt: Excerpt | None = None, style: Style = PLAIN) -> str:
    """SVG to put inside a page, without the prologue and the titles that would show node ids on hover."""
    svg = render(excerpt_dot(tree, excerpt or legible_part(tree), style), "svg").decode()
    return re.sub(r"<title>[^<]*</title>\n?|<!--[^>]*-->\n?", "", svg[svg.index("<svg") :])
