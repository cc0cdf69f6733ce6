"""Work on its way between a tab and its session, over plain requests and in memory only.

Files are too large for Streamlit's own messages, which are also sent again with every click.
"""

import secrets
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from pca_explorer import limits

if TYPE_CHECKING:  # the server listens before the analysis has loaded
    from pca_explorer.ui.workspace import Workspace

DOCUMENT = "document"

_MOST_PARTS = 10  # the document, a photo, and the files of up to three projects
# Naming an encoding skips gzip, which would take longer than sending the file.
_HEADERS = {"Cache-Control": "no-store", "Content-Encoding": "identity"}


@dataclass(eq=False)
class Locker:
    """One session's. Only its own tab is told the token, and it goes when the session does."""

    token: str = field(default_factory=lambda: secrets.token_hex(16))
    space: "Workspace | None" = None  # for that tab to carry on with after a reload
    outgoing: Callable[[], Mapping[str, bytes]] = dict
    incoming: dict[str, bytes] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _lockers[self.token] = self


_lockers: WeakValueDictionary[str, Locker] = WeakValueDictionary()


def workspace_of(token: str) -> "Workspace | None":
    locker = _lockers.get(token)
    return locker.space if locker else None


async def _serve(request: Request) -> Response:
    # In a header, the token stays out of a proxy's log, and no other site can send it.
    locker, part = _lockers.get(request.headers.get("x-pca-token", "")), request.path_params["part"]
    if locker is None:
        return Response(status_code=404, headers=_HEADERS)
    if request.method == "PUT":
        return Response(status_code=await _receive(request, locker, part))
    if request.method == "DELETE":
        locker.space, locker.outgoing = None, dict
        return Response(status_code=204)
    data = (await run_in_threadpool(locker.outgoing)).get(part)
    if data is None:
        return Response(status_code=404, headers=_HEADERS)
    return StreamingResponse(_pieces(data), headers=_HEADERS, media_type="application/octet-stream")


async def _receive(request: Request, locker: Locker, part: str) -> int:
    pieces, room = [], limits.FILE_MB.value * limits.MEGABYTE
    try:
        async for piece in request.stream():
            pieces.append(piece)
            room -= len(piece)
            if room < 0 or len(locker.incoming.keys() | {part}) > _MOST_PARTS:
                return 413
    except ClientDisconnect:
        return 400
    locker.incoming[part] = b"".join(pieces)
    return 204


async def _pieces(data: bytes) -> AsyncIterator[memoryview]:
    for start in range(0, len(data), limits.MEGABYTE):
        yield memoryview(data)[start : start + limits.MEGABYTE]


ROUTE = Route("/{base:path}pca-work/{part}", _serve, methods=["GET", "PUT", "DELETE"])
