"""A tree as a Python module that needs only the standard library, and reads cells as the app does."""

import ast
import inspect
import math
import re
import textwrap
import unicodedata
from collections import defaultdict

from criteria.dataset.features import Feature, date_text
from criteria.exports import standalone
from criteria.exports.intake import Intake, intakes
from criteria.exports.leaves import Language, leaves_in_order, variables
from criteria.exports.origin import Origin
from criteria.formats import Label, exact, label_text
from criteria.reading.dates import LAYOUTS, SPANS, DateForm, SpanForm
from criteria.reading.numbers import NumberForm
from criteria.tree.tree import Tree

_ABOUT = '''"""A decision tree, exported by Splitscope.

A row maps column names to cells: text as `csv.DictReader` gives it, or values as pandas holds them.
"""'''
_DETAILS = '''def predict(row):
    """The prediction for one row."""
    return LEAVES[leaf(row)][0]'''
_PROBABILITIES = '''def probabilities(row):
    """Each class's share of the row's leaf."""
    return dict(zip(CLASSES, LEAVES[leaf(row)][1]))'''
_COPY = re.compile(r"(.*) \((\d+)\)")


def python_module(tree: Tree, details: bool, origin: Origin) -> str:
    patterns, names, columns = dict[str, str](), variables(tree), intakes(tree)
    as_text = {one.feature.name for one in columns if not one.reading.form}

    def level(feature: Feature, label: Label) -> str:
        return _literal(label_text(label) if feature.name in as_text else label)

    leaves = list(leaves_in_order(tree))
    *conditions, _ = Language(level, _threshold, str, "None", "{{{}}}", False).conditions(tree, names)
    *answers, last = range(1, len(leaves) + 1) if details else (_literal(leaf.prediction) for leaf in leaves)
    name, gives = ("leaf", "number of the leaf") if details else ("predict", "prediction")
    lines = [f"def {name}(row):", f'    """The {gives} for one row."""', *_copy_checks(tree, origin)]
    lines += [f"    {names[one.feature.name]} = {_value(one, patterns)}" for one in columns]
    reading = "\n".join(lines)
    lines += [f"    if {test}:\n        return {answer}" for test, answer in zip(conditions, answers, strict=True)]
    imports, constants, helpers = _needed(reading)
    constants += [f"{constant} = {source}" for source, constant in patterns.items()]
    advice = origin.expectations(list(names))
    comment = "\n".join(f"# {line}" for sentence in advice for line in textwrap.wrap(sentence, 110))
    top = "\n\n".join(filter(None, [_ABOUT, comment, "\n".join(imports), "\n".join(constants)]))
    own = "\n".join([*lines, f"    return {last}"])
    return "\n\n\n".join([top, own, *(_details(tree) if details else ()), *helpers]) + "\n"


def _literal(label: Label) -> str:
    return f"float('{label}')" if isinstance(label, float) and math.isinf(label) else repr(label)


def _threshold(feature: Feature, value: float) -> str:
    return repr(date_text(value)) if feature.kind == "date" else exact(value)


def _details(tree: Tree) -> list[str]:
    rows = []
    for number, leaf in enumerate(leaves_in_order(tree), start=1):
        shares = tree.shares[leaf.id].tolist() if tree.classes else ""
        rows.append(f"    {number}: ({_literal(leaf.prediction)}, {shares}),\n")
    table = f"LEAVES = {{\n{''.join(rows)}}}"
    if not tree.classes:
        return [_DETAILS, table]
    return [_DETAILS, _PROBABILITIES, f"CLASSES = [{', '.join(map(_literal, tree.classes))}]\n{table}"]


def _other_names(name: str) -> list[str]:
    """pandas calls the second of two columns `score.1` where the reader calls it `score (2)`."""
    copy = _COPY.fullmatch(name)
    return [f"{copy[1]}.{int(copy[2]) - 1}"] if copy else []


def _cell(name: str) -> str:
    return f"_cell(row, {', '.join(map(repr, [name, *_other_names(name)]))})"


def _copy_checks(tree: Tree, origin: Origin) -> list[str]:
    """Of two columns with one name `csv.DictReader` keeps the last, which must not pass for the first."""
    names = origin.names or [one.name for one in tree.features if one.reading]
    doubtful = (one.name for one in tree.used_features if one.name not in origin.written)
    copies = (f"{name} (2)" for name in doubtful if f"{name} (2)" in names)
    return [f"    {_cell(name)}  # fails unless the columns of this name were told apart" for name in copies]


def _value(intake: Intake, patterns: dict[str, str]) -> str:
    """The call that reads a column. The long patterns that it needs are added to `patterns`, with their names."""
    reading, form, cell = intake.reading, intake.reading.form, _cell(intake.feature.name)

    def shared(kind: str, *values: object) -> str:
        source = "(\n" + "".join(f"    {value!r},\n" for value in values) + ")"
        return "*" + patterns.setdefault(source, f"{kind}_{len(patterns) + 1}")

    if form is None:
        return f"_label({cell}, {shared('LABELS', reading.trim, reading.missing)}, {_spellings(intake)})"
    if isinstance(form, NumberForm):
        number = f"_number({cell}, {shared('NUMBERS', form.decimal, form.plain, form.dressed, _signs(form))})"
        return f"_unless({number}, {reading.codes!r})" if reading.codes else number
    if isinstance(form, DateForm) and form.declared:
        return f"_declared_date({cell}, {form.declared!r})"
    if isinstance(form, DateForm):
        return f"_date({cell}, {shared('DATES', *(LAYOUTS[layout] for layout in form.layouts))})"
    if isinstance(form, SpanForm):
        return f"_seconds({cell}, {shared('TIMES', *(SPANS[layout] for layout in form.layouts))})"
    return f"_truth({cell})"


def _spellings(intake: Intake) -> str:
    return f"{dict(intake.reading.merges)!r}, {intake.respellings!r}"


def _signs(form: NumberForm) -> str:
    return "|".join(re.escape(unicodedata.normalize("NFKC", sign)) for sign in sorted(form.signs, key=len)[::-1])


def _needed(code: str) -> tuple[list[str], list[str], list[str]]:
    """The imports, the constants and the functions of `standalone` that the code uses, also through each other."""
    modules, members, constants, functions = [], defaultdict(list), [], []
    waiting, seen = [code], set[str]()
    while waiting:
        names = {node.id for node in ast.walk(ast.parse(waiting.pop(0))) if isinstance(node, ast.Name)}
        for name in sorted(names.intersection(vars(standalone)) - seen):
            seen.add(name)
            value = getattr(standalone, name)
            if inspect.isfunction(value):
                functions.append(inspect.getsource(value).rstrip())
                waiting.append(functions[-1])
            elif inspect.ismodule(value):
                modules.append(f"import {name}")
            elif isinstance(value, str | list | dict):
                constants.append(f"{name} = {value!r}")
            else:
                members[value.__module__].append(name)
    named = [f"from {module} import {', '.join(sorted(names))}" for module, names in sorted(members.items())]
    lazy = ["from __future__ import annotations\n"] if functions else []  # so that older Pythons can run it
    return [*lazy, *sorted(modules), *named], constants, functions
