"""How much Splitscope accepts. Each limit is a setting: `SPLITSCOPE_MAX_ROWS=5000000`, for example."""

import os
from dataclasses import dataclass, fields

from criteria.errors import InputError

MB = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Limits:
    upload_mb: int = 200
    unpacked_mb: int = 1024
    rows: int = 2_000_000
    columns: int = 5_000
    cells: int = 50_000_000
    classes: int = 100
    cache_mb: int = 2048
    jobs: int = 2


def limits() -> Limits:
    """The limits in force."""
    chosen = {}
    for field in fields(Limits):
        variable = f"SPLITSCOPE_MAX_{field.name.upper()}"
        if text := os.environ.get(variable, "").strip():
            if not text.isdecimal() or int(text) < 1:
                raise InputError(f"{variable} is {text!r}. Set it to a whole number above 0.")
            chosen[field.name] = int(text)
    return Limits(**chosen)
