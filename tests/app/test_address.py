import random

import pytest

from criteria.project.links import parameters
from ui.panels.explore import hosting
from ui.session import state
from ui.session.view import View

FULL = {
    "data": "titanic",
    "target": "pclass",
    "features": "1-3",
    "criterion": "entropy",
    "also": "twoing",
    "balanced": "1",
    "depth": "none",
    "leaf": "5",
    "split": "12",
    "gain": "0.001",
    "leaves": "9",
    "alpha": "0.002",
    "cost": "gini",
    "node": "0.1",
    "feature": "age",
    "cut": "2~30.25~0",
    "hand": ":1~0_1~,1:2~~1,0.0:leaf",
    "counts": "9.5.3.0.1.1",
}
SECRET = b"Patient,Dose,Ward,Recovered\nann,11.5,north,yes\nbob,12.5,north,no\ncy,13.5,south,no\ndi,19.5,south,yes\n"


def test_an_address_is_read_and_written_back_unchanged(app):
    assert app("gains", **FULL).address == FULL


def test_the_default_view_has_an_empty_address(app):
    assert (app("home").address, app("home", data="auto", depth="3").address) == ({}, {"data": "auto"})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("criterion", "best"),
        ("criterion", "squared_error"),
        ("depth", "-1"),
        ("target", "nope"),
        ("task", "regression"),
        ("hand", "0:9~x"),
        ("counts", "1.1.5.5.0.0"),
        ("header", "99999"),
        ("kinds", "99-date"),
        ("alpha", "nan"),
        ("features", "0-99999999"),
    ],
)
def test_a_bad_parameter_gets_a_note_and_the_default_and_spares_the_others(app, name, text):
    screen = app("tree", data="iris", leaf="2", **{name: text})
    assert f"The link’s {name} could not be used" in screen.text
    assert screen.address == {"data": "iris", "leaf": "2"}


def test_an_unknown_table_gets_a_note_and_the_default(app):
    screen = app("home", data="../app")
    assert ("no table of that name" in screen.text, screen.view.source.key) == (True, "credit")


@pytest.mark.parametrize("seed", range(40))
def test_no_address_breaks_a_page(app, seed):
    choose, names = random.Random(seed), [*parameters(View)]
    texts = [
        *FULL.values(),
        "",
        "0",
        "1",
        "2",
        "999999",
        "1e999",
        "é",
        "0.1",
        "1~~",
        "2~1e308~1",
        ":leaf",
        "steps",
        "trace",
        "regions",
        "gap",
    ]
    link = FULL | {name: choose.choice(texts) for name in choose.sample(names, 9)}
    assert "predicting" in app(choose.choice(["gains", "tree", "curves", "evaluate", "compare"]), **link).text


def test_the_address_of_an_upload_holds_no_name_or_value_and_asks_for_the_same_file(app):
    screen = app("home").upload(SECRET, "trial.csv").set("selectbox", "target", "Ward").do(state.change, feature="Dose")
    link = screen.do(hosting.apply, [{"serial": 1, "do": "cursor", "cut": {"typed": "12.25"}}]).address
    link |= screen.do(hosting.apply, [{"serial": 2, "do": "keep"}]).address
    assert link == {"file": link["file"], "target": "2", "feature": "1", "cut": "1~r0f0.75~", "hand": ":1~r0f0.75~"}

    other = app("gains", **link)
    assert ("someone’s own table" in other.text, "Ward" in other.text) == (True, False)
    view = other.upload(SECRET).view
    assert (view.project.roles.target, str(view.screen.probe), str(view.recipe.overrules[0].split)) == (
        "Ward",
        *["Dose ≤ 12.25"] * 2,
    )
    assert "not the file that the link was made for" in app("gains", **link).upload(SECRET + b"ed,1,north,no\n").text
