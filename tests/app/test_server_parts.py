import asyncio
import logging
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock

import pytest
import streamlit as st
from starlette.datastructures import Headers
from streamlit import config, net_util, runtime
from streamlit.web.server.server_util import is_url_from_allowed_origins

from ui.host import configuring, downloads, hostnames, releasing, routes, startup, visitors
from ui.host.server import without_values
from ui.host.store import store


def test_a_logged_traceback_holds_no_cell_value():
    cell = "Ann" + " Smith"
    try:
        float(cell)
    except ValueError as error:
        record = logging.LogRecord("app", logging.ERROR, "", 0, "Failed: %s", (error,), sys.exc_info())
    logged = logging.Formatter().format(without_values(record))
    assert ("float(cell)" in logged, "ValueError" in logged, cell in logged) == (True, True, False)


def test_a_foreign_origin_is_refused_without_looking_anything_up(monkeypatch):
    looked_up = []
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda: looked_up.append(1))
    monkeypatch.setattr(config, "on_config_parsed", lambda *_, **__: None)
    configuring.apply()
    assert (is_url_from_allowed_origins("https://foreign.test"), looked_up) == (False, [])


@pytest.mark.parametrize(
    ("options", "published_on_loopback", "answered"),
    [
        ({}, False, set()),
        ({"server.address": "0.0.0.0"}, False, {"tools.test", "other.test"}),
        ({"server.address": "0.0.0.0"}, True, set()),
        ({"server.address": "0.0.0.0", "server.allowedHosts": ["tools.test"]}, False, {"tools.test"}),
        ({"server.allowedHosts": ["tools.test"]}, False, {"tools.test"}),
        ({"browser.serverAddress": "tools.test"}, False, {"tools.test"}),
    ],
)
def test_which_names_are_answered(options, published_on_loopback, answered, monkeypatch):
    options = {"server.address": "127.0.0.1", "server.allowedHosts": [], "browser.serverAddress": "", **options}
    theirs = config.get_option
    for module in (st, config):
        monkeypatch.setattr(module, "get_option", lambda key: options[key] if key in options else theirs(key))
    monkeypatch.setenv("SPLITSCOPE_LOOPBACK", str(int(published_on_loopback)))
    names = "localhost", "tools.test", "other.test"
    assert {name for name in names if hostnames.is_ours(Headers({"host": f"{name}:80"}))} == {"localhost", *answered}


def test_compose_mounts_the_folder_that_holds_the_sign_in_file():
    root = Path(__file__).parents[2]
    [folder] = [line.split()[1] for line in (root / "Dockerfile").read_text().splitlines() if line[:7] == "WORKDIR"]
    assert f"- ./.streamlit:{folder}/.streamlit:ro" in (root / "compose.yaml").read_text()


@pytest.mark.parametrize(("variable", "megabytes"), [("", 7), ("300", 300)])
def test_the_upload_limit_is_the_hosts_files_unless_our_variable_is_set(variable, megabytes, tmp_path, monkeypatch):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit/config.toml").write_text("[server]\nmaxUploadSize = 7\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPLITSCOPE_MAX_UPLOAD_MB", variable)
    monkeypatch.setattr(config, "_config_options", None)
    monkeypatch.setattr(config, "_main_script_path", str(Path(__file__).parents[2] / "app.py"))
    configuring._put_the_hosts_first()
    assert config.get_option("server.maxUploadSize") == megabytes


@pytest.fixture
def ann(monkeypatch):
    """A visitor who has just been offered a download, on a server that only pretends to be Streamlit's."""
    server = Mock()
    server.get_client.return_value.client_context.cookies = {}
    monkeypatch.setattr(runtime, "exists", lambda: True)
    monkeypatch.setattr(runtime, "get_instance", lambda: server)
    monkeypatch.setattr(visitors, "_last_seen", {"ann": -1000.0})

    def offer_and(wait):
        async def journey():
            downloads._offer("ann", downloads._File("a.csv", "text/csv", b"cells"))
            assert downloads._files["ann"]
            await wait()

        with ThreadPoolExecutor(1) as pool:  # Playwright may have this thread's event loop
            pool.submit(asyncio.run, journey()).result()

    server.offer_and = offer_and
    return server


def test_a_downloads_bytes_are_freed_when_its_time_is_up(ann, monkeypatch):
    monkeypatch.setattr(downloads, "LIFE_SECONDS", 0)
    ann.offer_and(lambda: asyncio.sleep(0.01))
    assert not downloads._files["ann"]


def test_what_a_visitor_leaves_is_freed_and_then_given_back_to_the_system(ann, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(releasing, "_glibc", Mock(malloc_trim=lambda _: released.set()))
    monkeypatch.setattr(startup, "is_ready", lambda: True)
    monkeypatch.setattr(visitors, "SWEEP_SECONDS", 0.01)
    ann.is_active_session.return_value = False
    store.hold(("ann", "table"), b"cells")

    async def sweep():
        clearing = asyncio.create_task(releasing.keep_clearing())
        assert await asyncio.to_thread(released.wait, 30)
        clearing.cancel()

    ann.offer_and(sweep)
    assert (store.find(("ann", "table")), downloads._files.get("ann")) == (None, None)
    assert "ann" not in [holder.visitor for holder in routes._holders.values()]
    ann.close_session.assert_called_once_with("ann")
