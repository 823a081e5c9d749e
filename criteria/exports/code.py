"""A tree as plain rules, as SQL and as Python. Each has one flat rule per leaf, however deep the tree."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from criteria.dataset.features import Feature, date_text
from criteria.formats import Label, exact, percent, plural, printable
from criteria.tree.conditions import Bounds, Interval, leaf_bounds
from criteria.tree.tree import Tree


def to_rules(tree: Tree) -> str:
    lines = []
    for leaf, bounds in leaf_bounds(tree):
        conditions = [own.text() for own in bounds]
        conditions = [f"({text})" if " or " in text and tree.depths[leaf.id] > 1 else text for text in conditions]
        rows = plural(leaf.rows, "row")
        if tree.classes:
            rows = f"{percent(leaf.counts[tree.answers[leaf.id]] / sum(leaf.counts))} of {rows}"
        start = f"IF {printable(' AND '.join(conditions))}\nTHEN" if conditions else "ALWAYS"
        lines.append(f"{start} {printable(f'{tree.target} = {tree.answer_text(leaf.id)}')}  [{rows}]\n")
    return "\n".join([*lines, "A value that a question never saw, new or missing, goes the way that most rows went.\n"])


@dataclass(frozen=True, slots=True)
class _Language:
    """The words in which SQL and Python differ."""

    name: Callable[[Feature], str]
    label: Callable[[Label], str]
    date: Callable[[str], str]
    words: Callable[[str], str]
    nothing: str
    levels: str
    compares_missing: bool
    """Whether a comparison with a missing value is simply not true."""

    def condition(self, bounds: Bounds) -> str:
        name, words = self.name(bounds.feature), self.words
        absent, known = f"{name} {words('is')} {self.nothing}", f"{name} {words('is not')} {self.nothing}"
        if not bounds.present:
            return absent
        tests = self._tests(name, bounds)
        if bounds.missing:
            return f"({absent} {words('or')} {words(' and ').join(tests or [known])})"
        return words(" and ").join(tests if tests and self.compares_missing else [known, *tests])

    def _tests(self, name: str, bounds: Bounds) -> list[str]:
        if isinstance(bounds, Interval):
            write = (lambda value: self.date(date_text(value))) if bounds.feature.kind == "date" else exact
            limits = ((">", bounds.low), ("<=", bounds.high))
            return [f"{name} {sign} {write(limit)}" for sign, limit in limits if limit is not None]
        test, levels = ("not in", bounds.excluded) if bounds.others else ("in", bounds.levels)
        labels = ", ".join(self.label(bounds.feature.levels[level]) for level in sorted(levels))
        return [f"{name} {self.words(test)} {self.levels.format(labels)}"] if levels else []

    def rules(self, tree: Tree) -> list[tuple[list[str], str]]:
        return [([*map(self.condition, bounds)], self.label(leaf.prediction)) for leaf, bounds in leaf_bounds(tree)]


def _sql_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _sql_label(label: Label) -> str:
    if isinstance(label, str):
        return "'" + label.replace("'", "''") + "'"
    return repr(label).upper().replace("INF", "9e999")


_SQL = _Language(lambda feature: _sql_name(feature.name), _sql_label, _sql_label, str.upper, "NULL", "({})", True)


def to_sql(tree: Tree, table: str = "my_table") -> str:
    """A standard SQL query that adds a `prediction` column. Missing values are NULL."""
    *rules, (_, last) = _SQL.rules(tree)
    whens = "".join(f"    WHEN {' AND '.join(conditions)}\n      THEN {answer}\n" for conditions, answer in rules)
    case = f"CASE\n{whens}    ELSE {last}\n  END" if rules else last
    return f"SELECT *,\n  {case} AS prediction\nFROM {_sql_name(table)};\n"


_READ_VALUE = '''
def _value(value):
    """None for a missing value: None, NaN, NaT or pandas.NA."""
    try:
        return value if value == value else None
    except TypeError:
        return None
'''
_READ_NUMBER = """
def _number(value):
    return _value(value.total_seconds() if hasattr(value, "total_seconds") else value)
"""
_READ_TEXT = """
def _text(value):
    if isinstance(value, str) or _value(value) is None:
        return _value(value)
    return str(value).removesuffix(" 00:00:00")
"""
_READ_DATE = """
def _date(value):
    if _value(value) is None:
        return None
    moment = datetime.fromisoformat(str(value))
    return moment.astimezone(timezone.utc).replace(tzinfo=None) if moment.tzinfo else moment
"""


_READERS = {"number": _READ_NUMBER, "text": _READ_TEXT, "date": _READ_DATE, "value": _READ_VALUE}


def _reader(feature: Feature) -> str:
    if feature.kind != "category":
        return "date" if feature.kind == "date" else "number"
    return "text" if all(isinstance(level, str) for level in feature.levels) else "value"


def _python_label(label: Label) -> str:
    return f"float('{label}')" if isinstance(label, float) and math.isinf(label) else repr(label)


def to_python(tree: Tree) -> str:
    """A module with one function, `predict(row)`, that needs only the standard library."""
    used = tree.used_features
    variables = {feature.name: f"x{i}" for i, feature in enumerate(used, start=1)}
    python = _Language(lambda f: variables[f.name], _python_label, "_date({!r})".format, str, "None", "{{{}}}", False)
    *rules, (_, last) = python.rules(tree)
    readers = {"value", *map(_reader, used)}
    lines = ['"""A decision tree, exported by Splitscope."""\n']
    lines += ["from datetime import datetime, timezone\n"] * ("date" in readers)
    lines += [source for name, source in _READERS.items() if name in readers]
    lines += ["\ndef predict(row):", '    """The prediction for one row: a mapping from column names to values."""']
    lines += [f"    {variables[f.name]} = _{_reader(f)}(row[{f.name!r}])" for f in used]
    lines += [f"    if {' and '.join(conditions)}:\n        return {answer}" for conditions, answer in rules]
    return "\n".join([*lines, f"    return {last}\n"])
