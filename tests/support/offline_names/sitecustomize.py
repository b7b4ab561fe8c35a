"""On a test daemon's PYTHONPATH: no name is looked up outside this machine."""

import socket

NAMES = {"loop.test": "127.0.0.1", "localhost": "127.0.0.1"}
_getaddrinfo = socket.getaddrinfo


def getaddrinfo(host, port, family=0, type=0, proto=0, flags=0):
    return _getaddrinfo(NAMES.get(host, host), port, family, type, proto, flags | socket.AI_NUMERICHOST)


socket.getaddrinfo = getaddrinfo
