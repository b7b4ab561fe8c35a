"""What the admin routes take."""

from typing import Any, TypeVar

from aiohttp import web
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cdp_proxy.dispatch.declaration import LONGEST_WAIT_MS
from cdp_proxy.dispatch.feed import KEPT_EVENTS
from cdp_proxy.errors import BadRequest
from cdp_proxy.server.binding import decode, parse_json
from cdp_proxy.server.responses import read_body


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class NewKey(Input):
    key: str
    label: str = Field("", max_length=100)


class NamedKey(Input):
    key: str = ""
    fingerprint: str = ""


class Allowance(Input):
    fingerprint: str
    label: str = Field("", max_length=100)


class Order(Input):
    method: str = Field(max_length=100)
    params: dict[Any, Any] = {}


class Subscription(Input):
    topics: list[str] | None = None


class EventsQuery(Input):
    since: int = Field(0, ge=0)
    limit: int = Field(KEPT_EVENTS, ge=1)


class ResponseQuery(Input):
    id: str
    waitMs: int = Field(0, ge=0, le=LONGEST_WAIT_MS)


Model = TypeVar("Model", bound=Input)


async def from_body(model: type[Model], request: web.BaseRequest) -> Model:
    return _validated(model, parse_json(decode(await read_body(request), request.charset) or "{}"), "body")


def from_query(model: type[Model], request: web.BaseRequest) -> Model:
    return _validated(model, dict(request.query), "query")


def _validated(model: type[Model], given: object, place: str) -> Model:
    try:
        return model.model_validate(given)
    except ValidationError as invalid:
        problem = invalid.errors()[0]
        cause = f"{str(problem['loc'][0])[:100]}: {problem['msg']}" if problem["loc"] else "Not a JSON object"
        raise BadRequest(f"{cause}. The {place} takes {', '.join(model.model_fields)}.") from None
