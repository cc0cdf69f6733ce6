"""A network between the browser and the server, which a test can cut."""

import socket
import threading
from contextlib import suppress


class Relay:
    def __init__(self, port):
        self._port, self._sockets, self._state = port, [], "open"
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def stall(self):
        """Nothing gets through, and neither side is told, as when a laptop sleeps."""
        self._state = "stalled"

    def lose_answers(self):
        self._state = "one way"

    def cut(self):
        self._state = "cut"
        while self._sockets:
            with self._sockets.pop() as each, suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def mend(self):
        self._state = "open"

    def close(self):
        self.cut()
        with self._listener, suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                try:
                    if self._state == "cut":
                        raise ConnectionError
                    far = socket.create_connection(("127.0.0.1", self._port))
                except ConnectionError:
                    near.close()
                    continue
                self._sockets += [near, far]
                for ends in ((near, far, True), (far, near, False)):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, target, to_server):
        with suppress(OSError):
            while data := source.recv(2**16):
                if self._state == "open" or (to_server and self._state == "one way"):
                    target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)
