"""What kind of file some bytes are, and how a text file's bytes become UTF-8."""

import codecs
import re
from typing import Literal

from pca_explorer.notices import reading

_OTHER_FORMATS = {
    "a PDF document": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP",
    "a compressed archive": rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
    "an SPSS file": rb"\$FL[23]@",
    "a Stata file": rb"<stata_dta>",
    "a web page or XML": rb"(?i)\s*<(?:!doctype|html|\?xml|table|meta|head|body|div)[\s>]",
    "JSON": rb"\s*(?:\[\s*)?(?:\{\s*\"[^\"]*\"\s*:|\[\s*\[)",
}
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1e]")


def recognize(data: bytes) -> Literal["workbook", "parquet", "text"]:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    if data.startswith(b"PAR1") and _CONTROL.search(data[:1000]):
        return "parquet"
    start = data[:1000].removeprefix(codecs.BOM_UTF8)
    for kind, signature in _OTHER_FORMATS.items():
        if re.match(signature, start):
            raise reading.other_format(kind)
    return "text"


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding it had. UTF-8 itself is not copied."""
    if encoding is None:
        encoding = "utf-8" if data.isascii() else _detect(data)
        text = data if encoding == "utf-8" else _recode(data, encoding)
    else:
        text = _recode(data, encoding)
    start = text[:4096]
    if len(_CONTROL.findall(start)) > max(2, len(start) / 50):
        raise reading.unknown_encoding()
    return text, encoding


def _detect(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Left to choose among every encoding, the library garbles short tables.
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise reading.unknown_encoding()
    return codecs.lookup(match.encoding).name


def _recode(data: bytes, encoding: str) -> bytes:
    try:
        return data.decode(encoding).encode()
    except UnicodeDecodeError as error:
        raise reading.wrong_encoding(encoding, data.count(b"\n", 0, error.start) + 1) from error
    except (LookupError, ValueError) as error:
        raise reading.no_such_encoding(encoding) from error
