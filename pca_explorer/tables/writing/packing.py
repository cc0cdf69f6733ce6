"""Large members of a zip, packed quickly."""

import io
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from isal import isal_zlib


def new_zip(buffer: io.BytesIO) -> ZipFile:
    return ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=1)


def pack(archive: ZipFile, name: str, chunks: Iterable[bytes], huge: bool) -> None:
    """Each chunk is packed while the next is made. A `huge` member may pass 2 GB."""
    about = ZipInfo(name)
    # As if made on Unix, or unzip garbles accents in the name; and readable by others.
    about.compress_type, about.create_system, about.external_attr = ZIP_DEFLATED, 3, 0o100644 << 16
    with archive.open(about, "w", force_zip64=huge) as member, ThreadPoolExecutor(1) as packer:
        # ISA-L deflates three times as fast as zlib. zipfile has no public way to choose, and
        # keeps to zlib should it rename this.
        vars(member)["_compressor"] = isal_zlib.compressobj(1, wbits=-15)
        packing = packer.submit(member.write, b"")
        for chunk in chunks:
            packing.result()
            packing = packer.submit(member.write, chunk)
        packing.result()
