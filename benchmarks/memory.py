"""The server's memory over 200 uploads and after their visitors leave, and refusals under a memory cap."""

import gzip
import io
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.clicks import write_csv
from benchmarks.driving import SPLITSCOPE, open_browser, serving, visit
from benchmarks.timing import at_most, heading, megabytes, row, seconds

VISITORS, UPLOADS_EACH = 20, 10
_CAP = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31)); "


def _uploads(folder: Path) -> None:
    header, rows = write_csv(folder / "upload.csv", 20_000).read_bytes().split(b"\n", 1)
    with open_browser() as browser, serving("--server.disconnectedSessionTTL=6") as server:
        process, resident = psutil.Process(server.pid), []
        for visitor in range(VISITORS):
            visit(page := browser.new_page(), f"{server.url}/gains")
            for number in range(UPLOADS_EACH):
                name = f"table{visitor}_{number}"
                content = name.encode() + header.removeprefix(b'"x0"') + b"\n" + rows
                page.locator("input[type=file]").set_input_files(
                    {"name": name, "mimeType": "text/csv", "buffer": content}
                )
                page.wait_for_selector(f".ss-gains >> text={name}", state="attached")
            page.close()
            resident.append(process.memory_info().rss)
    half = VISITORS // 2
    at_most(
        f"most memory in uploads 101 to 200, of {megabytes(len(rows))} each",
        max(resident[half:]),
        "in the first 100",
        max(resident[:half]),
        1.1,
        megabytes,
    )


def _too_large() -> Iterator[tuple[str, bytes]]:
    yield "over 200 MB", b"1,2\n" * (201 * 2**18)
    bomb = io.BytesIO()
    with gzip.open(bomb, "wb", compresslevel=1) as packed:
        for _ in range(1100):
            packed.write((b"x" * 1021 + b",a\n") * 1024)
    yield "over 1 GB unpacked", bomb.getvalue()
    yield "over 2 million rows", b"x,y\n" + b"1,a\n2,b\n" * 1_000_001
    yield "over 5,000 columns", (b"1," * 5000 + b"2\n") * 3
    yield "over 50 million cells", (b"1," * 99 + b"2\n") * 500_002
    yield "over 100 classes", b"x,y\n" + b"".join(b"%d,c%d\n" % (i, i % 101) for i in range(1000))


def _refusals(folder: Path) -> None:
    for case, content in _too_large():
        (path := folder / "large").write_bytes(content)
        began = time.perf_counter()
        command = [*SPLITSCOPE[:2], _CAP + SPLITSCOPE[2], "gains", str(path), "--target", "y"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        is_refused = done.returncode == 2 and "limit" in done.stderr
        row(
            f"{case}, under a 2 GB cap",
            f"{seconds(time.perf_counter() - began)}, start-up included",
            target="refused",
            met=is_refused,
        )


def main() -> None:
    heading("Memory")
    with tempfile.TemporaryDirectory() as folder:
        if sys.platform == "linux":
            _refusals(Path(folder))
        _uploads(Path(folder))
