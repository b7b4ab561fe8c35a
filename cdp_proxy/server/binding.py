"""Turns the parts of an HTTP request into an operation's arguments, and its result into a reply.

It knows no HTTP library, so a request that came over the relay takes the same path.
"""

import codecs
import json
from collections.abc import Iterable
from dataclasses import dataclass

from cdp_proxy.dispatch.declaration import Operation
from cdp_proxy.dispatch.results import Accepted, Binary, Result, Text
from cdp_proxy.errors import BadRequest, ProxyError
from cdp_proxy.json_codec import to_json

MAX_BODY_BYTES = 32 * 1024 * 1024
JSON = "application/json; charset=utf-8"
JSON_LINES = "application/x-ndjson; charset=utf-8"


@dataclass(frozen=True)
class Reply:
    status: int
    content_type: str
    body: bytes


def arguments_of(
    operation: Operation, query: Iterable[tuple[str, str]], body: bytes, charset: str | None
) -> dict[str, object]:
    arguments: dict[str, object] = {}
    for name, value in query:
        if name in operation.body_names:
            raise BadRequest(f"{name} goes in the body, not in the query.", next=curl_line(operation))
        if name not in operation.option_names:
            valid = ", ".join(operation.option_names)
            raise BadRequest(f"{operation.path} has no option {name[:100]!r}. Valid options: {valid}.")
        if arguments.setdefault(name, value) != value:
            raise BadRequest(f"The option {name} is given twice.")
    if not body:
        return arguments
    if operation.body is None:
        raise BadRequest(f"{operation.path} takes no body; its options go in the query.", next=curl_line(operation))
    text = decode(body, charset)
    if isinstance(operation.body, str):
        return {**arguments, operation.body: text if operation.body_is_text else parse_json(text)}
    fields = parse_json(text)
    if not isinstance(fields, dict):
        raise BadRequest(f"The body must be a JSON object with {', '.join(operation.body)}.")
    if twice := [name for name in arguments if fields.get(name, arguments[name]) != arguments[name]]:
        raise BadRequest(f"The option {twice[0]} is given twice.")
    return arguments | fields


def decode(body: bytes, charset: str | None) -> str:
    try:
        encoding = codecs.lookup(charset or "utf-8").name
        return body.decode("utf-8-sig" if encoding == "utf-8" else encoding)
    except (LookupError, ValueError):
        raise BadRequest(
            f"The body cannot be read in the encoding {(charset or 'UTF-8')[:50]}.",
            next="Send UTF-8, or name the encoding: -H 'Content-Type: text/plain; charset=gbk'.",
        ) from None


def parse_json(text: str) -> object:
    try:
        return json.loads(text, strict=False)  # people type real line breaks inside strings
    except (ValueError, RecursionError) as error:
        raise BadRequest(f"The body is not valid JSON: {error}.") from None


def render(result: Result | Reply) -> Reply:
    if isinstance(result, Reply):
        return result
    if isinstance(result, Text):
        return Reply(200, f"{result.media_type}; charset=utf-8", result.text.encode("utf-8", "replace"))
    if isinstance(result, Binary):
        return Reply(200, result.media_type, result.data)
    if isinstance(result, Accepted):
        return Reply(202, JSON, to_json(result.reply))
    return Reply(200, JSON, to_json(result))


def render_error(error: ProxyError) -> Reply:
    return Reply(error.status, JSON, to_json(error.as_json()))


def curl_line(operation: Operation) -> str:
    query = "?target=ID" if "target" in operation.option_names else ""
    data = ""
    if operation.method == "POST":
        shown = operation.body_names[0].upper() if operation.body_is_text else "JSON"
        data = f"-X POST --data-raw '{shown}' " if operation.body else "-X POST "
    return f"curl -s {data}'http://localhost:3456{operation.path}{query}'"
