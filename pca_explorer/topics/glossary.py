"""Technical words, and text in which each of them explains itself on hover."""

import re
from collections.abc import Iterable
from html import escape

from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.result import Result

TERMS = {
    "component": (
        "A new axis through the data. The first follows the most variation, the next the most of "
        "what is left."
    ),
    "variation": (
        "How much the rows differ from each other, measured as variance and added up over the "
        "variables."
    ),
    "variance": "The average squared distance from the mean: a measure of spread.",
    "covariance": "How much two variables rise and fall together.",
    "standardized": (
        "Each variable is centred and divided by its standard deviation, so units do not matter."
    ),
    "standard deviation": "The typical distance from the mean; the square root of the variance.",
    "Pareto": (
        "Each variable is divided by the square root of its standard deviation: halfway to "
        "standardizing."
    ),
    "score": "A row's position along a component.",
    "weight": "How much of each variable goes into a component. The squares add up to 1.",
    "loading": (
        "How strongly a variable goes with a component: its weight times the root of the "
        "eigenvalue."
    ),
    "eigenvalue": "The variance along a component.",
    "eigenvector": "The direction of a component among the original variables.",
    "residual": "The difference between a row and its rebuilt version.",
    "correlation": "From −1 to 1: how closely two things follow a straight line together.",
    "cos²": "The part of a variable's variance that a component shows, from 0 to 1.",
    "parallel analysis": (
        "Compares each component with the same one in data whose columns were shuffled."
    ),
    "bootstrap": (
        "Repeats the analysis on rows drawn at random from yours, to see how much it varies."
    ),
    "eta squared": "The part of a component's variance that lies between the groups.",
    **dict.fromkeys(
        ("p-value", "p ="),
        "How often chance alone would give a difference this large. Under 0.05 is the usual bar.",
    ),
    "batch effect": (
        "A difference that comes from how or when rows were measured, not from what they are."
    ),
    "SNV": "Standard normal variate: each spectrum is centred and divided by its own spread.",
    "log-ratio": "The logarithm of a part over its row's geometric mean. It ignores the total.",
    "geometric mean": "An average by multiplying: the n-th root of the product of n values.",
    "normalized": "Rescaled row by row, so that rows with more or less in all can be compared.",
    "Ward's method": "Joins, step by step, the two sets of rows whose union stays the tightest.",
    "Euclidean distance": "The straight-line distance between two rows, over their variables.",
    "varimax": (
        "A rotation of the kept components that makes each loading nearer to large or to zero."
    ),
    "promax": "A rotation like varimax, but the components may correlate.",
    "oblimin": "A rotation like varimax, but the components may correlate.",
    "communality": "The part of a variable that the kept components hold together.",
    "Cronbach's alpha": "How well some items agree, up to 1. From 0.7, they are commonly added up.",
    "FAMD": "Factor analysis of mixed data: a PCA in which categories count alongside numbers.",
    "MCA": "Multiple correspondence analysis: a PCA of categories.",
    "supplementary": "Shown for comparison, without any influence on the components.",
    "silhouette": (
        "How much nearer rows are to their own cluster than to the next: 1 at best, 0 on a border."
    ),
    "convex hull": "The shape of a rubber band around the points.",
    "KMO": (
        "Kaiser–Meyer–Olkin, from 0 to 1: how much of the correlation is shared by many variables."
    ),
    "Bartlett": "Tests whether the variables are correlated at all.",
    "T²": "Hotelling's T²: how far a row is from the centre, along the kept components.",
    "Q": "How far a row is from its rebuilt version: high when it breaks the usual pattern.",
    "noise": "Differences between rows that follow no pattern shared by the variables.",
    "PSNR": (
        "Peak signal-to-noise ratio, in decibels. Above about 30, a picture looks much the same."
    ),
    "cross-validat": "Tested on data that were held back from the fitting.",
}

_MEANINGS = {term.lower(): meaning for term, meaning in TERMS.items()}
_WORD = re.compile(
    rf"(?<!\w)({'|'.join(map(re.escape, TERMS))})(?:s|ed|ion)?(?!\w)", re.IGNORECASE | re.ASCII
)


def terms_in(names: Iterable[str]) -> set[str]:
    return {term.lower() for term in _WORD.findall(" ".join(names))}


def explained(text: str, except_for: Iterable[str] = ()) -> str:
    """Plain text as HTML, with a tooltip on the first use of each technical word."""
    parts, seen, done = [], set(except_for), 0
    for match in _WORD.finditer(text):
        if (term := match[1].lower()) not in seen:
            seen.add(term)
            tip = f'<abbr title="{escape(_MEANINGS[term])}">{escape(match[0])}</abbr>'
            parts += [escape(text[done : match.start()]), tip]
            done = match.end()
    return "".join([*parts, escape(text[done:])])


@cached()
def own_terms(result: Result) -> set[str]:
    """Those that are also the names of the user's columns."""
    return terms_in(result.table.roles)
