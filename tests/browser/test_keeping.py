"""Work outlasts a reload, a restart and other tables, in the browser that made it and for its own user alone."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.driving import SPLITSCOPE, free_port, running, serving, settle, visit
from criteria.cli.main import main as run_command
from tests.browser.actions import choose, download, main, open_page, press, type_into, upload

PLANS = b"Stayed;Plan;Months\nn;m;1,5\nn;m;2,5\nn;m;3,5\ny;m;2,5\nn;y;1,5\ny;y;3,5\ny;y;1,5\ny;y;2,5\n"
STORED = """async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("splitscope"));
    const all = (name) => done(database.transaction(name).objectStore(name).getAll());
    const files = await Promise.all((await all("files")).map((file) => file.text()));
    return {files, projects: (await all("projects")).map(({text}) => atob(text))};
}"""
AGE = """async (days) => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("splitscope"));
    const projects = database.transaction("projects", "readwrite").objectStore("projects");
    for (const one of await done(projects.getAll())) {
        await done(projects.put({...one, time: one.time - days * 864e5}, one.name));
    }
}"""


def heading(page):
    return page.locator(".ss-heading")


def until_stored(page, files):
    for _ in range(100):
        if len(page.evaluate(STORED)["files"]) == files:
            return
        page.wait_for_timeout(100)
    raise AssertionError(f"The browser does not hold {files} files.")


def work_on_plans(page, url):
    """An upload, a target and a depth."""
    visit(page, f"{url}/tree")
    upload(page, PLANS, "plans.csv")
    choose(page, "What do you want to predict?", "Stayed")
    page.get_by_role("radio", name="1", exact=True).click()
    expect(page.locator(".ss-lead")).to_contain_text("grows 2 leaves")
    until_stored(page, 1)


def test_an_upload_and_its_hand_made_split_outlast_a_reload_and_a_new_tab(server, page):
    work_on_plans(page, server.url)
    visit(page, f"{page.url}&hand=:2~r0f0.5~")
    expect(page.locator("#n")).to_contain_text(re.compile(r"Months\?.*made by hand", re.S))
    page.get_by_role("radio", name="2", exact=True).click()
    settle(page)
    shown = page.locator(".ss-pane").text_content()

    visit(tab := page.context.new_page(), f"{server.url}/tree")
    choose(tab, "Table", "plans.csv (yours)")
    expect(tab.locator(".ss-pane")).to_have_text(shown)
    tab.get_by_text("Made by hand (1)").click()
    press(tab, "Remove the split on Months ≤ 2")
    expect(tab.locator("#n")).to_contain_text("Plan?")
    press(tab, "Undo")
    expect(tab.locator(".ss-pane")).to_have_text(shown)


def test_the_first_click_upload_and_download_after_a_restart_work(page):
    port = free_port()
    command = [*SPLITSCOPE, f"--server.port={port}", "--server.headless=true"]
    with running(command, port) as server:
        work_on_plans(page, server.url)
        page.evaluate("window.isOld = true")
    with running(command, port):
        page.wait_for_function("!window.isOld", timeout=90_000)
        expect(heading(page)).to_contain_text("plans.csv · predicting Stayed", timeout=90_000)
        settle(page)
        page.get_by_role("radio", name="2", exact=True).click()
        expect(page.locator(".ss-lead")).to_contain_text("grows 4 leaves")
        press(page, "Take away")
        saved = download(page, re.compile("with the table", re.I))
        settle(page)
        press(page, "Close")
        expect(page.get_by_role("dialog")).to_have_count(0)
        choose(page, "Table", "Play tennis")
        upload(page, saved, "project.json")
        expect(page.locator(".ss-lead")).to_contain_text("grows 4 leaves")


def test_a_table_that_the_server_has_let_go_comes_back_from_the_browser(server, page):
    work_on_plans(page, server.url)
    for number in range(4):
        upload(page, f"x,y\n{number},a\n9,b\n".encode(), f"other{number}.csv")
    until_stored(page, 5)
    with page.expect_request(lambda request: request.method == "POST" and "/files/" in request.url):
        choose(page, "Table", "plans.csv (yours)")
    expect(heading(page)).to_contain_text("plans.csv · predicting Stayed")
    expect(page.get_by_role("radio", name="1", exact=True)).to_be_checked()


def test_an_edited_table_and_a_half_typed_one_outlast_a_reload(server, page):
    visit(page, f"{server.url}/data?data=camera&tab=edit")
    type_into(page, 0, 0.2, "Cam9")
    expect(heading(page)).to_contain_text("Camera shop, edited")
    until_stored(page, 1)
    page.reload()
    expect(page.locator(".ss-pane")).to_contain_text("Cam9")
    press(page, "Start empty")
    type_into(page, 0, 0.2, "Sunny")
    page.reload()
    expect(page.get_by_test_id("glide-cell-1-0")).to_have_text("Sunny")
    press(page, "Discard it and go back")
    expect(page.locator(".ss-pane")).to_contain_text("Cam9")
    press(page, "Undo")
    expect(page.get_by_test_id("glide-cell-1-0")).to_have_text("Sunny")
    type_into(page, 1, 0.2, "Rain")
    for button, cell in (("Undo", ""), ("Redo", "Rain")):
        press(page, button)
        expect(page.get_by_test_id("glide-cell-1-1")).to_have_text(cell)


def test_a_refused_edit_is_taken_off_the_grid(server, page):
    visit(page, f"{server.url}/data?tab=edit")
    upload(page, b"x,y\n1,a\n5,a\n3,b\n")
    type_into(page, 2, 0.8, "a")
    expect(main(page)).to_contain_text(re.compile("That edit was taken back.*only one class"))
    expect(page.get_by_test_id("glide-cell-2-2")).to_have_text("b")


def test_what_is_forgotten_or_a_week_old_is_gone_from_the_browser(server, page):
    work_on_plans(page, server.url)
    link = page.url
    page.get_by_text("Kept in this browser").click()
    press(page, "Forget plans.csv")
    until_stored(page, 0)
    assert page.evaluate(STORED)["projects"] == []

    work_on_plans(page, server.url)
    for days, words in ((6, "predicting Stayed"), (8, "someone’s own table")):
        settle(page)
        page.evaluate(AGE, days)
        page.goto(link)
        expect(main(page)).to_contain_text(words)
    until_stored(page, 0)


def test_a_browser_that_cannot_store_says_so_and_still_works(server, page):
    page.add_init_script("indexedDB.open = () => { throw new DOMException('', 'SecurityError') }")
    visit(page, f"{server.url}/tree")
    upload(page, PLANS)
    expect(main(page)).to_contain_text("This browser cannot keep your work")
    page.reload()
    expect(main(page)).to_contain_text("someone’s own table")


def test_typed_text_counts_when_a_button_is_clicked_without_enter(server, page):
    visit(page, f"{server.url}/practice?tab=sheets")
    page.get_by_label("How many variants").fill("7")
    assert download(page, "Worksheet, Markdown").count(b"# The criteria disagree") == 7


def test_a_step_adds_no_history_entry_and_a_change_of_page_adds_one(server, page):
    visit(page, f"{server.url}/tree?tab=steps")
    before = page.evaluate("history.length")
    for _ in range(3):
        press(page, "Next split")
    assert (page.evaluate("history.length"), "step=3" in page.url) == (before, True)
    open_page(page, "Compare")
    assert page.evaluate("history.length") == before + 1


def test_the_command_opens_the_app_on_a_project_file(page, tmp_path):
    (tmp_path / "plans.csv").write_bytes(PLANS)
    options = ["--target", "Stayed", "--depth", "1", "--with-table", "-o", str(tmp_path / "project.json")]
    assert run_command(["tree", str(tmp_path / "plans.csv"), *options]) == 0
    with serving(str(tmp_path / "project.json")) as server:
        visit(page, f"{server.url}/tree")
        expect(heading(page)).to_contain_text("plans.csv · predicting Stayed")
        expect(page.locator(".ss-lead")).to_contain_text("grows 2 leaves")


def test_an_older_tab_opens_a_table_as_a_newer_one_left_it(server, page):
    work_on_plans(page, server.url)
    visit(older := page.context.new_page(), f"{server.url}/tree")
    page.get_by_role("radio", name="5", exact=True).click()
    expect(page).to_have_url(re.compile("depth=5"))
    settle(page)
    page.wait_for_function("!window.keeper.pending")
    page.close()
    choose(older, "Table", "plans.csv (yours)")
    expect(older).to_have_url(re.compile("depth=5"))


@pytest.mark.parametrize(("name", "role"), [("Tree", "link"), ("Rows and columns", "tab")])
def test_a_cell_typed_without_enter_counts_when_the_grid_is_left(server, page, name, role):
    visit(page, f"{server.url}/data?data=camera&tab=edit")
    type_into(page, 0, 0.2, "Cam9", enter=False)
    press(page, name, role)
    expect(page.get_by_role("button", name="Start empty")).to_have_count(0)
    expect(heading(page)).to_contain_text("Camera shop, edited")
