"""A visitor without a browser, as a crowd of browsers needs more cores: a websocket that says what a browser would."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator
from typing import Any

import httpx
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.driving import PATIENCE, Server


class Visitor:
    def __init__(self, socket: ClientConnection, http: httpx.AsyncClient) -> None:
        self.socket, self.http = socket, http
        self.page = self.address = self.session = ""
        self.elements: list[tuple[str, Any]] = []
        """The kind and the message of each thing that the last run drew."""
        self.errors = 0

    async def open(self, page: str, address: str) -> float:
        self.page, self.address = page, address
        return await self.run()

    async def run(self, *changes: WidgetState) -> float:
        """Run the page, and return the seconds until it has finished."""
        message, began = BackMsg(), time.perf_counter()
        message.rerun_script.page_name, message.rerun_script.query_string = self.page, self.address
        message.rerun_script.widget_states.widgets.extend(changes)
        await self.socket.send(message.SerializeToString())
        while await self._next("script_finished") == ForwardMsg.FINISHED_EARLY_FOR_RERUN:
            pass
        return time.perf_counter() - began

    def drawn(self, kind: str) -> list[Any]:
        return [element for drawn, element in self.elements if drawn == kind]

    @property
    def text(self) -> str:
        return " ".join(element.body for kind in ("html", "alert") for element in self.drawn(kind))

    @property
    def is_studying(self) -> bool:
        return any(button.label == "Stop" for button in self.drawn("button"))

    def _labelled(self, kind: str, label: str) -> Any:
        for element in self.drawn(kind):
            if label in element.label:
                return element
        raise LookupError(f"/{self.page}?{self.address} has no {kind} called {label!r}.")

    async def press(self, label: str) -> float:
        return await self.run(WidgetState(id=self._labelled("button", label).id, trigger_value=True))

    async def choose(self, key: str, option: str) -> float:
        radio = next(radio for radio in self.drawn("radio") if radio.id.endswith(f"-{key}"))
        return await self.run(WidgetState(id=radio.id, string_value=option))

    async def upload(self, content: bytes, name: str = "table.csv") -> float:
        """Give a file to the page's first uploader."""
        message, change = BackMsg(), WidgetState(id=self.drawn("file_uploader")[0].id)
        message.file_urls_request.session_id = self.session
        message.file_urls_request.file_names.append(name)
        await self.socket.send(message.SerializeToString())
        [urls] = (await self._next("file_urls_response")).file_urls
        token = {"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"]}
        (await self.http.put(urls.upload_url, files={"file": (name, content)}, headers=token)).raise_for_status()
        files = change.file_uploader_state_value.uploaded_file_info
        files.add(file_id=urls.file_id, name=name, size=len(content), file_urls=urls)
        return await self.run(change)

    async def ask_for(self, label: str) -> Any:
        """Press a download button. The answer has `deferred_file.url`, or else `error_msg`."""
        message = BackMsg()
        request = message.backend_operation_request
        request.request_id, request.session_id = label, self.session
        request.deferred_file.file_id = self._labelled("download_button", label).deferred_file_id
        await self.socket.send(message.SerializeToString())
        return await self._next("backend_operation_response")

    async def _next(self, kind: str) -> Any:
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv(decode=False))
            self._note(reply)
            if reply.WhichOneof("type") == kind:
                return getattr(reply, kind)

    def _note(self, reply: ForwardMsg) -> None:
        if reply.HasField("new_session"):
            self.session, self.elements = reply.new_session.initialize.session_id, []
        if reply.HasField("page_info_changed"):
            self.address = reply.page_info_changed.query_string
        if kind := reply.delta.new_element.WhichOneof("type"):
            self.errors += kind in ("exception", "alert")
            self.elements.append((kind, getattr(reply.delta.new_element, kind)))


@contextlib.asynccontextmanager
async def arriving(server: Server) -> AsyncIterator[Visitor]:
    """A visitor with cookies of their own. The end of the block closes their tab."""
    async with httpx.AsyncClient(base_url=server.url, timeout=PATIENCE / 1000, trust_env=False) as http:
        await http.get("/")
        await http.get("/_stcore/health")
        cookies = {"Cookie": "; ".join(f"{name}={value}" for name, value in http.cookies.items())}
        stream = f"ws://127.0.0.1:{server.port}/_stcore/stream"
        options: dict[str, Any] = {"max_size": None, "open_timeout": 60, "ping_interval": None, "close_timeout": 1}
        async with connect(stream, additional_headers=cookies, proxy=None, **options) as socket:
            yield Visitor(socket, http)


async def until_studied(visitor: Visitor) -> None:
    """Look again as often as the page would, until the study on it has ended."""
    while visitor.is_studying:
        await asyncio.sleep(0.4)
        await visitor.run()
