"""The painter's files as text, for hosts that take one script and one style sheet."""

import functools
import re
from pathlib import Path

_FOLDER = Path(__file__).with_name("js")
_IMPORT = re.compile(r'^import [^;]*? from "[\w./]*/(\w+\.js)";\n', re.MULTILINE)
_ASIDE = re.compile(r"(?ms)^ *//[^\n]*\n|/\*\*.*?\*/|^ +")


def _after_its_imports(source: str, folder: Path, seen: set[str]) -> str:
    before = ""
    for name in _IMPORT.findall(source):
        if name not in seen:
            seen.add(name)
            before += _after_its_imports((folder / name).read_text(encoding="utf-8"), folder, seen)
    return before + _IMPORT.sub("", source)


def linked(source: str = 'import { Explorer } from "./explorer.js";\n', folder: Path = _FOLDER) -> str:
    """A host's module after those of the folder that it imports, as one module. No two may declare the same name."""
    return _ASIDE.sub("", _after_its_imports(source, folder, set()))


@functools.cache
def style() -> str:
    """It builds on `criteria.figures.markup.STYLE`."""
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(_FOLDER.glob("*.css")))
