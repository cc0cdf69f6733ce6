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
from streamlit.runtime import Runtime

from pca_explorer import limits

if TYPE_CHECKING:  # the server listens before the analysis has loaded
    from pca_explorer.ui.work import Work
    from pca_explorer.ui.workspace import Workspace

DOCUMENT = "document"

_MOST_PARTS = 100
_LARGEST_PARTS = 10  # all parts together hold no more than so many of the largest size
# Naming an encoding skips gzip, which would take longer than sending the file.
_HEADERS = {"Cache-Control": "no-store", "Content-Encoding": "identity"}


@dataclass(frozen=True)
class Revision:
    """Counts changes, also across a resume. By it a tab knows whether its last click arrived."""

    series: str = field(default_factory=lambda: secrets.token_hex(8))
    number: int = 0
    of: "tuple[Work, str] | None" = None  # the work and the page


@dataclass(eq=False)
class Locker:
    """One session's. Only its own tab is told the token, and it goes when the session does."""

    session: str
    token: str = field(default_factory=lambda: secrets.token_hex(16))
    space: "Workspace | None" = None  # for that tab to carry on with after a reload
    revision: Revision = field(default_factory=Revision)
    outgoing: Callable[[], Mapping[str, bytes]] = dict
    incoming: dict[str, bytes] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _lockers[self.token] = self


_lockers: WeakValueDictionary[str, Locker] = WeakValueDictionary()


def locker_of(token: str) -> Locker | None:
    return _lockers.get(token)


async def _serve(request: Request) -> Response:
    # In a header, the token stays out of a proxy's log, and no other site can send it.
    locker, part = _lockers.get(request.headers.get("x-pca-token", "")), request.path_params["part"]
    if locker is None or not limits.KEEP_DAYS.value:
        return Response(status_code=404, headers=_HEADERS)
    if request.method == "PUT":
        return Response(status_code=await _receive(request, locker, part))
    if request.method == "DELETE":
        if not Runtime.instance().is_active_session(locker.session):  # an open tab keeps its work
            locker.space, locker.outgoing = None, dict
        return Response(status_code=204)
    data = (await run_in_threadpool(locker.outgoing)).get(part)
    if data is None:
        return Response(status_code=404, headers=_HEADERS)
    return StreamingResponse(_pieces(data), headers=_HEADERS, media_type="application/octet-stream")


async def _receive(request: Request, locker: Locker, part: str) -> int:
    pieces, largest = [], limits.FILE_MB.value * limits.MEGABYTE
    room = min(largest, _LARGEST_PARTS * largest - sum(map(len, locker.incoming.values())))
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
