"""What kind of file some bytes are, and how a text file's bytes become UTF-8."""

import codecs
import re
from typing import Literal

from pca_explorer.notice import InputError, Notice, Remedy
from pca_explorer.tables import notices as reading

_OTHER_FORMATS = {
    "a PDF document": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP",
    "a compressed archive": rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
    "an SPSS file": rb"\$FL[23]@",
    "a Stata file": rb"<stata_dta>",
    "a web page or XML": rb"(?i)\s*<(?:!doctype|html|\?xml|table|meta|head|body|div)[\s>]",
    "JSON": rb"\s*(?:\[\s*)?(?:\{\s*\"[^\"]*\"\s*:|\[\s*\[)",
}
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1e]")


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def recognize(data: bytes) -> Literal["workbook", "parquet", "text"]:
    if is_workbook(data):
        return "workbook"
    if data.startswith(b"PAR1") and _CONTROL.search(data[:1000]):
        return "parquet"
    start = data[:1000].removeprefix(codecs.BOM_UTF8)
    for kind, signature in _OTHER_FORMATS.items():
        if re.match(signature, start):
            raise reading.other_format(kind)
    return "text"


def to_utf8(data: bytes, chosen: str | None) -> tuple[bytes, str, list[Notice]]:
    """The text as UTF-8, and the encoding it had. UTF-8 is passed on without a copy."""
    encoding, notices = (
        (chosen, []) if chosen else ("utf-8", []) if data.isascii() else _detect(data)
    )
    text = data if encoding == "utf-8" and not chosen else _recode(data, encoding)
    start = text[:4096]
    if len(_CONTROL.findall(start)) > max(2, len(start) / 50):
        raise _unknown_encoding()
    return text, encoding, notices


def _detect(data: bytes) -> tuple[str, list[Notice]]:
    from charset_normalizer import from_bytes

    # The library's taste is for prose, and a table full of € or − signs offends it. So it only
    # says which of these encodings fit, and the strictest of them wins.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100)
    if not matches:
        raise _unknown_encoding()
    match = min(matches, key=lambda each: _ENCODINGS.index(each.encoding))
    name = codecs.lookup(match.encoding).name
    return name, [] if name == "utf-8" else [_read_as(name, garbled=match.chaos > 0.5)]


def _recode(data: bytes, encoding: str) -> bytes:
    try:
        return data.decode(encoding).encode()
    except UnicodeDecodeError as error:
        raise _wrong_encoding(encoding, data.count(b"\n", 0, error.start) + 1) from error
    except (LookupError, ValueError) as error:
        raise _no_such_encoding(encoding) from error


def _other_encodings(current: str = "") -> tuple[Remedy, ...]:
    return tuple(
        Remedy(f"Read as {name}", {"encoding": encoding})
        for encoding, name in reading.ENCODINGS.items()
        if encoding != current
    )


def _unknown_encoding() -> InputError:
    return InputError(
        "unknown-encoding",
        "This file is not a table, or its text is in an encoding that was not recognized. "
        "Choose its encoding, or save it as “CSV UTF-8” or as an Excel workbook.",
        *_other_encodings(),
    )


def _wrong_encoding(encoding: str, line: int) -> InputError:
    return InputError(
        "wrong-encoding",
        f"Line {line} is not text in the encoding {reading.quote(encoding)}. Choose another "
        "encoding.",
        Remedy("Guess the encoding", {"encoding": None}),
    )


def _no_such_encoding(encoding: str) -> InputError:
    return InputError(
        "bad-option",
        f"There is no text encoding called {encoding[:40]!r}. Common ones are utf-8 and cp1252.",
        Remedy("Guess the encoding", {"encoding": None}),
    )


def _read_as(name: str, garbled: bool) -> Notice:
    western = name == "cp1252"
    message = f"The text was read as {reading.ENCODINGS.get(name, name.upper())}."
    if western:
        message += " If letters look wrong, choose another encoding."
    return Notice(
        "encoding",
        reading.severity(western and garbled),
        message,
        _other_encodings(name)[:4] if western else (),
    )
