"""Laws over every declared setting. A new declaration is picked up by all of them."""

import argparse
import json
import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import criteria
from criteria import Growth, InputError, TreeClassifier, TreeRegressor, grow
from criteria.cli.flags import add_options, given
from criteria.dataset.encoding import EncodedTable
from criteria.measures.built_in import ENTROPY
from criteria.project.links import read_link, write_link
from criteria.project.project import Project, Roles, Source
from criteria.search.spelling import Spelled
from criteria.search.splits import Threshold
from criteria.settings import Amount, Context, Counts, Whole, changed, declared, from_record, to_record
from criteria.tree.nodes import Fork
from tests.samples import awkward_table


@pytest.fixture
def project(credit):
    return Project(source=Source("credit", "Credit"), roles=Roles("Status"), tree=grow(credit, max_depth=1).recipe)


def another_value(one):
    if isinstance(one.form, Whole):
        return one.form.least + 3
    return 0.125 if isinstance(one.form, Amount) else not one.default


@pytest.mark.parametrize("name", declared(Growth))
def test_a_growth_setting_reaches_the_link_the_command_the_file_and_the_estimators(name, project, credit):
    one, table = declared(Project)[name], Context(credit.columns.table)
    other = changed(project, **{name: (value := another_value(one))})
    link = write_link(other, project, table)
    assert [(found.name, read) for found, read in read_link(Project, link, table, [])] == [(name, value)]

    add_options(parser := argparse.ArgumentParser(), "tree")
    words = [one.flag] if one.form.is_switch else [one.flag, link[one.link]]
    assert given(parser.parse_args(["credit", *words])) == {name: value}

    tree = grow(credit, **{"max_depth": 1, name: value})
    assert criteria.from_json(criteria.to_json(tree)).recipe == other.recipe
    for model in (TreeClassifier, TreeRegressor):
        fitted = model(**{"max_depth": 1, name: value}).fit(credit.frame[["Age"]], credit.frame["Time"])
        assert fitted.tree_.recipe.growth == other.recipe.growth


@pytest.mark.parametrize("name", declared(Growth))
def test_a_value_outside_a_settings_range_is_refused_by_name(name):
    with pytest.raises(InputError, match=f"{name} is -2; it must be"):
        Growth(**{name: -2})


def test_a_record_that_lacks_a_setting_gets_its_default():
    record = json.loads(json.dumps(to_record(Growth(4, min_gain=0.5))))
    del record["min_gain"]
    assert from_record(Growth, record) == Growth(4)


def test_a_fixed_tree_is_not_grown_again_until_its_recipe_changes(project, credit):
    tree = grow(credit.select(range(500)), max_depth=2)
    fixed = changed(project, tree=tree)
    assert changed(fixed, max_depth=2, features=("Age",)).built(credit).tree.flat is tree.flat
    assert (
        changed(fixed, criterion=ENTROPY).built(credit).tree[0].rows
        == changed(fixed, tree=fixed.recipe).built(credit).tree[0].rows
        == 4454
    )


def test_the_path_to_a_very_deep_node_is_short_in_a_link():
    path = (0, 1, *[0] * 5000, 1, 1)
    assert (Counts().write(path, None), Counts().read("0.1.0x5000.1.1", None)) == ("0.1.0x5000.1.1", path)


@pytest.mark.parametrize("name", awkward_table().columns)
def test_a_private_link_gives_every_split_back_without_holding_a_value(name):
    frame = awkward_table()
    tree, table = (
        grow(criteria.Dataset.from_frame(frame, frame.columns[-1])),
        Context(EncodedTable(frame), private=True),
    )
    feature = table.columns.encoded(name)[0]
    splits = [node.split for node in tree if isinstance(node, Fork) and node.split.feature.name == name]
    if feature.kind == "number":
        splits += [Threshold(feature, typed) for typed in (0.0, 0.1, 12.25, -1e9, 1e12)]
    for split in splits:
        text = Spelled().write(split, table)
        assert Spelled().read(text, table) == split
        assert re.fullmatch(r"\d~(r\d+f[-+.\de]+(d\d+)?(u-?\d+)?|[\d._]*)~\d?", text)


def test_a_private_link_gives_a_threshold_of_full_precision_back_exactly():
    values = np.random.default_rng(0).normal(size=300)
    table = Context(EncodedTable(pd.DataFrame({"x": values})), private=True)
    for low, high in pairwise(values):
        split = Threshold(table.columns.encoded("x")[0], float(low + high) / 2)
        assert Spelled().read(Spelled().write(split, table), table) == split
