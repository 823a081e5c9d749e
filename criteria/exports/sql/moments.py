"""`DateForm` and `SpanForm` in SQL. They are worked out by arithmetic, so the session's time zone has no say."""

from criteria.exports.sql.dialects import strings
from criteria.exports.sql.steps import DIGITS, LETTERS, OTHER_SPACES, Chain, case, count, double
from criteria.reading.dates import MONTHS, ZONES, DateForm, SpanForm

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTH_ENDINGS = ("", "uary", "ruary", "ch", "il", "e", "y", "ust", "t", "tember", "ober", "ember")
_ORDINALS = ("st", "nd", "rd", "th")
_BETWEEN = f"{LETTERS} -/.,年月"
_SHORT, _YEAR = "length({}) IN (1, 2)".format, "length({}) IN (2, 4)".format
_MARKS = "w0 = '' AND w1 IN ('-', '/', '.') AND w2 IN ('-', '/', '.')"
_IS_MONTH = "{} BETWEEN 1 AND 12".format
# A date is words and numbers in turn: w0 n1 w1 n2 w2 n3. For each layout: whether it fits, and then its year, month
# and day, and the text that follows them.
_DAYS = {
    "ymd": (
        "w0 = '' AND w1 IN ('-', '/', '.', '年') AND w2 IN ('-', '/', '.', '月')"
        f" AND length(n1) = 4 AND {_SHORT('n2')} AND {_SHORT('n3')}",
        ("n1", count("n2"), "n3", "ltrim(rest, '日')"),
    ),
    "mdy": (
        f"{_MARKS} AND {_SHORT('n1')} AND {_SHORT('n2')} AND {_YEAR('n3')} AND {_IS_MONTH(count('n1'))}",
        ("n3", count("n1"), "n2", "rest"),
    ),
    "dmy": (
        f"{_MARKS} AND {_SHORT('n1')} AND {_SHORT('n2')} AND {_YEAR('n3')} AND {_IS_MONTH(count('n2'))}",
        ("n3", count("n2"), "n1", "rest"),
    ),
    "d month y": (f"w0 = '' AND named > 0 AND {_SHORT('n1')} AND {_YEAR('n2')}", ("n2", "named", "n1", "after2")),
    "month d y": (
        f"w0 <> '' AND named > 0 AND {_SHORT('n1')} AND rtrim(w1, ' -/.,') IN {strings(['', *_ORDINALS])}"
        f" AND {_YEAR('n2')}",
        ("n2", "named", "n1", "after2"),
    ),
    "y month d": (f"w0 = '' AND named > 0 AND length(n1) = 4 AND {_SHORT('n2')}", ("n1", "named", "n2", "after2")),
    "ym": (
        "txt = n1 || '-' || n2 AND length(n1) = 4 AND substr(n1, 1, 2) IN ('19', '20') AND length(n2) = 2",
        ("n1", count("n2"), "'1'", "''"),
    ),
    "month y": ("txt = w0 || n1 AND named > 0 AND length(n1) = 4", ("n1", "named", "'1'", "''")),
    "yyyymmdd": (
        "txt = n1 AND length(n1) = 8",
        ("substr(n1, 1, 4)", count("substr(n1, 5, 2)"), "substr(n1, 7)", "''"),
    ),
}
_MONTH_DAYS = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_UNITS = {
    86_400: ("d", "day", "days", "dt"),
    3600: ("h", "hr", "hrs", "hour", "hours"),
    60: ("m", "min", "mins", "minute", "minutes"),
    1: ("s", "sec", "secs", "second", "seconds"),
}


def _under_sixty(digits: str) -> str:
    return f"length({digits}) = 2 AND {count(digits)} < 60"


_MINUTES = f"hh <> '' AND c1 = ':' AND {_under_sixty('mi')}"
_FRACTION = "(mark = '' OR length(mark) = 1 AND frac <> '')"
_SECONDS = f"(c2 || mark = '' OR c2 = ':' AND {_under_sixty('ss')} AND {_FRACTION})"
_CLOCK = f"{_MINUTES} AND {_SECONDS} AND length(hh) <= 2 AND {count('hh')} <= 24"
_SECONDS_PAST = count("ss || '.' || frac || '0'")
_TIME = f"(hrs * 60 + {count('mi')}) * 60 + {_SECONDS_PAST}"


def _lowered(steps: Chain) -> None:
    steps.replace("txt", "lower(txt)", [(space, " ") for space in OTHER_SPACES])


def _take_clock(steps: Chain) -> None:
    """Leaves `hrs` on a 24-hour clock, and in `words` the letters after any AM or PM."""
    parts = {"hh": DIGITS, "c1": ":", "mi": DIGITS, "c2": ":", "ss": DIGITS, "mark": ".,", "frac": DIGITS}
    for name, characters in (parts | {"words": f"{LETTERS} ."}).items():
        steps.take(name, characters)
    steps.replace("words", "words", [(" ", ""), (".", "")])
    hour = count("hh")
    twelve = case((f"{hour} >= 24", f"{hour} - 24"), (f"{hour} >= 12", f"{hour} - 12"), otherwise=hour)
    steps.then(
        hrs=case(("words LIKE 'am%'", twelve), ("words LIKE 'pm%'", f"{twelve} + 12"), otherwise=hour),
        half=case(("substr(words, 1, 2) IN ('am', 'pm')", "1"), otherwise="0"),
    )
    steps.then(words="substr(words, 2 * half + 1)")


def date_value(steps: Chain, form: DateForm) -> str:
    """In microseconds since 1970."""
    _lowered(steps)
    _take_day(steps, form.layouts)
    starts = ("rest LIKE 't%'", "substr(rest, 2)"), ("rest LIKE ' %' OR rest LIKE ', %'", "ltrim(substr(rest, 2))")
    steps.then(rest=case(("rest = ''", "'0:00'"), *starts))
    _take_clock(steps)
    steps.then(side="substr(rest, 1, 1)", rest="replace(substr(rest, 2), ':', '')")
    steps.take("shift", DIGITS)
    steps.then(shift=case(("length(shift) <= 2", "shift || '00'"), otherwise="shift"))
    steps.then(zh=count("substr(shift, 1, length(shift) - 2)"), zm=count("substr(shift, length(shift) - 1)"))
    zone = " ".join(f"WHEN '{name}' THEN {hours}" for name, hours in {"": 0, **ZONES}.items())
    offset = f"CASE words {zone} END * 60 + CASE side WHEN '-' THEN -1 ELSE 1 END * (zh * 60 + zm)"
    has_zone = "(side = '' OR side IN ('-', '+') AND length(shift) IN (3, 4) AND zh < 20 AND zm < 60)"
    moment = f"(days * 86400 - ({offset}) * 60) * 1000000 + round(({_TIME}) * 1000000)"
    return case((f"{_CLOCK} AND {has_zone} AND rest = ''", moment))


def _take_day(steps: Chain, layouts: tuple[str, ...]) -> None:
    """Leaves `days` since 1970, or NULL for a date that is none."""
    after_word = f"ltrim(ltrim(txt, '{LETTERS}'), ', ')"
    steps.then(rest=case((f"substr(txt, 1, 3) IN {strings(_WEEKDAYS)}", after_word), otherwise="txt"))
    for name, characters in {"w0": _BETWEEN, "n1": DIGITS, "w1": _BETWEEN, "n2": DIGITS}.items():
        steps.take(name, characters)
    steps.take("w2", _BETWEEN)
    steps.then(after2="w2 || rest")
    steps.take("n3", DIGITS)
    if any("month" in layout for layout in layouts):
        _name_month(steps)
    steps.then(layout=case(*((_DAYS[layout][0], str(at)) for at, layout in enumerate(layouts))))
    parts = zip(*(_DAYS[layout][1] for layout in layouts), strict=True)
    chosen = (f"CASE layout {' '.join(f'WHEN {at} THEN {sql}' for at, sql in enumerate(part))} END" for part in parts)
    year, month, day, rest = chosen
    steps.then(yr=year, mo=f"CAST({month} AS INTEGER)", dy=f"CAST({day} AS INTEGER)", rest=rest)
    whole = "CAST(yr AS INTEGER)"
    steps.then(yr=case(("length(yr) = 2", f"({whole} + 31) % 100 + 1969"), otherwise=whole))
    steps.then(leap=case(("yr % 4 = 0 AND (yr % 100 <> 0 OR yr % 400 = 0)", "1"), otherwise="0"), past="yr - 1")
    firsts = [f"{sum(_MONTH_DAYS[:at])}{' + leap' if at > 1 else ''}" for at in range(12)]
    lengths = [f"{days}{' + leap' if at == 1 else ''}" for at, days in enumerate(_MONTH_DAYS)]
    # Each division leaves no remainder, because databases differ in what they do with one.
    years = "365 * past + (past - past % 4) / 4 - (past - past % 100) / 100 + (past - past % 400) / 400"
    days = double(f"{years} + {_by_month(firsts)} + dy - 719163")
    steps.then(days=case((f"yr > 0 AND dy BETWEEN 1 AND {_by_month(lengths)}", days)))


def _by_month(values: list[str]) -> str:
    return f"CASE mo {' '.join(f'WHEN {month} THEN {sql}' for month, sql in enumerate(values, start=1))} END"


def _name_month(steps: Chain) -> None:
    after_day = case((f"substr(w1, 1, 2) IN {strings(_ORDINALS)}", "substr(w1, 3)"), otherwise="w1")
    steps.then(word=f"trim(CASE WHEN w0 = '' THEN {after_day} ELSE w0 END, ' -/.,')")
    months = " ".join(f"WHEN '{name}' THEN {month}" for month, name in enumerate(MONTHS, start=1))
    steps.then(named=case((f"substr(word, 4) IN {strings(_MONTH_ENDINGS)}", f"CASE substr(word, 1, 3) {months} END")))


def span_value(steps: Chain, form: SpanForm) -> str:
    """In seconds."""
    _lowered(steps)
    if "words" in form.layouts:
        _add_up_words(steps)
    steps.then(rest="txt")
    steps.take("minus", "-")
    days = "rest LIKE '% day %' OR rest LIKE '% days %' OR rest LIKE '% day, %' OR rest LIKE '% days, %'"
    # A time with no days is given 0 of them, and a time with points is given colons.
    pointed = "substr(txt, 1, 2) || ':' || substr(txt, 4, 2) || ':' || substr(txt, 7)"
    steps.then(dated=case((days, "1"), otherwise="0"), pointed=case(("txt LIKE '__.__.__%'", "1"), otherwise="0"))
    steps.then(
        rest=case(("dated = 1", "rest"), ("pointed = 1", f"'0 day ' || {pointed}"), otherwise="'0 day ' || rest")
    )
    steps.take("dy", DIGITS)
    steps.take("gap", " days,")
    _take_clock(steps)
    bare, ends = "dated = 0 AND minus = ''", "half = 0 AND pointed = 0 AND length(minus) < 2"
    layouts = {
        "clock": (f"{bare} AND pointed = 0 AND {_CLOCK}", _TIME),
        "h.m.s": (f"{bare} AND pointed = 1 AND half = 0 AND {_CLOCK} AND hrs < 24", _TIME),
        "h:m:s": (f"{ends} AND dy <> '' AND {_MINUTES} AND {_SECONDS}", f"{count('dy')} * 86400 + {_TIME}"),
        "m:s": (
            f"{ends} AND dated = 0 AND c2 = '' AND {_MINUTES} AND {_FRACTION}",
            "hrs * 60 + " + count("mi || '.' || frac || '0'"),
        ),
    }
    branches = [layouts[name] for name in form.layouts if name in layouts]
    ended = [(f"words || rest = '' AND gap LIKE ' day% ' AND {fits}", value) for fits, value in branches]
    seconds = case(*ended, otherwise="worded" if "words" in form.layouts else "")
    return f"CASE minus WHEN '' THEN 1 ELSE -1 END * round({seconds} * 1000000) / 1000000"


def _add_up_words(steps: Chain) -> None:
    """Leaves in `worded` the seconds of a cell such as `1h 30m` or `PT2H`."""
    starts = ("txt LIKE 'pt%'", "substr(txt, 3)"), ("txt LIKE 'p%' OR txt LIKE 't%'", "substr(txt, 2)")
    steps.then(rest=case(*starts, otherwise="txt"), worded=double("0"), found="0")
    for seconds, names in _UNITS.items():
        steps.then(previous="rest")
        steps.take("amount", f"{DIGITS}." if seconds == 1 else DIGITS)
        steps.then(rest="ltrim(rest)")
        steps.take("unit", LETTERS)
        is_number = "amount <> '' AND trim(amount, '.') = amount AND amount NOT LIKE '%.%.%'"
        fits = f"unit IN {strings(names)} AND {is_number}"
        steps.then(
            worded=case((fits, f"worded + {double('amount')} * {seconds}"), otherwise="worded"),
            found=case((fits, "1"), otherwise="found"),
            rest=case((fits, "ltrim(rest, ', ')" if "day" in names else "ltrim(rest)"), otherwise="previous"),
        )
    steps.then(worded=case(("found = 1 AND rest = ''", "worded")))
