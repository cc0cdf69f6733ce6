"""The exports written to a folder: whole or not at all, and never over a file of the user's."""

import os
import secrets
import shutil
from collections.abc import Collection, Sequence
from pathlib import Path

from pca_core import Progress
from pca_core.base import stage
from pca_explorer.analysis.result import Result
from pca_explorer.exports.catalogue import exports
from pca_explorer.exports.own_files import RECORD, own_files, record_of
from pca_explorer.exports.workbook import size_notices
from pca_explorer.notice import InputError, Notice, listing

_NEW_ROWS = "new-rows.csv"
_NOT_OF_THIS_RUN = Notice(
    "not-of-this-run",
    "warning",
    f"{_NEW_ROWS} in that folder is not from this analysis. It may be yours, so it was left alone.",
)


def write_folder(
    result: Result, folder: Path, inputs: Sequence[Path], progress: Progress | None = None
) -> list[Notice]:
    """Gives notices: of what the workbook could not hold, and of what stays. Raises InputError."""
    wanted, too_large = exports(result), size_notices(result)
    del wanted["reproduce.zip"]
    if not too_large:
        del wanted["tables.zip"]
    try:
        _earlier_results(folder, wanted, inputs)
        folder.mkdir(parents=True, exist_ok=True)
        drafts = _inside(folder, ".unfinished")
        try:
            for place, (name, export) in enumerate(wanted.items()):
                report = stage(progress, place / len(wanted), (place + 1) / len(wanted))
                (drafts / name).write_bytes(export.build(report))
            (drafts / RECORD).write_bytes(record_of([drafts / name for name in wanted]))
            # Looked at again, since building may have taken minutes.
            _swap(folder, _earlier_results(folder, wanted, inputs), drafts, [RECORD, *wanted])
        finally:
            shutil.rmtree(drafts, ignore_errors=True)
    except OSError as error:
        raise _cannot_write(str(folder), error.strerror) from error
    stale = _NEW_ROWS not in wanted and (folder / _NEW_ROWS).exists()
    return [*too_large, *([_NOT_OF_THIS_RUN] if stale else [])]


def _inside(folder: Path, name: str) -> Path:
    """A rename is only instant on one disk. Not `mkdtemp`: on Windows, files would carry its
    private permissions out with them."""
    inner = folder / f"{name}-{secrets.token_hex(4)}"
    inner.mkdir()
    return inner


def _earlier_results(folder: Path, wanted: Collection[str], inputs: Sequence[Path]) -> list[str]:
    """The files that are to go. Raises InputError if any other is in the way."""

    def is_input(name: str) -> bool:
        return (folder / name).exists() and any(map((folder / name).samefile, inputs))

    for name in wanted:
        if is_input(name):
            raise _would_overwrite(str(folder / name))
    own = [name for name in own_files(folder) if not is_input(name)]
    taken = [name for name in [*wanted, RECORD] if os.path.lexists(folder / name)]
    if others := [name for name in taken if name not in own]:
        raise _not_ours(others, str(folder))
    return own


def _swap(folder: Path, old: list[str], drafts: Path, new: list[str]) -> None:
    """All the old files move out before a new one moves in, and a failure moves them back."""
    aside = _inside(folder, ".earlier")
    moves = [(folder / name, aside / name) for name in old]
    moves += [(drafts / name, folder / name) for name in new]
    try:
        for source, target in moves:
            try:
                source.replace(target)
            except PermissionError as error:
                raise _in_use(str(folder / source.name)) from error
    except BaseException:
        for name in new:
            if not (drafts / name).exists():
                (folder / name).unlink()
        for moved in list(aside.iterdir()):
            shutil.move(moved, folder / moved.name)
        aside.rmdir()
        raise
    shutil.rmtree(aside, ignore_errors=True)


def _would_overwrite(path: str) -> InputError:
    return InputError(
        "would-overwrite",
        f"Writing the results would replace {path}, which is an input. Choose another --out.",
    )


def _not_ours(names: Sequence[str], folder: str) -> InputError:
    one = len(names) == 1
    return InputError(
        "would-overwrite",
        f"Nothing was written: {folder} already has {listing(names, 7)}, which this command did "
        f"not write or which {'was' if one else 'were'} changed since. Choose another --out, or "
        f"move {'that file' if one else 'those files'} away.",
    )


def _in_use(path: str) -> InputError:
    return InputError(
        "cannot-write",
        f"Nothing was written: {path} is locked or protected. Close it if another program has it "
        "open, or choose another --out.",
    )


def _cannot_write(folder: str, cause: str | None) -> InputError:
    return InputError("cannot-write", f"Cannot write to {folder}: {cause}. Choose another --out.")
