"""Runs a caller's script exactly once and brings back its value."""

import asyncio
import json
import re
from time import monotonic

from cdp_proxy.browser.page.bundle import STANDALONE
from cdp_proxy.browser.page.frames import Frame
from cdp_proxy.browser.page.isolated_world import describe_exception, is_gone, isolated_context
from cdp_proxy.browser.page.tab import Tab
from cdp_proxy.connection.session import Session
from cdp_proxy.errors import CommandRefused, Forbidden, ScriptError, Timeout
from cdp_proxy.json_codec import Json
from cdp_proxy.timeouts import RUNAWAY_SCRIPT_TIMEOUT

MAX_RESULT_CHARACTERS = 100_000_000  # the browser stops answering at about three times this
_STRICT = re.compile(r"""\s*(["'])use strict\1""")
_OTHER_ORIGIN = "cdp-proxy: the origin is "
_OBJECT_LITERAL = re.compile(r"""\s*\{\s*(?:["'\[]|\.\.\.|[\w$]+\s*[:,}]|\})""")


async def evaluate(
    tab: Tab, frame: Frame, source: str, seconds: float, isolated: bool = False, truth_only: bool = False
) -> Json:
    """`{"value": …}`, or `{}` for undefined. Cancelling it stops a script that runs away."""
    session = frame.session
    options: Json = {"replMode": True, "awaitPromise": True, "timeout": max(seconds * 1000, 1)}
    if isolated:
        options["contextId"] = await isolated_context(frame)
    # In a tab of the person's, a page that was already busy is none of our business.
    was_free = None if tab.record.ownership.disposable else session.send("Page.getFrameTree")
    tab.scripts_running.append(sent_at := monotonic())
    try:
        reply = await _run_first_form_that_compiles(frame, source, options)
        if "exceptionDetails" not in reply and "objectId" in reply["result"]:
            reply = await _bring_back(session, reply["result"]["objectId"], "truth" if truth_only else "plain_value")
    except asyncio.CancelledError:
        if was_free is None or was_free.done():
            tab.stop_runaway_script(sent_at, RUNAWAY_SCRIPT_TIMEOUT)
        raise
    except CommandRefused as error:
        if is_gone(error):
            raise ScriptError("The page navigated before the script ended.", navigated=True) from None
        if "terminated" in error.message or "Internal error" in error.message:
            raise Timeout("The script was still running at the time-out, and was stopped.") from None
        raise ScriptError(f"The result cannot be returned. {error.message}") from None
    finally:
        tab.scripts_running.remove(sent_at)
        if was_free:
            was_free.cancel()
    if details := reply.get("exceptionDetails"):
        if _early_error(session, reply):
            raise ScriptError(describe_exception(details), compiled=False)
        _release(session, reply)
        raise ScriptError(describe_exception(details))
    if truth_only and reply["result"].get("unserializableValue") in ("NaN", "0n"):
        return {"value": False}
    return _plain(reply["result"])


async def _run_first_form_that_compiles(frame: Frame, source: str, options: Json) -> Json:
    """Another form is tried only after an early error, which means that nothing has run."""
    if _OBJECT_LITERAL.match(source):
        reply = await _run(frame, f"({source.rstrip().removesuffix(';')}\n)", options)
        if _early_error(frame.session, reply) is None:
            return reply
    reply = await _run(frame, source, options)
    error = _early_error(frame.session, reply)
    if error and "already been declared" in error:
        reply = await _run(frame, f"{{{source}\n}}", options)
        error = _early_error(frame.session, reply)
    if error and "already been declared" in error:  # a var, which no block contains
        reply = await _run(frame, f"(() => eval({json.dumps(source)}))()", options)
    elif error and "Illegal return" in error:
        reply = await _run(frame, f"(async () => {{{source}\n}})()", options)
    return reply


async def _run(frame: Frame, source: str, options: Json) -> Json:
    """A command can land in a later document than the one that policy allowed, so it checks where it is."""
    while True:
        document = frame.document
        expected = document.origin or "/".join(frame.url.split("/", 3)[:3])[:300]
        guard = f'if(location.origin!=={json.dumps(expected)})throw"{_OTHER_ORIGIN}"+location.origin;void 0;'
        mode = '"use strict";' if _STRICT.match(source) else ""
        reply = await frame.session.send("Runtime.evaluate", expression=mode + guard + source, **options)
        thrown = reply["result"].get("value") if "exceptionDetails" in reply else None
        if not isinstance(thrown, str) or not thrown.startswith(_OTHER_ORIGIN):
            return reply
        origin = thrown.removeprefix(_OTHER_ORIGIN)
        if origin == expected:
            return reply
        if refusal := frame.refusal or (origin != "null" and frame.policy.refusal(origin)):
            raise Forbidden(refusal)
        frame.document.origin = origin


def _early_error(session: Session, reply: Json) -> str | None:
    """A clash of declarations is placed at 1:1, where the origin check stands and no code of the caller's."""
    description = str(reply["result"].get("description", "")).removesuffix("\n    at <anonymous>:1:1")
    is_syntax = "scriptId" in reply.get("exceptionDetails", {}) and description.startswith("SyntaxError")
    if is_syntax and "\n    at " not in description:
        _release(session, reply)
        return description
    return None


async def _bring_back(session: Session, object_id: str, converter: str) -> Json:
    converting = session.send(
        "Runtime.callFunctionOn",
        objectId=object_id,
        functionDeclaration=STANDALONE[converter],
        arguments=[{"objectId": object_id}, {"value": MAX_RESULT_CHARACTERS}],
        awaitPromise=True,
        returnByValue=True,
    )
    try:
        return await converting
    finally:
        session.post("Runtime.releaseObject", objectId=object_id)


def _release(session: Session, reply: Json) -> None:
    for remote in (reply["result"], reply["exceptionDetails"].get("exception", {})):
        if "objectId" in remote:
            session.post("Runtime.releaseObject", objectId=remote["objectId"])


def _plain(result: Json) -> Json:
    if "value" in result:
        return {"value": result["value"]}
    if text := result.get("unserializableValue"):
        return {"value": 0 if text == "-0" else text.removesuffix("n")}
    return {}
