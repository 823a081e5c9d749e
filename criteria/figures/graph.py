"""A tree as Graphviz source."""

import html
import re
from collections.abc import Collection
from dataclasses import dataclass, replace

import graphviz
import numpy as np

from criteria.figures.palette import ACCENT, MARK, NEUTRAL, class_colour
from criteria.formats import amount, plural, printable, rounded, shortened
from criteria.teaching.summaries import prediction_text
from criteria.tree.nodes import Fork, Node, NodeId, Stop
from criteria.tree.tree import Tree

INK = "#1F2430"
MOST_BRANCHES = 14
_MOST_WIDE_LEAVES = 9


@dataclass(frozen=True, slots=True)
class Style:
    compact: bool = False
    """Only each node's question or answer, its class bar and its rows."""
    muted: Collection[NodeId] = ()
    marked: Collection[NodeId] = ()
    most_branches: int = MOST_BRANCHES
    narrow: bool = False
    """Taller and slimmer nodes, so that more leaves fit across."""


PLAIN = Style()


def legible_part(tree: Tree, focus: NodeId = 0, most_leaves: int = 16) -> set[NodeId]:
    """The forks to draw open: whole depths from the root while they fit, then the way to `focus` and below it."""
    nodes, opened = tree.flat.nodes, set[NodeId]()

    def open_below(top: NodeId, room: int) -> None:
        front = [top]
        while forks := [node for node in front if nodes["n_children"][node]]:
            widths = np.minimum(nodes["n_children"][forks], MOST_BRANCHES)
            room -= int(widths.sum()) - len(forks)
            if room < 1 and front != [top]:
                return
            opened.update(forks)
            front = [
                int(nodes["first_child"][f]) + b for f, width in zip(forks, widths, strict=True) for b in range(width)
            ]

    open_below(0, most_leaves)
    if focus not in opened:
        opened.update(fork.id for fork, _ in tree.steps(tree.path(focus)))
        open_below(focus, min(most_leaves, 4))
    return opened


def _label_text(text: str) -> str:
    """Graphviz reads entities and backslashes even in HTML labels, and cannot parse control characters."""
    return html.escape(printable(text)).replace("\\", "\\\\").replace("]", "&#93;") or " "


def _tooltip(tree: Tree, node: Node, condition: str) -> str:
    """The whole of what the node shortens."""
    rows = f"{plural(node.rows, 'row')}: {', '.join(_counts(tree, node, 20))}"
    does = (
        f"Asks: {node.split.text(40)}"
        if isinstance(node, Fork)
        else f"Predicts {prediction_text(tree, node)}, and stops because {node.stop.reason}"
    )
    # Graphviz unescapes a tooltip's backslashes twice.
    return graphviz.nohtml(_label_text(shortened(f"{condition}. {rows}. {does}.", 3000).replace("\\", "\\\\")))


def _lines(text: str, width: int, most: int = 3) -> list[str]:
    """Lines break at spaces and after underscores, and inside a word only if it is far too long."""
    lines = [""]
    for word in re.findall(rf"[^\s_]{{0,{width + 6}}}[\s_]*", shortened(text, max(width, 16) * most)):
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


def _counts(tree: Tree, node: Node, most: int) -> list[str]:
    if not tree.classes:
        return [f"mean {prediction_text(tree, node)}"]
    present = [
        k for k in np.argsort(-np.array(node.counts), kind="stable").tolist() if node.counts[k] or len(node.counts) == 2
    ]
    most += len(present) == most + 1
    parts = [f"{amount(node.counts[k])} {shortened(tree.class_names[k], 14)}" for k in sorted(present[:most])]
    return parts + [f"{len(present) - most} more"] * (len(present) > most)


def _table(rows: list[str], attributes: str) -> str:
    return f"<TABLE {attributes}>{''.join(f'<TR><TD>{row}</TD></TR>' for row in rows)}</TABLE>"


def _card(tree: Tree, node: Node, folded: int, style: Style) -> str:
    words = f"{node.split.feature.name}?" if isinstance(node, Fork) else prediction_text(tree, node)
    title = _lines(words, 10 if style.narrow else 16, 2)
    title[0] = title[0] if isinstance(node, Fork) else f"→ {title[0]}"
    by_hand = node.by_hand if isinstance(node, Fork) else node.stop == Stop.BY_HAND
    details = [plural(node.rows, "row")]
    if not style.compact:
        counts = _counts(tree, node, 3) if tree.classes or isinstance(node, Fork) else []
        impurity = f"{tree.measure.symbol} {rounded(node.impurity)}"
        lines = counts, [*details, impurity]
        details = [line for parts in lines for line in (parts if style.narrow else _packed(parts))]
    details += ["made by hand"] * by_hand + ["approximate"] * (isinstance(node, Fork) and node.approximate)
    rows = [
        *(f'<FONT POINT-SIZE="15"><B>{line}</B></FONT>' for line in title),
        _bar(tree, node, 60 if style.compact or style.narrow else 96),
        *map(_label_text, details),
    ]
    rows += [f"<B>+ {folded:,} below</B>"] * bool(folded)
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


def node_name(tree: Tree, node: NodeId) -> str:
    """The node's path, so that the same place has the same name in another tree."""
    return "n" + "".join(f"_{branch}" for branch in tree.path(node))


def to_dot(tree: Tree, opened: Collection[NodeId] | None = None, style: Style = PLAIN, focus: NodeId = 0) -> str:
    """The whole tree, or with `opened`, only the children of those forks."""
    graph = graphviz.Digraph(
        "tree",
        graph_attr={"ranksep": "0.3", "nodesep": "0.07", "pad": "0.1", "ordering": "out", "splines": "line"},
        node_attr={"shape": "plain", "fontname": "Arial", "fontsize": "12.5", "fontcolor": INK},
        edge_attr={"arrowhead": "none", "color": NEUTRAL + "80", "headport": "n"},
    )
    sizes, rows = tree.flat.add_upwards(np.ones(tree.n_nodes, int)) - 1, tree.flat.nodes["rows"]
    forks = tree.flat.forks if opened is None else list(opened)
    if 1 + (tree.flat.nodes["n_children"][forks] - 1).sum() > _MOST_WIDE_LEAVES:
        style = replace(style, narrow=True)
    on_the_way = {fork.children[branch] for fork, branch in tree.steps(tree.path(focus))}
    waiting = [(0, "n", "", "All rows")]
    for at, name, answer, condition in waiting:
        node = tree[at]
        is_open = isinstance(node, Fork) and (opened is None or at in opened)
        # An edge's condition is set at its end, over the child. Graphviz's own labels drift between two edges.
        parts = ["<BR/>".join(_lines(answer, 12 if style.narrow else 18))] * bool(answer) + [
            _card(tree, node, 0 if is_open else int(sizes[at]), style)
        ]
        label = "<" + _table(parts, 'BORDER="0" CELLSPACING="0" CELLPADDING="1"') + ">"
        muted = {"class": "ss-muted"} if at in style.muted else {}
        graph.node(f"n{at}", label, id=name, tooltip=_tooltip(tree, node, condition), **muted)
        if not isinstance(node, Fork) or not is_open:
            continue
        most = len(node.children) if opened is None else style.most_branches
        branches = zip(node.children, node.split.answers(3), node.split.conditions(200), strict=True)
        drawn = [
            (child, f"{name}_{b}", short, whole)
            for b, (child, short, whole) in enumerate(branches)
            if b < most or child in on_the_way
        ]
        for child, child_name, *_ in drawn:
            graph.edge(f"n{at}", f"n{child}", id=f"e{child_name}", penwidth=f"{1 + 9 * rows[child] / rows[0]:.1f}")
        if hidden := len(node.children) - len(drawn):
            graph.node(f"more{at}", f"+ {plural(hidden, 'more branch', 'more branches')}")
            graph.edge(f"n{at}", f"more{at}", style="dashed")
        waiting += drawn
    return graph.source
