"""Who this daemon is and how it is doing."""

import hashlib
import os
import uuid
from datetime import UTC, datetime
from pathlib import Path

import cdp_proxy
import discovery
from cdp_proxy.dispatch.service import Service
from cdp_proxy.json_codec import Json


def _revision() -> str:
    digest = hashlib.sha256()
    for package in (cdp_proxy, discovery):
        for path in sorted(Path(package.__path__[0]).rglob("*")):
            if path.suffix in (".py", ".js", ".json", ".html", ".css"):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


INSTANCE_ID = str(uuid.uuid4())
_IDENTITY = {
    "instanceId": INSTANCE_ID,
    "pid": os.getpid(),
    "startedAt": datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
    "version": cdp_proxy.__version__,
    "runningRevision": _revision(),
}


def health(service: Service) -> Json:
    connector = service.connector
    browser, chosen = connector.context, connector.source.browser
    sessions = connector.connection.sessions.values() if connector.connection else ()
    verified = bool(browser and browser.verified)
    return {
        "status": "ok",
        "connected": browser is not None,
        **_IDENTITY,
        "browser": chosen and {**chosen._asdict(), "verified": verified, "pinned": connector.source.pinned},
        "profile": {"folder": pin.folder, "name": pin.name} if (pin := service.profile_pin).folder else None,
        "headless": browser and browser.headless,
        "connectionState": connector.state,
        "connectionAttempts": connector.attempts,
        "pendingCommands": sum(len(session.pending) for session in sessions),
        "activeRequests": service.active_requests,
        "managedTabs": service.managed_tabs,
        "sessions": len(browser.attached) if browser else 0,
        "chromePort": browser and browser.port,
        "maintenance": service.stopping.is_set(),
        "paused": bool(service.pause.by),
        **({"relay": service.relay_status} if service.relay_status else {}),
    }
