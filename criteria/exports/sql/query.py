"""The whole query: the table's own columns, and what the tree adds to them."""

import textwrap
from collections.abc import Sequence
from functools import partial

from criteria.dataset.features import Feature, date_text
from criteria.errors import InputError
from criteria.exports.intake import Intake, intakes
from criteria.exports.leaves import Language, leaves_in_order, variables
from criteria.exports.origin import Origin
from criteria.exports.sql.dialects import STANDARD, Dialect, identifier, literal, number, string
from criteria.exports.sql.values import Asked, text_readers, text_value, typed_value
from criteria.formats import Label, label_text, listed, printable
from criteria.reading.numbers import NumberForm
from criteria.reading.table import quoted
from criteria.tree.tree import Tree

LEAF = "predicted_leaf"


def query(tree: Tree, table: str, dialect: Dialect, details: bool, origin: Origin) -> str:
    columns = _asked(tree, dialect, origin)
    names = {one.intake.feature.name: one.name for one in columns}
    *conditions, _ = _language(columns, dialect).conditions(tree, names)
    answers = _answers(tree)
    choice = _choice("CASE", conditions, [str(leaf + 1) for leaf in range(len(answers))] if details else answers)
    source = f"{identifier(table)} AS src"
    if columns and dialect.reads_text:
        # As a subquery, which keeps the values that it works out from showing among the table's columns.
        choice = f"(SELECT {choice}\n  FROM {_values(columns, dialect)})"
    elif columns:
        source = f"(SELECT src.*, {_values(columns, dialect)} FROM {source}) AS src"
    if details:
        # Ours comes first, so that SQLite does not take a column of the table that has the same name.
        inner = f"SELECT {choice} AS {LEAF}, src.*\nFROM {source}{dialect.table_fence}"
        sql = f"SELECT *,\n{_by_leaf(tree, answers)}\nFROM (\n{inner}\n) AS scored"
    else:
        sql = f"SELECT *,\n  {choice} AS prediction\nFROM {source}"
    start, rest = (sql if dialect.reads_text else _translated(sql, dialect)).split(None, 1)
    return f"{start}\n{_comment(columns, dialect, origin)}\n  {rest};\n"


def check_expressible(tree: Tree, dialect: Dialect) -> None:
    """Refuses what `query` would, without writing a rule for each leaf."""
    _values(_asked(tree, dialect, Origin()), dialect)


def _asked(tree: Tree, dialect: Dialect, origin: Origin) -> list[Asked]:
    columns, prefix = intakes(tree), "" if dialect.reads_text else "splitscope_"
    _refuse_null_characters(tree, columns)
    written = {name: raw.strip() if dialect.trims_names else raw for name, raw in origin.written.items()}
    return [
        Asked(one, f"src.{identifier(written.get(name, name))}", prefix + variable)
        for one, (name, variable) in zip(columns, variables(tree).items(), strict=True)
    ]


def _values(columns: list[Asked], dialect: Dialect) -> str:
    if not dialect.reads_text:
        return ", ".join(f"{typed_value(one, dialect)} AS {one.name}" for one in columns)
    values = ",\n".join(
        f"    -- {printable(quoted(one.intake.feature.name))}\n    {text_value(one, dialect)} AS {one.name}"
        for one in columns
    )
    readers = ",\n".join(
        f"    -- Reads the text of {listed(one.name for one in group)}\n    {sql} AS read_{group[0].name}"
        for group, sql in text_readers(columns, dialect)
    )
    return f"(SELECT\n{values}\n  FROM\n{readers}{dialect.fence}) AS cells"


def _refuse_null_characters(tree: Tree, columns: list[Intake]) -> None:
    texts = {one.feature.name: [one.feature.name, *one.asked] for one in columns} | {tree.target: tree.class_names}
    for name, own in texts.items():
        if any("\x00" in text for text in own):
            raise InputError(f"SQL cannot name the labels of {quoted(printable(name))}: one holds a null character.")


def _language(columns: list[Asked], dialect: Dialect) -> Language:
    as_text = {one.intake.feature.name for one in columns if not one.intake.reading.form}

    def level(feature: Feature, label: Label) -> str:
        return string(label_text(label)) if feature.name in as_text else number(float(label))

    return Language(level, partial(_threshold, dialect), str.upper, "NULL", "({})", True)


def _threshold(dialect: Dialect, feature: Feature, value: float) -> str:
    if feature.kind == "date" and not dialect.reads_text:
        return f"CAST({string(date_text(value))} AS TIMESTAMP)"
    return f"{number(value)} /* {feature.text(value)} */" if feature.kind != "number" else number(value)


def _answers(tree: Tree) -> list[str]:
    """A column has one type, so classes of which only some are text all become text."""
    is_text = any(isinstance(label, str) for label in tree.classes)
    return [literal(label_text(leaf.prediction) if is_text else leaf.prediction) for leaf in leaves_in_order(tree)]


def _choice(start: str, conditions: Sequence[object], outcomes: Sequence[str]) -> str:
    """The last outcome needs no condition."""
    whens = "".join(f"    WHEN {test} THEN {outcome}\n" for test, outcome in zip(conditions, outcomes, strict=False))
    return f"{start}\n{whens}    ELSE {outcomes[-1]}\n  END" if conditions else outcomes[-1]


def _by_leaf(tree: Tree, answers: list[str]) -> str:
    leaves = [leaf.id for leaf in leaves_in_order(tree)]
    added = {"prediction": answers}
    for k, name in enumerate(tree.class_names):
        added[identifier(f"probability of {name}")] = [number(share) for share in tree.shares[leaves, k].tolist()]
    numbers = range(1, len(leaves))
    return ",\n".join(f"  {_choice(f'CASE {LEAF}', numbers, values)} AS {name}" for name, values in added.items())


def _translated(sql: str, dialect: Dialect) -> str:
    import sqlglot  # takes longer to import than the rest of the exports together

    return sqlglot.transpile(sql, read="postgres", write=dialect.key, pretty=True)[0]


def _comment(columns: list[Asked], dialect: Dialect, origin: Origin) -> str:
    label = dialect.label
    forms = (one.intake.reading.form for one in columns)
    if dialect == STANDARD and any(isinstance(form, NumberForm) and form.decimal == "," for form in forms):
        label = "SQLite or DuckDB (with decimal commas, PostgreSQL needs its own dialect)"
    sentences = [f"A decision tree, exported by Splitscope for {label}."]
    if dialect.reads_text:
        sentences.append("A column may hold the file’s cells as text, or values of its type.")
    else:
        sentences.append("Translated by sqlglot and not tested in that database.")
        sentences.append("Numbers, dates and booleans must have their types, with NULL where they are missing.")
    sentences += origin.expectations([one.intake.feature.name for one in columns])
    return "\n".join(f"  -- {line}" for sentence in sentences for line in textwrap.wrap(sentence, 110))
