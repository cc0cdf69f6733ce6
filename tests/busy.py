"""Work for another process to do, and a way to see that process end."""

import os
import socket
import time
from contextlib import suppress
from functools import partial

from pca_explorer.process import in_process


def spin(port, progress):
    """Holds a connection, which the system closes when the process ends."""
    import numpy as np

    with socket.create_connection(("127.0.0.1", port)):
        progress(0.25)
        for _ in range(100):
            np.linalg.eigh(np.random.default_rng(0).random((3000, 3000)))


def ends(connection):
    with connection, suppress(ConnectionResetError):
        connection.settimeout(60)
        return connection.recv(1) == b""
    return True


def call(port):
    with suppress(KeyboardInterrupt):
        in_process(partial(spin, port))


def sleep(*_):
    time.sleep(100)


def crash(_):
    os._exit(3)
