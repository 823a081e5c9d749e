import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.driving import SPLITSCOPE, free_port, running, serving, visit
from tests.browser.actions import download, main, open_page, press, upload
from tests.browser.provider import provider
from tests.browser.test_journeys import PAGES, PLANS

ROOT = Path(__file__).parents[2]


def test_the_server_listens_on_loopback_only_and_is_healthy(server, monkeypatch):
    from criteria.cli.health import is_healthy

    listening = {c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == psutil.CONN_LISTEN}
    assert listening == {"127.0.0.1"}
    for port, healthy in ((server.port, True), (free_port(), False)):
        monkeypatch.setenv("STREAMLIT_SERVER_PORT", str(port))
        assert is_healthy() == healthy


def test_two_uploads_that_differ_in_one_cell_each_get_their_own_result(server, new_page):
    rows = [f"{x:.4f},{'ab'[i % 2]}" for i, x in enumerate(np.random.default_rng(0).random(60_000))]
    pages = new_page(), new_page()
    for page, label in zip(pages, "ab", strict=True):
        visit(page, f"{server.url}/tree")
        upload(page, "\n".join(["x,y", *rows[:31_000], f"0.5,{label}", *rows[31_001:]]).encode())
    expect(pages[0].locator("#n")).to_contain_text("30,000 a · 30,000 b")
    expect(pages[1].locator("#n")).to_contain_text("29,999 a · 30,001 b")

    visit(stranger := new_page(), pages[0].url, ".ss-section")
    expect(main(stranger)).to_contain_text("someone’s own table")
    expect(stranger.locator("#n")).to_have_count(0)


def test_no_page_shows_a_table_before_sign_in(page, tmp_path):
    port = free_port()
    with provider() as issuer:
        (tmp_path / ".streamlit").mkdir()
        (tmp_path / ".streamlit/secrets.toml").write_text(
            f'[auth]\nredirect_uri = "http://127.0.0.1:{port}/oauth2callback"\ncookie_secret = "{"s" * 40}"\n'
            'client_id = "splitscope"\nclient_secret = "unused"\nserver_metadata_url = '
            f'"{issuer}/.well-known/openid-configuration"\n'
        )
        with running([*SPLITSCOPE, f"--server.port={port}", "--server.headless=true"], port, cwd=tmp_path) as server:
            for path in PAGES:
                visit(page, f"{server.url}/{path}?data=iris", "text=Sign in")
                assert page.get_by_test_id("stAppViewContainer").get_by_role("button").filter(
                    has_text=re.compile(r"\w")
                ).all_inner_texts() == ["Sign in"]
                expect(page.locator(".ss-heading")).to_have_count(0)
            page.get_by_role("button", name="Sign in").click()
            expect(page.locator(".ss-lead")).to_be_visible(timeout=90_000)
            page.get_by_role("button", name="Sign out").click()
            expect(page.get_by_role("button", name="Sign in")).to_be_visible()


def test_a_broken_sign_in_file_keeps_the_app_closed(page, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit/secrets.toml").write_text("[auth]\nclient_id = unquoted\n")
    with serving(cwd=tmp_path) as server:
        visit(page, f"{server.url}/gains", "text=stays closed")
        expect(page.locator(".ss-heading")).to_have_count(0)


def test_it_works_under_a_sub_path_behind_the_documented_nginx(page, need, tmp_path):
    need(shutil.which("nginx"), "This test needs nginx on PATH: `apt-get install nginx-light`, for example.")
    [location] = re.findall(r"```nginx\n(location.*?)```", (ROOT / "docs/hosting.md").read_text(encoding="utf-8"), re.S)
    with serving(env={"STREAMLIT_SERVER_BASE_URL_PATH": "splitscope"}) as app:
        port, folders = free_port(), ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid pid; events {} http { access_log off; "
            + "".join(f"{folder}_temp_path {folder}; " for folder in folders)
            + f"server {{ listen 127.0.0.1:{port}; {location.replace('8501', str(app.port))} }} }}"
        )
        with running(["nginx", "-p", str(tmp_path), "-c", "nginx.conf", "-e", "stderr"], port) as proxy:
            visit(page, f"{proxy.url}/splitscope/gains?data=camera")
            upload(page, PLANS + b"\n" * 2_000_000)
            open_page(page, "Tree")
            press(page, "Take away", "tab")
            assert download(page, "SQL").startswith(b"SELECT")
            assert page.url.startswith(f"{proxy.url}/splitscope/tree?file=")


def test_an_unexpected_error_keeps_the_work_and_logs_no_value(page, tmp_path):
    (tmp_path / "own.py").write_text(
        "import criteria\n"
        "def working(counts): raise RuntimeError(f'cell {counts.sum()}')\n"
        "def spread(counts): return 1 - counts.max() / counts.sum()\n"
        "criteria.register(criteria.Criterion('own', 'Own', impurity=spread, working=working))\n"
    )
    (tmp_path / "plans.csv").write_bytes(PLANS)
    with serving(str(tmp_path / "plans.csv"), env={"SPLITSCOPE_CRITERIA": str(tmp_path / "own.py")}) as server:
        visit(page, f"{server.url}/gains?criterion=own&target=0")
        expect(main(page)).to_contain_text("Something went wrong on our side")
        expect(main(page)).not_to_contain_text("RuntimeError")
        open_page(page, "Tree")
        expect(page.locator(".ss-lead")).to_contain_text("Own splits on Plan first")
        assert ("RuntimeError" in server.log.read_text(), "cell 8" in server.log.read_text()) == (True, False)


@pytest.fixture
def wheel(tmp_path):
    subprocess.run([sys.executable, "-m", "uv", "build", "--wheel", "--quiet", "-o", tmp_path, ROOT], check=True)
    return next(tmp_path.glob("*.whl"))


def test_the_wheel_holds_one_package_that_serves_the_app_from_any_folder(page, wheel, tmp_path):
    with zipfile.ZipFile(wheel) as archive:
        assert {name.split("/")[0] for name in archive.namelist() if "dist-info" not in name} == {"criteria"}
        assert "criteria/py.typed" in archive.namelist()
        archive.extractall(tmp_path / "site")
    (tmp_path / "work/ui").mkdir(parents=True)
    (tmp_path / "work/ui/__init__.py").write_text("raise SystemExit('the working folder must not be imported')")
    with serving(env={"PYTHONPATH": str(tmp_path / "site")}, cwd=tmp_path / "work") as server:
        page.goto(f"{server.url}/tree?data=iris")
        expect(main(page)).to_contain_text("The first start compiles")
        expect(page.locator("#n")).to_contain_text("petal length", timeout=120_000)
        assert str(tmp_path / "site") in " ".join(psutil.Process(server.pid).cmdline())
