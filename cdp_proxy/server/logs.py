"""The daemon's log: size-capped, and free of anything a page or a caller wrote."""

import logging
import traceback
from logging.handlers import RotatingFileHandler
from typing import Any

from cdp_proxy.connection import trace
from discovery.paths import log_file


class _WithoutMessages(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        """An exception's message can quote a script, typed text or an address."""
        return "".join(traceback.format_tb(ei[2])) + str(ei[0].__name__)


def start_logging(with_trace: bool) -> None:
    path = log_file()
    path.touch(mode=0o600)
    handler = RotatingFileHandler(path, maxBytes=1_000_000, backupCount=1, encoding="utf-8")
    handler.setFormatter(_WithoutMessages("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    logging.getLogger("websockets").setLevel(logging.CRITICAL)
    trace.log.setLevel(logging.DEBUG if with_trace else logging.INFO)
