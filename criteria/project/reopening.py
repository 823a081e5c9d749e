"""A project file, opened on a table."""

from collections.abc import Callable
from dataclasses import replace

from criteria.dataset.features import Feature
from criteria.project.project import Project, Roles, Source
from criteria.project.project_file import ProjectFile
from criteria.project.rereading import names_in, read_for, require_columns
from criteria.reading import ReadOptions, Replay, Table
from criteria.tree.tree import Tree


def reopened(
    file: ProjectFile,
    source: Source,
    content: bytes,
    read: Callable[[ReadOptions, Replay], Table],
    options: ReadOptions,
) -> Project:
    """With the tree fixed, as it was saved. Its own table is read as it was then; any other starts from `options`."""
    tree = file.tree
    if file.is_of(content):
        table, like = read(file.options, file.like), file.like
    else:
        table, like = read_for(tree, read, options)
    require_columns(table, [tree.target, *(feature.name for feature in tree.used_features)])
    tree = _renamed(tree, table)
    return Project(source=source, reading=table.options, like=like, roles=roles_of(tree, table), tree=tree)


def roles_of(tree: Tree, table: Table) -> Roles:
    """A feature that the tree never asks about may be absent."""
    return Roles(tree.target, tree.task, tuple(one.name for one in tree.features if one.name in table.frame.columns))


def _renamed(tree: Tree, table: Table) -> Tree:
    """With its columns spelled as this table spells them."""
    names = names_in(table.frame.columns, [tree.target, *(feature.name for feature in tree.features)])

    def respelled(feature: Feature) -> Feature:
        return replace(feature, name=names.get(feature.name, feature.name))

    choices = (
        replace(one, split=replace(one.split, feature=respelled(one.split.feature))) if one.split else one
        for one in tree.recipe.overrules
    )
    recipe, outcome = replace(tree.recipe, overrules=tuple(choices)), replace(tree.outcome, name=names[tree.target])
    return replace(tree, recipe=recipe, features=tuple(map(respelled, tree.features)), outcome=outcome)
