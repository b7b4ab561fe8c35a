"""Joins the modules in scripts/ into one expression whose value holds their exported functions.

They are ES modules so that a linter can check them. Joined, they share one scope: top-level names
must be unique across files, and top-level code must not use another file's constants.
"""

import functools
import re
from importlib.resources import files

_FOLDER = files(__package__) / "scripts"
_IMPORT = re.compile(r"^import [^;]*;$", re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)
_EXPORTED_FUNCTION = re.compile(r"^export (?:async )?function (\w+)", re.MULTILINE)
_COMMENT_LINE = re.compile(r"^\s*(?://|/\*\*|\* |\*/).*\n", re.MULTILINE)


@functools.cache
def isolated_world_bundle() -> str:
    modules = sorted((path for path in _FOLDER.iterdir() if path.name.endswith(".js")), key=str)
    source = "\n".join(path.read_text("utf-8") for path in modules)
    names = ",".join(_EXPORTED_FUNCTION.findall(source))
    body = _COMMENT_LINE.sub("", _EXPORT.sub("", _IMPORT.sub("", source)))
    return f'(() => {{"use strict";\n{body}\nreturn {{{names}}};}})()'


@functools.cache
def standalone_function(name: str) -> str:
    """The default export of a script in scripts/standalone/, which runs outside the bundle."""
    return (_FOLDER / "standalone" / f"{name}.js").read_text("utf-8").partition("export default ")[2].strip()
