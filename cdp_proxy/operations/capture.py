"""Pictures of a page, returned or saved."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Literal

from pydantic import Field

from cdp_proxy.browser.content import capture
from cdp_proxy.dispatch.call import Call
from cdp_proxy.dispatch.declaration import Needs, TabParams, operation
from cdp_proxy.dispatch.results import Binary
from cdp_proxy.errors import BadRequest
from cdp_proxy.json_codec import Json


class CaptureParams(TabParams):
    file: str | None = Field(None, description="An absolute path to save to, in place of returning the bytes.")
    overwrite: bool = Field(False, description="Replace whatever is at that path.")


class ScreenshotParams(CaptureParams):
    format: Literal["png", "jpeg", "jpg"] | None = Field(None, description="Default: png, or jpeg for a .jpg file.")
    quality: int = Field(80, ge=0, le=100, description="For jpeg.")
    full: bool = Field(False, description="The whole page, not only the viewport.")
    within: str | None = Field(None, description="Locator of the one element to show.")


@operation("screenshot", Needs.PAGE, local_files="file", reports_wall=True)
async def screenshot(call: Call, params: ScreenshotParams) -> Binary | Json:
    """An image of the viewport, the whole page or one element."""
    if params.full and params.within:
        raise BadRequest("Give full or within, not both.")
    named = params.format or (params.file or "").lower().rpartition(".")[2]
    image_format = "jpeg" if named in ("jpeg", "jpg") else "png"
    within = call.locator(params.within).corners if params.within else None
    return await _return_or_save(
        call,
        params,
        f"image/{image_format}",
        lambda: capture.screenshot(call.tab, image_format, params.quality, params.full, within),
    )


@operation("pdf", Needs.PAGE, local_files="file", reports_wall=True)
async def pdf(call: Call, params: CaptureParams) -> Binary | Json:
    """The page printed as a PDF."""
    return await _return_or_save(call, params, "application/pdf", lambda: capture.pdf(call.tab))


async def _return_or_save(
    call: Call, params: CaptureParams, media_type: str, make: Callable[[], Awaitable[bytes]]
) -> Binary | Json:
    if params.file is None:
        return Binary(await make(), media_type)
    files = call.service.files
    files.check(params.file, media_type, params.overwrite)
    await asyncio.to_thread(files.write, params.file, await make(), media_type, params.overwrite)
    return {"saved": params.file}
