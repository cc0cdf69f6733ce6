"""Take logarithms, safely for zeros; or suggest them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pca_core.variables import skewness
from pca_explorer.arrays import Floats, Mask, spread_out
from pca_explorer.notice import Notice, Remedy, Severity, amount, listing
from pca_explorer.prepare.step import Context, Fault, Matrix, Scale, Step

_STRONG_SKEW = 2.0
_SAMPLE_CELLS = 100_000


def _factor(miss: float) -> str:
    return f"a factor of {amount(10 ** min(miss, 300), 1)}"


_LOG = Scale("log", "log₁₀ {}", _factor)


@dataclass(frozen=True, eq=False)
class Logarithm(Step):
    """log10(x + offset), of each variable that has an offset."""

    offsets: Mapping[str, float]

    def apply(self, data: Matrix) -> Matrix:
        offsets = self._of(data.variables)
        too_low = data.values + offsets <= 0
        faults = [
            Fault(data.variables[index], "is too low to have a logarithm", too_low[:, index])
            for index in np.flatnonzero(too_low.any(axis=0)).tolist()
        ]
        return replace(data, values=_log(data.values, offsets)).with_faults(*faults)

    def undo(self, values: Floats, variables: Sequence[str]) -> Floats:
        offsets = self._of(variables)
        alone = np.isnan(offsets)
        return np.where(
            alone, values, 10.0 ** np.minimum(np.where(alone, 0.0, values), 300) - offsets
        )

    def scale(self, variable: str) -> Scale | None:
        return _LOG if variable in self.offsets else None

    def _of(self, variables: Sequence[str]) -> Floats:
        return np.array([self.offsets.get(name, np.nan) for name in variables])


def learn(data: Matrix, context: Context) -> Matrix:
    if data.kind != "plain":  # its recipe has seen to the scale
        return data
    log = context.settings.log
    if log == "none":
        names = data.names(_evened_out(_sample(data.values)))
        notices = (_log_suggested(names, len(data.variables)),)
        return data.after(Step(notices=notices)) if names else data
    offsets = _chosen_offsets(data.values, log)
    chosen = ~np.isnan(offsets)
    names, shifted = data.names(chosen), data.names(offsets > 0)
    notices = (_logged(names, shifted, data.names(~chosen) if log == "all" else ()),)
    if not names:
        return data.after(Step(notices=notices))
    added = f", after adding the smallest positive value to {listing(shifted)}" if shifted else ""
    step = Logarithm(
        dict(zip(names, offsets[chosen].tolist(), strict=True)),
        notices=notices,
        methods=f"Base-10 logarithms were taken of {listing(names)}{added}.",
    )
    return replace(data, values=_log(data.values, offsets)).after(step)


def on_trial(values: Floats, log: str) -> Floats:
    """What this choice of logarithms would make of the values."""
    return _log(values, _chosen_offsets(values, log))


def _chosen_offsets(values: Floats, log: str) -> Floats:
    offsets = _offsets(values)
    if log == "skewed":
        offsets[~_skewed(_sample(values))] = np.nan
    return offsets


def _offsets(values: Floats) -> Floats:
    """What each variable needs added before its logarithm; NaN if it has negative values."""
    lowest = np.fmin.reduce(values, axis=0)
    # The smallest positive value is 1 for counts, and follows the unit for the rest.
    step = np.min(values, axis=0, where=values > 0, initial=np.inf)
    return np.select([lowest > 0, lowest == 0], [0.0, step], np.nan)


def _log(values: Floats, offsets: Floats) -> Floats:
    """NaN as an offset leaves a variable alone. A value that is too low becomes a gap."""
    shifted = values + offsets
    logged = np.where(np.isnan(offsets), values, np.nan)
    np.log10(shifted, out=logged, where=shifted > 0)
    return logged


def _sample(values: Floats) -> Floats:
    return values[spread_out(len(values), max(200, _SAMPLE_CELLS // values.shape[1]))]


def _skewed(sample: Floats) -> Mask:
    """Variables with no negative value and a long tail to the right."""
    return np.asarray((skewness(sample) > _STRONG_SKEW) & (np.fmin.reduce(sample, axis=0) >= 0))


def _evened_out(sample: Floats) -> Mask:
    """The skewed variables that logarithms would cure: not yes-or-no, nor one wrong value."""
    if not (chosen := _skewed(sample)).any():
        return chosen
    tails = sample[:, chosen]
    after = skewness(_log(tails, _offsets(tails)))
    tails[np.nanargmax(tails, axis=0), np.arange(tails.shape[1])] = np.nan
    chosen[chosen] = (np.abs(after) < _STRONG_SKEW) & (skewness(tails) > _STRONG_SKEW / 2)
    return chosen


def _log_suggested(names: Sequence[str], variables: int) -> Notice:
    mostly = 2 * len(names) > variables
    severity: Severity = "warning" if mostly else "routine"
    return Notice(
        "log-suggested",
        severity,
        f"Large values make a long tail in {listing(names, 3)}. Logarithms would shorten it.",
        (Remedy("Take logarithms", {"log": "all" if mostly else "skewed"}),),
    )


def _logged(names: Sequence[str], shifted: Sequence[str], negative: Sequence[str]) -> Notice:
    parts = [f"Took base-10 logarithms of {listing(names)}."]
    if not names:
        parts = ["No variable qualifies for logarithms."]
    if shifted:
        parts.append(
            "Because of zeros, the smallest positive value was first added to each of "
            f"{listing(shifted)}."
        )
    if negative:
        parts.append(f"Left alone because of negative values: {listing(negative)}.")
    return Notice("logged", "routine", " ".join(parts), (Remedy("No logarithms", {"log": "none"}),))
