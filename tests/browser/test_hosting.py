import re
import shutil
import socket
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import httpx
import numpy as np
import psutil
import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.driving import SPLITSCOPE, free_port, running, serving, visit
from criteria.cli.health import is_healthy
from tests.browser.actions import download, main, open_page, press, upload
from tests.browser.test_journeys import PLANS

ROOT = Path(__file__).parents[2]


def get(server, path="", **headers):
    return httpx.get(f"{server.url}/{path}", headers=headers, timeout=60, trust_env=False)


def wait_for_the_start(server):
    while "getting ready" in get(server, "_stcore/health?ready").text:
        time.sleep(0.1)


def test_the_server_listens_on_loopback_only_and_is_healthy(server, monkeypatch):
    wait_for_the_start(server)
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


def test_on_loopback_only_this_machines_names_are_answered(server):
    names = ["localhost", "127.0.0.1:1", "[::1]", "rebound.test", "localhost.rebound.test"]
    assert [get(server, Host=name).status_code for name in names] == [200, 200, 200, 403, 403]
    with socket.create_connection(("127.0.0.1", server.port)) as link, pytest.raises(InvalidStatus):
        connect("ws://rebound.test/_stcore/stream", sock=link, origin="http://rebound.test")


def test_the_released_nginx_set_up_keeps_its_public_name_and_spools_no_reply(server):
    answer = get(server, Host="tools.example.test", Connection="upgrade")
    assert (answer.status_code, answer.headers["X-Accel-Buffering"]) == (200, "no")


@pytest.mark.parametrize("command", [SPLITSCOPE, (sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"))])
def test_the_hosts_own_settings_win_over_ours_and_variables_over_both(command, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit/config.toml").write_text(
        "[server]\naddress = '127.0.0.2'\n[client]\ntoolbarMode = 'minimal'\n"
        "[theme]\nprimaryColor = '#123456'\nbaseRadius = '1px'\n"
    )
    port, opening = free_port(), BackMsg(rerun_script={"query_string": ""}).SerializeToString()
    command = [*command, f"--server.port={port}", "--server.headless=true", "--theme.baseRadius=2px"]
    with (
        running(command, port, {"STREAMLIT_CLIENT_TOOLBAR_MODE": "developer"}, tmp_path, "127.0.0.2") as server,
        connect(f"ws://127.0.0.2:{port}/_stcore/stream", proxy=None, open_timeout=60) as stream,
    ):
        stream.send(opening)
        session = next(
            reply.new_session for reply in map(ForwardMsg.FromString, stream) if reply.HasField("new_session")
        )
        listening = {c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == psutil.CONN_LISTEN}
    assert listening == {"127.0.0.2"}
    assert (session.custom_theme.light.primary_color, session.custom_theme.base_radius) == ("#123456", "2px")
    assert (session.config.toolbar_mode, session.config.gather_usage_stats) == (session.config.DEVELOPER, False)


def test_a_server_that_could_not_start_is_not_healthy_and_says_why(tmp_path, monkeypatch):
    with serving(env={"SPLITSCOPE_CRITERIA": str(tmp_path / "absent.py")}) as server:
        wait_for_the_start(server)
        monkeypatch.setenv("STREAMLIT_SERVER_PORT", str(server.port))
        assert (is_healthy(), get(server, "_stcore/health").status_code) == (False, 503)
        assert "absent.py" in get(server, "gains").text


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
            press(page, "Take away")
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
