import contextlib
import os

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.driving import SPLITSCOPE, free_port, running, serving, settle, visit
from tests.browser.actions import download, main, press, upload
from tests.browser.provider import USER, provider
from tests.browser.test_journeys import PAGES, PLANS
from tests.browser.test_keeping import STORED, work_on_plans


@contextlib.contextmanager
def closed_app(folder, base=""):
    port = free_port()
    with provider() as issuer:
        (folder / ".streamlit").mkdir()
        (folder / ".streamlit/secrets.toml").write_text(
            f'[auth]\nredirect_uri = "http://127.0.0.1:{port}{base}/oauth2callback"\ncookie_secret = "{"s" * 40}"\n'
            'client_id = "splitscope"\nclient_secret = "unused"\nserver_metadata_url = '
            f'"{issuer}/.well-known/openid-configuration"\n'
        )
        options = f"--server.port={port}", "--server.headless=true", f"--server.baseUrlPath={base}"
        with running([*SPLITSCOPE, *options], port, cwd=folder) as server:
            yield server


def status(server, path, method="GET", **options):
    return httpx.request(method, f"{server.url}/{path}", timeout=60, trust_env=False, **options).status_code


def test_before_sign_in_only_its_own_routes_the_assets_and_health_answer(tmp_path):
    with closed_app(tmp_path) as server:
        closed = ["media/a.csv", "media/own/a/download/b", "_stcore/metrics", "_stcore/host-config", "component/a/b"]
        closed += ["_stcore/bidi-components/a/b", "_stcore/agent/openapi.json", "app/static/a", "a-later-route"]
        assert {path: status(server, path) for path in closed} == dict.fromkeys(closed, 401)
        assert status(server, "_stcore/upload_file/a/b", "PUT", content=b"x") == 401
        assert status(server, "_stcore/metrics", headers={"Cookie": "_streamlit_user=unsigned"}) == 401
        assert [status(server, path) for path in ("_stcore/health", "favicon.png", "auth/login")] == [200, 200, 302]
        with pytest.raises(InvalidStatus):
            connect(f"ws://127.0.0.1:{server.port}/_stcore/stream", proxy=None)


@pytest.mark.parametrize("base", ["", "/splitscope"])
def test_signing_in_keeps_the_link_and_signing_out_closes_the_app(page, tmp_path, base):
    with closed_app(tmp_path, base) as server:
        for path in PAGES:
            page.goto(f"{server.url}{base}/{path}?data=iris")
            assert page.get_by_role("button").all_inner_texts() == ["Sign in"]
        page.goto(f"{server.url}{base}/gains?data=iris&criterion=entropy")
        page.get_by_role("button", name="Sign in").click()
        expect(page.locator(".ss-lead")).to_contain_text("petal", timeout=90_000)
        settle(page)
        assert page.url == f"{server.url}{base}/gains?data=iris&criterion=entropy"

        visit(page, f"{server.url}{base}/tree")
        upload(page, PLANS)
        press(page, "Take away")
        assert download(page, "SQL").startswith(b"SELECT")
        press(page, "Close")
        page.get_by_role("button", name="Sign out").click()
        expect(page.locator("form").get_by_role("button", name="Sign in")).to_be_visible()


BROKEN = {
    "is not valid TOML": lambda path: path.write_text("[auth]\nclient_id = unquoted\n"),
    "is a folder": lambda path: path.mkdir(),
    "is not UTF-8": lambda path: path.write_text("[auth]\n", encoding="utf-16"),
    "leads nowhere": lambda path: path.symlink_to("absent.toml"),
    "cannot be read": lambda path: path.symlink_to(path.name),  # a loop, as permissions do not stop root
    "needs an [auth] section with": lambda path: path.write_text("[auth]\nclient_id = 'alone'\n"),
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_sign_in_file_keeps_the_app_closed_and_says_why(cause, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    BROKEN[cause](tmp_path / ".streamlit/secrets.toml")
    with serving(cwd=tmp_path) as server:
        answer = httpx.get(f"{server.url}/gains", timeout=60, trust_env=False)
        assert (answer.status_code, cause in answer.text, cause in server.log.read_text()) == (503, True, True)
        assert (status(server, "_stcore/health"), status(server, "_stcore/metrics")) == (503, 503)
        assert os.fspath(tmp_path) not in answer.text


def test_a_sign_in_file_that_vanishes_does_not_open_the_app(monkeypatch):
    import streamlit as st

    from ui.host import signing_in

    monkeypatch.setattr(signing_in, "_was_required", False)
    monkeypatch.setattr(st.secrets, "_secrets", {"auth": {}})
    assert signing_in.is_required()
    monkeypatch.setattr(st.secrets, "_secrets", None)
    assert signing_in.is_required()


def test_the_next_user_of_a_browser_sees_and_can_read_nothing_that_it_keeps_for_another(page, tmp_path, monkeypatch):
    def sign_in_as(user, address):
        monkeypatch.setitem(USER, "sub", user)
        page.context.clear_cookies()
        page.goto(address)
        page.get_by_role("button", name="Sign in").click()
        expect(page.locator(".ss-lead, .ss-section").first).to_be_visible(timeout=90_000)
        settle(page)

    with closed_app(tmp_path) as server:
        sign_in_as("first", server.url)
        work_on_plans(page, server.url)
        link = page.url
        sign_in_as("second", link)
        expect(main(page)).to_contain_text("someone’s own table")
        press(page, "Explore the bundled tables")
        expect(page.get_by_text("Kept in this browser")).to_have_count(0)
        assert not any(word in str(page.evaluate(STORED)) for word in ("Stayed", "plans.csv"))
        sign_in_as("first", link)
        expect(page.locator(".ss-heading")).to_contain_text("plans.csv · predicting Stayed")
