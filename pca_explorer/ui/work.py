"""A visitor's work at one moment: what undo goes back to, and what their browser keeps."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field

from pca_explorer.choices import Project, Source
from pca_explorer.exports.project import project_files
from pca_explorer.tables.samples import typed
from pca_explorer.tables.samples.generators import Recipe
from pca_explorer.ui.samples import SAMPLES, Sample

OWN, TYPED = "own", "typed"

# Page choices for the user's own making: cells in the grid or the box, and points on the board.
DRAFT, PASTED, DRAWN = "own draft", "own pasted", "own drawing"
PASTED_NAME, POINTS_NAME = "Pasted cells", "Playground points"

# Page choices that only say where the user is, such as the open tab. Undo passes over them.
PLACES = frozenset(
    {"data_tab", "components_tab", "variables_tab", "groups_tab", "export_tab", "topic", "figure"}
    | {"crossed", "step", "playground", "application", "own typing", "own pasting", PASTED}
    | {"variance_open", "original_open", "second_open", "rules_open", "odd_open", "why_open"}
    | {"outliers_tab", "reconstruction_tab"}
)


def new_piece() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class Work:
    project: Project
    # Those with a file of the user's, by `data_key`, shown or not.
    own: Mapping[str, Project] = field(default_factory=dict)
    choices: Mapping[str, str] = field(default_factory=dict)  # of single pages
    photo: Source | None = None
    recipes: Mapping[str, Recipe] = field(default_factory=dict)  # each generator's latest
    joined_to: frozenset[str] = frozenset()  # samples that a table of the user's was added to
    piece: str = field(default_factory=new_piece)  # a browser keeps the last state of each

    @property
    def projects(self) -> list[Project]:
        keys = sorted(self.own, key=lambda key: (key in SAMPLES, key))
        return [*(self.own[key] for key in keys), self.project]

    @property
    def files(self) -> list[Source]:
        found = [file for project in self.projects for file in project_files(project).values()]
        return [*dict.fromkeys(filter(None, [*found, self.photo]))]

    @property
    def own_files(self) -> list[Source]:
        """Those that cannot be made again. The user's spreadsheet comes first."""
        return [file for file in self.files if not isinstance(file, Sample)]

    @property
    def own_names(self) -> list[str]:
        """Of everything that the user brought or made."""
        made = {DRAFT: typed.NAME, PASTED: PASTED_NAME, DRAWN: POINTS_NAME}
        names = [file.name for file in self.own_files]
        return [*dict.fromkeys(names + [made[each] for each in made if each in self.choices])]


def is_own(project: Project) -> bool:
    return not all(isinstance(file, Sample) for file in project_files(project).values())


def data_key(source: Source) -> str:
    """Which entry of the sidebar's list of data this is."""
    if isinstance(source, Sample):
        return source.key
    return TYPED if source.name == typed.NAME else OWN
