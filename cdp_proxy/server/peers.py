"""On Linux, who owns the other end of a loopback connection. Other systems have no way to ask."""

import functools
import os
import socket
import struct
import sys
from typing import Any

Address = tuple[Any, ...]

_NETLINK_SOCK_DIAG = 4
_SOCK_DIAG_BY_FAMILY = 20
_REQUEST = struct.Struct("=IHHII BBxxI 2s2s16s16sIII")
_UID_AND_INODE = struct.Struct("=II")
_UID_OFFSET = 16 + 64
_ANY = 0xFFFFFFFF


def is_trusted(ours: Address, theirs: Address) -> bool:
    """Whether the peer runs as this user or as root."""
    if sys.platform != "linux" or not _kernel_tells():
        return True
    return _owner(theirs, ours) in (0, os.geteuid())


@functools.cache
def _kernel_tells() -> bool:
    """WSL 1 and some sandboxes do not."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return _owner(listener.getsockname(), ("0.0.0.0", 0)) is not None


def _owner(local: Address, remote: Address) -> int | None:
    """One exact look-up; reading /proc/net/tcp would cost milliseconds and grow with the machine's sockets."""
    if sys.platform != "linux":
        return None
    family = socket.AF_INET6 if ":" in local[0] else socket.AF_INET
    ports = [port.to_bytes(2, "big") for port in (local[1], remote[1])]
    hosts = [socket.inet_pton(family, host) for host in (local[0], remote[0])]
    header = (_REQUEST.size, _SOCK_DIAG_BY_FAMILY, 1, 0, 0)
    try:
        with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
            kernel.send(_REQUEST.pack(*header, family, socket.IPPROTO_TCP, _ANY, *ports, *hosts, 0, _ANY, _ANY))
            answer = kernel.recv(4096)
    except OSError:
        return None
    if struct.unpack_from("=H", answer, 4)[0] != _SOCK_DIAG_BY_FAMILY or answer[22:24] != ports[1]:
        return None
    uid, inode = _UID_AND_INODE.unpack_from(answer, _UID_OFFSET)
    return int(uid) if inode else None  # a socket whose process has closed it is listed as root's
