"""The page scripts, as scripts/bundle.js has built them.

A document is sent a chunk only when a call first needs it: compiling them all would slow every navigation.
"""

import json
from importlib.resources import files

# Read at start, so that an upgrade cannot change the scripts under a running daemon.
_BUNDLE = json.loads(files("cdp_proxy").joinpath("injected", "bundle.json").read_bytes())
_CALL = """function (name) {"use strict";
%s this.watchForChange(); return this[name](...[...arguments].slice(1)); }"""

STANDALONE: dict[str, str] = _BUNDLE["standalone"]  # the source of each function in injected/standalone/
CHUNKS_BY_FUNCTION: dict[str, list[str]] = {  # in an order in which they can be installed
    function: list(dict.fromkeys(_BUNDLE["entryPoints"]["dom.js"]["chunks"] + entry_point["chunks"]))
    for entry_point in _BUNDLE["entryPoints"].values()
    for function in entry_point["exports"]
}


def function_declaration(missing_chunks: list[str]) -> str:
    """Installs those chunks on `this`, then calls the function that its first argument names."""
    return _CALL % "".join(_BUNDLE["chunks"][name] for name in missing_chunks)
