"""Parsers for the text of a setting. Each raises ValueError saying what it expected."""

from collections.abc import Callable
from urllib.parse import SplitResult, urlsplit

LONGEST_MS = 2**53
DEFAULT_PORTS = {"http": 80, "https": 443}


def whole_number(low: int, high: int | None = None) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if text.isdecimal() and len(text) < 17 and low <= int(text) <= (high or LONGEST_MS):
            return int(text)
        span = f"from {low} to {high}" if high else f"of {low} or more"
        raise ValueError(f"a whole number {span}, in digits only")

    return parse


port = whole_number(1, 65535)


def one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError("one of " + ", ".join(choices))
        return text.lower()

    return parse


def switch(text: str) -> bool:
    on, off = ("true", "1", "yes", "on"), ("false", "0", "no", "off")
    return one_of(*on, *off)(text) in on


def secret(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        raise ValueError("printable ASCII, since it travels in an HTTP header")
    return text


def base_url(text: str) -> str:
    return _web_address(text, "an address such as https://relay.example/dsh-api").geturl().rstrip("/")


def base_path(text: str) -> str:
    """One leading slash and no trailing one; the root is the empty string."""
    if not all(letter.isascii() and (letter.isalnum() or letter in "/-._~") for letter in text):
        raise ValueError("a path such as /dsh-api")
    return "".join(f"/{segment}" for segment in text.split("/") if segment)


def origins(text: str) -> tuple[str, ...]:
    """Each as a browser writes it: lower case, no default port, no slash."""
    return tuple(_origin(word) for word in text.replace(",", " ").split())


def _origin(text: str) -> str:
    expected = "origins with no path, such as http://localhost:3000, separated by commas"
    address = _web_address(text if "://" in text else f"http://{text}", expected)
    if address.path.strip("/"):
        raise ValueError(expected)
    host = f"[{address.hostname}]" if ":" in (address.hostname or "") else address.hostname
    suffix = "" if address.port in (None, DEFAULT_PORTS[address.scheme]) else f":{address.port}"
    return f"{address.scheme}://{host}{suffix}"


def _web_address(text: str, expected: str) -> SplitResult:
    try:
        address = urlsplit(text)
        usable = address.scheme in DEFAULT_PORTS and address.hostname and address.port != 0
    except ValueError:
        usable = False
    if not usable or address.query or address.fragment or any(c in address.netloc for c in "@*; "):
        raise ValueError(expected)
    return address
