"""How numbers, labels and lists are written, in plain text and in LaTeX."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import TypeVar

Item = TypeVar("Item")
Label = str | bool | int | float
Real = float | Fraction

_LONGEST_DENOMINATOR = 999


def rounded(value: Real, digits: int = 3, *, spread: float = 0.0) -> str:
    """A measured value, with at least `digits` significant digits: 0.125, 0.0640, 1,523.

    `spread` is how much such values vary. Where that is little beside their size, more digits tell them apart.
    """
    value = float(value)
    if value == 0:
        return "0"
    if not math.isfinite(value) or not 1e-6 <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    leading = math.floor(math.log10(abs(value)))
    decimals = digits - 1 - leading if leading < 0 else digits - leading
    if spread > 0:
        decimals = max(decimals, min(1 - math.floor(math.log10(spread)), 14 - leading))
    return f"{value:,.{max(decimals, 0)}f}"


def exact(value: float) -> str:
    """The shortest text that reads back as this very float."""
    return repr(float(value) + 0.0).removesuffix(".0")


def amount(value: Real) -> str:
    """A count, which weights can make fractional."""
    value = float(value)
    return f"{value:,.0f}" if math.isclose(value, round(value), rel_tol=1e-12) else rounded(value)


def percent(share: float) -> str:
    """A share; only all and nothing are written as 100% and 0%."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share:.1%}".replace(".0%", "%")


def label_text(label: Label) -> str:
    return exact(label) if isinstance(label, float) else str(label)


def plural(count: float, noun: str, nouns: str = "") -> str:
    return f"{amount(count)} {noun if count == 1 else nouns or noun + 's'}"


def abridged(items: Iterable[str], most: int | None) -> list[str]:
    """Past `most` items, the rest become one: `7 more`."""
    words = list(items)
    return [*words[:most], f"{len(words) - most:,} more"] if most is not None and len(words) > most + 1 else words


def spelled(items: Sequence[Item], spell: Callable[[Item], str], most: int | None) -> list[str]:
    """Words for `abridged` or `listed`. Those that it will only count stay blank, since they may be a million."""
    shown = items if most is None else items[: most + 1]
    return [*map(spell, shown), *[""] * (len(items) - len(shown))]


def listed(items: Iterable[str], last: str = "and", most: int | None = None) -> str:
    """`a, b and c`."""
    words = abridged(items, most)
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def printable(text: str) -> str:
    """With spaces for line breaks and control characters."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else " " for character in text)


def shortened(text: str, most: int) -> str:
    """The middle goes, because long names often differ only at their end."""
    return text if len(text) <= most else f"{text[: most - most // 3 - 1]}…{text[-(most // 3) :]}"


def _tex(text: str) -> str:
    mantissa, _, exponent = text.replace(",", "{,}").partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa


def tex_number(value: Real) -> str:
    """A value inside a working: one digit more than results have, so that the working adds up."""
    return _tex(amount(value) if value == round(value) else rounded(value, 4))


def tex_ratio(part: Real, whole: Real) -> str:
    """Unreduced, so that the counts can be found in it."""
    return rf"\frac{{{tex_number(part)}}}{{{tex_number(whole)}}}"


def is_short_fraction(value: Real) -> bool:
    return isinstance(value, Fraction) and 1 < value.denominator <= _LONGEST_DENOMINATOR


def tex_value(value: Real) -> str:
    """The exact fraction where it is short, and a decimal otherwise."""
    return tex_ratio(*value.as_integer_ratio()) if is_short_fraction(value) else tex_number(value)


def tex_result(value: Real) -> str:
    """The end of a line of working, from its equals sign on."""
    decimal = amount(value) if value == round(value) else rounded(value)
    sign = "=" if math.isclose(float(decimal.replace(",", "")), value, rel_tol=1e-12) else r"\approx"
    fraction = f"= {tex_value(value)} " if is_short_fraction(value) else ""
    return f"{fraction}{sign} {_tex(decimal)}"


def tex_sum(terms: Sequence[str], sign: str = "+", most: int = 16) -> str:
    """Terms joined by a sign, with dots for the middle of a very long sum."""
    shown = terms if len(terms) <= most else [*terms[: most - 2], r"\cdots", terms[-1]]
    return f" {sign} ".join(shown)
