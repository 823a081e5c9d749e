"""A tree as Graphviz source."""

import html
import textwrap
from collections.abc import Collection
from dataclasses import dataclass

import graphviz
import numpy as np

from criteria.figures.palette import ACCENT, NEUTRAL, class_colour
from criteria.formats import amount, percent, plural, rounded, shortened
from criteria.teaching.trees import prediction_text
from criteria.tree.nodes import Fork, Node, NodeId, Stop
from criteria.tree.tree import Tree

INK = "#1F2430"
_FONT = "Arial"
_BAR_WIDTH = 96
MOST_BRANCHES = 14


@dataclass(frozen=True, slots=True)
class Style:
    compact: bool = False
    """Only each node's question or answer, its class bar and its rows."""
    muted: Collection[NodeId] = ()
    marked: Collection[NodeId] = ()
    most_branches: int = MOST_BRANCHES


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
        open_below(focus, 4)
    return opened


def _label_text(text: str) -> str:
    """Graphviz reads entities and backslashes even in HTML labels, and cannot parse control characters."""
    printable = "".join(c if c.isprintable() else " " for c in text)
    return html.escape(printable).replace("\\", "\\\\").replace("]", "&#93;") or " "


def _tooltip(text: str) -> str:
    return graphviz.nohtml(_label_text(shortened(text, 1500)).replace("\\\\", "&#92;&#92;"))


def _lines(text: str, width: int, most: int = 3) -> str:
    lines = textwrap.wrap(shortened(text, width * most), width, break_on_hyphens=False)
    return "<BR/>".join(map(_label_text, lines or [text]))


def _bar(tree: Tree, node: Node) -> str:
    if tree.classes:
        shares, colours = tree.sums[node.id] / tree.weights[node.id], map(class_colour, range(len(tree.classes)))
    else:
        level = _level(tree, node)
        shares, colours = np.array([level, 1 - level]), iter((ACCENT, NEUTRAL + "40"))
    widths = np.diff(np.round(np.concatenate([[0], shares.cumsum()]) * _BAR_WIDTH)).astype(int)
    cell = '<TD BGCOLOR="{}" WIDTH="{}" HEIGHT="7" FIXEDSIZE="TRUE"></TD>'
    cells = "".join(cell.format(colour, width) for colour, width in zip(colours, widths, strict=True) if width)
    size = f'WIDTH="{_BAR_WIDTH}" HEIGHT="7" FIXEDSIZE="TRUE"'
    return f'<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0" {size}><TR>{cells}</TR></TABLE>'


def _level(tree: Tree, node: Node) -> float:
    """A numeric prediction's place between the tree's lowest and highest."""
    low, high = tree.answer_range
    return (float(node.prediction) - low) / (high - low) if high > low else 0.5


def _fill(tree: Tree, node: Node) -> str:
    if not tree.classes:
        return f"{ACCENT}{round(255 * (0.04 + 0.4 * _level(tree, node))):02X}"
    answer, even = int(tree.answers[node.id]), 1 / max(len(tree.classes), 2)
    purity = (tree.sums[node.id, answer] / tree.weights[node.id] - even) / (1 - even)
    return f"{class_colour(answer)}{round(255 * (0.04 + 0.36 * max(purity, 0))):02X}"


def _counts(tree: Tree, node: Node, most: int) -> str:
    if not tree.classes:
        return f"mean {rounded(float(node.prediction))}"
    present = [
        k for k in np.argsort(-np.array(node.counts), kind="stable").tolist() if node.counts[k] or len(node.counts) == 2
    ]
    parts = [f"{amount(node.counts[k])} {shortened(tree.class_names[k], 14)}" for k in sorted(present[:most])]
    return " · ".join(parts + [f"{len(present) - most} more"] * (len(present) > most))


def _node_label(tree: Tree, node: Node, folded: int, compact: bool) -> str:
    title = f"{node.split.feature.name}?" if isinstance(node, Fork) else f"→ {prediction_text(tree, node)}"
    details = [plural(node.rows, "row")]
    if not compact:
        counts = _counts(tree, node, 3) if tree.classes or isinstance(node, Fork) else ""
        details = [
            *(counts.split(" · ") if len(counts) > 22 else [counts]),
            f"{details[0]} · {tree.measure.symbol} {rounded(node.impurity)}",
        ]
    if tree.flat.nodes["by_hand"][node.id] or getattr(node, "stop", None) == Stop.BY_HAND:
        details.append("made by hand")
    if isinstance(node, Fork) and node.approximate:
        details.append("approximate")
    rows = [
        f'<FONT POINT-SIZE="15"><B>{_lines(title, 16, 2)}</B></FONT>',
        _bar(tree, node),
        *map(_label_text, filter(None, details)),
    ]
    rows += [f"<B>+ {plural(folded, 'node')} below</B>"] * bool(folded)
    return (
        '<<TABLE BORDER="0" CELLSPACING="1" CELLPADDING="0">'
        + "".join(f"<TR><TD>{row}</TD></TR>" for row in rows)
        + "</TABLE>>"
    )


def node_name(tree: Tree, node: NodeId) -> str:
    """The node's path, so that the same place has the same name in another tree."""
    return "n" + "".join(f"_{branch}" for branch in tree.path(node))


def to_dot(tree: Tree, opened: Collection[NodeId] | None = None, style: Style = PLAIN, focus: NodeId = 0) -> str:
    """The whole tree, or with `opened`, only the children of those forks."""
    graph = graphviz.Digraph(
        "tree",
        graph_attr={"ranksep": "0.2", "nodesep": "0.14", "pad": "0.1", "ordering": "out", "splines": "line"},
        node_attr={"shape": "box", "style": "rounded,filled", "margin": "0.07,0.04", "color": NEUTRAL},
        edge_attr={"arrowhead": "none", "color": NEUTRAL + "80"},
    )
    for attributes in (graph.node_attr, graph.edge_attr):
        attributes.update(fontname=_FONT, fontsize="12.5", fontcolor=INK)
    sizes = tree.flat.add_upwards(np.ones(tree.n_nodes, int)) - 1
    on_the_way, waiting = {fork.children[b] for fork, b in tree.steps(tree.path(focus))}, [0]
    for node in map(tree.__getitem__, waiting):
        is_open = isinstance(node, Fork) and (opened is None or node.id in opened)
        _add_node(graph, tree, node, 0 if is_open else int(sizes[node.id]), style)
        if isinstance(node, Fork) and is_open:
            most = len(node.children) if opened is None else style.most_branches
            drawn = [b for b, child in enumerate(node.children) if b < most or child in on_the_way]
            _add_edges(graph, tree, node, drawn)
            waiting += [node.children[b] for b in drawn]
    return graph.source


def _add_node(graph: graphviz.Digraph, tree: Tree, node: Node, folded: int, style: Style) -> None:
    about = (
        node.split.text(40) if isinstance(node, Fork) else f"Predicts {prediction_text(tree, node)}; {node.stop.reason}"
    )
    look = {"fillcolor": _fill(tree, node)}
    if node.id in style.muted:
        look = {"fillcolor": NEUTRAL + "10", "class": "ss-muted"}
    if node.id in style.marked:
        look |= {"color": "#D55E00", "penwidth": "4"}
    elif folded or tree.flat.nodes["by_hand"][node.id]:
        look |= {"style": "rounded,filled,dashed", "penwidth": "1" if folded else "2.5"}
    label = _node_label(tree, node, folded, style.compact)
    tooltip = _tooltip(f"{about}. {plural(node.rows, 'row')}: {_counts(tree, node, 20)}.")
    graph.node(f"n{node.id}", label, id=node_name(tree, node.id), tooltip=tooltip, **look)


def _add_edges(graph: graphviz.Digraph, tree: Tree, fork: Fork, drawn: list[int]) -> None:
    short, whole, rows = fork.split.answers(3), fork.split.conditions(200), tree.flat.nodes["rows"]
    for branch in drawn:
        child = fork.children[branch]
        label, share = _lines(short[branch], 20), rows[child] / rows[0]
        tooltip = _tooltip(f"{whole[branch]} ({percent(share)} of the rows)")
        look = {"penwidth": f"{1 + 9 * share:.1f}", "tooltip": tooltip, "labeltooltip": tooltip}
        cell = f'<<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="2"><TR><TD>{label}</TD></TR></TABLE>>'
        graph.edge(f"n{fork.id}", f"n{child}", cell, id="e" + node_name(tree, child), **look)
    if hidden := len(fork.children) - len(drawn):
        graph.node(
            f"more{fork.id}", f"+ {plural(hidden, 'more branch', 'more branches')}", style="rounded,dashed", tooltip=" "
        )
        graph.edge(f"n{fork.id}", f"more{fork.id}", style="dashed", tooltip=" ")
