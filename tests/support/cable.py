"""A TCP pass-through from a daemon to its relay or its browser, that a test can cut, or leave half dead."""

import contextlib
import socket
import threading


class Cable:
    """`alter` sees each piece that the daemon sends, and returns what goes on."""

    def __init__(self, port, alter=lambda data: data):
        self.far_port, self._alter = port, alter
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._sockets, self._muted = [], set()
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        """Ends the present connections. Later ones work."""
        for each in list(self._sockets):
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def mute(self):
        """The present connections stay open and carry nothing, as when a NAT forgets them."""
        self._muted.update(self._sockets)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                if self.far_port is None:  # unplugged
                    near.close()
                    continue
                self._sockets.append(near)
                far = socket.create_connection(("127.0.0.1", self.far_port))
                self._sockets.append(far)
                for ends in ((near, far, self._alter), (far, near, bytes)):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink, alter):
        with contextlib.suppress(OSError):
            source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(1 << 16):
                if source not in self._muted:
                    sink.sendall(alter(data))
        with contextlib.suppress(OSError):
            if source not in self._muted:
                sink.shutdown(socket.SHUT_WR)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self.cut()
        for each in (self._listener, *self._sockets):
            each.close()
