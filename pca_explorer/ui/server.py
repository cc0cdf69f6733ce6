"""What the web server needs beyond Streamlit's own: a few addresses, and a guard at the door."""

import asyncio
import threading
import traceback
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from importlib.resources import files
from typing import Any

import streamlit as st
from starlette.datastructures import URL, Headers
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from pca_explorer.ui import memory, pdf
from pca_explorer.ui.keeping import handover

_THIS_MACHINE = ["localhost", "127.0.0.1", "[::1]"]

_UNEXPECTED = (
    "This part could not be shown, through a fault in PCA Explorer. Your data and choices are "
    "kept: try another setting or page. The terminal that runs the app has the details."
)


def _plotly_script(_: Request) -> FileResponse:
    # Naming an encoding skips gzip, which would take longer than sending the file.
    headers = {"Cache-Control": "max-age=31536000, immutable", "Content-Encoding": "identity"}
    return FileResponse(str(files("plotly") / "package_data" / "plotly.min.js"), headers=headers)


def _known_hosts_only(app: ASGIApp) -> ASGIApp:
    """A web page elsewhere must not reach a private server by pointing its own name here."""
    address = st.get_option("server.address") or ""
    private = address.startswith("127.") or address in ("localhost", "::1")
    named = st.get_option("server.allowedHosts") or ([address] if private else ["*"])
    return TrustedHostMiddleware(app, [*named, *_THIS_MACHINE], www_redirect=False)


def _own_pages_only(app: ASGIApp) -> ASGIApp:
    """Streamlit would ask the internet for this machine's address before refusing these."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope) if scope["type"] == "websocket" else Headers()
        foreign = "origin" in headers and URL(headers["origin"]).netloc != headers.get("host")
        answer = PlainTextResponse("Foreign origin", 403) if foreign else app
        await answer(scope, receive, send)

    return guarded


def _apologise(error: Exception) -> bool:
    traceback.print_exception(error)
    st.error(_UNEXPECTED)
    return True


def _load_libraries() -> None:
    """While the browser is still starting. The thread then stays: mimalloc, which Polars uses on
    Windows, crashes the process once the thread that loaded it has ended."""
    import_module("pca_explorer.ui.frame")
    threading.Event().wait()


@asynccontextmanager
async def _lifespan(_: st.App) -> AsyncIterator[None]:
    MultiPartParser.spool_max_size = 0  # no limit: an upload stays in memory, and off the disk
    threading.Thread(target=_load_libraries, daemon=True).start()
    sweeping = asyncio.create_task(memory.sweep())
    yield
    sweeping.cancel()


PLUMBING: dict[str, Any] = {
    "lifespan": _lifespan,
    "routes": [Route("/{base:path}pca-plotly.js", _plotly_script), handover.ROUTE, pdf.ROUTE],
    "middleware": [Middleware(_known_hosts_only), Middleware(_own_pages_only)],
    "on_script_error": _apologise,
}
