"""Several files as one zip."""

import io
from collections.abc import Callable, Iterator, Mapping

from pca_core import Progress
from pca_explorer.tables.writing.packing import new_zip, pack

_CHUNK = 2**22


def zip_bytes(
    members: Mapping[str, bytes | Callable[[], bytes]], progress: Progress | None = None
) -> bytes:
    """A member that comes as a function is built in its turn, so that only one is in memory."""

    def chunks(data: bytes, done: int) -> Iterator[bytes]:
        for start in range(0, len(data), _CHUNK):
            yield data[start : start + _CHUNK]
            if progress:
                progress((done + start / len(data)) / len(members))

    with new_zip(buffer := io.BytesIO()) as archive:
        for done, (name, member) in enumerate(members.items()):
            data = member if isinstance(member, bytes) else member()
            pack(archive, name, chunks(data, done), huge=len(data) > 2**30)
    return buffer.getvalue()
