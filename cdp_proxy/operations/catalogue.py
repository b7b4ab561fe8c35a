"""Every operation, in the order that users meet them."""

import importlib

from cdp_proxy.dispatch.declaration import OPERATIONS

FAMILIES = (
    "tabs",
    "navigation",
    "scripting",
    "reading",
    "fetching",
    "readiness",
    "waiting",
    "handoffs",
    "snapshot",
    "mouse",
    "forms",
    "capture",
    "monitoring",
    "batch",
    "selfcheck",
)
for _family in FAMILIES:
    importlib.import_module(f"cdp_proxy.operations.{_family}")

__all__ = ["FAMILIES", "OPERATIONS"]
