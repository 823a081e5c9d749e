"""The pieces that sentences are made of. `sentence.striptags()` gives plain text."""

from collections.abc import Iterable

from markupsafe import Markup, escape

from criteria.formats import listed
from criteria.measures.criterion import Criterion

_GLYPHS = {"square": "■", "diamond": "◆", "triangle-up": "▲", "cross": "✚", "x": "✖", "star": "★"}


def say(template: str, *parts: object, **named: object) -> Markup:
    """`template` is our own HTML. Every part is escaped, unless it is `Markup` already."""
    return Markup(template).format(*parts, **named)


def strong(text: object) -> Markup:
    return say("<b>{}</b>", text)


def joined(parts: Iterable[object], last: str = "and", most: int | None = None) -> Markup:
    return Markup(listed(map(escape, parts), last, most))


def glyph(criterion: Criterion) -> str:
    return _GLYPHS.get(criterion.marker, "●")


def named(criterion: Criterion, first: bool = True) -> Markup:
    """A criterion with the mark that it has in every chart. The stylesheet draws the mark, so it is not text."""
    return say(
        '<span class="ss-criterion" data-mark="{}" style="--ss-colour:{}">{}</span>',
        glyph(criterion),
        criterion.colour,
        criterion.label if first else criterion.name,
    )


def all_named(criteria: Iterable[Criterion], first: bool = True) -> Markup:
    return joined(named(criterion, first and i == 0) for i, criterion in enumerate(criteria))
