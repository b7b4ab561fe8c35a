"""An operation's parameters as JSON Schema, for OpenAPI, the reference and the MCP tools."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from cdp_proxy.dispatch.declaration import Params
from cdp_proxy.json_codec import Json


class _Plain(GenerateJsonSchema):
    """No titles, and no null: an optional parameter is simply left out."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        if schema.get("default") is None:
            return self.generate_inner(schema["schema"])
        return super().default_schema(schema)


@cache
def _whole(params: type[Params]) -> Json:
    return params.model_json_schema(schema_generator=_Plain)


def object_schema(params: type[Params], names: Iterable[str]) -> Json:
    """An object of those parameters: the required ones first, those that every operation has last."""
    whole = _whole(params)
    needed = whole.get("required", ())
    ordered = sorted(names, key=lambda name: (name not in needed, name in Params.model_fields))
    schema: Json = {"type": "object", "properties": {name: whole["properties"][name] for name in ordered}}
    required = [name for name in ordered if name in needed]
    return schema | ({"required": required} if required else {})
