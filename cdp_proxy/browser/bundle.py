"""Turns the ES modules in scripts/ into functions for the protocol to call.

A document is sent a module only when a call first needs it: compiling them all would slow every navigation.
Exports gather on one object, so their names must be unique, and imports must form no cycle.
"""

import functools
import re
from dataclasses import dataclass
from importlib.resources import files
from importlib.resources.abc import Traversable

_FOLDER = files(__package__) / "scripts"
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|const|class) (\w+))", re.MULTILINE)
_COMMENT_LINE_OR_INDENT = re.compile(r"^ *(?://|/\*\*|\* |\*/).*\n|^ +", re.MULTILINE)
_CALL = """function (name) {"use strict";
%s this.watchForChange(); return this[name](...[...arguments].slice(1)); }"""


@dataclass(frozen=True)
class _Module:
    imports: tuple[str, ...]
    exports: tuple[str, ...]
    installer: str


def _parse(name: str, source: str) -> _Module:
    exports = tuple(found[2] for found in _EXPORT.finditer(source))
    body = _COMMENT_LINE_OR_INDENT.sub("", _EXPORT.sub(r"\1", _IMPORT.sub(r"const \1 = this;", source)))
    installer = f"if (!this.{exports[0]}) {{\n{body}\nObject.assign(this, {{{','.join(exports)}}});}}\n"
    return _Module(tuple(found[2] for found in _IMPORT.finditer(source)), exports, installer)


def _read(folder: Traversable) -> dict[str, str]:
    paths = (path for path in folder.iterdir() if path.name.endswith(".js"))
    return {path.name.removesuffix(".js"): path.read_text("utf-8") for path in paths}


# Read at start, so that an upgrade cannot change the scripts under a running daemon.
_MODULES = {name: _parse(name, source) for name, source in _read(_FOLDER).items()}
_STANDALONE = _read(_FOLDER / "standalone")


def _with_imports(name: str) -> list[str]:
    return [*(each for imported in _MODULES[name].imports for each in _with_imports(imported)), name]


@functools.cache
def modules_needed(function: str) -> tuple[str, ...]:
    """In an order in which they can be installed."""
    (home,) = (name for name, module in _MODULES.items() if function in module.exports)
    return tuple(dict.fromkeys([*_with_imports("changes"), *_with_imports(home)]))


def caller(missing: tuple[str, ...] = ()) -> str:
    """A function that installs those modules on `this`, then calls the export that its first argument names."""
    return _CALL % "".join(_MODULES[name].installer for name in missing)


@functools.cache
def standalone_function(name: str) -> str:
    """The default export of a script in scripts/standalone/, which needs no other."""
    return _STANDALONE[name].partition("export default ")[2].strip()
