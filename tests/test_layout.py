"""Rules of the design that import-linter cannot state."""

import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCES = {
    path.relative_to(ROOT): ast.parse(path.read_text(encoding="utf-8"))
    for folder in ("criteria", "ui", "pages")
    for path in ROOT.glob(f"{folder}/**/*.py")
}


def repeated(names):
    return [name for name, count in Counter(names).items() if count > 1]


def test_no_two_modules_or_classes_share_a_name():
    assert not repeated(path.stem for path in SOURCES if path.stem != "__init__" and path.parts[0] != "pages")
    assert not repeated(
        node.name for source in SOURCES.values() for node in source.body if isinstance(node, ast.ClassDef)
    )


def test_a_trees_flat_arrays_stay_inside_its_package():
    def reaches_in(node):
        return isinstance(node, ast.Attribute) and node.attr == "flat" and "tree" in ast.unparse(node.value)

    outside = {path: source for path, source in SOURCES.items() if path.parent != Path("criteria/tree")}
    assert len(outside) > 100
    assert not [path for path, source in outside.items() if any(map(reaches_in, ast.walk(source)))]
