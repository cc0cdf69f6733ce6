"""The exports written to a folder, whole or not at all."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from pca_core import Progress
from pca_explorer.analysis.result import Result
from pca_explorer.exports.catalogue import exports
from pca_explorer.exports.workbook import size_notices
from pca_explorer.notices import Notice
from pca_explorer.notices import exports as notices


def write_folder(
    result: Result, folder: Path, inputs: Sequence[Path], progress: Progress | None = None
) -> list[Notice]:
    """Gives what the workbook could not hold, which is then written as CSV. Raises InputError."""
    wanted, too_large = exports(result), size_notices(result)
    del wanted["reproduce.zip"]
    if not too_large:
        del wanted["tables.zip"]
    try:
        for name in wanted:
            _check(folder / name, inputs)
        folder.mkdir(parents=True, exist_ok=True)
        # Within the folder, because a rename is only instant on one disk.
        with TemporaryDirectory(prefix=".unfinished-", dir=folder) as drafts:
            for name, export in wanted.items():
                Path(drafts, name).write_bytes(export.build(progress))
            for name in wanted:
                Path(drafts, name).replace(folder / name)
    except OSError as error:
        raise notices.cannot_write(str(folder), error.strerror) from error
    return too_large


def _check(target: Path, inputs: Sequence[Path]) -> None:
    if target.is_dir():
        raise notices.cannot_write(str(target.parent), f"{target.name} is a folder")
    if target.exists() and any(map(target.samefile, inputs)):
        raise notices.would_overwrite(str(target))
