"""The painter's files as text, for hosts that take one script and one style sheet."""

import functools
import re
from pathlib import Path

_FOLDER = Path(__file__).with_name("js")
_IMPORT = re.compile(r'^import [^;]*? from "\./([\w.]+)";\n', re.MULTILINE)
_ASIDE = re.compile(r"(?ms)^ *(?://[^\n]*|/\*\*.*?\*/)\n|^ +")


def _in_order(name: str, found: dict[str, str]) -> dict[str, str]:
    if name not in found:
        source = (_FOLDER / name).read_text(encoding="utf-8")
        for imported in _IMPORT.findall(source):
            _in_order(imported, found)
        found[name] = _IMPORT.sub("", source)
    return found


@functools.cache
def script(name: str = "explorer.js") -> str:
    """A module after those that it imports, as one module. No two of them may declare the same name."""
    return _ASIDE.sub("", "\n".join(_in_order(name, {}).values()))


@functools.cache
def style() -> str:
    """It builds on `criteria.figures.markup.STYLE`."""
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(_FOLDER.glob("*.css")))
