"""How one start of the program knows of another. run.py uses this before anything is installed."""

import hashlib
import os
import sys
import tempfile
from pathlib import Path
from typing import IO


def lock(purpose: str) -> IO[str] | None:
    """An empty file, held until it is closed or the process ends. None if another holds it."""
    try:
        file = _path(purpose).open("a", encoding="utf-8")
    except OSError:  # better two starts than none
        return Path(os.devnull).open("w", encoding="utf-8")
    try:
        if sys.platform == "win32":
            import msvcrt

            os.lseek(file.fileno(), 2**20, os.SEEK_SET)  # a locked byte cannot be read by others
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        file.close()
        return None
    except OSError:  # a disk without locks
        pass
    file.truncate(0)
    return file


def holders_note(purpose: str) -> str:
    """What the holder has written into its file so far."""
    return _path(purpose).read_text("utf-8")


def _path(purpose: str) -> Path:
    """One for each user and each copy of the program."""
    whose = hashlib.sha256(os.fsencode(f"{Path.home()} {Path(__file__).resolve()}")).hexdigest()
    return Path(tempfile.gettempdir(), f"pca-explorer-{purpose}-{whose[:16]}")
