"""Reading with a native library, in a process of its own, which a damaged file may end."""

from pca_core import Progress
from pca_explorer import limits
from pca_explorer.notice import InputError
from pca_explorer.process import CrashError, Found, Work, in_process
from pca_explorer.tables import notices as reading

_BASE_SECONDS = 30
_SECONDS_PER_MB = 1


def read_apart(work: Work[Found], kind: str, size: int, progress: Progress | None) -> Found:
    """`kind` names the file, such as "workbook". `size` is in bytes, once unpacked."""
    seconds = _BASE_SECONDS + _SECONDS_PER_MB * size / limits.MEGABYTE
    try:
        return in_process(work, progress, seconds)
    except TimeoutError as error:
        raise _too_slow(kind, seconds) from error
    except CrashError as error:
        raise reading.damaged(kind) from error


def _too_slow(kind: str, seconds: float) -> InputError:
    return InputError(
        "slow-workbook",
        f"Reading this {kind} was given up after {seconds:.0f} seconds. It may be very large, or "
        "the computer busy. Try again, or save the table as CSV, which is far quicker to read.",
    )
