import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.driving import serving, settle, visit
from tests.browser.actions import choose, download, main, open_page, press, upload
from tests.samples import AWKWARD

PLANS = b"Stayed;Plan;Months\n" + b"".join(
    f"{stayed};{plan};{months},5\n".encode()
    for stayed, plan, months in zip("nnnynyyy", "mmmmyyyy", [1, 2, 3, 2, 1, 3, 1, 2], strict=True)
)
PAGES = ["", "data", "curves", "gains", "tree", "compare", "evaluate", "practice"]


def test_an_upload_gives_the_right_curve_gain_and_tree(server, page):
    visit(page, server.url)
    upload(page, PLANS)
    choose(page, "Target", "Stayed")
    open_page(page, "Curves")
    expect(page.locator(".scatterlayer .trace")).to_have_count(3)
    curves = page.evaluate("document.querySelector('.js-plotly-plot')._fullData.map(t => [t.y[0], t.y[50], t.y[200]])")
    assert curves == [[0, 0.375, 0], [0, pytest.approx(0.811278), 0], [0, 0.25, 0]]
    open_page(page, "Gains")
    expect(page.locator(".ss-gains tbody tr").first).to_contain_text(
        re.compile("Plan0.125 #1 best.*0.189 #1 best.*0.250 #1 best")
    )
    open_page(page, "Tree")
    expect(page.locator("#n")).to_contain_text(re.compile(r"Plan\?\s+4 n · 4 y\s+8 rows · G 0.500"))
    assert "Stayed" not in page.url


def test_a_threshold_in_the_table_shows_its_arithmetic_which_can_be_copied(server, new_page):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    visit(page, f"{server.url}/gains?data=weather_numeric&feature=humidity&criterion=entropy")
    expect(page.locator(".ss-thresholds tbody tr")).to_have_count(9)
    press(page, "67.5")
    expect(main(page)).to_contain_text("Branch 1: humidity ≤ 67.5")
    press(page, "Copy as LaTeX")
    assert re.search(r"begin\{align.*0\.0477", page.evaluate("navigator.clipboard.readText()"), re.S)
    assert len(download(page, "Every threshold as CSV").splitlines()) == 10


def test_a_node_clicked_in_the_whole_tree_opens_in_the_explorer_and_its_new_split_comes_back(server, page):
    visit(page, f"{server.url}/tree?data=titanic&depth=2")
    page.locator("#n_1").click()
    expect(main(page)).to_contain_text("It holds the rows where sex is male")
    press(page, "Explore this node", "link")
    page.locator(".sx-gains").get_by_role("button", name="pclass").click()
    expect(page.locator(".sx-rows h2")).to_contain_text("pclass")
    press(page, "Keep this split")
    open_page(page, "Tree")
    expect(page.locator("#n_1")).to_contain_text(re.compile(r"pclass\?.*made by hand", re.S))
    press(page, "Undo")
    expect(page.locator("#n_1")).to_contain_text("age?")


def test_no_edge_of_the_drawn_tree_crosses_a_node(server, page):
    visit(page, f"{server.url}/tree?data=play_tennis", "#n")
    crossings = """() => [...document.querySelectorAll('.edge path')].flatMap((edge) => {
        const along = [0.1, 0.3, 0.5, 0.7, 0.9].map((share) => edge.getPointAtLength(share * edge.getTotalLength()));
        const cards = [...document.querySelectorAll('.node path')];
        return cards.filter((card) => along.some((point) => card.isPointInFill(point)));
    }).length"""
    assert page.evaluate(crossings) == 0


def test_letting_go_over_the_tree_is_no_click_on_it(server, page):
    visit(page, f"{server.url}/tree")
    page.locator("#n_1").click()
    page.wait_for_url("**node=1")
    page.get_by_role("application").press("ArrowUp")
    settle(page)
    page.locator(".ss-lead").hover()
    page.mouse.down()
    page.locator("#n_0").hover()
    page.mouse.up()
    settle(page)
    assert "node=" not in page.url


def test_the_tree_takes_the_keyboard_and_holds_still_across_changes(server, page):
    visit(page, f"{server.url}/tree")
    press(page, "Zoom in")
    for key in ("ArrowDown", "ArrowRight"):
        page.get_by_role("application").press(key)
    expect(main(page)).to_contain_text("It holds the rows where Records is yes")
    middle = "node => { const box = node.getBoundingClientRect(); return [box.x + box.right, box.y + box.bottom] }"
    before = page.locator("#n_1").evaluate(middle)
    page.get_by_role("radio", name="4", exact=True).click()
    expect(page.locator("#n_1_1_1_1")).to_be_attached()
    assert page.locator("#n_1").evaluate(middle) == pytest.approx(before, abs=3)


def test_a_link_gives_the_same_numbers_in_a_fresh_browser_on_a_cold_server(server, new_page):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    visit(page, f"{server.url}/?data=penguins")
    page.get_by_test_id("stSidebar").get_by_text("Entropy").click()
    settle(page)
    page.locator(".sx-gains").get_by_role("button", name="body_mass_g").click()
    expect(page.locator(".sx-rows h2")).to_contain_text("body_mass_g")
    page.get_by_role("slider").press("PageDown")
    expect(page).to_have_url(re.compile("cut="))
    press(page, "Keep this split")
    press(page, re.compile("body_mass_g >"))
    press(page, "Copy link")
    link, shown = (
        page.evaluate("navigator.clipboard.readText()"),
        page.locator(".sx-tree, .sx-gains, .sx-sides, .sx-curves, .ss-teach").all_inner_texts(),
    )
    with serving() as cold:
        visit(fresh := new_page(), link.replace(server.url, cold.url), ".sx")
        assert fresh.locator(".sx-tree, .sx-gains, .sx-sides, .sx-curves, .ss-teach").all_inner_texts() == shown
        assert len(shown) == 5
        drawn = main(fresh).locator(".sx").element_handle()
        press(fresh, "All rows")
        assert drawn.evaluate("element => element.isConnected"), "the first click rebuilt the page"


def test_awkward_names_show_literally_on_every_page(server, page):
    names = [*AWKWARD[1:], "a -> b -- :smile: www.example.com"]
    frame = pd.DataFrame({name: [i % (k + 2) for i in range(40)] for k, name in enumerate(names)})
    frame[names[4]] = [AWKWARD[i % 3 + 3] for i in range(40)]
    frame["label"] = [AWKWARD[(i % 2) * 7] if i % 7 else AWKWARD[8] for i in range(40)]
    visit(page, server.url)
    upload(page, frame.to_csv(index=False).encode(), "![x](y).csv")
    expect(page.locator(".ss-heading")).to_contain_text("![x](y).csv")
    open_page(page, "Gains")
    assert set(page.locator(".ss-gains tbody th").all_inner_texts()) == set(names)
    page.get_by_text("Bar chart").click()
    expect(page.locator(".ytick text")).to_have_count(len(names))
    assert set(page.locator(".ytick text").all_text_contents()) >= set(names[:-1])
    open_page(page, "Data")
    press(page, "Columns", "tab")
    expect(page.locator(".legendtext")).to_have_text([AWKWARD[8], AWKWARD[7], AWKWARD[0]])
    open_page(page, "Tree")
    page.get_by_role("radio", name="no limit").click()
    page.get_by_text("Trace a row").click()
    settle(page)
    labels = {label.strip() for label in main(page).get_by_test_id("stWidgetLabel").locator("code").all_inner_texts()}
    assert labels and labels <= set(names)
    expect(page.locator("#n")).to_contain_text(AWKWARD[0])
    open_page(page, "Evaluate")
    expect(page.locator(".xtick text")).to_have_text([AWKWARD[8], AWKWARD[7], AWKWARD[0]])
    expect(main(page).locator("img")).to_have_count(0)


def test_long_work_shows_progress_and_stops(server, page):
    visit(page, f"{server.url}/evaluate?data=diamonds&tab=boost")
    page.get_by_role("button", name="Train XGBoost").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    main(page).get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Train XGBoost")).to_be_visible()


@pytest.mark.parametrize("path", PAGES)
def test_a_page_fits_a_phone_and_asks_no_other_host_for_anything(server, new_page, path):
    page = new_page(viewport={"width": 390, "height": 800}, color_scheme="dark")
    visit(page, f"{server.url}/{path}")
    assert main(page).evaluate("element => element.scrollWidth - element.clientWidth") == 0
    expect(page.locator(".ss-lead")).to_be_in_viewport()


def test_back_returns_to_the_view_that_has_no_parameters(server, page):
    visit(page, server.url)
    choose(page, "Table", "Play tennis")
    page.go_back()
    expect(page.locator(".ss-heading")).to_contain_text("Credit scoring")


def test_a_control_shows_its_value_on_every_page(server, page):
    visit(page, f"{server.url}/tree?depth=2")
    for title in ("Compare", "Evaluate", "Tree"):
        open_page(page, title)
        expect(page.get_by_role("radio", name="2", exact=True)).to_be_checked()


@pytest.mark.parametrize("view", ["depth=3", "data=titanic&depth=4", "data=diamonds&target=cut"])
def test_a_tree_of_up_to_16_leaves_opens_whole(server, page, view):
    visit(page, f"{server.url}/tree?{view}", "#n")
    pane, drawn = (page.locator(part).bounding_box() for part in (".ss-pane", ".ss-pane svg"))
    assert drawn["width"] <= pane["width"] + 1 and drawn["height"] <= pane["height"] + 1


def test_back_keeps_the_table_after_a_link_and_the_hand_made_splits_of_an_upload(server, page):
    visit(page, server.url)
    upload(page, PLANS)
    choose(page, "Target", "Stayed")
    press(page, "Make it a leaf")
    open_page(page, "Gains")
    press(page, "Move it by hand", "link")
    for _ in range(2):
        page.go_back()
        settle(page)
        expect(page.locator(".ss-heading")).to_contain_text("table.csv · predicting Stayed")
        expect(main(page)).to_contain_text("With your choices")
