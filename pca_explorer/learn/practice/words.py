"""What Practice asks for, and what it says of an answer."""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement

from pca_explorer.learn.practice.marking import Mark
from pca_explorer.notice import listing

_TASKS = {
    "mean": "The mean of each variable",
    "deviation": "The standard deviation of each variable",
    "covariance": "The covariance matrix",
    "eigenvalues": "Its eigenvalues, largest first",
    "eigenvector": "The first eigenvector, with length 1",
    "scores": "Each row's score on PC1",
}
HOW = (
    "Work it out on paper, and enter each step. Round to two or three digits, or write −11/3 or "
    "1/sqrt(5). The eigenvector may point either way."
)

_SLIPS = {
    "mean by n − 1": "divided by n − 1. A mean is the sum divided by n, which is {n}.",
    "sum": "gave the sums. Divide each by n, which is {n}.",
    "by n": "divided by n. Here variances and covariances divide by n − 1, which is {n1}.",
    "not centred": "forgot to centre. Subtract each variable's mean before you multiply.",
    "variance": "gave the variances. Take their square roots.",
    "deviation": "put standard deviations on the diagonal. It takes their squares, the variances.",
    "correlation": "gave a correlation. A covariance is not divided by the standard deviations.",
    "diagonal": "read off the diagonal. The eigenvalues are the λ that solve det(C − λI) = 0.",
    "not divided": "did not divide the sums of products by n − 1, which is {n1}.",
    "not standardized": "did not standardize. Divide each centred variable by its standard "
    "deviation, or switch Standardize off in the sidebar.",
    "standardized": "standardized. Only centre the variables, or switch Standardize on in the "
    "sidebar.",
    "smallest first": "took the smaller eigenvalue first. PC1 has the largest.",
    "smaller": "took the eigenvector of a smaller eigenvalue. PC1 goes with the largest.",
    "smaller, not normalized": "took the eigenvector of a smaller eigenvalue, and did not "
    "normalize it. PC1 goes with the largest, and has length 1.",
    "row": "lost a minus sign or swapped the weights, or took a row of the eigenvector matrix, "
    "where the eigenvectors are its columns.",
    "not normalized": "did not normalize. The proportions are right, but not the size. Divide "
    "the eigenvector by its length, the root of its summed squares, and by nothing else.",
}
_SYMPTOMS = {
    "follows": "This follows from an earlier answer of yours that is not right. Mend that first.",
    "rough": "Close, but rounded too far. Keep another digit in {cells}.",
    "signs": "The sizes are right, but not all of the signs. Look again at {cells}.",
}


def task(step: str, standardized: bool) -> str:
    return _TASKS[step] + " of the standardized values" * (standardized and step == "covariance")


def labels(step: str, variables: Sequence[str], rows: Sequence[str]) -> list[str]:
    if step == "covariance":
        pairs = combinations_with_replacement(variables, 2)
        return [f"var({a})" if a == b else f"cov({a}, {b})" for a, b in pairs]
    if step == "eigenvalues":
        return [f"λ{digit}" for digit in "₁₂₃₄"[: len(variables)]]
    if step == "scores":
        return [*rows]
    lead = {"mean": "mean", "deviation": "s", "eigenvector": "weight"}[step]
    return [f"{lead} of {name}" for name in variables]


def feedback(mark: Mark, names: Sequence[str], rows: int) -> str:
    cells = listing([names[cell] for cell in mark.cells])
    if mark.verdict == "right":
        return "Right."
    if mark.verdict == "unreadable":
        return f"No number can be read in {cells}. Write it like 2.5, −11/3 or 1/sqrt(5)."
    if not mark.causes:
        return f"Not yet. Look again at {cells}."
    if mark.causes[0] in _SYMPTOMS:
        return _SYMPTOMS[mark.causes[0]].format(cells=cells)
    slips = " Or you ".join(_SLIPS[cause] for cause in mark.causes)
    return f"Not yet. It looks as if you {slips.format(n=rows, n1=rows - 1)}"


def headline(marks: Mapping[str, Mark]) -> str:
    right = sum(mark.verdict == "right" for mark in marks.values())
    if right == len(marks):
        return "Every step is right: you have done a PCA by hand."
    if right:
        return f"{right} of {len(marks)} steps {'is' if right == 1 else 'are'} right so far."
    return "Find the first component of this table by hand."
