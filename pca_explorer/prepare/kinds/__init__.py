"""Prepare each kind of data as its field does, or offer to."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from pca_core import Scaling
from pca_core.columns import find_constants
from pca_explorer.arrays import Floats, spread_out
from pca_explorer.choices import CHOICES, Kind, Role, Settings
from pca_explorer.notice import InputError, Notice, Remedy, listing
from pca_explorer.prepare.kinds import composition, counts, intensities, spectra
from pca_explorer.prepare.kinds.looks import add_up, look
from pca_explorer.prepare.kinds.recipe import (
    OWN_CHOICES,
    Recipe,
    as_kind,
    as_plain,
    enough,
    unused_choices,
)
from pca_explorer.prepare.step import Context, Matrix, Step
from pca_explorer.tables.notices import as_variables

_NO_AMOUNTS = {
    f"possible-{reason}-columns"
    for reason in ("response", "serial", "runs", "restarts", "design", "steps", "postal")
}


@dataclass(frozen=True)
class About:
    noun: str
    sign: str  # by which such data are known
    does: str  # what their recipe does, in short
    scaling: Scaling
    recipe: Callable[[Matrix, Settings], Recipe]


KINDS: dict[Kind, About] = {
    "counts": About(
        "counts",
        "These look like sequencing counts",
        "each sample is corrected for its depth, and the variance is evened out",
        "none",
        counts.recipe,
    ),
    "intensities": About(
        "intensities",
        "These look like intensities, as from a mass spectrometer",
        "each sample is brought to the same median, and logarithms are taken",
        "standard",
        intensities.recipe,
    ),
    "spectra": About(
        "spectra",
        "These look like spectra",
        "each is corrected for its baseline and overall strength",
        "none",
        spectra.recipe,
    ),
    "composition": About(
        "parts of a whole",
        "The rows add up to about the same total, like parts of a whole",
        "ratios between the parts are compared, so that the fixed total does not mislead",
        "none",
        composition.recipe,
    ),
}


def learn(data: Matrix, context: Context) -> Matrix:
    settings, kind = context.settings, context.settings.kind
    if kind == "auto" and any(
        OWN_CHOICES[n] == "spectra" for n in unused_choices("plain", settings)
    ):
        kind = "spectra"  # a derivative or a range says as much
    if kind not in ("auto", "plain"):
        return _prepared(data, kind, settings, _chosen(kind, settings))
    data = _told(data, *_unused("plain", settings))
    whole = data.labels.table.matrix(data.variables) if data.left_out else data.values
    if not (found := look(whole, data.variables, data.labels.table.options.feature_names or "")):
        return data
    # Whoever asks for logarithms is preparing the data by hand.
    if kind == "plain" or not found.clear or settings.log != "none":
        return _told(data, _offer(found.kind, settings))
    try:
        return _prepared(data, found.kind, settings, _guessed(found.kind, settings))
    except InputError as error:
        return _told(data, _hindered(found.kind, error.notice))


def _prepared(data: Matrix, kind: Kind, settings: Settings, notice: Notice) -> Matrix:
    aside, told = (_beside_spectra if kind == "spectra" else _doubted)(data, settings)
    if aside:
        data = data.without_variables(np.array([name in aside for name in data.variables]))
        data = replace(data, labels=replace(data.labels, roles=data.labels.roles | aside))
    step = KINDS[kind].recipe(enough(data, settings, "of numbers"), settings)
    notices = (notice, *_unused(kind, settings), *[told] * bool(aside), *step.notices)
    step = replace(step, notices=notices)
    # Beside categories, numbers need a scale that can be compared with theirs.
    usual = "standard" if data.labels.with_role("categories") else KINDS[kind].scaling
    scaling = settings.scaling or usual
    found = replace(
        step.apply(data), kind=kind, units=step.units, scaling=scaling, levelled=True, faults=()
    )
    # Or the components would be made of rounding errors. Two rows mostly settle it.
    if all(_alike(rows) for rows in (found.values[:2], found.values)):
        raise _only_size(kind, settings)
    return found.after(step)


def _beside_spectra(data: Matrix, _: Settings) -> tuple[dict[str, Role], Notice]:
    series = spectra.wavelengths(data.variables)
    beside = [name for name in data.variables if series and name not in series]
    message = (
        f"Only the wavelengths of spectra are analysed, and not {listing(beside)}. Other columns "
        "can still colour the points, and be compared with the components."
    )
    return dict.fromkeys(beside, "ignored"), Notice("not-wavelengths", "routine", message)


def _doubted(data: Matrix, settings: Settings) -> tuple[dict[str, Role], Notice]:
    """The columns that look like numbers for the samples. One would spoil each whole row."""
    doubts = (each for each in data.labels.table.notices if each.code in _NO_AMOUNTS)
    roles: dict[str, Role] = {
        name: role for each in doubts for name, role in each.remedies[0].changes["roles"].items()
    }
    # A constant beside a numbered series, as the number of OTUs in a file from mothur.
    if fixed := data.names(find_constants(data.values) & (data.values[0] > 0)):
        series = spectra.wavelengths(data.variables)
        if len(series) > 0.8 * len(data.variables):
            roles |= {name: "ignored" for name in fixed if name not in series}
    roles = {
        n: role for n, role in roles.items() if n in data.variables and n not in settings.roles
    }
    if roles and add_up(data.values[spread_out(len(data.rows), 200)]):
        roles = {}  # they are parts, as those of a mixture that were set in even steps
    one = len(roles) == 1
    return roles, Notice(
        "not-amounts",
        "warning",
        f"Not analysed: {listing([*roles])}, which {'seems' if one else 'seem'} to describe the "
        "rows rather than to be measured like the other columns.",
        (as_variables([*roles]),),
    )


def _alike(rows: Floats) -> bool:
    return not (np.fmax.reduce(rows) - np.fmin.reduce(rows) > 1e-11).any()


def _only_size(kind: Kind, settings: Settings) -> InputError:
    return InputError(
        "nothing-left",
        f"Prepared as {KINDS[kind].noun}, all rows are the same: they differ only in overall size.",
        as_plain(settings),
    )


def _told(data: Matrix, *notices: Notice) -> Matrix:
    return data.after(Step(notices=notices)) if notices else data


def _chosen(kind: Kind, settings: Settings) -> Notice:
    message = f"Prepared as {KINDS[kind].noun}: {KINDS[kind].does}."
    return Notice("kind-chosen", "routine", message, (as_plain(settings),))


def _guessed(kind: Kind, settings: Settings) -> Notice:
    message = f"{KINDS[kind].sign}, so {KINDS[kind].does}."
    remedies = Remedy("That is right", {"kind": kind}), as_plain(settings)
    return Notice("kind-guessed", "warning", message, remedies)


def _offer(kind: Kind, settings: Settings) -> Notice:
    about, asking = KINDS[kind], settings.kind == "auto"
    yes = Remedy(f"Prepare as {about.noun}", as_kind(kind, settings))
    return Notice(
        "kind-offered",
        "warning" if asking else "routine",
        f"{about.sign}. Usually {about.does}.",
        (yes, Remedy("Leave as they are", {"kind": "plain"})) if asking else (yes,),
    )


def _hindered(kind: Kind, cause: Notice) -> Notice:
    message = f"{KINDS[kind].sign}, but were not prepared as such. {cause.message}"
    return Notice("kind-offered", "warning", message, cause.remedies)


def _unused(kind: Kind, settings: Settings) -> list[Notice]:
    if not (names := unused_choices(kind, settings)):
        return []
    labels = [f"“{wording.label}”" for name in names if (wording := CHOICES[name].wording)]
    noun = KINDS[kind].noun if kind in KINDS else "ordinary measurements"
    remedy = Remedy("Take that back", {name: CHOICES[name].default for name in names})
    message = f"Your choice of {listing(labels)} has no effect on {noun}."
    return [Notice("choice-unused", "warning", message, (remedy,))]
