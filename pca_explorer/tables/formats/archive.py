"""The table inside a compressed file, or one of those in a zip."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib import import_module
from typing import IO

from pca_core import Progress
from pca_explorer import limits
from pca_explorer.notice import InputError, Notice, Remedy
from pca_explorer.tables import notices as reading
from pca_explorer.tables.formats import recognition
from pca_explorer.tables.formats.sheet_choice import (
    ROWS_SEEN,
    Survey,
    chosen_notice,
    pick,
    survey,
)
from pca_explorer.tables.formats.sheet_text import no_such_sheet

# Folders, hidden files, and what macOS, Windows and Office leave behind.
_LITTER = re.compile(r"(?i)/$|(?:^|/)(?:__MACOSX/|\.[^./]|~\$|thumbs\.db$|desktop\.ini$)")
_WORKBOOK_NAME = re.compile(r"(?i)\.(?:xls[xmb]?|ods)$")
_MOST_SURVEYED = 200
_HEAD_BYTES = 2**16
_EMPTY_WORKBOOK = 8000  # bytes, about
_BYTES_PER_NUMBER = 8  # about, in a file that is not text


@dataclass(frozen=True)
class Unpacked:
    """A file to read. In a zip, the sheets of a workbook are called "book.xlsx/Sheet1"."""

    data: bytes
    sheet: str | None  # wanted, within `data`
    member: str = ""  # empty unless it came from a zip
    members: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()

    def path(self, sheet: str | None) -> str | None:
        return "/".join(filter(None, [self.member, sheet])) or sheet

    def sheets(self, within: Sequence[str]) -> tuple[str, ...]:
        own = [self.path(sheet) for sheet in within] or [self.member]
        return (*filter(None, own), *(name for name in self.members if name != self.member))

    def with_paths(self, notice: Notice) -> Notice:
        def with_path(remedy: Remedy) -> Remedy:
            if "sheet" not in remedy.changes:
                return remedy
            path = self.path(remedy.changes["sheet"])
            return Remedy(remedy.label, {**remedy.changes, "sheet": path})

        return replace(notice, remedies=tuple(map(with_path, notice.remedies)))

    def refusal(self, cause: Notice) -> InputError:
        message = f"{reading.quote(self.member)} in the zip: {cause.message}"
        others = reading.other_sheets(self.member, self.members)
        return InputError(cause.code, message, *self.with_paths(cause).remedies, *others)


def unpack(data: bytes, sheet: str | None, progress: Progress | None) -> Unpacked:
    """Any other file is passed on as it is."""
    file = Unpacked(data, sheet)
    if recognition.recognize(data) == "zip":
        with _as_input_error():
            file = _from_zip(zipfile.ZipFile(io.BytesIO(data)), sheet, progress)
    if name := recognition.signed(file.data, recognition.PACKED):
        try:
            module = import_module(name)
        except ImportError as error:  # Python can be built without it
            raise reading.other_format("a compressed archive") from error
        with _as_input_error(getattr(module, "LZMAError", OSError)):
            stream = module.open(io.BytesIO(file.data))
            file = replace(file, data=_read_all(stream, progress))
    return file


@contextmanager
def _as_input_error(own: type[Exception] = OSError) -> Iterator[None]:
    faults: tuple[type[Exception], ...] = (
        *recognition.ZIP_FAULTS,
        OSError,
        EOFError,
        zlib.error,
        own,
    )
    try:
        yield
    except InputError:
        raise
    except faults as error:
        raise reading.damaged("compressed file") from error


def _check_size(size: int) -> None:
    limits.UNPACKED_MB.check(size / limits.MEGABYTE, "This file")
    limits.FILE_MB.check(size / limits.MEGABYTE, "Once unpacked, this file")


def _read_all(stream: IO[bytes], progress: Progress | None) -> bytes:
    whole = io.BytesIO()
    while piece := stream.read(limits.MEGABYTE):
        _check_size(whole.tell() + len(piece))
        whole.write(piece)
        if progress:
            progress(0)
    return whole.getvalue()


def _from_zip(archive: zipfile.ZipFile, wanted: str | None, progress: Progress | None) -> Unpacked:
    files = [each for each in archive.infolist() if not _LITTER.search(each.filename)]
    files.sort(key=lambda each: -each.file_size)
    names = [each.filename for each in files]
    # Other methods unpack all at once, however large the result.
    plain = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if any(each.flag_bits & 1 or each.compress_type not in plain for each in files):
        raise _locked()
    found = {each.filename: _survey(archive, each) for each in files[:_MOST_SURVEYED]}
    surveys = {name: each for name, each in found.items() if each}
    members = tuple(sorted(surveys, key=lambda name: -surveys[name].numbers))
    name, sheet, notices = _choose(wanted, names, members, surveys)
    _check_size(archive.getinfo(name).file_size)
    return Unpacked(_read_all(archive.open(name), progress), sheet, name, members, notices)


def _choose(
    wanted: str | None, names: Sequence[str], tables: Sequence[str], surveys: Mapping[str, Survey]
) -> tuple[str, str | None, tuple[Notice, ...]]:
    """The file, the sheet that is wanted in it, and what to say about the choice."""
    if wanted is None:
        if not tables:
            raise _no_table(names)
        picked = pick(surveys)
        notices = (chosen_notice(picked, tables, "file"),) if len(tables) > 1 else ()
        return picked.sheet, None, notices
    for name in names:
        if f"{wanted}/".startswith(f"{name}/"):
            return name, wanted[len(name) + 1 :] or None, ()
    raise no_such_sheet(wanted, tables)


def _survey(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Survey | None:
    """From its first bytes. None for what cannot be a table."""
    head = archive.open(member).read(_HEAD_BYTES)
    by_size = Survey(member.file_size / _BYTES_PER_NUMBER, 0)
    if recognition.is_workbook(head):  # its start does not tell it from a document
        numbers = max(by_size.numbers / 50, by_size.numbers - _EMPTY_WORKBOOK / _BYTES_PER_NUMBER)
        return Survey(numbers, 0) if _WORKBOOK_NAME.search(member.filename) else None
    try:
        if recognition.recognize(head) != "text":
            return by_size
    except InputError:
        return None
    text = head.replace(b"\0", b"")  # which makes do for UTF-16
    if not text.strip() or len(recognition.CONTROL.findall(text)) > len(text) / 50:
        return None
    if recognition.is_markup(text):
        return Survey(by_size.numbers / 4, 0) if b"<td" in text.lower() else None
    lines = [line.decode("latin-1") for line in text.splitlines()]
    top = lines[:ROWS_SEEN]
    # Roughly, as this only ranks the files.
    uses = {each: sum(each in line for line in top) for each in "\t;|,"}
    delimiter = max(uses, key=uses.__getitem__) if max(uses.values()) > len(top) / 2 else " "
    rows = [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in top]
    return survey(rows, len(lines) * member.file_size / len(head))


def _locked() -> InputError:
    return InputError(
        "other-format",
        "This zip file has a password, or is packed in an unusual way. Unpack it, and use the "
        "table inside.",
    )


def _no_table(names: Sequence[str]) -> InputError:
    holds = f"It holds {reading.quoted(names)}. " if names else ""
    return InputError(
        "other-format",
        f"This zip file holds no table that can be read. {holds}Unpack it, and save the table "
        "as CSV or as an Excel workbook.",
    )
