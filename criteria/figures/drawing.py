"""Graphviz source as a picture. pygraphviz's wheels contain Graphviz, so no system package is needed."""

import re
import threading

import pygraphviz

from criteria.figures.graph import PLAIN, Style, legible_part, to_dot
from criteria.tree.nodes import NodeId
from criteria.tree.tree import Tree

PICTURE_FORMATS = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
MOST_LEAVES_IN_A_PICTURE = 256

# Graphviz keeps its parser's state in globals.
_lock = threading.Lock()


def render(source: str, form: str) -> bytes:
    with _lock:
        graph = pygraphviz.AGraph(string=source)
        if form == "png":
            graph.graph_attr.update(dpi="144", size="110,110")  # inches: Cairo's limit is 32,767 pixels
        try:
            return bytes(graph.draw(format=form, prog="dot"))
        finally:
            graph.close()


def picture(tree: Tree, form: str = "svg") -> bytes:
    """The tree as a file. Past `MOST_LEAVES_IN_A_PICTURE`, its top, with a count of what lies below."""
    is_small = tree.n_leaves <= MOST_LEAVES_IN_A_PICTURE
    opened = None if is_small else legible_part(tree, most_leaves=MOST_LEAVES_IN_A_PICTURE)
    return render(to_dot(tree, opened), form)


def inline_svg(source: str) -> str:
    """SVG to put inside a page, without the prologue and the titles that would show node ids on hover."""
    svg = render(source, "svg").decode()
    return re.sub(r"<title>[^<]*</title>\n?|<!--[^>]*-->\n?", "", svg[svg.index("<svg") :])


def tree_svg(tree: Tree, focus: NodeId = 0, most_leaves: int = 16, style: Style = PLAIN) -> str:
    """A legible part of the tree that includes `focus`."""
    return inline_svg(to_dot(tree, legible_part(tree, focus, most_leaves), style, focus))
