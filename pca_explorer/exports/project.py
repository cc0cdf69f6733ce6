"""The project file: a zip of the original files and a JSON of every choice. See docs/exports.md."""

import io
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial
from typing import Annotated, Any, Literal

import msgspec

from pca_core import Progress
from pca_explorer import limits
from pca_explorer.choices import (
    CHOICES,
    PARTS,
    ROW_GUESSES,
    SECOND_OPTIONS,
    Matching,
    Part,
    Project,
    ReadOptions,
    Resolved,
    Settings,
    Source,
    Style,
    View,
)
from pca_explorer.declaration import Count
from pca_explorer.exports.archive import zip_bytes
from pca_explorer.notice import InputError, shorten
from pca_explorer.tables.second import SECOND_FILES

VERSION = 2

_CHOICES = "project.json"
_CHANGED = "it is cut short or was changed"
_FIRST_NAME_AT = 30  # in a zip, after the first member's header
_JSON_SWELLING = 20  # a list of numbers takes this many times its text in memory
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError)

_Name = Annotated[str, msgspec.Meta(max_length=1000)]


class _Header(msgspec.Struct):
    """The part that every version has."""

    format: Literal["pca-explorer"]
    version: Count


class _Document(_Header, forbid_unknown_fields=True):
    files: dict[Literal["source", "joined", "new_rows"], _Name]  # member -> the file's own name
    options: ReadOptions = ReadOptions()
    settings: Settings = Settings()
    view: View = View()
    style: Style = Style()
    joined_options: ReadOptions = ReadOptions()
    matching: Matching = Matching()
    new_rows_options: ReadOptions = ReadOptions()
    counted_under: ReadOptions | None = None
    resolved: Resolved | None = None


def project_files(project: Project) -> dict[str, Source]:
    """The project's files, by the names of their members in a project file."""
    given = {"source": project.source, "joined": project.joined, "new_rows": project.new_rows}
    return {member: source for member, source in given.items() if source}


def project_json(project: Project) -> bytes:
    """Every choice, what the last analysis resolved, and the names of the files."""
    document: dict[str, object] = {
        "format": "pca-explorer",
        "version": VERSION,
        "files": {member: source.name for member, source in project_files(project).items()},
    }
    second = [file.options for file in SECOND_FILES if getattr(project, file.field)]
    names = (*PARTS, *second, "counted_under", "resolved")
    parts = {name: getattr(project, name) for name in names}
    document |= {part: value for part, value in parts.items() if value}
    return msgspec.json.format(msgspec.json.encode(document))


def project_from_json(text: bytes, content: Callable[[str], bytes]) -> Project:
    """The project in a document of any version. Raises InputError.

    `content` gives the bytes of each of `project_files`, by its member's name.
    """
    try:
        if (version := msgspec.json.decode(text, type=_Header).version) > VERSION:
            raise _newer_project(version, VERSION)
        saved = msgspec.json.decode(text, type=_Document)
        _migrate(saved, msgspec.json.decode(text))
    except msgspec.ValidationError as error:
        raise _damaged_project(f"a saved choice cannot be used ({error})") from error
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise _damaged_project(_CHANGED) from error
    if "source" not in saved.files:
        raise _damaged_project("it names no data file")
    files = {member: Source(name, content(member)) for member, name in saved.files.items()}
    return Project(
        *(files["source"], saved.options, saved.settings, saved.view, saved.style),
        joined=files.get("joined"),
        new_rows=files.get("new_rows"),
        joined_options=saved.joined_options,
        matching=saved.matching,
        new_rows_options=saved.new_rows_options,
        counted_under=saved.counted_under,
        resolved=saved.resolved,
        opened_from=version,
    )


def _migrate(saved: _Document, written: dict[str, Any]) -> None:
    for part in (*PARTS, "counted_under", *(SECOND_OPTIONS.keys() & written.keys())):
        if choices := getattr(saved, part):
            setattr(saved, part, _as_formerly(choices, written.get(part, {})))
    for part in ("options", "matching", *SECOND_OPTIONS):
        if saved.resolved and (used := getattr(saved.resolved, part)):
            then: dict[str, Any] = {part: _as_formerly(used, written["resolved"][part])}
            saved.resolved = replace(saved.resolved, **then)
    if saved.version == 1 and "joined" in saved.files:
        saved.joined_options = ReadOptions(first_guesses=True)
    # In format 1, one choice kept every kind of doubtful row.
    if saved.version == 1 and written.get("options", {}).get("keep_rows") is True:
        keeping: dict[str, Any] = dict.fromkeys(ROW_GUESSES, True)
        saved.options = replace(saved.options, **keeping)


def _as_formerly(part: Part, written: dict[str, Any]) -> Part:
    """A choice that did not exist yet takes what the program did then, and not today's default."""
    absent = [CHOICES[each.name] for each in fields(part) if each.name not in written]
    return replace(part, **{each.name: each.formerly.value for each in absent if each.formerly})


def project_bytes(project: Project, progress: Progress | None = None) -> bytes:
    contents = {member: source.data for member, source in project_files(project).items()}
    return zip_bytes({_CHOICES: project_json(project), **contents}, progress)


def project_from(source: Source) -> Project:
    """The project that this file holds, or else a new one on it. Raises only InputError."""
    if not _is_project(source.data):
        return Project(source)
    try:
        return _open(zipfile.ZipFile(io.BytesIO(source.data)))
    except InputError:
        raise
    except _ZIP_FAULTS as error:
        raise _damaged_project(_CHANGED) from error


def _is_project(data: bytes) -> bool:
    if not data.startswith(b"PK\x03\x04"):
        return False
    try:
        return _CHOICES in zipfile.ZipFile(io.BytesIO(data)).namelist()
    except _ZIP_FAULTS:  # a file cut short still has its start
        return data.startswith(_CHOICES.encode(), _FIRST_NAME_AT)


def _open(archive: zipfile.ZipFile) -> Project:
    size = _JSON_SWELLING * _member(archive, _CHOICES).file_size
    size += sum(member.file_size for member in archive.infolist())
    limits.UNPACKED_MB.check(size / limits.MEGABYTE, "This project")
    return project_from_json(_read(archive, _CHOICES), partial(_read, archive))


def _member(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo:
    if name not in archive.namelist():
        raise _damaged_project(f"its part “{name}” is missing")
    return archive.getinfo(name)


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    member = _member(archive, name)
    limits.FILE_MB.check(member.file_size / limits.MEGABYTE, "A file in this project")
    # The stated size may be false. Only with these methods, and a length, is no more unpacked.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise _damaged_project("it is packed in an unknown way")
    with archive.open(member) as packed:
        return packed.read(member.file_size + 1)


def _damaged_project(cause: str) -> InputError:
    return InputError(
        "damaged-project",
        f"This project file is damaged: {shorten(cause, 160)}. Save the project again, or start "
        "from the original data.",
    )


def _newer_project(version: int, known: int) -> InputError:
    return InputError(
        "newer-project",
        f"This project was saved by a newer PCA Explorer (format {version}; this one reads up to "
        f"format {known}). Update PCA Explorer to open it.",
    )
