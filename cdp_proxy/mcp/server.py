"""Answers an MCP client's requests."""

from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

import cdp_proxy
from cdp_proxy.errors import ProxyError, UnknownEndpoint
from cdp_proxy.mcp.client import connected
from cdp_proxy.mcp.content import tool_result
from cdp_proxy.mcp.destination import Destination
from cdp_proxy.mcp.tools import INSTRUCTIONS, TOOLS, tool_list
from cdp_proxy.server.binding import render_error

Context = ServerRequestContext[Any]


async def serve(destination: Destination) -> None:
    async def list_tools(context: Context, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tool_list())

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            if params.name not in TOOLS:
                step = f"The tools are {', '.join(TOOLS)}; batch lists the other operations."
                raise UnknownEndpoint(f"There is no tool {params.name[:100]!r}.", next=step)
            # Some models write null for each option that they leave out.
            arguments = {name: value for name, value in (params.arguments or {}).items() if value is not None}
            return tool_result(await client.send(TOOLS[params.name], arguments), params.name == "batch")
        except ProxyError as error:
            return tool_result(render_error(error))

    server: Server[Any] = Server(
        "cdp-proxy",
        version=cdp_proxy.__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with connected(destination) as client, stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
