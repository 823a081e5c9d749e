"""A hundred visitors at once. Each is a websocket that says what a browser would, as 100 browsers need more cores."""

import asyncio
import random
import tempfile
import time
from pathlib import Path

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.clicks import write_csv
from benchmarks.driving import Server, serving
from benchmarks.timing import heading, row, seconds

VISITORS, EVERY, CHANGES = 100, 3.0, 8
_TABLES = ("credit", "titanic", "penguins", "churn", "german_credit")
_PAGES = ("", "gains", "tree")
_CRITERIA = ("Entropy", "Misclassification", "Gini")


class Visitor:
    def __init__(self, socket: ClientConnection, page: str, address: str) -> None:
        self.socket, self.page, self.address = socket, page, address
        self.widgets: dict[str, str] = {}
        self.errors = 0

    async def run(self, key: str = "", text: str | None = None) -> float:
        """Set the widget with this key, or press it, and wait for the script to finish."""
        message, began = BackMsg(), time.perf_counter()
        message.rerun_script.page_name, message.rerun_script.query_string = self.page, self.address
        if key:
            state = message.rerun_script.widget_states.widgets.add(id=self.widgets[key])
            setattr(state, *(("string_value", text) if text else ("trigger_value", True)))
        await self.socket.send(message.SerializeToString())
        while (reply := ForwardMsg.FromString(await self.socket.recv(decode=False))).WhichOneof(
            "type"
        ) != "script_finished":
            self._read(reply)
        return time.perf_counter() - began

    def _read(self, reply: ForwardMsg) -> None:
        if reply.HasField("page_info_changed"):
            self.address = reply.page_info_changed.query_string
        kind = reply.delta.new_element.WhichOneof("type")
        self.errors += kind in ("exception", "alert")
        if kind in ("radio", "button"):
            identity = getattr(reply.delta.new_element, kind).id
            self.widgets[identity.rsplit("-", 1)[-1]] = identity


def _connect(server: Server) -> connect:
    return connect(f"ws://127.0.0.1:{server.port}/_stcore/stream", max_size=None, open_timeout=60, proxy=None)


async def _visit(server: Server, number: int, arrived: asyncio.Barrier) -> tuple[list[float], int]:
    async with _connect(server) as socket:
        visitor = Visitor(socket, _PAGES[number % 3], f"data={_TABLES[number % 5]}&depth={2 + number % 4}")
        await visitor.run()
        await arrived.wait()
        first, times = time.perf_counter() + random.Random(number).random() * EVERY, []
        for change in range(CHANGES):
            await asyncio.sleep(first + change * EVERY - time.perf_counter())
            times.append(await visitor.run("criterion", _CRITERIA[change % 3]))
            visitor.errors += ("criterion=" in visitor.address) == (change % 3 == 2)
        return times, visitor.errors


async def _crowd(server: Server, case: str) -> None:
    arrived = asyncio.Barrier(VISITORS)
    results = await asyncio.gather(*(_visit(server, number, arrived) for number in range(VISITORS)))
    median, p95 = np.percentile([taken for times, _ in results for taken in times], [50, 95])
    errors = sum(count for _, count in results)
    row(
        case,
        f"p95 {seconds(p95)}, median {seconds(median)}, {errors} errors",
        target="p95 0.5 s",
        met=p95 < 0.5 and not errors,
    )


async def _both(server: Server) -> None:
    await _crowd(server, f"{VISITORS} visitors, a change every {EVERY:g} s")
    async with _connect(server) as socket:
        heavy = Visitor(socket, "compare", "data=million&tab=accuracy")
        await heavy.run()
        await heavy.run("start_validation")
        await _crowd(server, "the same, beside a million-row cross-validation")
        heavy.widgets.clear()
        await heavy.run()
        if "stop_validation" not in heavy.widgets:
            print("The study ended before the crowd did.")


def main() -> None:
    heading("Crowd")
    with tempfile.TemporaryDirectory() as folder:
        write_csv(Path(folder, "million.csv"), 1_000_000)
        with serving(env={"SPLITSCOPE_DATA_DIR": folder}) as server:
            asyncio.run(asyncio.wait_for(_both(server), 300))
