"""Reading cells in SQL, as a chain of named steps.

SQLite has no regular expressions, so the steps use only functions that it shares with DuckDB and PostgreSQL.
"""

import re
from collections.abc import Iterable
from itertools import islice

from criteria.exports.sql.dialects import Dialect, string
from criteria.reading.cells import PADDING

DIGITS = "0123456789"
LETTERS = "abcdefghijklmnopqrstuvwxyz"
OTHER_SPACES = "\u00a0\u2009\u202f\u3000"
"""Those that are met within a cell. At its ends, many more are trimmed."""
# Two of the reader's characters would end a query's text.
_PADDING = re.sub("[\x00\x1a]", "", PADDING) + "".join(map(chr, [0xA0, *range(0x2000, 0x200B), 0x202F, 0x3000]))
_UNION, _COMMA = "\n        UNION ALL ", ",\n      "
_MOST_NESTED = 10
"""SQLite's parser has a shallow stack."""


class Chain:
    """Each step gives names to values worked out from those before it. The first has a cell's text, as `txt`.

    A query cannot define a function. So that the steps are written once, a row's cells pass through them as rows.
    """

    def __init__(self, dialect: Dialect, *, trim: bool = True) -> None:
        self.dialect = dialect
        self._steps = [{"txt": f"trim(txt, {dialect.characters(_PADDING)})"}] if trim else []

    def then(self, **values: str) -> None:
        self._steps.append(values)

    def replace(self, name: str, source: str, pairs: Iterable[tuple[str, str]], unless: str = "") -> None:
        """`name` becomes `source`, with the first text of each pair replaced by the second."""
        waiting = iter(pairs)
        while some := list(islice(waiting, _MOST_NESTED)):
            sql = source
            for old, new in some:
                sql = f"replace({sql}, {self.dialect.characters(old)}, {string(new)})"
            self.then(**{name: case((unless, source), otherwise=sql) if unless else sql})
            source = name
        if source != name:
            self.then(**{name: source})

    def take(self, name: str, characters: str) -> None:
        """Move as many of these characters as `rest` starts with to `name`."""
        after = f"ltrim(rest, {string(characters)})"
        self.then(**{name: f"substr(rest, 1, length(rest) - length({after}))", "rest": after})

    def applied(self, columns: dict[str, str], results: list[str]) -> str:
        """A subquery of one row. For the column called x1 and the result `amount`, it has `x1_amount`."""
        cells = (f"SELECT '{name}' AS x, CAST({sql} AS TEXT) AS txt" for name, sql in columns.items())
        chain = ",\n      ".join([f"s0 AS ({_UNION.join(cells)})", *self._lines({"x", *results})])
        picked = (f"max(CASE x WHEN '{name}' THEN {own} END) AS {name}_{own}" for name in columns for own in results)
        return f"(WITH {chain}\n    SELECT {_COMMA.join(picked)}\n    FROM s{len(self._steps)})"

    def _lines(self, needed: set[str]) -> list[str]:
        """Each step passes on only what is still needed."""
        lines = []
        for at, step in reversed(list(enumerate(self._steps))):
            earlier = dict.fromkeys(["x", "txt", *(name for before in self._steps[:at] for name in before)])
            own = {name: sql for name, sql in step.items() if name in needed}
            kept = [name for name in earlier if name in needed and name not in own]
            needed = {*kept, *re.findall(r"\w+", " ".join(own.values()))}
            values = ", ".join([*kept, *(f"{sql} AS {name}" for name, sql in own.items())])
            lines.append(f"s{at + 1} {self.dialect.step} (SELECT {values} FROM s{at}{self.dialect.fence})")
        return lines[::-1]


def case(*branches: tuple[str, str], otherwise: str = "") -> str:
    """With a line for each branch if there are several."""
    if not branches:
        return otherwise
    whens = [f"WHEN {condition} THEN {value}" for condition, value in branches]
    between = "\n          " if len(whens) > 1 and sum(map(len, whens)) > 100 else " "
    return between.join(["CASE", *whens, *([f"ELSE {otherwise}"] if otherwise else [])]) + " END"


def double(sql: str) -> str:
    return f"CAST({sql} AS DOUBLE PRECISION)"


def count(digits: str) -> str:
    """The number in a run of digits, which may be empty."""
    return double(f"'0' || {digits}")
