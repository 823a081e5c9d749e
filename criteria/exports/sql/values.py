"""The values of the columns in SQL: their cells, with each column's repairs made."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from criteria.errors import InputError
from criteria.exports.intake import Intake
from criteria.exports.sql.amounts import number_value, stored_or
from criteria.exports.sql.dialects import MOST_CELLS, Dialect, number, string, strings
from criteria.exports.sql.moments import date_value, span_value
from criteria.exports.sql.steps import OTHER_SPACES, Chain, case
from criteria.reading.dates import DateForm, SpanForm
from criteria.reading.labels import TruthForm
from criteria.reading.numbers import NumberForm
from criteria.reading.table import quoted

_KEY = "rtrim(replace(lower({}), ' ', ''), '.')".format
"""`label_key`, for text whose other letters than A to Z are in lower case already."""
# SQLite stores true as 1.
_TRUTH = "CASE lower(txt) WHEN 'true' THEN 1 WHEN '1' THEN 1 WHEN 'false' THEN 0 WHEN '0' THEN 0 END"


@dataclass(frozen=True, slots=True)
class Asked:
    """A column that the tree asks about."""

    intake: Intake
    column: str
    """As the query refers to it in the table."""
    name: str
    """Of its value in the query."""


def text_readers(columns: list[Asked], dialect: Dialect) -> Iterator[tuple[list[Asked], str]]:
    """Columns that are written alike, with the subquery that reads their text. `text_value` uses what it gives."""
    alike = defaultdict(list)
    for one in columns:
        reading = one.intake.reading
        alike[reading.form or (reading.trim, reading.missing)].append(one)
    for group in alike.values():
        for start in range(0, len(group), MOST_CELLS):
            yield (some := group[start : start + MOST_CELLS]), _reader(some, dialect)


def _reader(columns: list[Asked], dialect: Dialect) -> str:
    intake, cells = columns[0].intake, {one.name: one.column for one in columns}
    form = intake.reading.form
    steps = Chain(dialect, trim=bool(form or intake.reading.trim))
    if form is None:
        _read_labels(steps, [one.intake for one in columns])
        return steps.applied(cells, ["txt", "spelling"])
    if isinstance(form, NumberForm):
        steps.then(val=number_value(steps, form))
    elif isinstance(form, SpanForm):
        steps.then(val=span_value(steps, form))
    elif isinstance(form, TruthForm):
        steps.then(val=_TRUTH)
    elif form.declared:
        raise _refusal(intake, dialect, "its file declares a format of dates", "Use the Python export")
    else:
        steps.then(val=date_value(steps, form))
    return steps.applied(cells, ["val"])


def text_value(one: Asked, dialect: Dialect) -> str:
    """For a column of text, or of any type."""
    reading, read = one.intake.reading, f"{one.name}_val"
    if reading.form is None:
        return _label(one.intake, f"{one.name}_txt", f"{one.name}_spelling")
    if isinstance(reading.form, NumberForm):
        return _without_codes(stored_or(read, one.column, reading.form, dialect), reading.codes)
    return read


def typed_value(one: Asked, dialect: Dialect) -> str:
    """For a database that is given a column of its type. A column that it could not load as one is refused."""
    intake, column = one.intake, one.column
    reading, form = intake.reading, intake.reading.form
    if form is None:
        text = f"trim({column})" if reading.trim else column
        return _unless_missing(intake, text, _label(intake, text, _KEY(text)))
    if isinstance(form, TruthForm):
        return f"CAST({column} AS INTEGER)"
    if form in (NumberForm(), DateForm()):
        return _without_codes(column, reading.codes)
    kinds = "times" if isinstance(form, SpanForm) else f"{form.kind}s"
    remedy = "Choose SQLite, DuckDB or PostgreSQL, or use the Python export"
    raise _refusal(intake, dialect, f"its {kinds} have to be read from text", remedy)


def _refusal(intake: Intake, dialect: Dialect, cause: str, remedy: str) -> InputError:
    return InputError(f"SQL for {dialect.label} cannot repair {quoted(intake.feature.name)}: {cause}. {remedy}.")


def _without_codes(sql: str, codes: tuple[float, ...]) -> str:
    for code in codes:
        sql = f"NULLIF({sql}, {number(code)})"
    return sql


def _read_labels(steps: Chain, intakes: list[Intake]) -> None:
    """Databases differ in what they know of accents and other alphabets, so the labels' own letters are spelled out."""
    labels = "".join(label for one in intakes for label in (*one.asked, *dict(one.reading.merges)))
    letters = sorted({form for one in set(labels) for form in (one, one.upper(), one.lower()) if len(form) == 1})
    if intakes[0].reading.trim:
        apart = ((unicodedata.normalize("NFD", letter), letter) for letter in letters)
        spaces = [(space, " ") for space in OTHER_SPACES] if " " in labels else []
        line_ends = [("\r\n", "\n")] if "\n" in labels else []
        steps.replace("txt", "txt", [*spaces, *line_ends, *((old, new) for old, new in apart if old != new)])
    steps.then(txt=_unless_missing(intakes[0], "txt", "txt"))
    folded = [(letter, letter.casefold()) for letter in letters if not letter.isascii() and letter != letter.casefold()]
    if folded:
        steps.replace("spelling", "txt", folded)
    steps.then(spelling=_KEY("spelling" if folded else "txt"))


def _unless_missing(intake: Intake, text: str, label: str) -> str:
    missing = intake.reading.missing
    return case((f"{text} IN {strings(missing)}", "NULL"), otherwise=label) if missing else label


def _label(intake: Intake, text: str, key: str) -> str:
    merges = [(f"{text} = {string(old)}", string(new)) for old, new in intake.reading.merges]
    respelled = [(f"{key} = {string(own)}", string(label)) for own, label in intake.respellings.items()]
    return case(*merges, *respelled, otherwise=text)
