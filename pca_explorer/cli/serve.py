"""`pca-explorer`: start the app."""

import os
import socket
import threading
import time
import webbrowser
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pca_explorer import limits, locks
from pca_explorer.notice import InputError

_USUAL_PORTS = range(8501, 8521)
_EVERY_ADDRESS = ("0.0.0.0", "::")


def serve(host: str, port: int | None, browser: bool, allowed_hosts: Sequence[str]) -> None:
    """A second start without options opens the app that the first one runs."""
    _ = limits.KEEP_DAYS.value, limits.KEEP_MB.value  # a bad one is refused now, not on each page
    if (host, port, browser, [*allowed_hosts]) != ("127.0.0.1", None, True, []):
        _run(host, _free_port(host, port), browser, allowed_hosts)
        return
    version = _version()
    while (running := locks.lock("running")) is None:
        theirs, at = locks.holders_note("running").partition(" ")[::2]
        if at and theirs != version:
            raise _other_version_running(_address(host, at))
        if at and _open_if_ready(host, int(at)):
            print(f"PCA Explorer is already running, at {_address(host, at)}")
            return
        time.sleep(0.1)
    with running:
        print(f"{version} {(port := _free_port(host, None))}", end="", file=running, flush=True)
        _run(host, port, browser, allowed_hosts)


def _version() -> str:
    """Of what a running app does not read again: its code, and the variables that set limits."""
    top = Path(__file__).parents[2]
    code = sorted([*top.glob("pca_core/**/*.py"), *top.glob("pca_explorer/**/*.py")])
    variables = sorted(each for each in os.environ.items() if each[0].startswith("PCA_EXPLORER_"))
    return f"{zlib.crc32(ascii([*variables, *(each.stat().st_mtime for each in code)]).encode()):x}"


def _run(host: str, port: int, browser: bool, allowed_hosts: Sequence[str]) -> None:
    name = socket.gethostname() if host in _EVERY_ADDRESS else host
    how = "will open in your browser," if browser else "will be"
    print(f"Starting PCA Explorer. It {how} at {_address(name, port)}")
    print("Keep this window open while you use it.", flush=True)
    from streamlit.web import cli

    if browser:
        local = "localhost" if host in _EVERY_ADDRESS else host
        threading.Thread(target=_open_when_ready, args=(local, port), daemon=True).start()
    options = [
        "--logger.hideWelcomeMessage=true",
        f"--server.address={host}",
        f"--server.port={port}",
        f"--server.maxUploadSize={limits.upload_mb()}",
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
    while not _open_if_ready(host, port):  # a virus scanner can make the first start take minutes
        time.sleep(0.1)


def _open_if_ready(host: str, port: int) -> bool:
    with suppress(OSError), socket.create_connection((host, port)):
        webbrowser.open(_address(host, port))
        return True
    return False


def _address(host: str, port: int | str) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def _cannot_listen(host: str, port: int | None, cause: str) -> InputError:
    place = f"{host}, port {port}" if port else host
    return InputError(
        "cannot-listen", f"Cannot listen on {place}: {cause}. Choose another --host or --port."
    )


def _other_version_running(address: str) -> InputError:
    return InputError(
        "other-version-running",
        f"PCA Explorer is already running, at {address}, but from before an update or with other "
        "limits. Close the window that started it, and start again.",
    )
