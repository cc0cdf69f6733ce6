"""The columns of an SPSS, Stata or SAS file. Runs as a process of its own."""

import codecs
import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from pca_explorer import limits
from pca_explorer.arrays import Floats
from pca_explorer.notice import InputError, Remedy
from pca_explorer.tables import notices

_CELLS_AT_ONCE = 5_000_000  # the library gives each as a Python object


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    cells: Floats | list[str | None]
    words: dict[Any, str]  # what its codes stand for
    missing: list[tuple[Any, Any]]  # the first and last of each range of codes for "missing"
    measure: str  # "nominal", "ordinal", "scale" or "unknown"


def export_columns(
    data: bytes, ending: str, encoding: str | None, progress: Callable[[float], None] | None
) -> list[Column]:
    import pyreadstat

    def read(**more: Any) -> Any:
        return getattr(pyreadstat, f"read_{ending}")(io.BytesIO(data), output_format="dict", **more)

    try:
        if ending == "sav":  # the codes are made gaps later, where they can be counted and kept
            read = partial(read, user_missing=True)
        if encoding and ending != "por":
            name = codecs.lookup(encoding).name
            read = partial(read, encoding="macintosh" if name == "mac-roman" else name)
        return _columns(read, progress)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # damage surfaces as any kind
        if isinstance(error, UnicodeError) or any(
            w in str(error) for w in ("encod", "character set")
        ):
            raise _wrong_encoding(encoding) from error
        raise notices.damaged(title(ending)) from error


def title(ending: str) -> str:
    return {"sav": "SPSS", "por": "SPSS", "dta": "Stata"}.get(ending, "SAS") + " file"


def _columns(read: Callable[..., Any], progress: Callable[[float], None] | None) -> list[Column]:
    _, about = read(metadataonly=True)
    names, declared = about.column_names, about.number_rows or 0  # not every file declares it
    limits.COLUMNS.check(len(names), "This file")
    limits.CELLS.check(declared * len(names), "This file")
    step = max(1, _CELLS_AT_ONCE // max(1, len(names)))
    pieces: dict[str, list[Any]] = {name: [] for name in names}
    rows = letters = 0
    while names:
        cells, _ = read(row_offset=rows, row_limit=step)
        for name in names:
            pieces[name].append(piece := _numbers_or_text(cells[name]))
            letters += sum(map(len, filter(None, piece))) if isinstance(piece, list) else 0
        rows += len(piece)
        limits.CELLS.check(rows * len(names), "This file")
        limits.UNPACKED_MB.check(letters / limits.MEGABYTE, "This file")
        if progress:
            progress(rows / max(1, rows, declared))
        if len(piece) < step or rows == declared:
            break
    if rows < declared:
        raise EOFError
    if not rows:
        raise notices.empty_file()
    return [
        Column(
            name,
            " ".join((about.column_names_to_labels.get(name) or "").split()),
            _joined(pieces.pop(name)),
            about.variable_value_labels.get(name, {}),
            [(each["lo"], each["hi"]) for each in about.missing_ranges.get(name, [])],
            about.variable_measure.get(name, "unknown"),
        )
        for name in names
    ]


def _numbers_or_text(cells: list[Any]) -> Floats | list[str | None]:
    """Dates and times become text."""
    if isinstance(next((cell for cell in cells if cell is not None), 0), int | float):
        return np.array(cells, float)
    return [None if cell is None else str(cell) for cell in cells]


def _joined(pieces: list[Any]) -> Floats | list[str | None]:
    if not any(isinstance(piece, list) for piece in pieces):
        return np.concatenate(pieces)
    # A stretch of dates that are all missing was taken for numbers.
    return list(chain(*(each if isinstance(each, list) else [None] * len(each) for each in pieces)))


def _wrong_encoding(current: str | None) -> InputError:
    offered = {"Western European": "cp1252", "UTF-8": "utf-8", "Cyrillic": "cp1251"}
    return InputError(
        "wrong-encoding",
        "The text in this file is not in the encoding that "
        f"{'was chosen' if current else 'it declares'}. Choose another encoding.",
        *(
            Remedy(f"Read as {name}", {"encoding": encoding})
            for name, encoding in offered.items()
            if encoding != current
        ),
    )
