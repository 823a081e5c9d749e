import io
import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import criteria
from benchmarks.driving import settle, visit
from criteria.formats import rounded
from criteria.measures.registry import defaults
from criteria.search.splits import Threshold
from criteria.tree.tallies import tally
from tests.browser.actions import choose, download, main, press, upload
from tests.samples import AWKWARD, awkward_table

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True}


def card(page, name):
    return page.locator(f"[data-node={name}]")


def says(page):
    return page.locator(".sx-rows .sx-foot")


def middle(locator, across=0.5):
    box = locator.bounding_box()
    return box["x"] + across * box["width"], box["y"] + box["height"] / 2


def test_a_drag_changes_all_four_panels_before_release_with_pythons_numbers(server, page):
    visit(page, f"{server.url}/?data=iris")
    chord, address, requests = page.locator(".sx-chord").first, page.url, []
    before = chord.get_attribute("d")
    page.on("request", lambda request: requests.append(request.url))
    page.mouse.move(*middle(page.get_by_role("slider"), 0.3))
    page.mouse.down()
    page.mouse.move(*middle(page.get_by_role("slider"), 0.62), steps=8)

    data, threshold = criteria.load("iris"), float(page.get_by_label("Threshold", exact=True).input_value())
    counted = tally(data, Threshold(data.feature("petal length (cm)"), threshold))
    gains = [rounded(criterion.gain(counted.sums)) for criterion in defaults("classification")]
    assert 4 < threshold < 5
    assert page.locator(".sx-goes-left").count() == counted.rows[0]
    assert page.locator(".sx-selected .sx-number").all_inner_texts() == gains
    assert page.locator(".sx-gap-size").all_text_contents() == gains
    assert page.locator(".sx-working").inner_text().endswith(f"= {gains[0]}")
    assert chord.get_attribute("d") != before
    for branch, rows in enumerate(counted.rows):
        assert re.search(f"{threshold}.* of {rows}$", card(page, f"n_{branch}").inner_text(), re.S)
    assert (page.url, requests) == (address, [])

    page.mouse.up()
    expect(page).to_have_url(re.compile(f"cut=2(~|%7E){threshold}"))
    press(page, "Keep this split")
    expect(page.locator(".sx-tree .sx-foot")).to_contain_text(f"by hand on petal length (cm) ≤ {threshold}")
    press(page, "Undo")
    expect(card(page, "n_0")).to_contain_text("≤ 2.45")


@pytest.mark.parametrize("table", ["credit", "play_tennis", "diamonds"])
def test_it_opens_whole_on_one_screen(server, page, table):
    visit(page, f"{server.url}/?data={table}")
    assert main(page).evaluate("element => element.scrollHeight - element.clientHeight") == 0
    for panel in page.locator(".sx-panel").all():
        expect(panel).to_be_in_viewport(ratio=1)


def test_a_typed_threshold_counts_without_enter_and_a_bad_one_is_refused_beside_its_field(server, page):
    visit(page, f"{server.url}/?feature=Income")
    field = page.get_by_label("Threshold", exact=True)
    field.fill("much")
    field.press("Enter")
    expect(page.locator(".sx-rows").get_by_role("alert")).to_contain_text("Income needs a number")
    expect(field).to_have_value("much")
    field.fill("0")
    press(page, "Keep this split")
    expect(card(page, "n_0")).to_contain_text("of 381")
    expect(says(page)).to_contain_text("gains 0.0155")
    press(page, "Let the tree choose")
    expect(card(page, "n")).to_contain_text("Records")


def test_a_level_is_carried_across_and_the_tree_follows_before_it_is_dropped(server, page):
    visit(page, f"{server.url}/?feature=Job")
    page.mouse.move(*middle(page.get_by_role("button", name="freelance:").last))
    page.mouse.down()
    page.mouse.move(*middle(page.locator(".sx-levels .sx-right")), steps=5)
    expect(card(page, "n_0")).to_contain_text("fixed or others")
    page.mouse.up()
    # At once, before the first move is answered.
    page.locator(".sx-levels").get_by_role("button", name="(missing)").press("Enter")
    expect(page.locator(".sx-levels .sx-left b")).to_have_text(["fixed", "others", "(missing)"])
    expect(page).to_have_url(re.compile(r"cut=6(~|%7E)0.2_1.3(~|%7E)0"))


def test_the_keyboard_reaches_nodes_features_and_the_cursor(server, page):
    visit(page, server.url)
    card(page, "n").focus()
    for key in ("ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile("node=1"))
    expect(card(page, "n_1")).to_be_focused()
    page.get_by_role("slider").press("ArrowRight")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", re.compile("Seniority ≤ 7.5 gains"))
    expect(page).to_have_url(re.compile("7.5"))
    expect(page.get_by_role("slider")).to_be_focused()
    page.locator(".sx-selected button").press("ArrowDown")
    expect(page.locator(".sx-rows h2")).not_to_contain_text("Seniority")
    expect(page.locator(".sx-selected button")).to_be_focused()


def test_a_finger_moves_the_cursor_and_the_missing_rows(server, new_page):
    page = new_page(**PHONE)
    visit(page, f"{server.url}/?feature=Income")
    page.get_by_role("slider").tap(position={"x": 200, "y": 60})
    expect(page).to_have_url(re.compile(r"cut=8(~|%7E)\d\d\d.*(~|%7E)0"))
    page.get_by_role("button", name="381 missing").tap()
    expect(card(page, "n_1")).to_contain_text("or missing")


def test_a_finger_that_scrolls_leaves_the_cursor_where_it_was(server, page):
    visit(page, f"{server.url}/?feature=Income")
    cursor = page.get_by_role("slider")
    before = cursor.get_attribute("aria-valuenow")
    cursor.hover()
    page.mouse.down()
    assert cursor.get_attribute("aria-valuenow") != before
    cursor.dispatch_event("pointercancel")
    page.mouse.up()
    settle(page)
    assert (cursor.get_attribute("aria-valuenow"), "cut=" in page.url) == (before, False)


def test_quick_clicks_all_count_with_or_without_the_early_route(server, page):
    for is_blocked in (False, True):
        if is_blocked:
            page.route("**/scene", lambda route: route.abort())
        visit(page, f"{server.url}/?data=credit&depth=3")
        for control in (".sx-gains [data-key=entropy]", "[data-key=more]", "[data-node=n_1]"):
            page.locator(control).dispatch_event("click")
        expect(page).to_have_url(re.compile("criterion=entropy.*depth=4.*node=1"))
        expect(page.locator(".sx-where")).to_contain_text("Seniority > 2.5")


def test_the_early_route_answers_only_its_own_browser_and_changes_nothing(server, new_page):
    page, stranger = new_page(), new_page()
    visit(page, server.url)
    visit(stranger, server.url)
    with page.expect_request("**/scene") as sent:
        card(page, "n_0").click()
    expect(page).to_have_url(re.compile("node=0"))
    own, other = (who.request.post(sent.value.url, data={"do": "depth", "depth": 1}) for who in (page, stranger))
    assert (own.json()["tree"]["depth"]["label"], other.status) == ("Depth 1", 404)
    assert page.request.post(sent.value.url, data=["nonsense"]).status == 204
    press(page, "Records")
    assert "depth" not in page.url


def test_zooming_in_opens_more_of_the_tree_at_the_same_size_of_type(server, page):
    visit(page, f"{server.url}/?depth=6")
    count, height = page.locator(".sx-card").count(), card(page, "n").bounding_box()["height"]
    for _ in range(2):
        page.get_by_role("button", name="Zoom in").click()
    assert page.locator(".sx-card").count() > count
    assert card(page, "n").bounding_box()["height"] == height


def test_with_reduced_motion_the_tree_jumps_to_its_new_shape(server, new_page):
    page = new_page(reduced_motion="reduce")
    visit(page, server.url)
    card(page, "n_0").evaluate(
        "card => { window.places = new Set(); new MutationObserver(() => places.add(card.style.transform))"
        ".observe(card, {attributeFilter: ['style']}) }"
    )
    press(page, "Less deep")
    assert page.evaluate("places.size") == 1


def test_the_gallery_is_one_click_away(server, page):
    visit(page, server.url)
    press(page, "Try another table")
    page.get_by_role("dialog").get_by_role("button", name="Iris").click()
    expect(page.locator(".ss-heading")).to_contain_text("Iris")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_awkward_names_stay_text(server, page):
    visit(page, server.url)
    upload(page, awkward_table().to_csv(index=False).encode())
    choose(page, "Target", AWKWARD[2])
    names = page.locator(".sx-gains tbody th").all_text_contents()
    assert AWKWARD[5] in names and len(names) == 6
    for position in range(len(names)):
        page.locator(".sx-gains tbody th button").nth(position).click()
        expect(page.locator(".sx-rows h2")).to_have_text(f"Rows by {names[position]}")
    expect(main(page).locator("img, script")).to_have_count(0)


@pytest.mark.parametrize(
    ("path", "place", "word"),
    [
        ("", ".sx-tree", "Records"),
        ("curves", "[data-testid=stMain]", "Impurity"),
        ("tree", "[data-testid=stMain]", "Records?"),
    ],
)
def test_a_figure_is_saved_as_svg_and_png(server, page, path, place, word):
    visit(page, f"{server.url}/{path}")
    sign, files = page.locator(place).get_by_label("Save this picture").first, []
    for form in ("SVG", "PNG"):
        sign.click()
        files.append(download(page, form))
    assert word in [
        text.text for text in ElementTree.parse(io.BytesIO(files[0])).iter("{http://www.w3.org/2000/svg}text")
    ]
    assert files[1].startswith(b"\x89PNG") and len(files[1]) > 20_000


@pytest.mark.parametrize("tab", ["overrule", "node"])
def test_a_released_link_to_a_nodes_tab_opens_the_explorer_there(server, page, tab):
    visit(page, f"{server.url}/tree?tab={tab}&node=0&cut=0~5.5~", ".sx")
    expect(says(page)).to_contain_text("Seniority ≤ 5.5 gains 0.0238")
