"""Turns the daemon's reply into a tool result."""

import base64
import json

from mcp import types

from cdp_proxy.errors import BrowserUnavailable
from cdp_proxy.json_codec import Json, to_json
from cdp_proxy.server.binding import Reply

_JSON_LINES = "application/x-ndjson"


def tool_result(reply: Reply, is_batch: bool = False) -> types.CallToolResult:
    failed = reply.status >= 300
    media_type = reply.content_type.partition(";")[0]
    if failed and media_type != "application/json":
        said = " ".join(reply.body[:300].decode(errors="replace").split())
        raise BrowserUnavailable(
            f"HTTP {reply.status} came in place of the daemon's reply: {said}",
            next="Look at the page before repeating anything that has an effect.",
        )
    if media_type.startswith("image/"):
        parts = [_file(media_type, base64.b64encode(reply.body).decode())]
    elif is_batch:
        parts = _batch_parts(json.loads(reply.body))
    else:
        parts = [_text(reply.body)]
    if media_type == _JSON_LINES:
        failed = all("code" in json.loads(line) for line in reply.body.splitlines())
    return types.CallToolResult(content=parts, is_error=failed)


def _batch_parts(reply: Json) -> list[types.ContentBlock]:
    """Texts and pictures follow the JSON as parts of their own, where a model need not read through escapes."""
    attached: list[types.ContentBlock] = []
    for index, result in enumerate(reply.get("results", ())):
        match result:
            case {"mediaType": media_type, "base64": data}:
                attached.append(_file(media_type, data))
            case {"text": text} if len(result) == 1:
                attached.append(_text(text.encode(errors="replace")))
            case _:
                continue
        reply["results"][index] = {"attachment": len(attached)}
    return [_text(to_json(reply)), *attached]


def _text(data: bytes) -> types.ContentBlock:
    return types.TextContent(type="text", text=data.decode(errors="replace"))


def _file(media_type: str, data: str) -> types.ContentBlock:
    if media_type.startswith("image/"):
        return types.ImageContent(type="image", data=data, mime_type=media_type)
    resource = types.BlobResourceContents(uri="cdp-proxy:capture", blob=data, mime_type=media_type)
    return types.EmbeddedResource(type="resource", resource=resource)
