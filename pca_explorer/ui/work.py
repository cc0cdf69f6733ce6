"""A visitor's work at one moment: what undo goes back to, and what their browser keeps."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pca_explorer.choices import Project
from pca_explorer.exports.project import project_files
from pca_explorer.tables.samples import typed
from pca_explorer.tables.samples.generators import Recipe
from pca_explorer.tables.table import Source
from pca_explorer.ui.samples import Sample

OWN, TYPED = "own", "typed"


@dataclass(frozen=True)
class Work:
    project: Project
    own: Mapping[str, Project] = field(default_factory=dict)  # by `data_key`, shown or not
    choices: Mapping[str, str] = field(default_factory=dict)  # of single pages
    photo: Source | None = None
    recipes: Mapping[str, Recipe] = field(default_factory=dict)  # each generator's latest
    joined_to: frozenset[str] = frozenset()  # samples that a table of the user's was added to

    @property
    def projects(self) -> list[Project]:
        return [*(self.own[key] for key in sorted(self.own)), self.project]

    @property
    def files(self) -> list[Source]:
        found = [file for project in self.projects for file in project_files(project).values()]
        return [*dict.fromkeys(filter(None, [*found, self.photo]))]

    @property
    def own_files(self) -> list[Source]:
        """Those that cannot be made again. The user's spreadsheet comes first."""
        return [file for file in self.files if not isinstance(file, Sample)]


def data_key(source: Source) -> str:
    """Which entry of the sidebar's list of data this is."""
    if isinstance(source, Sample):
        return source.key
    return TYPED if source.name == typed.NAME else OWN
