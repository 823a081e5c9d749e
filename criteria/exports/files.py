"""Every file that a tree can be taken away as. The app's buttons and the command both read these tables."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from criteria.exports import xlsx
from criteria.exports.code import to_python, to_rules, to_sql
from criteria.exports.origin import Origin
from criteria.exports.predicting import scored
from criteria.exports.spreadsheets import to_csv
from criteria.exports.sql.dialects import STANDARD
from criteria.figures.drawing import PICTURE_FORMATS, picture
from criteria.figures.graph import to_dot
from criteria.project.saving import to_json
from criteria.reading import Table
from criteria.tree.tree import Tree


@dataclass(frozen=True, slots=True)
class CodeOptions:
    """For rules, SQL and Python."""

    details: bool = False
    """Whether they also give the leaf and the class probabilities."""
    dialect: str = STANDARD.key
    table: str = "my_table"
    origin: Origin = field(default_factory=Origin)


@dataclass(frozen=True, slots=True)
class Format:
    label: str
    mime: str
    write: Callable[[Tree, CodeOptions], str | bytes]
    language: str | None = None
    """For highlighting, where the file is worth reading on the page."""


def _picture(suffix: str, tree: Tree, _: CodeOptions) -> str | bytes:
    return picture(tree, suffix)


def _sql(tree: Tree, how: CodeOptions) -> str:
    return to_sql(tree, how.table, dialect=how.dialect, details=how.details, origin=how.origin)


def _python(tree: Tree, how: CodeOptions) -> str:
    return to_python(tree, details=how.details, origin=how.origin)


FORMATS = {
    **{suffix: Format(suffix.upper(), mime, partial(_picture, suffix)) for suffix, mime in PICTURE_FORMATS.items()},
    "dot": Format("DOT", "text/vnd.graphviz", lambda tree, _: to_dot(tree)),
    "txt": Format("Rules", "text/plain", lambda tree, how: to_rules(tree, details=how.details), "text"),
    "sql": Format("SQL", "application/sql", _sql, "sql"),
    "py": Format("Python", "text/x-python", _python, "python"),
    "json": Format("Saved tree", "application/json", lambda tree, _: to_json(tree)),
}
"""By file suffix."""


def export(tree: Tree, suffix: str, how: CodeOptions | None = None) -> bytes:
    written = FORMATS[suffix].write(tree, how or CodeOptions())
    return written.encode() if isinstance(written, str) else written


def scored_csv(tree: Tree, table: Table) -> bytes:
    return to_csv(scored(tree, table))


def scored_xlsx(tree: Tree, table: Table) -> bytes:
    xlsx.check_fits(*table.frame.shape)
    return xlsx.to_xlsx(scored(tree, table), {column.name for column in table.columns if column.kind == "number"})
