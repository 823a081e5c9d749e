"""Small tables and formulas as Markdown, LaTeX and HTML. Cells stay text in each."""

import re
from collections.abc import Sequence

from latex2mathml.converter import convert
from markupsafe import Markup

from criteria.teaching.phrases import say

TextRows = Sequence[Sequence[str]]
"""Rows, of which the first is the header."""

_TEX_ESCAPES = {
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "≤": r"$\le$"},
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: f"${character}$" for character in "<>|"},
    **{character: f"{{{character}}}" for character in "[]*-"},
}


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$&~!#])", r"\\\1", " ".join(text.split()))


def markdown_table(cells: TextRows) -> str:
    header, *rows = (" | ".join(map(markdown_text, row)) for row in cells)
    return "\n".join(f"| {row} |" for row in (header, " | ".join(["---"] * len(cells[0])), *rows))


def latex_table(cells: TextRows) -> str:
    escapes = str.maketrans(_TEX_ESCAPES)
    header, *rows = (" & ".join(" ".join(cell.split()).translate(escapes) for cell in row) + r" \\" for row in cells)
    columns = "l" + "r" * (len(cells[0]) - 1)
    return "\n".join([rf"\begin{{tabular}}{{{columns}}}", header, r"\hline", *rows, r"\end{tabular}"])


def html_table(cells: Sequence[Sequence[object]], kind: str = "") -> Markup:
    """The first row and the first column are headers."""
    header, *rows = cells
    head = Markup().join(say('<th scope="col">{}</th>', cell) for cell in header)
    body = Markup().join(
        say('<tr><th scope="row">{}</th>{}</tr>', first, Markup().join(say("<td>{}</td>", cell) for cell in rest))
        for first, *rest in rows
    )
    table = say('<table class="ss-table"><thead><tr>{}</tr></thead><tbody>{}</tbody></table>', head, body)
    return say('<div class="ss-scroll {}" tabindex="0">{}</div>', kind, table)


def mathml(latex: str) -> Markup:
    """A formula of ours that browsers typeset by themselves, for pages that must work without the app."""
    return Markup(convert(r"\displaystyle " + latex))
