"""`pca-explorer`: start the app."""

import socket
import threading
import time
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pca_explorer import limits
from pca_explorer.notice import InputError

_USUAL_PORTS = range(8501, 8521)
_EVERY_ADDRESS = ("0.0.0.0", "::")


def serve(host: str, port: int | None, browser: bool, allowed_hosts: Sequence[str]) -> None:
    from streamlit.web import cli

    _ = limits.KEEP_DAYS.value, limits.KEEP_MB.value  # a bad one is refused now, not on each page
    port = _free_port(host, port)
    name = socket.gethostname() if host in _EVERY_ADDRESS else host
    if browser:
        local = "localhost" if host in _EVERY_ADDRESS else host
        threading.Thread(target=_open_when_ready, args=(local, port), daemon=True).start()
    options = [
        f"--server.address={host}",
        f"--server.port={port}",
        f"--server.maxUploadSize={limits.FILE_MB.value}",
        f"--browser.serverAddress={name}",  # unset, Streamlit asks the internet for its address
        *(
            f"--server.allowedHosts={each}"
            for each in allowed_hosts and [*allowed_hosts, host, "localhost"]
        ),
    ]
    cli.main(["run", str(_script()), *options], standalone_mode=False)


def _script() -> Path:
    package = Path(__file__).parents[1]
    in_checkout = package.parent / "app.py"
    in_wheel = package / "dashboard" / "app.py"
    return in_wheel if in_wheel.exists() else in_checkout


def _free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in [wanted] if wanted else _USUAL_PORTS:
        try:
            socket.create_server((host, port), family=family).close()
        except (OSError, OverflowError) as error:
            cause = str(error)
        else:
            return port
    raise _cannot_listen(host, wanted, cause)


def _open_when_ready(host: str, port: int) -> None:
    for _ in range(300):
        with suppress(OSError), socket.create_connection((host, port)):
            webbrowser.open(f"http://{f'[{host}]' if ':' in host else host}:{port}")
            return
        time.sleep(0.1)


def _cannot_listen(host: str, port: int | None, cause: str) -> InputError:
    place = f"{host}, port {port}" if port else host
    return InputError(
        "cannot-listen", f"Cannot listen on {place}: {cause}. Choose another --host or --port."
    )
