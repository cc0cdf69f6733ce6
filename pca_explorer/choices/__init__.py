"""Everything a user can choose, split by what a change costs: read, fit, or only a new view.

Options, links, widgets and the list of settings are made from these declarations. `--help` reads
them too, so nothing heavy may be imported here.
"""

from pca_explorer.choices.fitting import BY_ROW, NO_TIME, Kind, Role, Settings
from pca_explorer.choices.project import (
    CHOICES,
    PARTS,
    SECOND_OPTIONS,
    Part,
    Project,
    Resolved,
    Source,
    formerly,
)
from pca_explorer.choices.reading import (
    EVERY_CODE,
    EVERY_COLUMN,
    ROW_GUESSES,
    Mark,
    MatchBy,
    Matching,
    ReadOptions,
)
from pca_explorer.choices.style import Style
from pca_explorer.choices.viewing import ROW_SETS, Naming, Rotation, View

__all__ = [
    "BY_ROW",
    "CHOICES",
    "EVERY_CODE",
    "EVERY_COLUMN",
    "NO_TIME",
    "PARTS",
    "ROW_GUESSES",
    "ROW_SETS",
    "SECOND_OPTIONS",
    "Kind",
    "Mark",
    "MatchBy",
    "Matching",
    "Naming",
    "Part",
    "Project",
    "ReadOptions",
    "Resolved",
    "Role",
    "Rotation",
    "Settings",
    "Source",
    "Style",
    "View",
    "formerly",
]
