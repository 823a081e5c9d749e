"""What a visitor does."""

from pathlib import Path

from benchmarks.driving import settle


def main(page):
    return page.get_by_test_id("stMain")


def upload(page, content, name="table.csv", within=None):
    field = (within or page.get_by_test_id("stSidebar")).locator("input[type=file]")
    with page.expect_response(lambda response: "upload_file" in response.url):
        field.set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    settle(page)


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label, exact=True)
    box.scroll_into_view_if_needed()
    settle(page)  # scrolling shuts an open list
    box.click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def open_page(page, title):
    page.get_by_test_id("stTopNavLink").filter(has_text=title).last.click()
    settle(page)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).first.click()
    return Path(started.value.path()).read_bytes()


def type_into(page, row, across, text, enter=True):
    grid = page.get_by_test_id("data-grid-canvas")
    grid.scroll_into_view_if_needed()
    box = grid.bounding_box()
    page.mouse.click(box["x"] + box["width"] * across, box["y"] + 52 + 35 * row)
    page.locator("[data-testid^=glide-cell][aria-selected=true]:focus").wait_for(state="attached")
    page.keyboard.press("Enter")
    page.locator(".gdg-input").fill(text)
    if enter:
        page.keyboard.press("Enter")
        settle(page)
