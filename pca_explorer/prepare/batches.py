"""Look past a batch: move each of a column's groups to the overall mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pca_core.base import EPSILON
from pca_core.batches import INSEPARABLE, offsets, overlap
from pca_explorer.arrays import Floats, Indices
from pca_explorer.notice import InputError, Notice, Remedy, amount, count, listing, percent, shorten
from pca_explorer.prepare.categories import category_text
from pca_explorer.prepare.step import Context, Divided, Matrix, Scale, Step
from pca_explorer.tables.labels import Labels
from pca_explorer.tables.texts import fold

_UNDO = Remedy("Stop looking past it", {"adjust_for": None})
_ADJUSTED = Divided("", "{} (adjusted)", amount, 1.0)
_NOTABLE = 0.25
_MOST_GROUP_COLUMNS = 30


@dataclass(frozen=True, eq=False)
class Batches(Step):
    column: str
    names: Mapping[str, int]
    variables: Mapping[str, int] = field(default_factory=dict)
    # (batches + 1, variables + 1). The last of each is 0, for a batch or variable that is unknown.
    offsets: Floats = field(default_factory=lambda: np.zeros((1, 1)))

    def apply(self, data: Matrix) -> Matrix:
        codes = self._codes(data.labels, data.rows)
        data = replace(data, values=data.values - self._offsets(codes, data.variables))
        if self.notices and len(unknown := data.rows[codes < 0]):
            notice = _unknown_batch(self.column, data.labels.of(unknown[:5]), len(unknown))
            return data.after(Step(notices=(notice,)))
        return data

    def undo_rows(
        self, values: Floats, variables: Sequence[str], labels: Labels, rows: Indices
    ) -> Floats:
        shifts = self._offsets(self._codes(labels, rows), variables)
        return values + (shifts[0] if values.ndim == 1 else shifts)

    def scale(self, variable: str) -> Scale | None:
        return _ADJUSTED if variable in self.variables else None

    def _offsets(self, codes: Indices, variables: Sequence[str]) -> Floats:
        return self.offsets[:, [self.variables.get(name, -1) for name in variables]][codes]

    def _codes(self, labels: Labels, rows: Indices) -> Indices:
        """Another file may spell the column and its values in other letter case."""
        if not (column := labels.spelling(self.column)):
            return np.full(len(rows), -1)
        text = labels.text(column)
        present, places = np.unique(text.codes[rows], return_inverse=True)
        values = [text.values[code] if code >= 0 else "" for code in present.tolist()]
        names = self.names
        if not names.keys() >= {*values}:
            names = {fold(name): code for name, code in names.items()} | {**names}
        return np.array([names.get(v, names.get(fold(v), -1)) for v in values], np.intp)[places]


def learn(data: Matrix, context: Context) -> Matrix:
    labels, column = data.labels, context.settings.adjust_for
    if column is None or column not in labels.roles:
        return data
    if labels.roles[column] in ("variable", "categories"):
        raise _is_variable(column)
    text = category_text(labels, column)
    codes = text.codes[data.rows].astype(np.intp)
    # Less its own mean, a row that is alone would sit at the very centre.
    alone = (codes < 0) | (np.bincount(codes + 1)[codes + 1] == 1)
    present, codes = np.unique(codes[~alone], return_inverse=True)
    if len(present) < 2 or 2 * len(codes) < len(alone):
        raise _no_batches(column, len(present) == 1 and not alone.any())
    notices = [_looking_past(column, len(present))]
    if len(rows := data.rows[alone]):
        notices.insert(0, _no_batch(column, labels.of(rows[:5]), len(rows)))
        data = data.without_rows(alone, "left out for having no batch")
    step = Batches(
        column,
        {text.values[code]: place for place, code in enumerate(present.tolist())},
        notices=(*notices, *goes_too(labels, data.rows, column, (_UNDO,))),
        methods=f"Each variable was adjusted for {column}, by moving the means of its "
        f"{len(present):,} groups to the overall mean.",
    )
    return _adjusted(replace(data, batches=codes), step, 0)


def learn_indicators(data: Matrix, _: Context) -> Matrix:
    """The same for categories, whose indicators come later than the numbers."""
    if data.batches is None or not data.categories:
        return data
    first = next(step for step in data.steps if isinstance(step, Batches))
    return _adjusted(data, Batches(first.column, first.names), data.numbers)


def _adjusted(data: Matrix, step: Batches, first: int) -> Matrix:
    """The variables from `first` on."""
    assert data.batches is not None
    shifts = offsets(data.values, data.batches, len(step.names))
    shifts[:, :first] = 0
    places = {name: place for place, name in enumerate(data.variables) if place >= first}
    step = replace(step, variables=places, offsets=np.pad(shifts, (0, 1)))
    return replace(data, values=_less(data.values, shifts[data.batches])).after(step)


def _less(values: Floats, shifts: Floats) -> Floats:
    """A variable that differed only between batches keeps rounding errors, which must go."""
    left = np.subtract(values, shifts, order="F")
    high, low = np.fmax.reduce(left, axis=0), np.fmin.reduce(left, axis=0)
    flat = high - low <= (8 + len(left)) * EPSILON * np.fmax.reduce(np.abs(values), axis=0)
    left[:, flat] = np.where(np.isnan(left[:, flat]), np.nan, high[flat])
    return left


def goes_too(
    labels: Labels, rows: Indices, column: str, remedies: tuple[Remedy, ...] = ()
) -> list[Notice]:
    """A warning, if other groups are so tied to this column that their differences go with it."""
    names = [*labels.with_role("categories"), *labels.with_role("group")][:_MOST_GROUP_COLUMNS]

    def codes(name: str) -> Indices:
        return category_text(labels, name).codes[rows].astype(np.intp)

    batches = codes(column)
    tied = {name: overlap(codes(name), batches) for name in names if name != column}
    short, whole = shorten(column), [name for name, part in tied.items() if part >= INSEPARABLE]
    told = []
    if whole:
        nearly = "nearly " * any(tied[name] < 1 for name in whole)
        told.append(
            f"Looking past {short} removes {nearly}every difference by {listing(whole)} too: "
            f"{nearly}all rows in a group of {short} have the same value of "
            f"{'it' if len(whole) == 1 else 'each'}."
        )
    if partly := {name: part for name, part in tied.items() if _NOTABLE <= part < INSEPARABLE}:
        parts = [f"{shorten(name, 24)} ({percent(part)})" for name, part in partly.items()]
        told.append(
            f"{short} is unevenly mixed with other groups, so looking past it removes part of "
            f"any difference by {listing(parts)}."
        )
    return [Notice("batch-confounded", "warning", " ".join(told), remedies)] if told else []


def _looking_past(column: str, batches: int) -> Notice:
    return Notice(
        "batch-removed",
        "warning",
        f"Looking past {shorten(column)}: the differences between the means of its {batches:,} "
        "groups are removed.",
        (_UNDO,),
    )


def _no_batch(column: str, names: Sequence[str], total: int) -> Notice:
    return Notice(
        "batch-lacking",
        "warning",
        f"Left out {count(total, 'row')} whose {shorten(column)} is missing, or shared by no other "
        f"row: {listing(names, total=total)}.",
        (_UNDO,),
    )


def _unknown_batch(column: str, names: Sequence[str], total: int) -> Notice:
    return Notice(
        "batch-unknown",
        "warning",
        f"{count(total, 'new row')} could not be adjusted, having no {shorten(column)} that the "
        f"analysed rows have: {listing(names, total=total)}. A row may look odd for that alone.",
        (_UNDO,),
    )


def _is_variable(column: str) -> InputError:
    return InputError(
        "batch-is-variable",
        f"{shorten(column)} cannot be both a variable and the batch that is looked past.",
        Remedy("Use it as a group", {"roles": {column: "group"}}),
        _UNDO,
    )


def _no_batches(column: str, constant: bool) -> InputError:
    cause = "all analysed rows have the same value" if constant else "too few rows share a value"
    return InputError(
        "no-batches",
        f"To look past {shorten(column)} it takes two or more batches of several rows, but {cause} "
        "in it. Choose a column that names the batch of each row.",
        _UNDO,
    )
