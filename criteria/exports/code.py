"""A tree as plain rules, as SQL and as Python. With `details`, each also gives the leaf and the class probabilities."""

from criteria.exports.origin import Origin
from criteria.exports.script import python_module
from criteria.exports.sql.dialects import STANDARD, find_dialect
from criteria.exports.sql.query import query
from criteria.formats import percent, plural, printable
from criteria.tree.conditions import leaf_bounds
from criteria.tree.tree import Tree


def to_rules(tree: Tree, *, details: bool = False) -> str:
    lines = []
    for number, (leaf, bounds) in enumerate(leaf_bounds(tree), start=1):
        conditions = [own.text() for own in bounds]
        conditions = [f"({text})" if " or " in text and tree.depths[leaf.id] > 1 else text for text in conditions]
        rows = plural(leaf.rows, "row")
        if tree.classes:
            rows = f"{percent(leaf.counts[tree.answers[leaf.id]] / sum(leaf.counts))} of {rows}"
        start = f"IF {printable(' AND '.join(conditions))}\nTHEN" if conditions else "ALWAYS"
        rule = f"{start} {printable(f'{tree.target} = {tree.answer_text(leaf.id)}')}  [{rows}]\n"
        lines.append(f"Leaf {number}\n{rule}{_probabilities(tree, leaf.id)}" if details else rule)
    return "\n".join([*lines, "A value that a question never saw, new or missing, goes the way that most rows went.\n"])


def _probabilities(tree: Tree, leaf: int) -> str:
    if not tree.classes:
        return ""
    shares = (f"{name} {percent(share)}" for name, share in zip(tree.class_names, tree.shares[leaf], strict=True))
    return f"Probabilities: {printable(', '.join(shares))}\n"


def to_sql(
    tree: Tree,
    table: str = "my_table",
    *,
    dialect: str = STANDARD.key,
    details: bool = False,
    origin: Origin | None = None,
) -> str:
    """A query that adds a `prediction` column. Refuses a column whose repairs the dialect cannot express."""
    return query(tree, table, find_dialect(dialect), details, origin or Origin())


def to_python(tree: Tree, *, details: bool = False, origin: Origin | None = None) -> str:
    """A module with `predict(row)` that needs only the standard library."""
    return python_module(tree, details, origin or Origin())
