"""What the components are made of."""

import numpy as np

from pca_core import DataError
from pca_core.adequacy import Adequacy, SingularError, adequacy
from pca_core.groups import link
from pca_core.incomplete import measured_correlations
from pca_core.spectra import peaks
from pca_core.variables import correlation_matrix
from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.kinds import recipe, spectrum_places
from pca_explorer.analysis.norm import norm
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices, largest, spread_out
from pca_explorer.notice import Notice, Remedy, count

_TESTED_ROWS = 50_000
_TALL = 0.2  # of a component's largest loading
_APART = 0.002  # of a spectrum's length
_MOST_PAIRED = 100  # variables
_SURE = 0.005  # a p that overrules the comparison with shuffled data


def drivers(loadings: Floats, most: int) -> Indices:
    """The variables that matter to one component, strongest first."""
    size = np.abs(loadings)
    top = largest(size, most)
    return np.compress(size[top] >= 0.55 * size[top[0]], top)


def strongest(loadings: Floats, most: int) -> Indices:
    """The variables with the longest arrows on these (variables, components) loadings."""
    return largest(np.einsum("ij,ij->i", loadings, loadings), most)


def worth_naming(result: Result, loadings: Floats, most: int) -> Indices:
    """As `strongest`. Of a spectrum only the peaks, because their neighbours say the same."""
    if result.data.kind != "spectra" or len(loadings) <= most:
        return strongest(loadings, most)
    chosen, sizes = np.ones(len(loadings), bool), np.abs(loadings[: result.data.numbers])
    tall = np.any([peaks(each) & (each > _TALL * each.max()) for each in sizes.T], axis=0)
    # Only once, where two components have much the same peak.
    chosen[: len(sizes)] = tall & peaks(tall * np.linalg.norm(sizes, axis=1), _APART)
    return np.flatnonzero(chosen)[strongest(loadings[chosen], most)]


def positions_in_spectrum(result: Result) -> Floats | None:
    """The variables' names as numbers, when they run in order as wavelengths or years do."""
    if result.data.kind == "spectra" and not result.data.categories:
        known = recipe(result).positions
        return None if known is None else known[spectrum_places(result)]
    try:
        positions = np.array([float(name.replace(",", ".")) for name in result.variables])
    except ValueError:
        return None
    if len(positions) < 15 or not np.isfinite(positions).all():
        return None
    steps = np.diff(positions)
    return positions if (steps > 0).all() or (steps < 0).all() else None


@cached()
def correlations_among(result: Result, variables: Indices) -> Floats:
    """From the measured cells alone."""
    values, filled = result.data.values, result.data.filled
    if filled is not None:
        return measured_correlations(values[:, variables], filled[:, variables])
    everything = len(variables) == values.shape[1]
    return correlation_matrix(values if everything else values[:, variables])


def beyond_chance(result: Result, first: int, second: int, level: float = 0.05) -> bool:
    """Whether two variables are more correlated than the best of all pairs is by chance."""
    sample = spread_out(result.rows, _TESTED_ROWS)
    pair = result.data.values[sample[:, None], [first, second]]
    if result.data.filled is not None:
        pair = pair[~result.data.filled[sample[:, None], [first, second]].any(axis=1)]
    found, count = (
        link(pair[:, :1], pair[:, 1], result.data.spent(len(pair))),
        len(result.variables),
    )
    return found is not None and bool(found.p[0] < level / (count * (count - 1) / 2))


@cached()
def lone_pair(result: Result) -> list[int]:
    """Two variables that surely go together, which is too little to make a component stand out."""
    data = result.data
    if data.kind != "plain" or not 2 <= data.numbers <= _MOST_PAIRED:
        return []
    sample = data.values[spread_out(result.rows, _TESTED_ROWS // 10), : data.numbers]
    varying = np.flatnonzero(np.ptp(sample, axis=0) > 0)
    if len(varying) < 2:
        return []
    sizes = np.triu(np.abs(correlation_matrix(sample[:, varying])), 1)
    first, second = varying[[*divmod(sizes.argmax(), len(varying))]].tolist()
    return [first, second] if sizes.any() and beyond_chance(result, first, second, _SURE) else []


@cached()
def suitability(result: Result) -> Adequacy | Notice:
    """KMO and Bartlett's test, or the reason why there are none."""
    if result.data.categories:
        message = "KMO and Bartlett's test are for numbers, and do not apply to categories."
        return Notice("no-kmo", "routine", message)
    if result.data.kind == "composition":
        message = "KMO and Bartlett's test do not apply to log-ratios, which add up to zero."
        return Notice("no-kmo", "routine", message)
    usual = norm(result)
    try:
        return adequacy(usual.values, usual.model, usual.filled, result.data.spent())
    except SingularError as error:
        name = None if error.variable is None else result.variables[error.variable]
        return _singular(result, name, usual.model.rows)
    except DataError as error:
        message = f"KMO and Bartlett's test cannot be computed. {error}"
        return Notice("undefined", "warning", message)


def _singular(result: Result, redundant: str | None, rows: int) -> Notice:
    start, variables = "KMO and Bartlett's test cannot be computed, because", len(result.variables)
    if redundant is None:
        message = (
            f"{start} they need more rows than variables, and there are "
            f"{count(rows, 'row')} for {count(variables, 'variable')}."
        )
        if rows > variables:
            message += " Each batch that is looked past takes up a row."
        return Notice("singular", "warning", message)
    return Notice(
        "singular",
        "warning",
        f"{start} {result.named(redundant)} can be worked out exactly from other variables.",
        (Remedy("Ignore that variable", {"roles": {redundant: "ignored"}}),),
    )
