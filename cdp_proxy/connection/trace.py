"""Writes the protocol's traffic to the log, when CDP_PROXY_TRACE is on.

Text is masked unless its key is known to hold only the protocol's own words, so a new command leaks nothing.
"""

import logging
import re

from cdp_proxy.json_codec import Json, to_json

log = logging.getLogger(__name__)

MASK = "***"
_LONGEST_LINE = 2000
_PROTOCOL_WORDS = re.compile(
    "method|type|subtype|reason|errorReason|errorText|resourceType|navigationType|disposition|button|state|"
    "(session|target|frame|parent|parentFrame|opener|loader|request|object)Id"
)
# Here numbers, booleans and the names of keys give the content away too.
_CONTENT = re.compile(r"value|preview|cookies?|.*Cookies|.*[hH]eaders|.*KeyCode|modifiers")
_ORIGIN = re.compile(r"(https?://)(?:[^/?#]*@)?([\w.-]+(?::\d+)?)(?:[/?#]|$)")


def trace(direction: str, message: Json) -> None:
    if log.isEnabledFor(logging.DEBUG):
        log.debug("%s %s", direction, to_json(masked(message)).decode()[:_LONGEST_LINE])


def masked(message: Json) -> Json:
    shown: Json = {key: _masked(key, value) for key, value in message.items()}
    method, params = message.get("method"), message.get("params", {})
    if "error" in message:
        shown["error"] = {key: message["error"].get(key) for key in ("code", "message")}
    elif method == "Page.lifecycleEvent":
        shown["params"]["name"] = params["name"]
    elif method == "Runtime.callFunctionOn" and params.get("arguments"):  # a page script's name, or an id
        shown["params"]["arguments"][0] = params["arguments"][0]
    return shown


def _masked(key: str, value: object) -> object:
    if _CONTENT.fullmatch(key):
        return MASK
    if isinstance(value, dict):
        return {name: _masked(name, each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(key, each) for each in value]
    if not isinstance(value, str) or _PROTOCOL_WORDS.fullmatch(key):
        return value
    origin = _ORIGIN.match(value) if key == "url" else None
    return f"{origin[1]}{origin[2]}/{MASK}" if origin else MASK
