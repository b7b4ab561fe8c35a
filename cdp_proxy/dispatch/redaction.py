"""Masks the passwords in addresses, wherever in a reply they stand."""

import re
from dataclasses import replace
from typing import Any

from cdp_proxy.dispatch.results import Accepted, Text

_IN_USERINFO = re.compile(r'((?:https?|wss?|ftp)://[^\s/?#:"<>\[\]]*:)[^\s/?#"<>\[\]]+@', re.IGNORECASE)
# A form that is sent by GET puts its password field in the address.
_IN_QUERY = re.compile(r"([?&#](?:[^?&=#]{0,40}passw(?:or)?d(?!less|_?token)\w{0,20}|pass|pwd?)=)[^&#]+", re.IGNORECASE)
_WHOLE_ADDRESS = re.compile(r"(?:\w+://)?[\w.:@*\[\]-]+/\S*")  # an untitled page's title has no scheme
_ADDRESS_IN_TEXT = re.compile(r"(?:https?|wss?|ftp)://[\w%+*.~!$&,;:@/=?#\[\]-]+", re.ASCII | re.IGNORECASE)


def redacted(value: Any) -> Any:
    """Of text, JSON or a handler's result."""
    if isinstance(value, str):
        text = _IN_USERINFO.sub(r"\1***@", value) if "@" in value else value
        if "=" not in text:
            return text
        if _WHOLE_ADDRESS.fullmatch(text):
            return _IN_QUERY.sub(r"\1***", text)
        return _ADDRESS_IN_TEXT.sub(lambda address: _IN_QUERY.sub(r"\1***", address[0]), text)
    if isinstance(value, dict):
        return {key: redacted(each) for key, each in value.items()}
    if isinstance(value, list):
        return [redacted(each) for each in value]
    if isinstance(value, Text):
        return replace(value, text=redacted(value.text))
    return Accepted(redacted(value.reply)) if isinstance(value, Accepted) else value
