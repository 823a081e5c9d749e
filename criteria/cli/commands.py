"""What `splitscope gains`, `tree`, `compare` and `report` do. Results go to standard output, and notes to error."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
from markupsafe import Markup

from criteria.cli.requests import Request, open_file, request, saved_tree_and_table
from criteria.errors import InputError
from criteria.exports.files import FORMATS, CodeOptions, export, scored_csv, scored_xlsx
from criteria.exports.origin import Origin
from criteria.exports.predicting import new_levels
from criteria.exports.report import report
from criteria.exports.spreadsheets import to_csv
from criteria.exports.sql.dialects import find_dialect
from criteria.formats import listed, plural, printable, rounded
from criteria.measures.plugins import load_plugins
from criteria.project.project_file import ProjectFile
from criteria.reading import Table
from criteria.search.gains import Candidate, gains_under
from criteria.settings import changed
from criteria.studies.agreement import compare_trees
from criteria.studies.validation import cross_validate
from criteria.teaching.findings import agreement_verdict, validation_verdict
from criteria.teaching.giveaways import giveaway, giveaway_warning
from criteria.teaching.summaries import tree_summary
from criteria.teaching.verdicts import reasons, verdict
from criteria.tree.nodes import Fork
from criteria.tree.scoring import training_losses
from criteria.tree.tree import Tree

Writers = Mapping[str, Callable[[], bytes]]
"""By file suffix. "text" is what a person reads in the terminal."""


def _printable(text: object) -> str:
    """A cell must not be able to send the terminal a command."""
    return printable(text.striptags() if isinstance(text, Markup) else str(text))


def _text(lines: Sequence[object]) -> bytes:
    return "".join(f"{_printable(line).rstrip()}\n" for line in lines).encode()


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) for row in rows]


def _table_writers(frame: pd.DataFrame, lines: Sequence[object]) -> Writers:
    records = frame.astype(object).where(frame.notna(), None).to_dict("records")
    as_json = json.dumps(records, indent=1, ensure_ascii=False) + "\n"
    readable = partial(_text, lines)
    return {"csv": partial(to_csv, frame), "json": as_json.encode, "text": readable, "txt": readable}


def _gain_row(candidate: Candidate) -> list[str]:
    split = candidate.tally.split.text(4) if candidate.tally else "cannot split"
    return [str(candidate.rank), candidate.feature, rounded(candidate.gain), split, ", ".join(candidate.marks)]


def _gains(job: Request, options: Namespace) -> Writers:
    gains = gains_under(job.data, job.criteria, job.project.recipe.growth.constraints(job.data))
    lines: list[object] = [verdict(gains), *reasons(gains)]
    if name := giveaway(gains):
        lines.append(giveaway_warning(job.data, name))
    for criterion in job.criteria:
        rows = [["#", "feature", "gain", "split", ""], *map(_gain_row, gains.ranked(criterion))]
        lines += ["", criterion.label, *_aligned(rows)]
    return _table_writers(gains.to_frame(), lines)


def _outline(tree: Tree) -> Iterator[object]:
    yield from (tree_summary(tree), "")
    for node, parent, branch in tree.walk():
        condition = parent.split.condition(branch, 6) if parent else "all rows"
        answer = "" if isinstance(node, Fork) else f" -> {tree.answer_text(node.id)}"
        about = f"{plural(node.rows, 'row')}, {tree.measure.name} {rounded(node.impurity)}"
        yield f"{'|   ' * tree.depths[node.id]}{condition}{answer}  ({about})"


def _tree_writers(saved: ProjectFile, table: Table, content: bytes, options: Namespace) -> Writers:
    tree, origin = saved.tree, Origin.of(table, content)
    how = CodeOptions(options.details, find_dialect(options.dialect).key, options.sql_table, origin)
    writers: dict[str, Callable[[], bytes]] = {suffix: partial(export, tree, suffix, how) for suffix in FORMATS}
    return writers | {
        "text": lambda: _text([*_outline(tree)]),
        "csv": partial(scored_csv, tree, table),
        "xlsx": partial(scored_xlsx, tree, table),
        "json": (saved if options.with_table else saved.without_table()).write,
    }


def _tree(job: Request, options: Namespace) -> Writers:
    if len(options.criteria) > 1:
        raise InputError("A tree grows by one criterion. To set several side by side, use splitscope compare.")
    saved = ProjectFile.of(job.project, job.tree, job.file.content)
    return _tree_writers(saved, job.table, job.file.content, options)


def _compare(job: Request, options: Namespace) -> Writers:
    if len(job.criteria) < 2:
        raise InputError(f"A comparison takes two criteria, and there is only {job.criteria[0].name}.")
    if options.repeats < 1:
        raise InputError(f"--repeats is {options.repeats}; it must be at least 1.")
    trees = {c: changed(job.project, criterion=c).built(job.data).tree for c in job.criteria}
    validation = cross_validate(job.data, job.project.recipe, job.criteria, repeats=options.repeats)
    frame = pd.DataFrame(
        {
            "criterion": criterion.key,
            "root": str(root.split) if isinstance(root := tree[0], Fork) else "",
            "leaves": tree.n_leaves,
            "depth": tree.depth,
            "training_error": training_losses(tree).error,
            "cross_validated_error": validation.errors[criterion].mean(),
        }
        for criterion, tree in trees.items()
    )
    cells = frame.map(lambda cell: rounded(cell) if isinstance(cell, float) else str(cell)).to_numpy().tolist()
    gaps = [
        f"{d.first.key} - {d.second.key}: {rounded(d.mean)} (95% interval {rounded(d.low)} to {rounded(d.high)})"
        for d in validation.differences()
    ]
    verdicts = (
        agreement_verdict(compare_trees(job.data, *trees.values())),
        validation_verdict(validation),
        *validation.folds.notes,
    )
    return _table_writers(frame, [*verdicts, "", *_aligned([list(frame.columns), *cells]), "", *gaps])


def _deliver(writers: Writers, options: Namespace) -> None:
    suffixes = [path.suffix.lower().lstrip(".") for path in options.output]
    if unknown := [path.name for path, suffix in zip(options.output, suffixes, strict=True) if suffix not in writers]:
        known = listed((f".{suffix}" for suffix in writers if suffix != "text"), "or")
        raise InputError(f"Cannot write {listed(unknown)}: the name must end in {known}.")
    # All are made before any is written, so that a refusal leaves no half of the files behind.
    for path, content in zip(options.output, [writers[suffix]() for suffix in suffixes], strict=True):
        path.write_bytes(content)
    if not options.output:
        sys.stdout.buffer.write(writers[options.format]().removeprefix("\ufeff".encode()))
        sys.stdout.flush()


def _use_saved_tree(options: Namespace) -> list[str]:
    saved, table = saved_tree_and_table(options)
    content = open_file(options)[0].content
    if options.with_table:
        if not saved.is_of(content):
            raise InputError("--with-table stores the table that the tree was grown on, and this is another.")
        saved = replace(saved, content=content)
    _deliver(_tree_writers(saved, table, content, options), options)
    return [note.text for note in (*table.notes, *new_levels(saved.tree, table.frame))]


def _answer(options: Namespace) -> list[str]:
    if options.command == "report" and options.output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"Cannot write {options.output.name}: the name must end in .html.")
    job = request(options)
    notes = [*(note.text for note in job.table.notes), *job.data.notes]
    if "target" not in options and not job.project.is_fixed:
        notes.append(f"The target is {job.data.target}. Choose another with --target.")
    if options.command != "report":
        _deliver({"gains": _gains, "tree": _tree, "compare": _compare}[options.command](job, options), options)
        return notes
    page = report(job.project, job.data, job.criteria, job.table.notes)
    options.output.write_text(page, "utf-8")
    return [*notes, f"Wrote {options.output}."]


def run(options: Namespace) -> None:
    load_plugins()
    outputs = options.output if isinstance(options.output, list) else [options.output]
    inputs = {"the table": Path(options.table), "the saved tree": (saved := getattr(options, "saved", None))}
    for what, given in inputs.items():
        if given and given.exists() and any(path.exists() and path.samefile(given) for path in outputs):
            raise InputError(f"Writing to {given} would overwrite {what} itself. Choose another name.")
    notes = _use_saved_tree(options) if saved else _answer(options)
    # Last, so that a failure is one line.
    for note in notes:
        print("note:", _printable(note), file=sys.stderr)
