"""Settings as the parameters of a link, and back. `docs/app.md` lists them.

Only what differs from the default is written. For a private table that is positions, ranks and settings: never a
name or a value.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from criteria.settings import BAD_TEXT, Context, Setting, declared


def parameters(holder: type) -> dict[str, Setting]:
    """By their names in a link, in the order to apply them."""
    return {one.link: one for one in declared(holder).values() if one.link}


def write_link(value: Any, default: Any, table: Context) -> dict[str, str]:
    differing = (one for one in parameters(value.__class__).values() if one.of(value) != one.of(default))
    return {one.link: one.write(one.of(value), table) for one in differing}


def read_link(
    holder: type, texts: Mapping[str, str], table: Context, rejected: list[str]
) -> Iterator[tuple[Setting, Any]]:
    """Each setting that the link gives, with its value. Parameters that cannot be read are added to `rejected`."""
    for name, one in parameters(holder).items():
        if name in texts:
            try:
                value = one.read(texts[name], table)
            except BAD_TEXT:
                rejected.append(name)
            else:
                yield one, value
