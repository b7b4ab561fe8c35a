"""The floor for throughput: only /eval, on the daemon's libraries. Arguments: the browser's socket, tabs."""

import asyncio
import itertools
import json
import sys
from typing import Any

from aiohttp import web
from websockets.asyncio.client import connect


async def main(address: str, *targets: str) -> None:
    browser = await connect(address, proxy=None, compression=None, max_size=None)
    ids = itertools.count(1)
    pending: dict[int, asyncio.Future[Any]] = {}

    async def read() -> None:
        async for text in browser:
            if "id" in (message := json.loads(text)):
                pending.pop(message["id"]).set_result(message["result"])

    async def send(method: str, params: dict[str, object], **more: str) -> Any:
        pending[number := next(ids)] = reply = asyncio.get_running_loop().create_future()
        await browser.send(json.dumps({"id": number, "method": method, "params": params, **more}))
        return await reply

    async def evaluate(request: web.Request) -> web.Response:
        params = {"expression": (await request.read()).decode(), "returnByValue": True, "awaitPromise": True}
        reply = await send("Runtime.evaluate", params, sessionId=sessions[request.query["target"]])
        return web.json_response({"value": reply["result"]["value"]})

    reading = asyncio.create_task(read())
    sessions = {
        target: (await send("Target.attachToTarget", {"targetId": target, "flatten": True}))["sessionId"]
        for target in targets
    }
    app = web.Application()
    app.router.add_post("/eval", evaluate)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    print(runner.addresses[0][1], flush=True)
    await reading


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
