"""Seeded files whose cells are written as people write them."""

import csv
import io
import random
import unicodedata
from datetime import datetime, timedelta


def _moment(draw):
    return datetime(1999, 12, 1) + timedelta(days=draw.randrange(500), seconds=draw.randrange(86_400))


def _dated(*patterns):
    return lambda draw: _moment(draw).strftime(draw.choice(patterns))


def _one_of(*cells):
    return lambda draw: draw.choice(cells)


def _european(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


def _amount(draw):
    return draw.uniform(-3, 9) * 10 ** draw.randrange(7)


def _ledger(draw):
    amount = _amount(draw)
    return draw.choice(["(${:,.2f})", "${:,.2f}-", "-${:,.2f}"] if amount < 0 else ["${:,.2f}"]).format(abs(amount))


def _clock(draw):
    return f"{draw.randrange(60):02}:{draw.randrange(60):02}"


COLUMNS = {
    "plain": lambda draw: repr(round(_amount(draw), draw.randrange(5))),
    "exponents": lambda draw: draw.choice(["{:e}", "{:+.2E}", "{:.3f}", "{:.1f}", "inf", "-Inf"]).format(_amount(draw)),
    "dollars": lambda draw: f"${_amount(draw):,.2f}",
    "euros": lambda draw: f"{_european(_amount(draw))}\u00a0€",
    "decimal commas": lambda draw: _european(_amount(draw)),
    "spaced": lambda draw: f"{_amount(draw):,.1f}".replace(",", draw.choice(" \u202f'’")).replace("-", "−"),
    "lakhs": lambda draw: f"Rs. {draw.randrange(1, 99)},{draw.randrange(10, 99)},{draw.randrange(100, 999)}",
    "ledger": _ledger,
    "multiples": lambda draw: f"{draw.randrange(1, 9000) / 10}{draw.choice(['', 'K', 'k', 'M', 'bn'])}",
    "per cent": lambda draw: f"{draw.randrange(1000) / 10}%",
    "units": lambda draw: f"{draw.randrange(400, 1200) / 10} kg",
    "coded": lambda draw: draw.choice([-999, *[draw.randrange(18, 90)] * 5]),
    "iso": _dated("%Y-%m-%d"),
    "stamps": _dated("%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S.25", "%Y/%m/%d %H:%M"),
    "zones": _dated(*(f"%Y-%m-%d %H:%M:%S{zone}" for zone in ["Z", "+05:30", "-0800", " EST", " GMT+2", "-03"])),
    "month first": _dated("%m/%d/%Y", "%m/%d/%y", "%m/%d/%Y %I:%M %p"),
    "day first": _dated("%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y %H:%M"),
    "month names": _dated("%d %b %Y", "%B %d, %Y", "%a, %d %b %Y %H:%M:%S GMT", "%d-%b-%y", "%Y-%b-%d", "%b %dth %Y"),
    "months": _dated("%Y-%m", "%B %Y"),
    "times": _dated("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S a.m."),
    "pointed times": _dated("%H.%M.%S"),
    "durations": lambda draw: f"{draw.choice(['', '-', '1 day, ', '3 days '])}{draw.randrange(40)}:{_clock(draw)}",
    "laps": lambda draw: f"{_clock(draw)}.{draw.randrange(10)}",
    "worded": lambda draw: draw.choice(["{}h {}m", "PT{}H{}M", "{} days, {} hrs", "{}min {}.5s", "P{}DT{}H"]).format(
        draw.randrange(9), draw.randrange(50)
    ),
    "truth": _one_of("true", "TRUE", "False", "false"),
    "regions": _one_of("north", "North", "NORTH ", " south", "South.", "New York", "NewYork", "it's", 'a "b"', "None"),
    "accents": _one_of("Été", "ÉTÉ", unicodedata.normalize("NFD", "été"), "Москва", "МОСКВА", "Straße", "東京"),
    "codes": _one_of("AA", "Aa", "aa", "01", "1", "2024.10", "2024.1", "50%_", "C:\\new"),
}
NEW_CELLS = {
    "regions": ["nORTH", "new  york.", "SOUTH", "East", "IT'S", "New\u00a0York"],
    "accents": ["éTÉ", "москва", "STRASSE", "Ete"],
    "codes": ["aA", "1.0", "001", "c:\\NEW"],
}
STRAYS = [
    *["1.2.3", "12,34", "1-2", "--5", "1e", "e5", "1e5.5", "0,123", "1,2345", ",123", "5.", "(5.)", "-(5)", "1e3K"],
    *["$", "$$5", "5 apples", "%", "_", "\\", "(", ")", "()", "+", "1,,000", "1,000.", "1.000,5.5", "-.5", "5e-+3"],
    *["- 5", "$- 5", "-$ 5", "$-$5", "5$$", "$5$", "( $5 )", "$(5)", "(5$)", "5-$", "$5.", "$1e3", "１２３．５", "5 K"],
    *["31/02/2020", "2021-02-29", "13/13/2020", "1/2/345", "0000-01-01", "2020-01-01 25:00", "2020-01-01 10:61"],
    *["2020-01-01 x", "32 Jan 2020", "1 Foo 2020", "10:5", "10:30:5", "1:30 xm", "h", "5x", "1.5h", "99:99", ":30"],
]
"""Nearly values. They are for a second file, since so many would make a column of the first one text."""


def untidy_file(names, seed, rows=150, strays=False):
    """With a column `id` to sort by, and a target `y` that is random, so that a tree asks about every cell."""
    draw, output = random.Random(seed), io.StringIO()
    writer = csv.writer(output)
    writer.writerow(["id", *names, "y"])

    def cell(name, row):
        odd = [*NEW_CELLS.get(name, []), *STRAYS] if strays else []
        if row < len(odd):
            return odd[row]
        if draw.random() < 0.1:
            return draw.choice(["", " ", "?", "#N/A", "NA"])
        return draw.choice(["{}", "{}", "{}", " {}\t", "{}\u00a0"]).format(COLUMNS[name](draw))

    writer.writerows([row, *(cell(name, row) for name in names), draw.choice("abc")] for row in range(rows))
    return output.getvalue().encode()
