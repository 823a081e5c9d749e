"""Every file that a tree can be taken away as. The app's buttons and the command both read this table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from criteria.exports.code import to_python, to_rules, to_sql
from criteria.figures.drawing import PICTURE_FORMATS, picture
from criteria.figures.graph import to_dot
from criteria.project.saving import to_json
from criteria.tree.tree import Tree


@dataclass(frozen=True, slots=True)
class Format:
    label: str
    mime: str
    write: Callable[[Tree], str | bytes]
    language: str | None = None
    """For highlighting, where the file is worth reading on the page."""


FORMATS = {
    **{suffix: Format(suffix.upper(), mime, partial(picture, form=suffix)) for suffix, mime in PICTURE_FORMATS.items()},
    "dot": Format("DOT", "text/vnd.graphviz", to_dot),
    "txt": Format("Rules", "text/plain", to_rules, "text"),
    "sql": Format("SQL", "application/sql", to_sql, "sql"),
    "py": Format("Python", "text/x-python", to_python, "python"),
    "json": Format("Saved tree", "application/json", to_json),
}
"""By file suffix."""


def export(tree: Tree, suffix: str) -> bytes:
    written = FORMATS[suffix].write(tree)
    return written.encode() if isinstance(written, str) else written
