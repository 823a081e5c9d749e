import re

import pytest
from playwright.sync_api import expect

from benchmarks.driving import settle, visit
from criteria.exports.worksheets import worksheet_html
from criteria.teaching.exercises import KINDS, make_exercise
from tests.browser.actions import main, press, type_into


def test_pasted_cells_and_an_edited_label_move_the_tree(server, page):
    visit(page, f"{server.url}/data?tab=paste")
    page.get_by_label("Copy cells in a spreadsheet").fill("Wind\tPlay\nweak\tyes\nweak\tyes\nstrong\tno\nstrong\tno")
    press(page, "Use these cells")
    expect(page.locator("#n")).to_contain_text("2 no · 2 yes")
    type_into(page, 0, 0.8, "no")
    expect(page.locator("#n")).to_contain_text("3 no · 1 yes")
    type_into(page, 2, 0.8, "yes")
    page.go_back()
    expect(page.locator("#n")).to_contain_text("3 no · 1 yes")


def test_an_edit_keeps_the_kind_chosen_for_a_column(server, page):
    visit(page, f"{server.url}/data?data=weather_numeric&tab=edit&kinds=1-category")
    type_into(page, 0, 0.2, "rainy")
    expect(page).to_have_url(re.compile("file=.*kinds=1-category"))


def test_the_lesson_leads_to_a_page_and_back(server, page):
    visit(page, f"{server.url}/practice?lesson=5&present=1")
    page.get_by_text("Outlook", exact=True).click()
    settle(page)
    press(page, "Show me")
    expect(main(page)).to_contain_text(re.compile("You were right.*all pick Outlook", re.S))
    expect(page.get_by_test_id("stSidebar")).to_have_count(0)
    press(page, "Next step")
    expect(main(page)).to_contain_text("How many thresholds")


def test_a_new_table_is_typed_row_by_row_without_leaving_the_grid(server, page):
    visit(page, f"{server.url}/data?data=camera&tab=edit")
    press(page, "Start empty")
    for row, cells in enumerate([("Sunny", "Weak", "No"), ("Rain", "Strong", "Yes"), ("Rain", "Weak", "Yes")]):
        for column, text in enumerate(cells):
            type_into(page, row, 0.25 + 0.3 * column, text)
        if row == 0:
            press(page, "Rows and columns", "tab")
            press(page, "Edit, type or paste", "tab")
    expect(page.locator(".ss-heading")).to_contain_text("Typed table · predicting Play")
    expect(page.locator("#n")).to_contain_text(re.compile(r"Weather\?.*1 No · 2 Yes", re.S))


@pytest.mark.parametrize(("step", "part"), [(3, ".js-plotly-plot"), (6, ".sx-rows"), (8, ".js-plotly-plot")])
def test_a_projected_lesson_shows_its_answer_and_its_picture_together(server, page, step, part):
    visit(page, f"{server.url}/practice?lesson={step}&present=1")
    press(page, "Show me")
    expect(page.locator(part).first).to_be_in_viewport(ratio=0.95)
    expect(page.get_by_text(f"Lesson {step} of 8")).to_be_in_viewport()


def test_presenting_hides_the_sidebar_and_keeps_the_steps_beside_the_tree(server, page):
    visit(page, f"{server.url}/tree?data=play_tennis&tab=steps&step=2")
    page.get_by_text("Present", exact=True).click()
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    expect(page.get_by_role("button", name="Next split")).to_be_in_viewport()
    expect(page.locator("#n_1_1")).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("as_counts", [False, True])
def test_worksheets_print_one_to_a_page(page, as_counts):
    page.set_content(worksheet_html([make_exercise(kind, 3) for kind in KINDS], as_counts=as_counts))
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter"))) == len(KINDS)
