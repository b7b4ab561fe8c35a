"""How an operation is declared. Routes, batches, OpenAPI, MCP tools and relay methods all come from here."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from cdp_proxy.dispatch.call import Call
from cdp_proxy.dispatch.results import Result
from cdp_proxy.errors import BadRequest

LONGEST_WAIT_MS = 3_600_000
Handler = Callable[[Call, Any], Awaitable[Result]]
DeclaredHandler = TypeVar("DeclaredHandler", bound=Handler)


class Params(BaseModel):
    model_config = ConfigDict(extra="forbid", alias_generator=to_camel, allow_inf_nan=False, defer_build=True)

    timeout: int = Field(30_000, ge=1, le=LONGEST_WAIT_MS, description="Milliseconds, waiting included.")
    agent: str | None = Field(None, min_length=1, max_length=100, description="Your name, to keep your tabs apart.")


class TabParams(Params):
    target: str = Field(min_length=1, max_length=100, description="The tab's targetId.")


class Needs(Enum):
    NOTHING = auto()
    BROWSER = auto()
    TAB = auto()  # attached, though its page may be stuck, crashed or off limits
    PAGE = auto()  # a page that answers and that policy allows
    FRAME = auto()  # likewise, and `target` may name a cross-process frame


@dataclass(frozen=True)
class Operation:
    name: str
    description: str
    params: type[Params]
    handler: Handler
    needs: Needs
    path: str
    body: str | tuple[str, ...] | None = None  # one parameter, or several as a JSON object
    posted: bool = False  # POST although it has no body
    local_files: str | None = None  # the parameter that names files on this machine
    batch: bool = True
    remote: bool = True
    pausable: bool = True
    reports_wall: bool = False
    repeatable: bool = False  # has no effect, so it starts again if the page navigates under it
    verbatim: bool = False  # its result is the caller's own data, or redacted already
    during_handoff: bool = False
    overtime: float | None = 0  # seconds past `timeout` to explain itself; None if it times its own parts

    @property
    def method(self) -> Literal["GET", "POST"]:
        return "POST" if self.body or self.posted else "GET"

    @cached_property
    def body_names(self) -> tuple[str, ...]:
        return (self.body,) if isinstance(self.body, str) else self.body or ()

    @cached_property
    def body_is_text(self) -> bool:
        return isinstance(self.body, str) and self.params.model_fields[self.body].annotation is str

    @cached_property
    def parameter_names(self) -> tuple[str, ...]:
        return tuple(field.alias or name for name, field in self.params.model_fields.items())

    @cached_property
    def option_names(self) -> tuple[str, ...]:
        return tuple(name for name in self.parameter_names if name not in self.body_names)

    def parse(self, arguments: Mapping[str, object]) -> Params:
        try:
            return self.params.model_validate(arguments)
        except ValidationError as invalid:
            problems = dict.fromkeys(self._explain(problem) for problem in invalid.errors()[:5])
            raise BadRequest(f"{self.name}: {'; '.join(problems)}.") from None

    def _explain(self, problem: Mapping[str, Any]) -> str:
        name = str(problem["loc"][0])[:100] if problem["loc"] else ""
        if problem["type"] == "extra_forbidden":
            return f"unknown parameter {name!r} (valid: {', '.join(self.parameter_names)})"
        if problem["type"] == "missing" and len(problem["loc"]) == 1:
            return f"{name} is required"
        message = str(problem["msg"]).removeprefix("Value error, ")
        return f"{name}: {message}" if name else message


OPERATIONS: dict[str, Operation] = {}


def operation(
    name: str, needs: Needs, path: str | None = None, **policy: Any
) -> Callable[[DeclaredHandler], DeclaredHandler]:
    """Declares `async def handler(call, params)`. Its docstring is the description that users read."""

    def declare(handler: DeclaredHandler) -> DeclaredHandler:
        params = inspect.get_annotations(handler)["params"]
        description = " ".join((handler.__doc__ or "").split())
        OPERATIONS[name] = Operation(name, description, params, handler, needs, path or f"/{name}", **policy)
        return handler

    return declare
