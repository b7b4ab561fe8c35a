"""Every error a caller can get: its code, its HTTP status and its usual next step."""

from typing import Any, ClassVar, Self


class ProxyError(Exception):
    """Keyword arguments become fields of the reply."""

    code: ClassVar[str] = "internal_error"
    status: ClassVar[int] = 500
    usual_next: ClassVar[str] = ""

    def __init__(self, message: str, /, **details: Any) -> None:
        super().__init__(message)
        self.message = message
        self.details = details

    def copy(self, **details: Any) -> Self:
        """An error shared by many callers is copied for each, so that none sees another's details."""
        return type(self)(self.message, **self.details | details)

    def as_json(self) -> dict[str, Any]:
        reply = {"error": self.message, "code": self.code, **self.details}
        if step := reply.pop("next", None) or self.usual_next:
            reply["next"] = step
        return reply


class BadRequest(ProxyError):
    code, status = "bad_request", 400


class CommandRefused(BadRequest):
    """The browser answered a command with an error."""


class ScriptError(ProxyError):
    code, status = "script_error", 400


class NotFound(ProxyError):
    code, status = "not_found", 400
    usual_next = "GET /snapshot shows what the page holds."


class Ambiguous(ProxyError):
    code, status = "ambiguous", 400
    usual_next = "Use one of the refs."


class Unauthorized(ProxyError):
    code, status = "unauthorized", 401


class Forbidden(ProxyError):
    code, status = "forbidden", 403


class UnknownEndpoint(ProxyError):
    code, status = "unknown_endpoint", 404


class TargetNotFound(ProxyError):
    code, status = "target_not_found", 404
    usual_next = "GET /targets lists the open tabs."


class Busy(ProxyError):
    code, status = "busy", 409


class Conflict(ProxyError):
    code, status = "conflict", 409


class DialogOpen(ProxyError):
    code, status = "dialog_open", 409
    usual_next = "Answer it with POST /dialog?accept=1 or accept=0."


class Covered(ProxyError):
    code, status = "covered", 409
    usual_next = "Dismiss what covers it, then try again."


class NotActionable(ProxyError):
    code, status = "not_actionable", 409


class StaleRef(ProxyError):
    code, status = "stale_ref", 409
    usual_next = "GET /snapshot gives current refs."


class DocumentGone(StaleRef):
    """The frame navigated, or was removed, while a call was using its document."""

    usual_next = "Look at the page as it is now, then try again."

    def __init__(self, message: str = "The page navigated during the call.", /, **details: Any) -> None:
        super().__init__(message, **details)


class TabOwned(ProxyError):
    code, status = "tab_owned", 409
    usual_next = "Open a tab of your own with POST /new."


class WrongProfile(ProxyError):
    code, status = "wrong_profile", 409


class FileExists(ProxyError):
    code, status = "file_exists", 409
    usual_next = "Choose another path, or add overwrite=1."


class Wall(ProxyError):
    status = 409


class Challenge(Wall):
    code = "web_challenge"
    usual_next = "POST /handoff on this tab asks the person to pass it."


class CloudflareChallenge(Challenge):
    code = "web_cloudflare_challenge"


class Blocked(Wall):
    code = "web_blocked"
    usual_next = "A person cannot pass this either. Use another source, or try later if it is a rate limit."


class CloudflareBlocked(Blocked):
    code = "web_blocked_by_cloudflare"


class OriginError(Wall):
    code = "web_origin_error"
    usual_next = "The site's own server is failing. Try later, or use another source."


class HandoffRefused(Wall):
    code = "web_cloudflare_handoff_refused"
    usual_next = "Do not ask again for this page. Use another source."


class HandoffUnavailable(Wall):
    code = "web_cloudflare_handoff_unavailable"
    usual_next = "Ask the person to open the dashboard, where they can paste the page's text, and try again."


class TooLarge(ProxyError):
    code, status = "too_large", 413


class NavigationFailed(ProxyError):
    code, status = "navigation_failed", 502


class TabCrashed(ProxyError):
    code, status = "tab_crashed", 502
    usual_next = "GET /reload revives it."


class TabClosed(ProxyError):
    code, status = "tab_closed", 502


class BrowserUnavailable(ProxyError):
    code, status = "browser_unavailable", 503
    usual_next = "The next request reconnects; `cdp-proxy check-deps` says what is wrong if it cannot."


class WaitingAuthorization(ProxyError):
    code, status = "waiting_authorization", 503
    usual_next = 'Ask the person to press Allow in the browser\'s "Allow remote debugging?" prompt, then retry.'


class AuthorizationDenied(ProxyError):
    code, status = "authorization_denied", 503
    usual_next = "Ask the person before trying again: each request raises a new prompt."


class Maintenance(ProxyError):
    code, status = "maintenance", 503
    usual_next = "Run `cdp-proxy check-deps` once it has stopped."


class Paused(ProxyError):
    code, status = "paused", 503
    usual_next = "Wait for the person to resume."


class Timeout(ProxyError):
    code, status = "timeout", 504
