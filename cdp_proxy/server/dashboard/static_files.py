"""The dashboard's page and assets, for the daemon and the relay alike."""

import html
from pathlib import Path

from aiohttp import web

_FOLDER = Path(__file__).with_name("static")
_PAGE_TYPE = "text/html"
_ASSET_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_RELAY_BASE_SLOT = b"<!-- relay-base -->"
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' blob:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cache-Control": "no-store",
}

# Read at start, so that an upgrade on disk cannot pair a new page with this older process.
_FILES = {"/": (_PAGE_TYPE, (_FOLDER / "index.html").read_bytes())} | {
    f"/dashboard/static/{file.relative_to(_FOLDER).as_posix()}": (_ASSET_TYPES[file.suffix], file.read_bytes())
    for file in _FOLDER.rglob("*")
    if file.suffix in _ASSET_TYPES
}
STATIC_PATHS = _FILES.keys()


def static_response(path: str, relay_base: str | None = None) -> web.Response:
    """With `relay_base`, the page starts as the relay's."""
    media_type, body = _FILES[path]
    if media_type == _PAGE_TYPE and relay_base is not None:
        meta = f'<meta name="relay-base" content="{html.escape(relay_base)}">'
        body = body.replace(_RELAY_BASE_SLOT, meta.encode())
    return web.Response(body=body, content_type=media_type, charset="utf-8", headers=_HEADERS)
