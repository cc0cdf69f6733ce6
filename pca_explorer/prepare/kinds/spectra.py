"""Spectra: the wavelength columns in the chosen range, SNV, and perhaps a derivative."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from pca_core.spectra import ORDER, WINDOW, Corrector, flat
from pca_explorer.choices import Settings
from pca_explorer.notice import Remedy, amount, count, listing
from pca_explorer.prepare.kinds.recipe import Recipe, as_plain, columns_of, refusal, too_few
from pca_explorer.prepare.step import Matrix, Scale

_NUMBER = re.compile(r"(?:^-)?\d+(?:[.,]\d+)?(?:[eE][-+]\d+)?", re.ASCII)
_FEWEST = 4
_WHOLE_RANGE = Remedy("Use the whole spectrum", {"spectrum_from": None, "spectrum_to": None})


def wavelengths(names: Sequence[str]) -> dict[str, float]:
    """The longest series of names that differ in a number, as "wl400" or "900 cm-1", in order."""
    forms = [_NUMBER.sub("\0", name) for name in names]
    usual = Counter(form for form in forms if "\0" in form).most_common(1)
    series = [
        name for name, form in zip(names, forms, strict=True) if usual and form == usual[0][0]
    ]
    if not series:
        return {}
    numbers = np.array([_NUMBER.findall(name.replace(",", ".")) for name in series], float)
    positions = max(numbers.T, key=lambda each: len(np.unique(each)))
    order = np.argsort(positions * (1 if positions[0] <= positions[-1] else -1), kind="stable")
    return {series[index]: float(positions[index]) for index in order.tolist()}


def recipe(given: Matrix, settings: Settings) -> Recipe:
    series = wavelengths(given.names(~np.isnan(np.fmax.reduce(given.values))))
    if len(series) < _FEWEST:
        which = "named by their wavelength, such as 1100 or wl1100"
        raise too_few(_FEWEST, which, len(series), as_plain(settings))
    low, high = sorted(
        [
            -np.inf if settings.spectrum_from is None else settings.spectrum_from,
            np.inf if settings.spectrum_to is None else settings.spectrum_to,
        ]
    )
    names = tuple(name for name, position in series.items() if low <= position <= high)
    if len(names) < (needed := WINDOW if settings.derivative else _FEWEST):
        if len(series) < needed:
            which, remedy = "for a derivative", Remedy("Take no derivative", {"derivative": 0})
        else:
            ends = f"{amount(min(series.values()))} to {amount(max(series.values()))}"
            which, remedy = f"in the chosen range (the spectra run from {ends})", _WHOLE_RANGE
        raise too_few(needed, which, len(names), remedy)
    values = columns_of(given, names)
    if (level := flat(values) & (np.count_nonzero(~np.isnan(values), axis=1) > 1)).any():
        cause = "A spectrum is divided by its own spread, but all the values are the same in"
        raise refusal(given, level, cause, settings)
    span = f"{count(len(names), 'wavelength')} from {listing(names[:1])} to {listing(names[-1:])}"
    nth = ("", "first", "second")[settings.derivative]
    name = f"SNV {nth} derivative" if nth else "SNV"
    return Recipe(
        transform=Corrector(settings.derivative),
        columns=names,
        on=Scale(name, f"{{}} ({name})", lambda miss: f"{amount(miss)} on that scale"),
        units=f"{name} units",
        positions=np.array([series[each] for each in names]),
        words=(
            f"Take the {span}.",
            "Centre each spectrum and divide it by its own spread (SNV). This removes differences "
            "in baseline and overall strength.",
            nth
            and f"Take the {nth} derivative, smoothed over {WINDOW} points. This removes drift, "
            "and sharpens peaks that overlap.",
        ),
        methods=f"Spectra of {span} were corrected by the standard normal variate (SNV)"
        + (
            f", followed by a Savitzky–Golay {nth} derivative ({WINDOW} points, order {ORDER})."
            if nth
            else "."
        ),
    )
