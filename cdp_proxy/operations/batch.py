"""Several operations in one call."""

import base64
from dataclasses import replace
from typing import Any

from pydantic import Field

from cdp_proxy.dispatch.call import Call
from cdp_proxy.dispatch.declaration import OPERATIONS, Needs, Operation, Params, operation
from cdp_proxy.dispatch.dispatcher import admit, dispatch
from cdp_proxy.dispatch.results import Accepted, Binary, Result, Text
from cdp_proxy.errors import BadRequest, ProxyError, TooLarge
from cdp_proxy.json_codec import Json, to_json
from cdp_proxy.operations.acting import ActionParams

MAX_STEPS = 10_000
MAX_RESULT_BYTES = 128 << 20


class BatchParams(Params):
    steps: list[dict[str, Any]] = Field(
        min_length=1, max_length=MAX_STEPS, description="Each is {op, …} with that operation's parameters."
    )
    target: str | None = Field(None, min_length=1, max_length=100, description="The tab, until a `new` step.")


def as_json(result: Result) -> object:
    if isinstance(result, Text):
        return {"text": result.text}
    if isinstance(result, Binary):
        return {"mediaType": result.media_type, "base64": base64.b64encode(result.data).decode()}
    return result.reply if isinstance(result, Accepted) else result


def _prepare(step: Json, params: BatchParams, target: str | None) -> tuple[Operation, Json]:
    name = step.get("op")
    declared = OPERATIONS.get(name) if isinstance(name, str) else None
    if declared is None or not declared.batch:
        valid = ", ".join(each.name for each in OPERATIONS.values() if each.batch)
        raise BadRequest(f"op {str(name)[:100]!r} cannot be a step. Valid: {valid}.")
    inherited: Json = {key: getattr(params, key) for key in ("timeout", "agent") if key in params.model_fields_set}
    if target and "target" in declared.option_names:
        inherited["target"] = target
    return declared, inherited | {key: value for key, value in step.items() if key != "op"}


def _continues(step: Json, following: list[Json]) -> bool:
    """Whether the next step is an action that reports its changes, on the same tab."""
    return any(
        issubclass(OPERATIONS[each["op"]].params, ActionParams)
        and each.get("target") == step.get("target")
        and each.get("changes", True) is True
        for each in following
    )


@operation("batch", Needs.NOTHING, body="steps", batch=False, verbatim=True, overtime=None)
async def batch(call: Call, params: BatchParams) -> Json:
    """Runs steps in order, on `target` or the tab of a `new` step, and stops at the first error.

    A misspelt step is refused before any has run. `timeout` is for each step.
    """
    results: list[object] = []
    index, size = 0, 0
    caller = replace(call.caller, emit=None)
    try:
        target = params.target
        for index, step in enumerate(params.steps):  # noqa: B007
            declared, arguments = _prepare(step, params, target)
            admit(call, declared, declared.parse(arguments))
            target = "to be opened" if declared.name == "new" else target
        target = params.target
        for index, step in enumerate(params.steps):
            if size > MAX_RESULT_BYTES:
                raise TooLarge(f"The results are past {MAX_RESULT_BYTES >> 20} MiB, so this step was not run.")
            declared, arguments = _prepare(step, params, target)
            acts_again = "changes" not in step and _continues(step, params.steps[index + 1 : index + 2])
            result = await dispatch(call.service, declared, arguments, replace(caller, acts_again=acts_again))
            results.append(as_json(result))
            size += len(to_json(results[-1]))
            if declared.name == "new" and isinstance(result, dict):
                target = result["targetId"]
    except ProxyError as error:
        raise error.copy(results=results, failedAt=index) from None
    return {"results": results}
