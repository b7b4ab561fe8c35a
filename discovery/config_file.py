"""Reading and editing config.env."""

import os
from pathlib import Path

from discovery.errors import BadSetting
from discovery.paths import config_file

OUR_PREFIXES = ("CDP_", "WEB_ACCESS_")


def parse(text: str) -> dict[str, str]:
    entries = {}
    for number, line in enumerate(text.split("\n"), 1):
        key, value = _split(line)
        if not key.startswith(OUR_PREFIXES):
            continue
        # A setting dropped in silence could be the token. The line is not quoted, for the same reason.
        if value is None or not key.isidentifier():
            raise BadSetting(f"Line {number} of {config_file()} is not KEY=value.", "Correct that line.")
        entries[key] = unquote(value)
    return entries


def unquote(value: str) -> str:
    value = value.strip()
    quoted = len(value) > 1 and value[0] + value[-1] in ('""', "''", "“”", "‘’")
    return value[1:-1] if quoted else value


def read() -> dict[str, str]:
    return parse(_text(config_file()))


def save(key: str, value: str) -> None:
    """Sets the key where it stands, or at the end. Every other line stays as it is."""
    if "\n" in value or "\r" in value:
        raise BadSetting(f"{value!r} holds a line break, so it cannot be saved.", f"Set {key} in the environment.")
    path = config_file().resolve()  # a link into a dotfiles folder stays a link
    text = _text(path)
    lines = text.removesuffix("\n").split("\n") if text else []
    entry = f"{key}={value}"
    lines = [entry if _split(line)[0] == key else line for line in lines]
    if entry not in lines:
        lines.append(entry)
    newline = "\r\n" if text and b"\r\n" in path.read_bytes() else "\n"
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.touch(mode=0o600)
    draft.write_text("\n".join(lines) + "\n", encoding="utf-8", newline=newline)
    draft.replace(path)


def _split(line: str) -> tuple[str, str | None]:
    name, equals, value = line.partition("=")
    words = name.upper().split()
    return " ".join(words[1:] if words[:1] == ["EXPORT"] else words), value if equals else None


def _text(path: Path) -> str:
    not_utf8 = BadSetting(f"{path} is not UTF-8 text.", "Save it again with the encoding UTF-8.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise not_utf8 from None
    except OSError as error:
        raise BadSetting(f"{path} cannot be read: {error.strerror}.", "Make it a readable file.") from None
    if "\0" in text:
        raise not_utf8
    return text
