"""Starting a server on loopback and driving it with a real browser. The benchmarks and the browser tests share it."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
SPLITSCOPE = (sys.executable, "-c", "import sys; from criteria.cli.main import main; sys.exit(main())")
PATIENCE = 120_000


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, _BROWSERS)), None)


@contextlib.contextmanager
def open_browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=_QUIET)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    log: Path

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


@contextlib.contextmanager
def running(
    command: Sequence[str],
    port: int,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    address: str = "127.0.0.1",
) -> Iterator[Server]:
    """A command, from when it listens on `port` until the block ends."""
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as output:
        process = subprocess.Popen(command, env={**os.environ, **(env or {})}, cwd=cwd, stdout=output, stderr=output)
        try:
            deadline = time.monotonic() + 60
            while not _listens(address, port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{log.read_text()}")
                time.sleep(0.05)
            yield Server(port, process.pid, log)
        finally:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(5)
            process.kill()
            process.wait()


def _listens(address: str, port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((address, port)) == 0


def serving(
    *arguments: str, command: Sequence[str] = SPLITSCOPE, env: Mapping[str, str] | None = None, cwd: Path | None = None
) -> contextlib.AbstractContextManager[Server]:
    """A Streamlit app on a free port: by default, ours."""
    port = free_port()
    return running([*command, *arguments, f"--server.port={port}", "--server.headless=true"], port, env, cwd)


def settle(page: Page) -> None:
    """Wait until the script has stayed finished for a moment, since one run can start another."""
    page.evaluate("window.busyAt = performance.now()")
    page.wait_for_function(
        """() => {
            if (!document.querySelector('[data-test-script-state=notRunning]')) window.busyAt = performance.now();
            return performance.now() - window.busyAt > 350;
        }""",
        timeout=PATIENCE,
    )


def visit(page: Page, url: str, ready: str = ".ss-heading") -> None:
    page.goto(url)
    page.wait_for_selector(ready, timeout=PATIENCE)
    settle(page)
