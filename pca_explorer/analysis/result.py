"""A fit seen through the user's view: k, rotation, names, flips and colours, each made valid."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from pca_core import Model, Scaling
from pca_core.rotation import Method, with_rotation
from pca_explorer.analysis.fitted import Fitted
from pca_explorer.analysis.new_rows import NewRows
from pca_explorer.analysis.renaming import renamed, retold
from pca_explorer.analysis.telling import most_telling
from pca_explorer.arrays import Floats, Indices
from pca_explorer.choices import Project, View
from pca_explorer.notice import Notice, shorten
from pca_explorer.prepare.step import Matrix
from pca_explorer.tables.labels import Labels
from pca_explorer.tables.table import Table

_FEW_ROWS = 50


@dataclass(frozen=True, eq=False)
class Result:
    """A `point` is a position among the analysed rows; `data.rows[point]` is its table row.

    `solution` has the components that the user sees, and that scores and names belong to. `model`
    has the principal ones, for what no rotation changes: rebuilding, distances and choosing k.
    """

    project: Project
    fitted: Fitted
    new: NewRows | None = None
    told: tuple[Notice, ...] = ()  # about the change that led here
    derived: Table | None = None  # columns from the analysis, for the same rows as `table`
    derived_from: Hashable = ()  # stands for their values in the key of a cache
    about_derived: tuple[Notice, ...] = ()

    @property
    def view(self) -> View:
        return self.project.view

    @cached_property
    def labels(self) -> Labels:
        """With the derived columns. `fitted.labels` has the file's alone."""
        own = self.fitted.labels
        return replace(own, derived=self.derived) if self.derived else own

    @property
    def file_table(self) -> Table:
        """As it was read, and so the same one whatever its columns are called."""
        return self.fitted.labels.table

    @cached_property
    def table(self) -> Table:
        """With the readable names, which its `title` and `short` give."""
        if not (names := self.view.column_names):
            return self.file_table
        return self.fitted.renamed.get((*names.items(),), lambda: renamed(self.data, names))

    @property
    def data(self) -> Matrix:
        return self.fitted.data

    @property
    def scaling(self) -> Scaling:
        return self.data.scaling

    @property
    def notices(self) -> tuple[Notice, ...]:
        new = self.new.notices if self.new else ()
        found, table = self.fitted.notices + new, self.table
        if table.given:
            key = table, *(each.message for each in found)
            found = self.fitted.renamed.get(key, lambda: tuple(retold(n, table) for n in found))
        return found + self.told + self.about_derived

    @property
    def rows(self) -> int:
        return len(self.data.rows)

    @property
    def variables(self) -> tuple[str, ...]:
        return self.data.variables

    @cached_property
    def titles(self) -> tuple[str, ...]:
        """The variables as tables name them."""
        return (*map(self.table.title, self.variables),) if self.table.given else self.variables

    @property
    def components(self) -> int:
        return len(self.fitted.model.eigenvalues)

    @property
    def k(self) -> int:
        # With two variables, k = 2 would rebuild the data exactly and show nothing.
        return min(self.view.k or (1 if len(self.variables) == 2 else 2), self.components)

    @property
    def kept_share(self) -> float:
        return float(self.model.shares[: self.k].sum())

    @cached_property
    def flips(self) -> tuple[int, ...]:
        return tuple(sorted({index for index in self.view.flips if index < self.components}))

    @property
    def rotation(self) -> Method | None:
        """The one in effect. A single component cannot be turned."""
        return None if self.view.rotation == "none" or self.k < 2 else self.view.rotation

    @property
    def rotated(self) -> int:
        """How many components are rotated. Those after them are principal."""
        return self.k if self.rotation else 0

    @property
    def oblique(self) -> bool:
        """Whether the components may correlate, so that their shares overlap."""
        return self.rotation in ("promax", "oblimin")

    @property
    def orientation(self) -> Hashable:
        """All that the scores depend on besides the fit."""
        return self.rotation, self.rotated, self.flips

    @cached_property
    def model(self) -> Model:
        flips = [index for index in self.flips if index >= self.rotated]
        return self.fitted.model.flipped(flips) if flips else self.fitted.model

    @cached_property
    def solution(self) -> Model:
        if not self.rotation:
            return self.model
        turned = with_rotation(self.fitted.model, self.fitted.rotation(self.k, self.rotation))
        return turned.flipped(self.flips) if self.flips else turned

    @property
    def unrotated(self) -> "Result":
        """For what is told of the principal components, under their own names."""
        if not self.rotation:
            return self
        names = {index: name for index, name in self.view.names.items() if index >= self.k}
        flips = tuple(index for index in self.flips if index >= self.k)
        ends = {index: each for index, each in self.view.ends.items() if index >= self.k}
        view = replace(self.view, rotation="none", names=names, ends=ends, flips=flips)
        return replace(self, project=replace(self.project, view=view))

    @property
    def as_in_file(self) -> "Result":
        """For what programs read: the columns under the file's names."""
        view = replace(self.view, column_names={})
        return replace(self, project=replace(self.project, view=view))

    @cached_property
    def axes(self) -> tuple[int, ...]:
        """The components of the score plot: fewer than asked for when fewer exist."""
        wanted = [index for index in self.view.axes if index < self.components]
        return tuple(dict.fromkeys([*wanted, *range(self.components)]))[: len(self.view.axes)]

    @property
    def component(self) -> int:
        """The component that is being looked into."""
        return self.view.component if self.view.component < self.components else 0

    @property
    def depth(self) -> int:
        """How many components it takes to have the kept ones and the one looked into."""
        return max(self.k, self.component + 1)

    @property
    def ranked(self) -> int:
        """The component that the rows are ranked by, or would be."""
        wanted = self.view.rank_by or 0
        return wanted if wanted < self.components else 0

    @property
    def point(self) -> int:
        """The row that is being looked into or, if that was left out, the next one."""
        return min(int(np.searchsorted(self.data.rows, self.view.row or 0)), self.rows - 1)

    @cached_property
    def colour(self) -> str:
        """The column that colours the points, or nothing."""
        if self.view.colour == "" or self.view.colour in self.labels.columns:
            return self.view.colour or ""
        if self.view.cluster_count and self.derived:
            name, clusters = next(iter(self.derived.texts.items()))
            if len(clusters.values) > 1:
                return name
        groups = self.labels.groups or self.labels.with_role("categories")
        if self.view.first_group_colours:
            return next(iter(groups), "")
        return most_telling(self.fitted) or next(
            iter(self.derived.texts if self.derived else ()), ""
        )

    @property
    def shape(self) -> str:
        return self.view.shape if self.view.shape in self.labels.groups else ""

    @property
    def point_labels(self) -> bool | Literal["extremes"]:
        if self.view.point_labels is not None:
            return self.view.point_labels
        few = self.rows <= _FEW_ROWS and self.labels.label_column in self.table.texts
        return few or ("extremes" if self.labels.label_column else False)

    @cached_property
    def shown_variables(self) -> tuple[int, ...]:
        """The two or three variables of the plots that are drawn in original units."""
        wanted = self.view.shown_variables
        # An indicator has only two values, so is drawn only for want of numbers.
        names = self.variables[: self.data.numbers] if self.data.numbers > 1 else self.variables
        chosen = [names.index(name) for name in wanted if name in names]
        usual = list(range(min(3, len(names))))
        if len(names) > 3:
            leaders = np.abs(self.model.weights[: len(names), :3]).argmax(axis=0).tolist()
            usual = [*leaders, *usual]
        return tuple(dict.fromkeys([*chosen, *usual]))[: max(2, len(wanted))]

    def component_code(self, index: int) -> str:
        return f"{'RC' if index < self.rotated else 'PC'}{index + 1}"

    def component_name(self, index: int) -> str:
        given, code = self.view.names.get(index), self.component_code(index)
        return f"{code}: {given}" if given else code

    def ends(self, index: int) -> tuple[str, str] | None:
        """What the user calls a low and a high score, as the component now points."""
        given = self.view.ends.get(index)
        return given[::-1] if given and index in self.flips else given

    def component_names(self, count: int | None = None) -> list[str]:
        return [self.component_name(i) for i in range(self.components if count is None else count)]

    def variable_title(self, index: int) -> str:
        """A variable's name, saying so where it is not analysed in its own units."""
        scale = self.data.scales.get(name := self.variables[index])
        return scale.title.format(self.table.short(name)) if scale else self.table.short(name)

    def named(self, column: str, most: int = 40) -> str:
        """Any column, for a sentence."""
        return shorten(self.table.short(column), most)

    def short_names(self, variables: Iterable[int]) -> list[str]:
        """For charts and sentences, without a long beginning that other columns have too."""
        return [self.table.short(self.variables[index]) for index in variables]

    def row_names(self, points: Indices) -> list[str]:
        return self.labels.of(self.data.rows[points])

    def points_of(self, rows: Indices) -> Indices:
        """Where these table rows are among the analysed ones. Rows left out are skipped."""
        points = np.minimum(np.searchsorted(self.data.rows, rows), self.rows - 1)
        return np.compress(self.data.rows[points] == rows, points)

    @property
    def named_points(self) -> Indices:
        """Those that the user wants named in every plot."""
        return self.points_of(np.unique(np.array(self.view.named_rows, np.intp)))

    def score(self, component: int) -> Floats:
        """Every analysed row's score on one component."""
        turn = component < self.rotated and (self.rotation, self.k)
        return self.fitted.long_results.get(
            ("score", component, turn, component in self.flips),
            lambda: self.solution.scores(self.data.values, [component])[:, 0],
        )

    def scores(self, count: int | None = None) -> Floats:
        """(rows, count), on the kept components unless told."""
        return self.solution.scores(self.data.values, range(count or self.k))
