"""How a text file's bytes become UTF-8, and how its letters look in each encoding."""

import codecs
import re
from contextlib import suppress

from pca_explorer.choices import CHOICES
from pca_explorer.notice import InputError, Notice, Remedy, shorten
from pca_explorer.tables import notices as reading
from pca_explorer.tables.formats.recognition import CONTROL, is_markup

_WORDING = CHOICES["encoding"].wording
TITLES = (
    {codecs.lookup(name).name: title for name, title in _WORDING.values.items()} if _WORDING else {}
)

_OFFERED = ("mac-roman", "cp1250", "cp1251", "cp932", "gb18030", "utf-16-le")
_BEYOND_ASCII = re.compile(rb"[\x00\x80-\xff]")
_SEARCHED, _SHOWN_BYTES = 2**24, 2000
_ODD_WORD = re.compile(r'[^,;\t|"<>\r\n ]*[^\x00-\x7f][^,;\t|"<>\r\n ]*')


def to_utf8(data: bytes, chosen: str | None) -> tuple[bytes, str, list[Notice]]:
    """The text as UTF-8, and the encoding it had. UTF-8 is passed on without a copy."""
    encoding, notices = (
        (chosen, []) if chosen else ("utf-8", []) if data.isascii() else _detect(data)
    )
    text = data if encoding == "utf-8" and not chosen else _recode(data, encoding)
    start = text[:4096]
    if len(CONTROL.findall(start)) > max(2, len(start) / 50):
        raise _unknown_encoding(data)
    return text, encoding, notices


def previews(data: bytes) -> dict[str, str]:
    """The first words whose letters depend on the encoding, in each encoding that fits them."""
    if not (first := _BEYOND_ASCII.search(data, 0, _SEARCHED)):
        return {}
    start = max(0, first.start() - 40)  # all is ASCII up to there, so no character is cut
    piece, found = data[start : start + _SHOWN_BYTES], {}
    for encoding in TITLES:
        with suppress(UnicodeError):
            text = codecs.getincrementaldecoder(encoding)().decode(piece).removeprefix("\ufeff")
            words = " ".join(dict.fromkeys(_ODD_WORD.findall(text) or text.split()))
            # Any pair of bytes is a character in UTF-16, where real text has nulls.
            if not CONTROL.search(text.encode()) and ("utf-16" not in encoding or b"\0" in piece):
                found[encoding] = shorten(words, 60)
    return found


def _detect(data: bytes) -> tuple[str, list[Notice]]:
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import any_specified_encoding

    declared = any_specified_encoding(data) if is_markup(data) else None
    # Browsers take a page that says Latin-1 for Windows-1252, and its writers rely on that.
    own = [declared] if declared and declared != "latin_1" else []
    encodings = ["utf_8", "utf_16", *own, "cp1252"]
    # The library's taste is for prose, and a table full of € or − signs offends it. So it only
    # says which of these encodings fit, and the strictest of them wins.
    matches = from_bytes(data, cp_isolation=encodings, threshold=100, preemptive_behaviour=False)
    if not matches:
        raise _unknown_encoding(data)
    match = min(matches, key=lambda each: encodings.index(each.encoding))
    name = codecs.lookup(match.encoding).name
    return name, [] if name == "utf-8" else [_read_as(data, name, garbled=match.chaos > 0.5)]


def _recode(data: bytes, encoding: str) -> bytes:
    try:
        return data.decode(encoding).encode()
    except UnicodeDecodeError as error:
        raise _wrong_encoding(encoding, data.count(b"\n", 0, error.start) + 1) from error
    except (LookupError, ValueError) as error:
        raise _no_such_encoding(encoding) from error


def _offers(looks: dict[str, str]) -> tuple[Remedy, ...]:
    return tuple(
        Remedy(f"Read as {TITLES[name]} (“{shorten(looks[name], 14)}”)", {"encoding": name})
        for name in _OFFERED
        if name in looks
    )


def _unknown_encoding(data: bytes) -> InputError:
    return InputError(
        "unknown-encoding",
        "This file is not a table, or its text is in an encoding that was not recognized. "
        "Choose its encoding, or save it as “CSV UTF-8” or as an Excel workbook.",
        *_offers(previews(data)),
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


def _read_as(data: bytes, name: str, garbled: bool) -> Notice:
    message = f"The text was read as {TITLES.get(name, name.upper())}"
    if name != "cp1252":
        return Notice("encoding", "routine", f"{message}.")
    looks = previews(data)
    message += f", as in {reading.quote(looks[name])}." if name in looks else "."
    message += " If letters look wrong, choose another encoding."
    return Notice("encoding", reading.severity(garbled), message, _offers(looks)[:4])
