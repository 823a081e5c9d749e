import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.driving import find_browser, open_browser, serving

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def need():
    def check(found, advice):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)

    return check


@pytest.fixture(scope="package")
def browser(need):
    need(find_browser(), "Browser tests need Chromium or Chrome on PATH: `apt-get install chromium`, for example.")
    with open_browser() as opened:
        yield opened


@pytest.fixture(scope="package")
def server(browser):
    with serving() as started:
        yield started
        assert "Traceback" not in started.log.read_text()


@pytest.fixture
def new_page(browser):
    """Each page is another visitor. Any script error, or request to another host, fails the test."""
    contexts, faults = [], []

    def only_here(route):
        faults.append(route.request.url)
        route.abort()

    def make(**options):
        contexts.append(context := browser.new_context(**{"viewport": {"width": 1280, "height": 720}, **options}))
        context.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", None), only_here)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: faults.append(message.text) if "Content Security" in message.text else None)
        return page

    yield make
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()
