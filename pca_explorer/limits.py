"""How large an input may be. An environment variable changes each limit."""

import math
import os
from dataclasses import dataclass

from pca_explorer.notice import InputError


@dataclass(frozen=True)
class Limit:
    variable: str
    default: int
    unit: str
    remedy: str

    @property
    def value(self) -> int:
        text = os.environ.get(self.variable, str(self.default))
        if not text.isdecimal():
            raise InputError("bad-limit", f"{self.variable} must be a whole number, not {text!r}.")
        return int(text)

    def check(self, amount: float, subject: str) -> None:
        """Refuse `subject` ("This file") if its size, in this limit's unit, is too large."""
        if amount > self.value:
            raise InputError(
                "too-large",
                f"{subject} has more than {self.value:,} {self.unit}, which is the limit. "
                f"{self.remedy}, or start PCA Explorer with a larger {self.variable}.",
            )


MEGABYTE = 2**20

FILE_MB = Limit("PCA_EXPLORER_MAX_FILE_MB", 500, "MB", "Save fewer rows or columns")
UNPACKED_MB = Limit("PCA_EXPLORER_MAX_UNPACKED_MB", 1500, "MB once unpacked", "Save it as CSV")
CELLS = Limit("PCA_EXPLORER_MAX_CELLS", 100_000_000, "cells", "Use fewer rows or columns")
COLUMNS = Limit("PCA_EXPLORER_MAX_COLUMNS", 100_000, "columns", "Use fewer columns")
MEGAPIXELS = Limit("PCA_EXPLORER_MAX_MEGAPIXELS", 50, "megapixels", "Use a smaller picture")

# Of the copy of their work that a visitor's own browser keeps. With 0 days it keeps none.
KEEP_DAYS = Limit("PCA_EXPLORER_KEEP_DAYS", 7, "days", "Save a project")
KEEP_MB = Limit("PCA_EXPLORER_KEEP_MB", 1000, "MB", "Save a project")


def upload_mb() -> int:
    """`FILE_MB` for the upload box, whose megabyte is a million bytes except on Windows."""
    return math.ceil(FILE_MB.value * MEGABYTE / 1e6)
