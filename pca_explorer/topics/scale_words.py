"""What is said of a rotation and its scales: on the page, in a paper and on the command line."""

from typing import Any

import numpy as np

from pca_explorer.analysis.jobs import parallel_job
from pca_explorer.analysis.norm import norm
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.rotation import component_correlations, driver
from pca_explorer.analysis.scales import (
    RELATED,
    WEAK,
    Scale,
    has_scales,
    is_questionnaire,
    k_for_scales,
    scales,
    sorting,
    suggested_k,
    unrated,
    unrelated,
)
from pca_explorer.analysis.variables import suitability
from pca_explorer.arrays import Indices
from pca_explorer.notice import Notice, Remedy, count, listing, shorten
from pca_explorer.topics import captions, findings

ENOUGH = 0.7  # alpha, by convention
_WORTH_DROPPING = 0.02  # of alpha
_LOW_KMO = 0.5
_NAMED, _MOST_TOLD = 12, 12
_ROTATIONS = {
    "varimax": "varimax, which keeps them uncorrelated",
    "promax": "promax (power 4), which lets them correlate",
    "oblimin": "direct oblimin (δ = 0), which lets them correlate",
}
CHOSEN_HERE = (
    "A reversed item falls as its component rises; Flip swaps which those are. The items were "
    "sorted on these same rows, so alpha may be lower in another sample."
)
NOT_FACTORS = (
    "This is principal component analysis, not common factor analysis: it does not set each "
    "variable's own variance aside, so loadings tend to be larger."
)


def _names(result: Result, variables: Indices, most: int = _NAMED) -> str:
    """Items are often phrases, which need quotation marks within a sentence."""
    names = map(shorten, result.short_names(variables[:most]))
    told = [f"“{name}”" if " " in name else name for name in names]
    *first, last = told + [f"{len(variables) - most:,} more"] * (len(variables) > most)
    return f"{', '.join(first)} and {last}" if first else last


def _called(result: Result, component: int) -> str:
    """As in a paper, where a name needs no number."""
    return result.view.names.get(component) or result.component_code(component)


def _noun(result: Result) -> str:
    return "item" if is_questionnaire(result) else "variable"


def reliable(result: Result) -> list[Scale]:
    """Items that are picked for going together agree even in noise, so alpha alone will not do."""
    found = [each for each in scales(result) if round(each.alpha, 2) >= ENOUGH]
    found = [each for each in found if driver(result, each.component) is None]
    return [] if suggested_k(result) == 0 else found


def answer(result: Result) -> str:
    if suggested_k(result) == 0:
        return "No component stands out from shuffled data, so any scale here may be chance."
    if not scales(result):
        single = np.count_nonzero(sorting(result).large.sum(axis=1) == 1)
        what = "variables and categories" if result.data.categories else "variables"
        return f"{single:,} of {len(result.variables):,} {what} load on exactly one component."
    good, noun = len(reliable(result)), _noun(result)
    scale = f"a scale with a Cronbach's alpha of {ENOUGH} or more"
    if result.k == 1:
        return f"The {noun}s of {result.component_name(0)} {'' if good else 'do not '}make {scale}."
    if not good:
        return f"None of the {findings.components(result.k)} has {noun}s that make {scale}."
    which = "each" if good == result.k else findings.components(good).split()[0]
    return f"In {which} of the {findings.components(result.k)}, the {noun}s make {scale}."


def about_scale(result: Result, scale: Scale) -> str:
    name, noun = _called(result, scale.component), _noun(result)
    if not len(scale.items):
        return f"{name} has no {noun} of its own."
    sides = {"": scale.items[~scale.reversed], "the reverse of ": scale.items[scale.reversed]}
    told = [way + _names(result, items) for way, items in sides.items() if len(items)]
    start = f"{name} has {', and '.join(told)}"
    if np.isnan(scale.alpha):
        return f"{start}{' alone' * (len(scale.items) == 1)}, and so no alpha."
    gains, better = np.nan_to_num(scale.without - scale.alpha), ""
    if gains.max() >= _WORTH_DROPPING:
        item = _names(result, scale.items[[gains.argmax()]])
        better = f", or {scale.without[gains.argmax()]:z.2f} without {item}"
    return f"{start}: {'standardized ' * scale.standardized}α = {scale.alpha:z.2f}{better}."


def about_scales(result: Result) -> list[str]:
    return [about_scale(result, each) for each in scales(result)[:_MOST_TOLD]]


def about_items(result: Result) -> list[str]:
    """Those that load on two components or on none, or have too little in common with the rest."""
    found, least, told = sorting(result), result.view.least_loading, []
    if least and len(found.crossing):
        names = _names(result, found.crossing)
        told.append(f"There are loadings of {least:g} or more on several components for {names}.")
    if len(found.homeless):
        told.append(f"No loading reaches {least:g} for {_names(result, found.homeless)}.")
    adequacy = suitability(result)
    if not isinstance(adequacy, Notice):
        low = np.flatnonzero(adequacy.kmo_by_variable.round(2) < _LOW_KMO)
        told += [f"KMO is under {_LOW_KMO} for {_names(result, low)}."] if len(low) else []
    return told


def about_correlations(result: Result) -> str:
    if not result.oblique:
        return ""
    pairs = np.triu(component_correlations(result), 1)
    first, second = divmod(int(np.abs(pairs).argmax()), result.k)
    names = listing([_called(result, index) for index in sorted({first, max(second, 1)})])
    start = "The correlation" if result.k == 2 else "The strongest correlation"
    value = f"{pairs[first, second]:z.2f}".replace("-", "−")
    return f"{start} of components, between {names}, is {value}."


def unturned(result: Result) -> list[Notice]:
    if result.rotation or result.view.rotation == "none":
        return []
    message = "Nothing is rotated, because a rotation needs two components or more."
    more = (Remedy("Keep two", {"k": 2}),) if result.components > 1 else ()
    return [Notice("nothing-rotated", "warning", message, more)]


def other_k(result: Result) -> list[Notice]:
    if (parallel := parallel_job(result).if_ready()) is None:
        message = f"Whether k = {result.k} suits these data can be checked on the Components page."
        return [Notice("unchecked-k", "routine", message)]
    if parallel.k == 0 or (best := k_for_scales(result, parallel.k)) == parallel.k == result.k:
        return []
    message = f"Parallel analysis suggests {findings.components(parallel.k)}"
    if best == parallel.k:
        message += f", and k is {result.k}. Another k gives other scales."
    else:
        message += (
            f", but with that many a rotation leaves a scale with an alpha under {WEAK}, or too "
            f"few items for one. With {findings.components(best)} it does not."
        )
    if best == result.k:
        return [Notice("other-k", "routine", message)]
    remedy = Remedy(f"Use k = {best}", {"k": best} if best > 1 else {"k": 1, "rotation": "none"})
    return [Notice("other-k", "warning", message, (remedy,))]


def strangers(result: Result) -> list[Notice]:
    others, alone = unrated(result), unrelated(result)
    if not len(found := np.union1d(others, alone)):
        return []
    told = ["Most of the variables look like ratings, but"]
    if len(others):
        told.append(f"{_names(result, others)} {'does' if len(others) == 1 else 'do'} not")
    if len(alone):
        verb = "has" if len(alone) == 1 else "have"
        told.append(
            f"{_names(result, alone)} {verb} no correlation of {RELATED} or more with any item"
        )
    message = (
        f"{told[0]} {', and '.join(told[1:])}. Background questions and totals distort the scales, "
        "so leave those out first."
    )
    roles = {result.variables[index]: "ignored" for index in found}
    leave = Remedy(f"Leave {'it' if len(found) == 1 else 'them'} out", {"roles": roles})
    return [Notice("unrelated-items", "warning" if len(others) else "routine", message, (leave,))]


def backwards(result: Result) -> list[Notice]:
    """The sign goes by the strongest item, which may be a reversed one. A flip is left alone."""
    found = [each.component for each in scales(result) if 2 * each.reversed.sum() > len(each.items)]
    found = [index for index in found if index not in result.flips]
    if not (found and result.rotation and is_questionnaire(result)):
        return []
    message = (
        f"Most items of {listing([_called(result, index) for index in found])} are reversed: a "
        "high score means low answers to them. Check that this fits the name that you give."
    )
    flips = {"flips": tuple(sorted([*result.flips, *found]))}
    flip = Remedy(f"Flip {'it' if len(found) == 1 else 'them'}", flips)
    return [Notice("scales-backwards", "routine", message, (flip,))]


def advice(result: Result) -> list[Notice]:
    """What is no rating bends the scales at any k, so it has to go first."""
    later = [] if len(unrated(result)) else other_k(result) + backwards(result)
    return [each for each in strangers(result) + later if each not in offer(result)]


def offer(result: Result) -> list[Notice]:
    if result.view.rotation != "none" or not is_questionnaire(result):
        return unturned(result)
    if (parallel := parallel_job(result).if_ready()) and parallel.k < 2:
        return []
    if len(unrated(result)):
        return strangers(result)
    k = k_for_scales(result, parallel.k) if parallel and not result.view.k else max(2, result.k)
    message = (
        "These look like ratings. To sort the items into scales, rotate the components: as they "
        "stand, each tends to mix several."
    )
    remedy = Remedy(f"Rotate {findings.components(k)}", {"rotation": "oblimin", "k": k})
    return [Notice("rotation-offered", "routine", message, (remedy,))]


def methods(result: Result, with_scales: bool = True) -> str:
    if not has_scales(result):
        return ""
    told = []
    if result.rotation:
        told.append(
            f"The kept components were rotated by {_ROTATIONS[result.rotation]}, with Kaiser "
            f"normalization{'; loadings are the pattern' * result.oblique}, and scores have "
            "variance 1."
        )
    if with_scales and (found := scales(result)):
        noun, without = _noun(result), norm(result).without
        told += [
            f"Each {noun} was assigned to the component of its largest "
            f"{'standardized ' * (result.scaling != 'standard')}loading, if that was at least "
            f"{result.view.least_loading:g} in size.",
            f"Cronbach's alpha was computed for each component's {noun}s, reversing those with a "
            "negative loading"
            + (", standardized unless all were ratings" * any(each.standardized for each in found))
            + (", from the measured cells, pair by pair" * (result.data.filled is not None))
            + (f", without {without}." if without else "."),
        ]
    return captions.join(*told, NOT_FACTORS)


def results(result: Result) -> str:
    """A paragraph for a paper."""
    if not has_scales(result):
        return ""
    told = [
        f"A principal component analysis (not a factor analysis) was run on "
        f"{count(len(result.data.columns), _noun(result))} and {count(result.rows, 'observation')}."
    ]
    if not isinstance(adequacy := suitability(result), Notice):
        p = findings.bartlett_p(adequacy)
        each, without = adequacy.kmo_by_variable, norm(result).without
        told.append(
            f"{f'Without {without}, ' if without else ''}KMO was {adequacy.kmo:.2f} "
            f"({each.min():.2f} to {each.max():.2f} by {_noun(result)}), and Bartlett's test gave "
            f"χ²({adequacy.df}) = {adequacy.chi2:z,.1f}, {p}."
        )
    k, kept = suggested_k(result), findings.components(result.k)
    told.append(f"We kept {kept}, with {result.kept_share:.1%} of the variance.")
    if k is not None:
        other = f"{findings.components(k)}, not the number kept"
        told.append(f"Parallel analysis suggested {'as many' if k == result.k else other}.")
    if result.rotation:
        shares = [f"{share:.1%}" for share in result.solution.shares[: result.k]]
        told.append(
            f"After {result.rotation} rotation they hold {listing(shares, _MOST_TOLD)}"
            + (
                " each by itself; these shares overlap, and do not add up."
                if result.oblique
                else "."
            )
        )
    held = sorting(result).communalities
    told.append(f"Communalities range from {held.min():.2f} to {held.max():.2f}.")
    return captions.join(
        *told, about_correlations(result), *about_scales(result), *about_items(result)
    )


def document(result: Result) -> list[dict[str, Any]]:
    def number(value: float) -> float | None:
        return None if np.isnan(value) else value

    return [
        {
            "component": result.component_name(each.component),
            "items": [result.variables[index] for index in each.items],
            "reversed": [result.variables[index] for index in each.items[each.reversed]],
            "alpha": number(each.alpha),
            "standardized": each.standardized,
            "alpha_without": [*map(number, each.without.tolist())],
        }
        for each in scales(result)
    ]
