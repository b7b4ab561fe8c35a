"""The errors that only a caller of the relay can get."""

from cdp_proxy.errors import ProxyError


class UnknownInstance(ProxyError):
    code, status = "unknown_instance", 404
    usual_next = "GET /instances lists the connected machines."


class UnknownRequest(ProxyError):
    code, status = "unknown_request", 404


class UnknownKey(ProxyError):
    code, status = "unknown_key", 404


class MachineOffline(ProxyError):
    code, status = "machine_offline", 503
    usual_next = "The request did not run. Send it again once GET /instances lists the machine."


class OutcomeUnknown(ProxyError):
    code, status = "outcome_unknown", 502
    usual_next = "It will not be sent again. Look at the tab before you repeat it."


class LinkLost(ProxyError):
    code, status = "link_lost", 410


class BadFrame(ProxyError):
    code, status = "bad_frame", 400
