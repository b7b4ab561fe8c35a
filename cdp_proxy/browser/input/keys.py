"""Key names and characters as the events of a US keyboard. No I/O."""

import string
import sys
from dataclasses import dataclass

from cdp_proxy.errors import BadRequest
from cdp_proxy.json_codec import Json

MODIFIER_BITS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}
SHORTCUT_MODIFIER = "Meta" if sys.platform == "darwin" else "Control"


@dataclass(frozen=True)
class Key:
    name: str
    code: str = ""
    number: int = 0
    text: str = ""
    shifted: bool = False


def _keyboard() -> dict[str, Key]:
    named = {
        "Backspace": 8, "Tab": 9, "Pause": 19, "CapsLock": 20, "Escape": 27, "PageUp": 33, "PageDown": 34,
        "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40,
        "Insert": 45, "Delete": 46, **{f"F{n}": 111 + n for n in range(1, 13)},
    }  # fmt: skip
    keys = {name: Key(name, name, number) for name, number in named.items()}
    for name, number in {"Shift": 16, "Control": 17, "Alt": 18, "Meta": 91}.items():
        keys[name] = Key(name, f"{name}Left", number)
    keys["Enter"], keys[" "] = Key("Enter", "Enter", 13, "\r"), Key(" ", "Space", 32, " ")
    pairs = [(low + low.upper(), f"Key{low.upper()}", ord(low.upper())) for low in string.ascii_lowercase]
    pairs += [(f"{n}{sign}", f"Digit{n}", 48 + n) for n, sign in enumerate(")!@#$%^&*(")]
    pairs += [
        (";:", "Semicolon", 186), ("=+", "Equal", 187), (",<", "Comma", 188), ("-_", "Minus", 189),
        (".>", "Period", 190), ("/?", "Slash", 191), ("`~", "Backquote", 192), ("[{", "BracketLeft", 219),
        ("\\|", "Backslash", 220), ("]}", "BracketRight", 221), ("'\"", "Quote", 222),
    ]  # fmt: skip
    for characters, code, number in pairs:
        for shifted, character in enumerate(characters):
            keys[character] = Key(character, code, number, character, bool(shifted))
    return keys


KEYS = _keyboard()
_BY_CODE = {(key.code, key.shifted): key for key in KEYS.values()}
_ALIASES = {key.code.lower(): key.name for key in KEYS.values() if not key.shifted} | {
    **{name.lower(): name for name in KEYS if len(name) > 1},
    **{side: f"Arrow{side.title()}" for side in ("left", "up", "right", "down")},
    "ctrl": "Control",
    "cmd": "Meta",
    "command": "Meta",
    "option": "Alt",
    "esc": "Escape",
    "del": "Delete",
    "return": "Enter",
    "plus": "+",
    "mod": SHORTCUT_MODIFIER,
    "controlormeta": SHORTCUT_MODIFIER,
}
# On macOS these belong to the menu bar, which a background tab does not have.
_MAC_COMMANDS = {"a": "selectAll", "c": "copy", "v": "paste", "x": "cut", "z": "undo", "Z": "redo"}


def _key_named(name: str) -> Key:
    if key := KEYS.get(name) or KEYS.get(_ALIASES.get(name.lower(), "")):
        return key
    if len(name) == 1:
        return Key(name, text=name)
    raise BadRequest(
        f"{name[:50]!r} is not a key.", next="Keys are like Enter, ArrowDown or Control+a; /type takes text."
    )


def stroke(key: Key, modifiers: tuple[str, ...] = ()) -> list[Json]:
    """The parameters of each key event, from the first modifier down to the last one up."""
    shortcut = any(name != "Shift" for name in modifiers)
    if "Shift" in modifiers or (shortcut and key.name.isalpha()):  # Control+A means Control+a
        key = _BY_CODE.get((key.code, "Shift" in modifiers), key)

    def event(kind: str, pressed: Key, bits: int) -> Json:
        facts = {"key": pressed.name, "code": pressed.code, "windowsVirtualKeyCode": pressed.number}
        return {"type": kind, **facts, "modifiers": bits}

    downs, ups, bits = [], [], 0
    for name in modifiers:
        ups.append(event("keyUp", KEYS[name], bits))
        bits |= MODIFIER_BITS[name]
        downs.append(event("rawKeyDown", KEYS[name], bits))
    bits |= MODIFIER_BITS["Shift"] if key.shifted else 0
    down = event("rawKeyDown", key, bits)
    if key.text and not shortcut:
        down |= {"type": "keyDown", "text": key.text}
    if sys.platform == "darwin" and "Meta" in modifiers and key.name in _MAC_COMMANDS:
        down["commands"] = [_MAC_COMMANDS[key.name]]
    return [*downs, down, event("keyUp", key, bits), *reversed(ups)]


def parse_keys(text: str) -> list[list[Json]]:
    """`Control+a Delete` is two strokes."""
    strokes = []
    for chord in text.replace(" + ", "+").split() or ([" "] if text == " " else []):
        *held, last = [*chord[:-1].split("+")[:-1], "+"] if chord.endswith("++") or chord == "+" else chord.split("+")
        modifiers = tuple(dict.fromkeys(_key_named(name).name for name in held))
        if not set(modifiers) <= MODIFIER_BITS.keys():
            raise BadRequest(f"In {chord[:50]!r}, only Control, Shift, Alt and Meta can be held.")
        strokes.append(stroke(_key_named(last), modifiers))
    if not strokes:
        raise BadRequest("The body must name a key, such as Enter.")
    return strokes
