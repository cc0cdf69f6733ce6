"""Several files as one zip."""

import io
import zipfile
from collections.abc import Callable, Mapping

from pca_core import Progress

_CHUNK = 2**22


def zip_bytes(
    members: Mapping[str, bytes | Callable[[], bytes]], progress: Progress | None = None
) -> bytes:
    """A member that comes as a function is built in its turn, so that only one is in memory."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for done, (name, member) in enumerate(members.items()):
            data = member if isinstance(member, bytes) else member()
            with archive.open(name, "w", force_zip64=len(data) > 2**30) as packed:
                for start in range(0, len(data), _CHUNK):
                    packed.write(data[start : start + _CHUNK])
                    if progress:
                        progress((done + start / len(data)) / len(members))
    return buffer.getvalue()
