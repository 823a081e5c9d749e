"""A tree as Graphviz source."""

import html
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

import graphviz
import numpy as np

from criteria.figures.excerpts import Excerpt, whole
from criteria.figures.palette import ACCENT, MARK, NEUTRAL, class_colour
from criteria.formats import plural, printable, rounded, shortened
from criteria.tree.nodes import Fork, Node, NodeId, Stop
from criteria.tree.tree import Tree

INK = "#1F2430"
MOST_LEAVES_IN_A_PICTURE = 256
_MOST_WIDE_LEAVES = 9
_LONGEST_TEXT = 160


@dataclass(frozen=True, slots=True)
class Style:
    compact: bool = False
    """Only each node's question or answer, its class bar and its rows."""
    muted: Collection[NodeId] = ()
    marked: Collection[NodeId] = ()
    narrow: bool = False
    """Taller and slimmer nodes, so that more leaves fit across."""


PLAIN = Style()


class _Place(NamedTuple):
    node: NodeId
    name: str
    answer: str
    condition: str


def _label_text(text: str) -> str:
    """Graphviz reads entities and backslashes even in HTML labels, and cannot parse control characters."""
    return html.escape(printable(text)).replace("\\", "\\\\").replace("]", "&#93;") or " "


def _tooltip(tree: Tree, node: Node, condition: str) -> str:
    """The whole of what the node shortens."""
    rows = f"{plural(node.rows, 'row')}: {', '.join(tree.contents(node.id, 20))}"
    does = (
        f"Asks: {node.split.text(40)}"
        if isinstance(node, Fork)
        else f"Predicts {tree.answer_text(node.id)}, and stops because {node.stop.reason}"
    )
    # Graphviz unescapes a tooltip's backslashes twice.
    return graphviz.nohtml(_label_text(shortened(f"{condition}. {rows}. {does}.", 3000).replace("\\", "\\\\")))


def _lines(text: str, width: int) -> list[str]:
    """Lines break at spaces and after underscores. Long text gets wider lines, so that it stays a block."""
    text = shortened(text, _LONGEST_TEXT)
    width, lines = max(width, round(2.8 * len(text) ** 0.5 + 2) if len(text) > 16 else len(text)), [""]
    for word in re.findall(rf"[^\s_]{{0,{width + 6}}}[\s_]*", text):
        if lines[-1] and len(lines[-1]) + len(word.rstrip()) > width:
            lines.append("")
        lines[-1] += word
    return [_label_text(line.strip()) for line in lines if line.strip()] or [" "]


def _bar(tree: Tree, node: Node, length: int) -> str:
    if tree.classes:
        shares, colours = tree.shares[node.id], [class_colour(k) for k in range(len(tree.classes))]
    else:
        level = _level(tree, node)
        shares, colours = np.array([level, 1 - level]), [ACCENT, NEUTRAL + "40"]
    widths = np.diff(np.round(np.concatenate([[0], shares.cumsum()]) * length)).astype(int)
    cell = '<TD BGCOLOR="{}" WIDTH="{}" HEIGHT="7" FIXEDSIZE="TRUE"></TD>'
    cells = "".join(cell.format(colour, width) for colour, width in zip(colours, widths, strict=True) if width)
    size = f'WIDTH="{length}" HEIGHT="7" FIXEDSIZE="TRUE"'
    return f'<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0" {size}><TR>{cells}</TR></TABLE>'


def _level(tree: Tree, node: Node) -> float:
    """A numeric prediction's place between the tree's lowest and highest."""
    low, high = tree.answer_range
    return (float(node.prediction) - low) / (high - low) if high > low else 0.5


def _fill(tree: Tree, node: Node) -> str:
    if not tree.classes:
        return f"{ACCENT}{round(255 * (0.04 + 0.4 * _level(tree, node))):02X}"
    answer, even = int(tree.answers[node.id]), 1 / max(len(tree.classes), 2)
    purity = (tree.shares[node.id, answer] - even) / (1 - even)
    return f"{class_colour(answer)}{round(255 * (0.04 + 0.36 * max(purity, 0))):02X}"


def _table(rows: list[str], attributes: str) -> str:
    return f"<TABLE {attributes}>{''.join(f'<TR><TD>{row}</TD></TR>' for row in rows)}</TABLE>"


def _title(tree: Tree, node: Node) -> str:
    return f"{node.split.feature.name}?" if isinstance(node, Fork) else tree.answer_text(node.id)


def _card(tree: Tree, node: Node, folded: int, style: Style) -> str:
    title = _lines(_title(tree, node), 10 if style.narrow else 16)
    title[0] = title[0] if isinstance(node, Fork) else f"→ {title[0]}"
    by_hand = node.by_hand if isinstance(node, Fork) else node.stop == Stop.BY_HAND
    details = [plural(node.rows, "row")]
    if not style.compact:
        counts = tree.contents(node.id, 3) if tree.classes or isinstance(node, Fork) else []
        impurity = f"{tree.measure.symbol} {rounded(node.impurity)}"
        lines = counts, [*details, impurity]
        details = [line for parts in lines for line in (parts if style.narrow else _packed(parts))]
    details += [mark for mark, applies in (("made by hand", by_hand), ("approximate", node.approximate)) if applies]
    rows = [
        *(f'<FONT POINT-SIZE="15"><B>{line}</B></FONT>' for line in title),
        _bar(tree, node, 60 if style.compact or style.narrow else 96),
        *map(_label_text, details),
    ]
    if folded:
        rows.append(f"<B>+ {folded:,} below</B>")
    fill = NEUTRAL + "10" if node.id in style.muted else _fill(tree, node)
    colour, border = (MARK, 2) if by_hand and not style.marked else (NEUTRAL, 1)
    colour, border = (MARK, 4) if node.id in style.marked else (colour, border)
    look = f'BORDER="{border}" COLOR="{colour}" BGCOLOR="{fill}" STYLE="ROUNDED"'
    return _table(
        [_table(rows, 'BORDER="0" CELLSPACING="0" CELLPADDING="0"')],
        f'{look} CELLBORDER="0" CELLSPACING="0" CELLPADDING="5"',
    )


def _packed(parts: list[str]) -> list[str]:
    """On one line if they fit."""
    return [" · ".join(parts)] if 0 < len(" · ".join(parts)) <= 23 else parts


def _new_graph(**node_look: str) -> graphviz.Digraph:
    return graphviz.Digraph(
        "tree",
        graph_attr={"ranksep": "0.3", "nodesep": "0.07", "pad": "0.1", "ordering": "out", "splines": "line"},
        node_attr={"shape": "plain", "fontname": "Arial", "fontsize": "12.5", "fontcolor": INK, **node_look},
        edge_attr={"arrowhead": "none", "color": NEUTRAL + "80", "headport": "n", "tailport": "s"},
    )


def _add_node(graph: graphviz.Digraph, tree: Tree, node: Node, place: _Place, is_open: bool, style: Style) -> None:
    parts = [_card(tree, node, 0 if is_open else int(tree.n_below[node.id]), style)]
    if place.answer:
        # An edge's condition is set at its end, over the child. Graphviz's own labels drift between two edges.
        parts.insert(0, "<BR/>".join(_lines(place.answer, 12 if style.narrow else 18)))
    label = "<" + _table(parts, 'BORDER="0" CELLSPACING="0" CELLPADDING="1"') + ">"
    muted = {"class": "ss-muted"} if node.id in style.muted else {}
    graph.node(f"n{node.id}", label, id=place.name, tooltip=_tooltip(tree, node, place.condition), **muted)


def excerpt_dot(tree: Tree, excerpt: Excerpt, style: Style = PLAIN) -> str:
    graph, waiting = _new_graph(), [_Place(0, "n", "", "All rows")]
    if 1 + (tree.n_children[list(excerpt.opened)] - 1).sum() > _MOST_WIDE_LEAVES:
        style = replace(style, narrow=True)
    for place in waiting:
        at, node, children = place.node, tree[place.node], excerpt.children(tree, place.node)
        _add_node(graph, tree, node, place, bool(children), style)
        if excerpt.skip and at == excerpt.skip[0]:
            end = excerpt.skip[1]
            way = f"{tree.depths[end] - tree.depths[at]:,} questions further down"
            waiting.append(_Place(end, f"{place.name}_x{end}", way, way))
            graph.edge(f"n{at}", f"n{end}", id=f"e{waiting[-1].name}", style="dashed")
        if not isinstance(node, Fork) or not children:
            continue
        for child in children:
            branch, width = child - node.children[0], 1 + 9 * tree.rows[child] / tree.rows[0]
            name = f"{place.name}_{branch}"
            waiting.append(_Place(child, name, node.split.answer(branch, 3), node.split.condition(branch, 200)))
            graph.edge(f"n{at}", f"n{child}", id=f"e{name}", penwidth=f"{width:.1f}")
        if hidden := len(node.children) - len(children):
            graph.node(f"more{at}", f"+ {plural(hidden, 'more branch', 'more branches')}")
            graph.edge(f"n{at}", f"more{at}", style="dashed")
    return graph.source


def to_dot(tree: Tree) -> str:
    """The whole tree. Past the size of a picture, nodes are plain text, which takes a tenth of the room."""
    if tree.n_leaves <= MOST_LEAVES_IN_A_PICTURE:
        return excerpt_dot(tree, whole(tree))
    graph = _new_graph(shape="box")
    for node, parent, branch in tree.walk():
        lines = _title(tree, node), plural(node.rows, "row"), ", ".join(tree.contents(node.id, 3))
        label = "\\n".join(map(_label_text, lines))
        graph.body.append(f'\tn{node.id} [label="{label}"]\n')
        if parent:
            graph.body.append(f'\tn{parent.id} -> n{node.id} [label="{_label_text(parent.split.answer(branch))}"]\n')
    return graph.source
