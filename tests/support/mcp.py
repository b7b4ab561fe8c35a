"""`cdp-proxy mcp` behind the SDK's own client."""

import contextlib
import json
import sys

from mcp import Client, StdioServerParameters


class Tools:
    def __init__(self, client):
        self.client = client

    async def parts(self, name, /, **arguments):
        result = await self.client.call_tool(name, arguments)
        assert not result.is_error, result.content
        return result.content

    async def text(self, name, /, **arguments):
        (part,) = await self.parts(name, **arguments)
        return part.text

    async def json(self, name, /, **arguments):
        return json.loads(await self.text(name, **arguments))

    async def fails(self, code, name, /, **arguments):
        result = await self.client.call_tool(name, arguments)
        assert result.is_error, result.content
        error = json.loads(result.content[0].text)
        assert error["code"] == code, error
        return error


@contextlib.asynccontextmanager
async def mcp_tools(env, *flags, program=(sys.executable, "-P", "-m", "maintenance"), mode="auto"):
    """A line on stdout that is not protocol fails the test."""
    strays = []

    async def note(message):
        if isinstance(message, Exception):
            strays.append(message)

    command, *words = map(str, [*program, "mcp", *flags])
    server = StdioServerParameters(command=command, args=words, env=env, cwd=env["HOME"])
    async with Client(server, mode=mode, message_handler=note) as client:
        yield Tools(client)
    assert not strays
