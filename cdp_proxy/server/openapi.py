"""The OpenAPI document, built from the declarations when it is first asked for."""

import inspect
from collections.abc import Iterator
from functools import cache
from types import UnionType
from typing import get_args

import cdp_proxy
from cdp_proxy.dispatch.declaration import Operation
from cdp_proxy.dispatch.results import Accepted, Binary, Streamed, Text
from cdp_proxy.dispatch.schema import object_schema
from cdp_proxy.errors import ProxyError
from cdp_proxy.json_codec import Json
from cdp_proxy.operations.catalogue import FAMILIES, OPERATIONS
from cdp_proxy.server.routes import ROUTES, Request, Route, endpoint

_JSON = "application/json"
_STRING = {"type": "string"}
_REPLIES: dict[object, tuple[str, Json]] = {
    Json: ("200", {_JSON: {"schema": {"type": "object"}}}),
    list[Json]: ("200", {_JSON: {"schema": {"type": "array", "items": {"type": "object"}}}}),
    Text: ("200", {"text/*": {"schema": _STRING}}),
    Binary: ("200", {"image/*": {}, "application/pdf": {}}),
    Streamed: ("200", {"application/x-ndjson": {}}),
    Accepted: ("202", {_JSON: {"schema": {"type": "object"}}}),
}
_OUTCOMES = {"200": "Done.", "202": "Begun; it goes on after this reply."}
_ERROR = {"default": {"$ref": "#/components/responses/Error"}}


@endpoint("GET", "/openapi.json")
async def openapi(request: Request) -> Json:
    """This API as an OpenAPI 3.1 document."""
    return document()


@cache
def document() -> Json:
    described: list[tuple[str, str, Json]] = [(each.path, each.method, _operation(each)) for each in _in_family_order()]
    routes = sorted((each for each in ROUTES.values() if each.description), key=lambda each: each.path)
    described += [(each.path, each.method, _route(each)) for each in routes]
    paths: Json = {}
    for path, method, entry in described:
        paths.setdefault(path, {})[method.lower()] = entry
    error = {"description": "It failed.", "content": {_JSON: {"schema": {"$ref": "#/components/schemas/Error"}}}}
    token = {"type": "http", "scheme": "bearer", "description": "Only when CDP_PROXY_TOKEN is set."}
    return {
        "openapi": "3.1.0",
        "info": {"title": "cdp-proxy", "version": cdp_proxy.__version__},
        "security": [{}, {"token": []}],
        "paths": paths,
        "components": {
            "schemas": {"Error": _error_schema()},
            "responses": {"Error": error},
            "securitySchemes": {"token": token},
        },
    }


def error_kinds() -> list[type[ProxyError]]:
    """One class for each code, by status."""

    def descend(kind: type[ProxyError]) -> Iterator[type[ProxyError]]:
        if "code" in vars(kind) and kind.__module__ == ProxyError.__module__:
            yield kind
        for child in kind.__subclasses__():
            yield from descend(child)

    return sorted(descend(ProxyError), key=lambda kind: kind.status)


def _family(operation: Operation) -> str:
    return operation.handler.__module__.rpartition(".")[2]


def _in_family_order() -> list[Operation]:
    return sorted(OPERATIONS.values(), key=lambda each: FAMILIES.index(_family(each)))


def _operation(operation: Operation) -> Json:
    entry = {
        "operationId": operation.name,
        "tags": [_family(operation)],
        "description": operation.description,
        "x-batch": operation.batch,
        "x-remote": operation.remote,
        "parameters": _query(object_schema(operation.params, operation.option_names)),
        "responses": _responses(operation),
    }
    return entry | ({"requestBody": _body(operation)} if operation.body else {})


def _query(options: Json) -> list[Json]:
    return [
        {
            "name": name,
            "in": "query",
            "required": name in options.get("required", ()),
            "description": schema["description"],
            "schema": {key: value for key, value in schema.items() if key != "description"},
        }
        for name, schema in options["properties"].items()
    ]


def _body(operation: Operation) -> Json:
    """`x-name` is what a batch step calls a body that is a single parameter."""
    whole = object_schema(operation.params, operation.body_names)
    if not isinstance(operation.body, str):
        return {"required": True, "content": {_JSON: {"schema": whole | {"additionalProperties": False}}}}
    schema = whole["properties"][operation.body]
    return {
        "x-name": operation.body,
        "description": schema["description"],
        "required": "required" in whole,
        "content": {"text/plain" if operation.body_is_text else _JSON: {"schema": schema}},
    }


def _responses(operation: Operation) -> Json:
    returned = inspect.get_annotations(operation.handler)["return"]
    responses: Json = {}
    for kind in get_args(returned) if isinstance(returned, UnionType) else [returned]:
        status, content = _REPLIES[kind]
        responses.setdefault(status, {"description": _OUTCOMES[status], "content": {}})["content"] |= content
    return responses | _ERROR


def _route(declared: Route) -> Json:
    entry = {
        "operationId": declared.path.strip("/").partition(".")[0],
        "tags": ["daemon"],
        "description": declared.description,
        "x-batch": False,
        "parameters": _query({"properties": declared.query}),
        "responses": {"2XX": {"description": _OUTCOMES["200"]}} | _ERROR,
    }
    body = {"required": True, "content": {_JSON: {"schema": declared.body}}}
    return entry | ({"requestBody": body} if declared.body else {})


def _error_schema() -> Json:
    return {
        "type": "object",
        "required": ["error", "code"],
        "properties": {
            "error": _STRING | {"description": "What went wrong."},
            "code": {"type": "string", "enum": [kind.code for kind in error_kinds()]},
            "next": _STRING | {"description": "The step to take, where there is one."},
        },
    }
