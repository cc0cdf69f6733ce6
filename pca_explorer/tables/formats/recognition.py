"""What kind of file some bytes are."""

import codecs
import io
import re
import zipfile
from typing import Literal

from pca_explorer.notice import InputError
from pca_explorer.tables import notices as reading

Format = Literal["text", "workbook", "parquet", "packed", "zip", "statistics"]

CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1e]")
ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
ZIP_FAULTS = (zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError)

# By the name of the standard library's module that unpacks it.
PACKED = {"gzip": rb"\x1f\x8b", "bz2": rb"BZh\d1AY", "lzma": rb"\xfd7zXZ"}
# By how pyreadstat's function for it ends.
STATISTICS = {
    "sav": rb"\$FL[23]@",
    "por": rb"(?s).{40,240}ASCII SPSS PORT FILE",
    "dta": rb"<stata_dta>|[\x68\x69\x6c\x6e-\x73][\x01\x02]\x01",
    "sas7bdat": rb"\x00{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
}
_OTHER_FORMATS = {
    "a PDF document": rb"%PDF-",
    "a picture": rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP"
    rb"|BM....\x00{4}|....ftyp(?:hei[cx]|mif1|avif)",
    "a compressed archive": rb"(?s)7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\x00 ]",
    "a web archive": rb"(?i)MIME-Version:",
    "saved from R": rb"RD[XA][23]\n|X\n\x00\x00\x00",
    "JSON": rb"\s*(?:\[\s*)?(?:\{\s*\"[^\"]*\"\s*:|\[\s*\[)",
}
_PAGE = re.compile(rb"(?i)\s*<(?:!doctype|html|\?xml|table|meta|head|body|div)[\s>]")
_PIECE_OF_A_PAGE = re.compile(rb"(?is)\s*<.*?<table[\s>]")
_APPLE_PART = re.compile(r"(?:^|/)(?:index/document\.iwa|index\.zip)$|^buildversionhistory\.plist$")


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_OFFICE))


def is_picture(data: bytes) -> bool:
    return signed(data, _OTHER_FORMATS) == "a picture"


def is_markup(text: bytes) -> bool:
    start = text[: 2**16].removeprefix(codecs.BOM_UTF8)
    return bool(_PAGE.match(start) or _PIECE_OF_A_PAGE.match(start))


def signed(data: bytes, signatures: dict[str, bytes]) -> str | None:
    """The name of the first signature with which the file starts."""
    start = data[:1000].removeprefix(codecs.BOM_UTF8)
    return next((name for name, each in signatures.items() if re.match(each, start)), None)


def recognize(data: bytes) -> Format:
    """Refuses by name what is known and cannot be read."""
    if data.startswith(ZIP):
        return _zipped(data)
    if data.startswith(b"{\\rtf"):
        raise _document()
    if data.startswith(OLD_OFFICE):
        if _has_stream(data, "WordDocument") and not _has_stream(data, "Workbook"):
            raise _document()
        return "workbook"
    if data.startswith(b"PAR1") and CONTROL.search(data[:1000]):
        return "parquet"
    if signed(data, PACKED):
        return "packed"
    if signed(data, STATISTICS):
        return "statistics"
    if kind := signed(data, _OTHER_FORMATS):
        raise reading.other_format(kind)
    return "text"


def _has_stream(data: bytes, name: str) -> bool:
    return f"{name}\0".encode("utf-16-le") in data


def _zipped(data: bytes) -> Format:
    """Workbooks and documents are zip files too, told apart by the names of their parts."""
    try:
        parts = [name.lower() for name in zipfile.ZipFile(io.BytesIO(data)).namelist()]
    except ZIP_FAULTS as error:
        raise reading.damaged("workbook or zip file") from error
    if "word/document.xml" in parts or b"opendocument.text" in data[:100]:
        raise _document()
    if "ppt/presentation.xml" in parts or b"opendocument.presentation" in data[:100]:
        raise _document("a presentation")
    if any(name.startswith(("xl/", "xl\\", "content.xml")) for name in parts):
        return "workbook"
    if any(map(_APPLE_PART.search, parts)):
        raise _numbers()
    return "zip"


def _document(kind: str = "a Word document or the like") -> InputError:
    return InputError(
        "other-format",
        f"This file is {kind}, which cannot be read. Open it, select the table and copy it. Then "
        "paste it under “Or paste cells” in the app, or into a spreadsheet and save that.",
    )


def _numbers() -> InputError:
    return InputError(
        "other-format",
        "This file is from Apple Numbers (or Pages or Keynote), and cannot be read. In Numbers, "
        "choose File, Export To, Excel or CSV, and use that file.",
    )
