"""One fit of one table. Everything that is shown afterwards is a slice of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from pca_core import DataError, Model, Progress, fit
from pca_core.base import stage
from pca_core.rotation import Method, Rotation, rotate
from pca_core.variables import dominant_variable
from pca_explorer.analysis.extremes import Extremes, extreme_notices
from pca_explorer.analysis.totals import about_totals
from pca_explorer.analysis.ways_out import UnusableTableError
from pca_explorer.choices import Settings
from pca_explorer.memo import Memo
from pca_explorer.notice import InputError, Notice, Remedy, shorten
from pca_explorer.prepare import prepare
from pca_explorer.prepare.categories import read_as_gaps
from pca_explorer.prepare.step import Context, Matrix
from pca_explorer.stoppable import stoppable
from pca_explorer.tables.guesses.answers import WAITING
from pca_explorer.tables.labels import Labels
from pca_explorer.tables.table import Table

# Finding every component costs the cube of the shorter side, which is felt from here on.
_LARGE_SIDE = 1000
LEADING_COMPONENTS = 10
_ROTATION_STEP = 4  # a step is like this many fits of the loadings


@dataclass(frozen=True, eq=False)
class Fitted:
    labels: Labels
    data: Matrix
    model: Model
    extremes: Extremes
    notices: tuple[Notice, ...]
    long_results: Memo = field(default_factory=lambda: Memo(10), repr=False)  # a value a row
    short_results: Memo = field(default_factory=lambda: Memo(40), repr=False)
    resampled: Memo = field(default_factory=lambda: Memo(12), repr=False)  # slow to get back
    # Slow too, and apart so that trying many a k does not push those out.
    by_k: Memo = field(default_factory=lambda: Memo(8), repr=False)
    rotations: Memo = field(default_factory=lambda: Memo(12), repr=False)
    derived: Memo = field(default_factory=lambda: Memo(8), repr=False)  # columns: long, and slow
    renamed: Memo = field(default_factory=lambda: Memo(4), repr=False)  # the table, and notices

    def rotation(self, k: int, method: Method, progress: Progress | None = None) -> Rotation:
        kept = self.model.leading(k)
        work = stoppable(partial(rotate, kept, k, method), kept.weights.shape, _ROTATION_STEP)
        try:
            return self.rotations.get((k, method), lambda: work(progress))
        except DataError as error:
            raise _cannot_rotate(k, method, str(error)) from error


def fit_table(table: Table, settings: Settings, progress: Progress | None = None) -> Fitted:
    labels = Labels.of_table(table, settings.roles)
    try:
        return _fit(labels, settings, progress)
    except InputError as error:
        raise UnusableTableError(error.notice, labels) from error


def _fit(labels: Labels, settings: Settings, progress: Progress | None) -> Fitted:
    table = labels.table
    data = prepare(labels, Context(settings, stage(progress, 0, 0.5)))
    labels, (rows, variables) = data.labels, data.values.shape  # a recipe may change roles
    most = settings.max_components
    if most is None and min(rows, variables) > _LARGE_SIDE:
        most = LEADING_COMPONENTS
    work = stoppable(partial(fit, data.values, data.fit_scaling, most), data.values.shape)
    try:
        model = work(stage(progress, 0.5 if data.rank else 0, 1))
    except DataError as error:
        raise _cannot_fit(str(error)) from error
    standing = [each for each in table.notices if not _overruled(each, labels, settings)]
    standing = [each for each in standing if each.code not in WAITING]  # a step tells them anew
    standing += read_as_gaps(labels)
    if _are_samples(data):  # the deepest has more of everything, and still includes no other
        standing = [each for each in standing if each.code != "possible-wholes"]
    found = [*(_beside_excluded(each, settings) for each in standing), *data.notices]
    if not model.complete:
        found.append(_leading_only(len(model.eigenvalues), min(rows - 1, variables)))
    own_units = data.scaling != "standard" and data.kind == "plain"
    if own_units and (dominant := dominant_variable(model)) is not None:
        share = model.variances[dominant] / model.total_variance
        found.append(_dominant(table.short(data.variables[dominant]), share))
    extremes = Extremes.of(data, model)
    if 0 not in extremes.drivers:  # or PC1 is one row, which has its own notice
        found += about_totals(data, model, settings)
    found += extreme_notices(extremes, labels, data, settings.excluded_rows)
    return Fitted(labels, data, model, extremes, tuple(found))


def _are_samples(data: Matrix) -> bool:
    turned = data.labels.table.options.samples_in == "columns"
    offered = turned and any(each.code == "kind-offered" for each in data.notices)
    return offered or data.kind in ("counts", "intensities")


def _overruled(notice: Notice, labels: Labels, settings: Settings) -> bool:
    """Whether the user has already taken the other role, or left out the rows, as it offers."""

    def is_taken(offer: Mapping[str, Any]) -> bool:
        if groups := offer.get("excluded_groups"):
            return all({*groups[n]} <= {*settings.excluded_groups.get(n, ())} for n in groups)
        if "excluded_rows" in offer:
            return {*offer["excluded_rows"]} <= {*settings.excluded_rows}
        # Any way of setting a column aside answers a doubt that it should be analysed.
        aside = ("group", "label", "ignored") if notice.code.startswith("possible-") else ()
        return "roles" in offer and all(
            labels.roles.get(name) in (role, "categories", *(aside if role in aside else ()))
            for name, role in offer["roles"].items()
        )

    return any(is_taken(each.changes) for each in notice.remedies)


def _beside_excluded(notice: Notice, settings: Settings) -> Notice:
    """The reader offers to leave out rows, and does not know which are left out already."""
    remedies = [
        Remedy(each.label, {"excluded_rows": tuple(sorted({*rows, *settings.excluded_rows}))})
        if (rows := each.changes.get("excluded_rows"))
        else each
        for each in notice.remedies
    ]
    return replace(notice, remedies=tuple(remedies))


def _cannot_fit(cause: str) -> InputError:
    return InputError("cannot-fit", f"These data cannot be analysed. {cause}")


def _cannot_rotate(k: int, method: Method, cause: str) -> InputError:
    return InputError(
        "cannot-rotate",
        f"{method.capitalize()} cannot turn {k:,} components of these data. {cause} Keep fewer, "
        "or use varimax.",
        Remedy("Use varimax", {"rotation": "varimax"}),
    )


def _leading_only(computed: int, possible: int) -> Notice:
    more = min(5 * computed, possible)
    return Notice(
        "leading-components",
        "warning",
        f"Computed the first {computed:,} of up to {possible:,} components, to stay quick. "
        "Shares are still parts of the whole variation.",
        (Remedy(f"Compute {more:,}", {"max_components": more}),),
    )


def _dominant(name: str, share: float) -> Notice:
    return Notice(
        "dominant-variable",
        "warning",
        f"{shorten(name)} alone holds {share:.1%} of the variation, because its numbers spread "
        "the widest. If the variables are in different units, standardize them.",
        (Remedy("Standardize", {"scaling": "standard"}),),
    )
