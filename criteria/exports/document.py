"""The frame of a self-contained HTML page: it prints well and needs no network."""

from collections.abc import Iterable

from markupsafe import Markup

from criteria.figures.tables import STYLE
from criteria.teaching.phrases import say

_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title><style>{style}
body {{ font: 16px/1.5 system-ui, sans-serif; color: #1f2430; background: white;
  max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }}
h2 {{ margin-top: 2rem; }} li {{ margin-bottom: 0.8rem; }} li, .ss-card {{ break-inside: avoid; }}
.ss-sheet + .ss-sheet {{ break-before: page; }} .ss-blank {{ height: 2.2rem; }}
</style></head><body><main>{body}</main></body></html>
"""


def document(title: str, parts: Iterable[Markup]) -> str:
    return str(say(_PAGE, title=title, style=Markup(STYLE), body=Markup("\n").join(parts)))
