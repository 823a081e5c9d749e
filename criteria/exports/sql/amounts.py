"""`NumberForm` in SQL. A cell's `shape` has 9 for each digit, a point as its decimal mark, and commas in between."""

import math
import unicodedata

from criteria.exports.sql.dialects import Dialect, number, string
from criteria.exports.sql.steps import DIGITS, OTHER_SPACES, Chain, case, double
from criteria.reading.numbers import MULTIPLES, NumberForm

_WIDE = "０１２３４５６７８９．，－＋"
_PLAINER = [("−", "-"), ("–", "-"), *((one, unicodedata.normalize("NFKC", one)) for one in OTHER_SPACES + _WIDE)]
_DECIMAL = "replace(shape, '9', '') IN ('', '.') AND (shape LIKE '%9' OR shape LIKE '%9.' AND bare = 1)"
_EXPONENT = "replace(replace(replace(shape, 'e-9', 'e9'), 'e+9', 'e9'), '9', '') IN ('e', '.e') AND shape LIKE '%9%e%9'"
_WHOLE = "CASE WHEN shape LIKE '%.%9' THEN rtrim(shape, '9') ELSE shape || '.' END"
# In thousands, or in lakhs and crores.
_GROUPED = (
    "ltrim(whole, '9,') = '.' AND shape LIKE '9%' AND body NOT LIKE '0%'"
    f" AND ('{'999,' * 6}999.' LIKE '%' || whole OR '{'99,' * 6}999.' LIKE '%' || whole)"
)


def number_value(steps: Chain, form: NumberForm) -> str:
    steps.replace("txt", "txt", _PLAINER, unless=f"ltrim(txt, '{DIGITS}.,-') = ''")
    _undress(steps, form)
    steps.replace("body", "lower(body)", _marks(form.decimal))
    if steps.dialect.translates:
        steps.then(shape=f"translate(body, '{DIGITS}', '{'9' * 10}')")
    else:
        steps.replace("shape", "body", [(digit, "9") for digit in DIGITS[:-1]])
    steps.then(whole=_WHOLE)
    value = double("replace(body, ',', '') || power" if form.multiples else "replace(body, ',', '')")
    return "sgn * " + case(
        (_DECIMAL, value),
        (_GROUPED, value),
        (f"bare = 1 AND {_EXPONENT}", double("body")),
        ("bare = 1 AND body IN ('inf', 'infinity')", number(math.inf)),
    )


def stored_or(read: str, column: str, form: NumberForm, dialect: Dialect) -> str:
    """The number that a column of numbers holds, where that may not be the one that is `read` from its text."""
    text = f"CAST({column} AS TEXT)"
    if form.decimal == ",":  # a stored number's text has a point, whatever the file had
        is_stored = f"NOT {dialect.is_text.format(column)} AND lower({text}) <> 'nan'"
        return case((is_stored, double(column if dialect.shortens_floats else text)), otherwise=read)
    if dialect.shortens_floats:
        return case((f"{text} = CAST({read} AS TEXT)", double(column)), otherwise=read)
    return read


def _marks(decimal: str) -> list[tuple[str, str]]:
    groups = [(mark, ",") for mark in " '’"]
    if decimal == ",":
        return [(".", " "), (",", "."), *groups]
    return groups if decimal == "." else [(",", "."), *groups]


def _undress(steps: Chain, form: NumberForm) -> None:
    """Leaves the digits and marks in `body`, 1 or -1 in `sgn`, and in `bare` whether it wore no more than a minus."""
    spelled = {*form.signs, *(unicodedata.normalize("NFKC", sign) for sign in form.signs)}
    if signs := sorted(spelled, key=lambda sign: (-len(sign), sign)):
        _drop_signs_and_minus(steps, signs, form.accounting)
    else:
        steps.then(**_without_minus("txt", "ltrim(substr(txt, 2))", form.accounting))
    if form.multiples:
        powers = ((_ends_in("body", end), f"'e{power}'") for end, power in MULTIPLES.items())
        steps.then(power=case(*powers, otherwise="''"), body=_without_end([*MULTIPLES], "body"))
    steps.then(bare=case(("txt = body OR txt = '-' || body OR txt = '+' || body", "1"), otherwise="0"))


def _without_minus(name: str, after_it: str, accounting: bool) -> dict[str, str]:
    bodies, negative = [(_starts_with_minus_or_plus(name), after_it)], f"{name} LIKE '-%'"
    if accounting:
        bodies.append((f"{name} LIKE '(%)'", f"trim(substr({name}, 2, length({name}) - 2))"))
        bodies.append((f"{name} LIKE '%-'", f"substr({name}, 1, length({name}) - 1)"))
        negative += f" OR {name} LIKE '(%)' OR {name} LIKE '%-'"
    return {"body": case(*bodies, otherwise=name), "sgn": case((negative, "-1"), otherwise="1")}


def _drop_signs_and_minus(steps: Chain, signs: list[str], accounting: bool) -> None:
    """A currency or a unit may stand outside or inside brackets, and on one side of a minus."""
    steps.then(body=_without_start(signs, "txt"))
    steps.then(body=_without_end(signs, "body"), led=case(("body = txt", "0"), otherwise="1"))
    after_minus = case(("led = 1", "substr(body, 2)"), otherwise="ltrim(substr(body, 2))")
    inside = case(("body LIKE '(%)'", "2"), (f"{_starts_with_minus_or_plus('body')} AND led = 0", "1"), otherwise="0")
    steps.then(**_without_minus("body", after_minus, accounting), inside=inside)
    steps.then(body=case(("inside > 0", _without_start(signs, "body")), otherwise="body"))
    if accounting:
        steps.then(body=case(("inside = 2", _without_end(signs, "body")), otherwise="body"))


def _starts_with_minus_or_plus(name: str) -> str:
    return f"substr({name}, 1, 1) IN ('-', '+')"


def _ends_in(name: str, end: str) -> str:
    return f"substr({name}, length({name}) - {len(end) - 1}) = {string(end)}"


def _without_start(starts: list[str], name: str) -> str:
    cuts = [
        (f"substr({name}, 1, {len(one)}) = {string(one)}", f"ltrim(substr({name}, {len(one) + 1}))") for one in starts
    ]
    return case(*cuts, otherwise=name)


def _without_end(ends: list[str], name: str) -> str:
    cuts = [(_ends_in(name, end), f"rtrim(substr({name}, 1, length({name}) - {len(end)}))") for end in ends]
    return case(*cuts, otherwise=name)
