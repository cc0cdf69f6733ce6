"""What a topic declares, so that its page, the report, the workbook and figure export have it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from pca_core import DataError
from pca_explorer.analysis.cache import Job
from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.result import Result
from pca_explorer.topics.section import Section

Page = Literal["explore", "components", "variables", "groups", "reconstruction", "outliers"]


@dataclass(frozen=True)
class Worksheet:
    """A table for the workbook. Its greatest size, index included, is known without building it."""

    name: str
    rows: int
    columns: int
    frame: Callable[[], pd.DataFrame]  # raises DataError with the reason why there is none
    percent: Collection[str] = ()


@dataclass(frozen=True, eq=False)
class Topic:
    title: str
    section: Callable[[Result, Focus], Section]
    page: Page | None = None  # None if a page's script lays it out by hand
    tab: str = ""  # its label there, if not the title
    jobs: Callable[[Result], Sequence[Job[Any]]] = lambda _: ()  # run before `section` and `sheets`
    sheets: Callable[[Result], Sequence[Worksheet]] = lambda _: ()
    applies: Callable[[Result], bool] = lambda _: True
    exported: bool = True  # in the report and the list of figures

    def build(self, result: Result, focus: Focus) -> Section:
        """Its section, or else why these data allow none, such as too few rows."""
        try:
            return self.section(result, focus)
        except DataError as error:
            return Section(str(error))

    def ready(self, result: Result) -> bool:
        """Whether none of its jobs waits for the user's request."""
        return all(job.ready for job in self.jobs(result))
