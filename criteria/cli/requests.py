"""From a command line to a project and its table."""

from argparse import Namespace
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from criteria.cli.flags import given
from criteria.dataset.catalogue import Entry
from criteria.dataset.dataset import Dataset
from criteria.dataset.encoding import EncodedTable
from criteria.dataset.loading import declared_by, default_target, locate
from criteria.errors import InputError
from criteria.formats import listed
from criteria.measures.criterion import Criterion
from criteria.measures.registry import defaults, find_all
from criteria.project.project import Project, Roles, Source, first_recipe
from criteria.project.project_file import ProjectFile, is_project_file
from criteria.project.reopening import roles_of
from criteria.project.rereading import read_for, require_columns
from criteria.reading import ReadOptions, Replay, Table, read_table
from criteria.reading.source import load_bytes
from criteria.settings import changed, declared
from criteria.tree.recipe import Recipe
from criteria.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class TableFile:
    name: str
    content: bytes
    entry: Entry | None = None

    def read(self, options: ReadOptions, like: Replay) -> Table:
        return read_table(self.content, options, like=like)


@dataclass(frozen=True, eq=False)
class Request:
    project: Project
    file: TableFile
    table: Table
    data: Dataset
    """With the recipe's class weights."""
    criteria: tuple[Criterion, ...]

    @cached_property
    def tree(self) -> Tree:
        return self.project.built(self.data).tree


def open_file(options: Namespace) -> tuple[TableFile, ProjectFile | None]:
    """The table that the command names. If that is a project file, the table in it, and the project."""
    path, entry = locate(options.table)
    content = load_bytes(path)
    if not is_project_file(content):
        return TableFile(Path(options.table).name, content, entry), None
    saved = ProjectFile.read(content)
    if saved.content is None:
        raise InputError(f"{path.name} holds no table. Name one: splitscope tree TABLE --saved {path.name}")
    return TableFile(saved.table_name, saved.content), saved


def _with_missing_codes(file: TableFile, start: ReadOptions, like: Replay, options: Namespace) -> Table:
    reading = changed(start, **given(options, ReadOptions))
    table = file.read(reading, like)
    if not options.missing_code:
        return table
    suspects = {suspect.column: suspect.position for suspect in table.suspects}
    if unknown := set(options.missing_code) - suspects.keys():
        raise InputError(f"No code that could mean missing was found in {listed(sorted(unknown))}.")
    for name in options.missing_code:
        reading = reading.with_missing_code(suspects[name])
    return file.read(reading, like)


def _roles(options: Namespace, saved: ProjectFile | None, table: Table, entry: Entry | None) -> Roles:
    if "target" in options and not (saved and saved.tree.target == options.target):
        return Roles(**given(options, Roles))
    usual = roles_of(saved.tree, table) if saved else Roles(default_target(table, entry))
    return changed(usual, **given(options, Roles))


def request(options: Namespace) -> Request:
    """The options change the project of a project file, or else the usual first one."""
    file, saved = open_file(options)
    reading, like = (saved.options, saved.like) if saved else (ReadOptions(), declared_by(file.entry))
    table = _with_missing_codes(file, reading, like, options)
    roles, encoded, named = (
        _roles(options, saved, table, file.entry),
        EncodedTable.of(table),
        find_all(options.criteria),
    )
    data = roles.dataset(encoded)
    tree: Recipe | Tree = first_recipe(data.task, file.entry)
    if saved and saved.tree.task == data.task:
        is_as_saved = (roles, table.options) == (roles_of(saved.tree, table), saved.options)
        tree = saved.tree if is_as_saved else saved.tree.recipe
    project = Project(source=Source(options.table, file.name), reading=table.options, like=like, roles=roles, tree=tree)
    project = changed(project, criterion=(*named, project.recipe.criterion)[0], **given(options, Recipe))
    data = project.dataset(encoded) if project.is_fixed else data
    criteria = named or tuple(dict.fromkeys([project.recipe.criterion, *defaults(data.task)]))
    return Request(project, file, table, project.recipe.weigh(data), criteria)


def saved_tree_and_table(options: Namespace) -> tuple[ProjectFile, Table]:
    """For `--saved`. The table need not have the target."""
    growing = [declared(Project)[name].flag for name in (*given(options, Roles), *given(options, Recipe))]
    if growing or options.criteria:
        raise InputError(f"A saved tree is used as it is, so {(*growing, '--criterion')[0]} does not apply.")
    saved, codes = (
        ProjectFile.read(options.saved.read_bytes()),
        [pair.rpartition("=")[::2] for pair in options.missing_code],
    )
    if any(name not in (feature.name for feature in saved.tree.features) for name, _ in codes):
        raise InputError("With --saved, --missing-code takes a feature of the tree and its code, as in income=-999.")
    file = open_file(options)[0]
    reading = changed(saved.options if saved.is_of(file.content) else ReadOptions(), **given(options, ReadOptions))
    table = read_for(saved.tree, file.read, reading, codes)[0]
    require_columns(table, (feature.name for feature in saved.tree.used_features))
    return saved, table
