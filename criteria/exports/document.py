"""The frame of a self-contained HTML page: it prints well and needs no network."""

from collections.abc import Iterable

from markupsafe import Markup

from criteria.figures.markup import STYLE
from criteria.teaching.phrases import say

_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title><style>{style}
body {{ font: 16px/1.5 system-ui, sans-serif; color: #1f2430; background: white;
  max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }}
h2 {{ margin-top: 2rem; }} li {{ margin-bottom: 0.8rem; }} li, .ss-card {{ break-inside: avoid; }}
.ss-sheet + .ss-sheet {{ break-before: page; }} .ss-blank {{ height: 2.2rem; }}
.ss-name {{ max-width: 24rem; border-bottom: 1px solid var(--ss-line); }}
@media print {{
  html {{ font-size: 13px; }} body {{ font-size: 1rem; margin: 0 auto; }}
  .ss-sheet {{ display: grid; grid-template-columns: auto 1fr; column-gap: 1.5rem; align-items: start; }}
  .ss-sheet > :is(h1, p, .ss-tree) {{ grid-column: 1 / -1; margin: 0 0 0.8rem; }}
  .ss-sheet > ol {{ min-width: 0; margin: 0; }} .ss-sheet > .ss-narrow .ss-table {{ min-width: 0; }}
  .ss-sheet:has(.ss-step) {{ display: block; }} li p {{ margin: 0.3rem 0; }} .ss-blank {{ height: 3.2rem; }}
}}
</style></head><body><main>{body}</main></body></html>
"""


def document(title: str, parts: Iterable[Markup]) -> str:
    return str(say(_PAGE, title=title, style=Markup(STYLE), body=Markup("\n").join(parts)))
