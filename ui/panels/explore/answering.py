"""A view's scene, and a route that sends the next one early.

The route changes nothing. It shows what a request will lead to while the page's own run, which makes the change and
writes the link, is still to come.
"""

import contextlib
import hashlib
import json

import pandas as pd
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from streamlit import runtime

from criteria.explorer.focus import Focus, Json
from criteria.explorer.gestures import changes
from criteria.explorer.scene import scene
from criteria.settings import BAD_TEXT, changed
from ui.host import routes, turns, visitors
from ui.session import cached, opening
from ui.session.memory import is_heavy, key_for, under
from ui.session.view import View

_LINKS = [{"label": "Try another table", "request": {"do": "gallery"}}]
_LONGEST_REQUEST = 20_000
_on_show: dict[str, View] = {}
"""By visitor."""


def focus_of(view: View, chance: pd.DataFrame | None = None) -> Focus:
    screen, gains = view.screen, cached.gains(view) if cached.node_data(view).n_rows else None
    return Focus(cached.tree(view), cached.node(view), gains, screen.feature, screen.probe, screen.detail, chance)


def written(view: View, focus: Focus) -> bytes:
    """The scene as JSON, with an id that tells the painter whether it has it already."""
    table = f"{view.source.title} · predicting {view.project.roles.target}"
    shown = focus.node, focus.chosen, focus.probe, focus.detail, focus.chance is None, table
    key = key_for(scene, focus.tree, focus.gains, *shown)

    def write() -> bytes:
        made = scene(focus) | {"table": table, "links": _LINKS}
        body = json.dumps(made, separators=(",", ":"), allow_nan=False, check_circular=False).encode()
        return b'{"id":"%s",%s' % (hashlib.sha256(body).hexdigest().encode(), body[1:])

    return under(key, write, is_heavy(focus.gains))


def early_address(view: View) -> str | None:
    """Where this visitor's browser can ask what a request would do to this view."""
    visitor = visitors.current()
    _on_show[visitor] = view
    with contextlib.suppress(LookupError):
        if runtime.exists():
            return routes.under_base(routes.path_for(visitor, "scene"))
    return None


def _foreseen(visitor: str, view: View, request: Json) -> bytes | None:
    """None leaves it to the page: to refuse the request, to run a study for it, or to grow a fixed tree again."""
    is_wanted = turns.only_while(lambda: visitors.is_connected(visitor) and _on_show.get(visitor) is view)
    with is_wanted, contextlib.suppress(*BAD_TEXT, TypeError, AttributeError):
        after = changed(view, **changes(focus_of(view), request))
        if after.screen.detail == "chance" or opening.alters_a_fixed_tree(view, after):
            return None
        after = opening.settled(after, [])
        return written(after, focus_of(after))
    return None


@routes.route("scene")
async def _early(request: Request, visitor: str) -> Response:
    view, answer = _on_show.get(visitor), None
    if view and request.method == "POST" and 0 < int(request.headers.get("content-length", 0)) <= _LONGEST_REQUEST:
        with contextlib.suppress(ValueError, RecursionError):
            answer = await run_in_threadpool(_foreseen, visitor, view, await request.json())
    return Response(answer, media_type="application/json") if answer else Response(status_code=204)


def _forget(visitor: str) -> None:
    _on_show.pop(visitor, None)


visitors.on_leaving.append(_forget)
