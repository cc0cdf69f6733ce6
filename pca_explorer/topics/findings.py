"""The sentences that state a result. They need no figure, so the command line prints them too."""

import numpy as np

from pca_core.adequacy import Adequacy
from pca_core.selection import ParallelAnalysis
from pca_explorer.analysis.categories import by_column
from pca_explorer.analysis.gist import is_noise, real_components
from pca_explorer.analysis.kinds import spectrum_regions
from pca_explorer.analysis.norm import norm
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.rotation import driver
from pca_explorer.analysis.variables import drivers
from pca_explorer.arrays import Floats
from pca_explorer.notice import Notice, Remedy, listing, percent, shorten
from pca_explorer.tables.notices import quote

_MOST_DRIVERS = 4
_MANY, _NEARLY_ALL = 20, 0.8  # variables, and the part of them
_MOST_WAYS = 2  # columns of categories, which take many words each
_NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_SCALINGS = {"standard": "standardized", "none": "centred only", "pareto": "Pareto scaled"}
# Skewed noise passes the test at 5% far more often than that.
_BARTLETT_SURE = 0.01
_KMO_WORDS = ((0.8, "very good"), (0.7, "good"), (0.6, "fair"), (0.5, "weak"), (0.0, "too low"))

UNSCALED_COMPARISON = Notice(
    "unscaled-comparison",
    "warning",
    "The variables are not standardized. The comparison with shuffled data is only meaningful if "
    "they share one unit.",
    (Remedy("Standardize", {"scaling": "standard"}),),
)


def number(value: float) -> str:
    """Four decimals, unless that would hide a small value or stretch a large one."""
    return f"{value:z,.4f}" if 0.01 <= abs(value) < 1e7 or value == 0 else f"{value:.4g}"


def in_words(number: int) -> str:
    return _NUMBER_WORDS[number] if number < 10 else f"{number:,}"


def components(k: int) -> str:
    return f"{in_words(k)} component{'' if k == 1 else 's'}"


def scaling(result: Result) -> str:
    if not result.data.numbers:
        return "as categories, by MCA"
    return _SCALINGS[result.scaling] + (", with categories by FAMD" * bool(result.data.categories))


def kept(result: Result) -> str:
    verb = "keeps" if result.k == 1 else "keep"
    share = percent(result.kept_share)
    return f"{components(result.k).capitalize()} {verb} {share} of the variation."


def made_of(result: Result, loadings: Floats) -> str:
    """'rises with a and b, and falls with c'."""
    if result.data.kind == "spectra" and not result.data.categories:
        return in_regions(result, loadings, ("rises with", "falls with"))
    numbers = result.data.numbers
    if len(loadings) == numbers >= _MANY:  # then the first few names would be an accident
        parts_of_top = loadings / loadings[np.abs(loadings).argmax()]
        if np.mean(parts_of_top > 0.5) >= _NEARLY_ALL:
            return f"{'rises' if loadings.sum() > 0 else 'falls'} with most variables at once"
    sizes = np.sqrt(by_column(result, loadings**2))
    found = drivers(sizes, _MOST_DRIVERS + 1 + len(result.data.categories)).tolist()
    of_categories = [index for index in found[:_MOST_DRIVERS] if index >= numbers][:_MOST_WAYS]
    top = [index for index in found if index < numbers][: _MOST_DRIVERS - len(of_categories)]
    others = ", among others" if len(found) > len(top) + len(of_categories) else ""
    rising = listing(result.short_names(index for index in top if loadings[index] > 0))
    falling = listing(result.short_names(index for index in top if loadings[index] < 0))
    ways = " and ".join(_way(result, index, loadings) for index in of_categories)
    parts = [rising and f"rises with {rising}", falling and f"falls with {falling}"]
    *first, last = filter(None, [*parts, ways and f"goes with {ways}"])
    return (f"{', '.join(first)}, and " if first else "") + last + others


def in_regions(result: Result, loadings: Floats, verbs: tuple[str, str]) -> str:
    """'rises with the region 400–450, and falls with the regions 500–520 and 610'."""
    found, parts = spectrum_regions(result, loadings), []
    for verb, sign in zip(verbs, (1, -1), strict=True):
        spans = sorted(each for each in found[:_MOST_DRIVERS] if sign * loadings[each[0]] > 0)
        if names := ["–".join(result.short_names(dict.fromkeys(each))) for each in spans]:
            around = "around " * all(first == last for first, last in spans)
            parts.append(f"{verb} the region{'s' * (len(names) > 1)} {around}{listing(names)}")
    return ", and ".join(parts) + (", among others" if len(found) > _MOST_DRIVERS else "")


def _way(result: Result, column: int, loadings: Floats) -> str:
    """'x (from “a” or “b” to “c”)': the categories that weigh most at either end."""
    each = result.data.categories[column - result.data.numbers]
    low, high = (
        " or ".join(quote(each.names[at]) for at in drivers(np.maximum(side, 0), 2))
        for side in (-loadings[each.places], loadings[each.places])
    )
    return f"{shorten(result.table.short(each.column))} (from {low} to {high})"


def meaning(result: Result, component: int, tested: bool = True) -> str:
    """Unless it is `tested` against chance, which takes time, it only says what the sums are."""
    share = percent(result.solution.shares[component])
    parts = made_of(result, result.solution.loadings_on([component])[:, 0])
    if (point := driver(result, component)) is not None:
        parts = f"is mostly one row, {shorten(result.row_names(np.array([point]))[0])}"
    elif tested and is_noise(result):
        parts = "is no stronger than chance would make it, so read no meaning into it"
    elif tested and by_chance(result, component):
        parts += ", but is a weak pattern: read it with care"
    return f"{result.component_name(component)} ({share}) {parts}."


def by_chance(result: Result, component: int) -> bool:
    """Wild rows take components of their own, ahead of the ones that the test counted."""
    taken = sum(each < component for each in result.fitted.extremes.drivers)
    return component - taken >= max(real_components(result), result.rotated, 1)


def meanings(result: Result, most: int = 3) -> list[str]:
    told = [meaning(result, index, tested=False) for index in range(min(result.k, most))]
    return [*told, rotation(result)] if result.rotation else told


def rotation(result: Result) -> str:
    start = f"The components are rotated by {result.rotation}"
    return start + (", so their shares overlap and do not add up." if result.oblique else ".")


def runs_out(result: Result, k: int) -> bool:
    """Whether a rule stopped at k only because no more components were computed."""
    return k >= result.components and not result.model.complete


def recommendation(result: Result, parallel: ParallelAnalysis) -> str:
    without = norm(result).without
    if parallel.k == 0:
        start = f"Without {without}, no" if without else "No"
        return f"{start} component stands out: the same data, shuffled, give one as large."
    verb = "it is" if parallel.k == 1 else "they are"
    start = f"Without {without}, keep" if without else "Keep"
    at_least = "at least " if runs_out(result, parallel.k) else ""
    passes = (parallel.eigenvalues > parallel.thresholds)[: parallel.k]
    but = listing([f"PC{at + 1}" for at in np.flatnonzero(~passes)])
    return (
        f"{start} {at_least}{components(parallel.k)}: {verb} larger than shuffled data would give"
        + (f", except {but}, which may only show how the samples were measured." if but else ".")
    )


def bartlett_p(adequacy: Adequacy) -> str:
    return "p < 0.001" if adequacy.p < 0.001 else f"p = {adequacy.p:.3f}"


def suitability(result: Result, adequacy: Adequacy) -> list[str]:
    chance = bartlett_p(adequacy)
    kmo = round(adequacy.kmo, 2)  # the word goes with the number that is shown
    word = next(word for floor, word in _KMO_WORDS if kmo >= floor)
    about_kmo = f"KMO is {kmo:.2f}, which is {word} for finding common factors."
    verdict = "finds the variables more correlated than chance would make them"
    if adequacy.p >= _BARTLETT_SURE:
        about_kmo = f"KMO is {kmo:.2f}, which means little without clear correlations."
        verdict = "leaves open whether the variables are more correlated than by chance"
    if adequacy.p >= 0.05:
        verdict = "finds the variables no more correlated than chance would make them"
    if len(adequacy.kmo_by_variable) == 2:
        about_kmo = "KMO is 0.50 for any two variables, so it says nothing here."
    return [
        about_kmo,
        f"Bartlett's test {verdict} (χ² = {adequacy.chi2:z,.1f}, df = {adequacy.df:,}, {chance}).",
        *([f"Both are without {without}."] if (without := norm(result).without) else []),
    ]
