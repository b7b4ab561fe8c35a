"""`cdp-proxy mcp` behind the SDK's client, as a driver."""

import asyncio
import base64
import json
from typing import Any

from benchmarks.drivers import HttpDriver, Json
from tests.support.daemon import Daemon
from tests.support.mcp import mcp_tools


class McpDriver(HttpDriver):
    """The event loop runs in this thread, during calls only: a hop between threads would count against MCP."""

    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self._loop = asyncio.new_event_loop()
        self._stop = asyncio.Event()
        started = self._loop.create_future()
        self._session = self._loop.create_task(self._hold(daemon, started))
        self._loop.run_until_complete(asyncio.wait([started, self._session], return_when=asyncio.FIRST_COMPLETED))
        self._tools = (started if started.done() else self._session).result()
        self.listed = self._loop.run_until_complete(self._tools.client.list_tools()).tools

    def supports(self, op: str) -> bool:
        return any(tool.name == op for tool in self.listed)

    def send(self, op: str, arguments: Json) -> Any:
        if not self.supports(op):  # only ever to prepare for one that is timed
            return super().send(op, arguments)
        (part,) = self._loop.run_until_complete(self._tools.parts(op, **arguments))
        if part.type == "image":
            return base64.b64decode(part.data)
        return json.loads(part.text) if part.text.startswith(("{", "[")) else part.text

    def close(self) -> None:
        self._stop.set()
        self._loop.run_until_complete(self._session)
        self._loop.close()

    async def _hold(self, daemon: Daemon, started: asyncio.Future[Any]) -> None:
        async with mcp_tools(daemon.env) as tools:
            started.set_result(tools)
            await self._stop.wait()
