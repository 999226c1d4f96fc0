"""A TCP relay on loopback that can lose its connections as a mobile network does: silently."""

import contextlib
import select
import socket
import threading


class Relay:
    def __init__(self, target_port):
        self._target = ("127.0.0.1", target_port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets, self._peers = [self._listener], {}
        self._closing = self._dropping = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self.port = self._listener.getsockname()[1]

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closing = True
        self._thread.join()
        for each in self._sockets:
            each.close()

    def drop(self):
        """Pass nothing more on the open connections, and tell neither end. New ones work."""
        self._dropping = True

    def _run(self):
        while not self._closing:
            readable = select.select([self._listener, *self._peers], [], [], 0.05)[0]
            if self._dropping:
                self._peers, self._dropping = {}, False
            for source in readable:
                if source is self._listener:
                    near, far = source.accept()[0], socket.create_connection(self._target)
                    self._sockets += [near, far]
                    self._peers |= {near: far, far: near}
                elif source in self._peers:
                    self._forward(source, self._peers[source])

    def _forward(self, source, target):
        with contextlib.suppress(OSError):
            if data := source.recv(2**16):
                target.sendall(data)
                return
            target.shutdown(socket.SHUT_WR)
        del self._peers[source]
