"""The databases that a query can be written for, and how text and numbers are written in one."""

import math
import sys
from collections.abc import Iterable
from dataclasses import dataclass

from criteria.errors import InputError
from criteria.formats import Label, exact, listed

MOST_CELLS = 99
"""Of one row, that are read together."""


@dataclass(frozen=True, slots=True)
class Dialect:
    key: str
    label: str
    reads_text: bool = True
    """Whether its query reads cells of text. If not, it is for typed columns, and sqlglot translates it."""
    fence: str = f" LIMIT {MOST_CELLS} OFFSET 0"
    """Ends a subquery that must be worked out once. A planner would copy it into every use, at exponential cost."""
    table_fence: str = f" LIMIT {2**62 - 1} OFFSET 0"
    """The same for a subquery that has all of the table's rows."""
    step: str = "AS"
    """What introduces a common table expression. It can do the work of the fence."""
    is_text: str = "typeof({}) IN ('text', 'VARCHAR')"
    shortens_floats: bool = False
    """Whether a stored number loses digits as text."""
    character: str = ""
    """The function that gives a character from its code point. SQLite's has another name than the others'."""
    trims_names: bool = False
    """Whether its CSV reader takes the spaces off the ends of a header's names."""
    translates: bool = False
    """Whether it has `translate`."""

    def characters(self, text: str) -> str:
        """Text with characters that cannot be seen."""
        if not self.character or text.isprintable():
            return string(text)
        codes = [str(ord(character)) for character in text]
        return f"char({', '.join(codes)})" if self.character == "char" else " || ".join(map("chr({})".format, codes))


STANDARD = Dialect("standard", "SQLite, DuckDB or PostgreSQL", shortens_floats=True)
_TRANSLATED = {
    "mysql": "MySQL",
    "tsql": "SQL Server",
    "bigquery": "BigQuery",
    "snowflake": "Snowflake",
    "databricks": "Databricks",
}
DIALECTS = {
    dialect.key: dialect
    for dialect in (
        STANDARD,
        Dialect("sqlite", "SQLite", shortens_floats=True, character="char"),
        Dialect(
            "duckdb",
            "DuckDB",
            fence="",
            table_fence="",
            step="AS MATERIALIZED",
            trims_names=True,
            character="chr",
            translates=True,
        ),
        Dialect(
            "postgres",
            "PostgreSQL",
            fence=" OFFSET 0",
            table_fence=" OFFSET 0",
            is_text="CAST(pg_typeof({}) AS TEXT) IN ('text', 'character varying', 'character')",
            character="chr",
            translates=True,
        ),
        *(Dialect(key, label, reads_text=False, table_fence="") for key, label in _TRANSLATED.items()),
    )
}


def find_dialect(key: str) -> Dialect:
    if key not in DIALECTS:
        raise InputError(f"There is no SQL dialect {key!r}. Choose {listed(DIALECTS, 'or')}.")
    return DIALECTS[key]


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def string(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def strings(texts: Iterable[str]) -> str:
    """What follows `IN`."""
    return f"({', '.join(map(string, texts))})"


def number(value: float) -> str:
    """Databases do not agree on a word for infinity, and the largest float lies past every threshold too."""
    text = exact(math.copysign(sys.float_info.max, value) if math.isinf(value) else value)
    # Without an exponent DuckDB reads a decimal, and a long one does not become the nearest float.
    return f"{text}e0" if len(text) > 15 and "e" not in text else text


def literal(label: Label) -> str:
    if isinstance(label, str):
        return string(label)
    return number(label) if isinstance(label, float) else str(label).upper()
