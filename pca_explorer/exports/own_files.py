"""Which files in a folder were written by `--out`, and have not been changed since."""

import hashlib
import re
import zipfile
import zlib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import msgspec

RECORD = ".pca-explorer.json"

_CSV_START = rb"\A\xef\xbb\xbf[^\n]*,\"?PC1[^\n]*,T2,Q"
# What marks each file of a release that kept no record: a zip's member, and a pattern in its start.
_MARKS = {
    "scores.csv": ("", _CSV_START + rb"\n"),
    "results.xlsx": ("xl/workbook.xml", rb'rupBuild="4505".*name="Rows".*name="Notices"[^<]*</'),
    "report.html": ("", rb"(?s)\A<!doctype html>.*Content-Security-Policy.*<title>PCA of "),
    "analysis.pca": ("project.json", rb'"format": "pca-explorer",\s*"version": 1,'),
    "tables.zip": ("Eigenvalues.csv", rb"\A\xef\xbb\xbfComponent,"),
    "new-rows.csv": ("", _CSV_START + rb",Past limit,Estimated cells\n"),
}
_START_BYTES = 100_000
_ALWAYS = ("scores.csv", "results.xlsx", "report.html", "analysis.pca")  # in the order of writing
_AT_ONCE, _LONGEST_BUILD = 5, 300  # seconds


class _Record(msgspec.Struct):
    sha256: dict[str, str]


def record_of(paths: Sequence[Path]) -> bytes:
    record = _Record({path.name: _digest(path) for path in paths})
    return msgspec.json.format(msgspec.json.encode(record))


def own_files(folder: Path) -> list[str]:
    present = [name for name in _MARKS if _is_plain_file(folder / name)]
    try:
        digests = msgspec.json.decode((folder / RECORD).read_bytes(), type=_Record).sha256
    except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
        return _unrecorded(folder, present)
    same = [name for name in present if name in digests and _digest(folder / name) == digests[name]]
    return [*same, RECORD]


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _unrecorded(folder: Path, present: list[str]) -> list[str]:
    """Such files may also have been saved from the page, so only the whole set counts, written
    at once or in its own order."""
    marked = [name for name in present if _is_marked(folder / name)]
    if "analysis.pca" not in marked or not set(_ALWAYS) <= set(present):
        return []
    times = {name: (folder / name).stat().st_mtime for name in marked}
    latest = times["analysis.pca"] + _AT_ONCE
    unchanged = [name for name in _ALWAYS if name in marked and times[name] < latest]
    steps = [times[after] - times[before] for before, after in pairwise(unchanged)]
    if len(unchanged) < 3 or not all(-_AT_ONCE < step < _LONGEST_BUILD for step in steps):
        return []
    extras = [name for name in marked if name not in _ALWAYS]
    return [*unchanged, *(name for name in extras if times[name] < latest + _LONGEST_BUILD)]


def _is_marked(path: Path) -> bool:
    member, pattern = _MARKS[path.name]
    try:
        return bool(re.search(pattern, _start_of(path, member)))
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError):
        return False


def _start_of(path: Path, member: str) -> bytes:
    if not member:
        with path.open("rb") as file:
            return file.read(_START_BYTES)
    with zipfile.ZipFile(path) as archive, archive.open(member) as packed:
        return packed.read(_START_BYTES)
