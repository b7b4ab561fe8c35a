"""Long text replies come in parts."""

from pydantic import Field

from cdp_proxy.dispatch.declaration import Params
from cdp_proxy.errors import BadRequest


class Paged(Params):
    limit: int = Field(20_000, ge=0, description="Most characters to return; 0 for all.")
    offset: int = Field(0, ge=0, description="Where to continue a reply that was cut.")


def cut(text: str, offset: int, limit: int) -> str:
    """Cuts at the end of a line where it can. The parts, less their closing notes, join to the whole."""
    if offset and offset >= len(text):
        raise BadRequest(f"offset={offset} is past the end: the text has {len(text)} characters.")
    if not limit or len(text) - offset <= limit:
        return text[offset:]
    end = text.rfind("\n", offset + limit // 2, offset + limit) + 1 or offset + limit
    return f"{text[offset:end]}\n[Cut at {end} of {len(text)} characters. Continue with offset={end}]\n"
