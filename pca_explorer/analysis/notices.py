"""Warnings about what a result means, and why a statistic has no value."""

from pca_explorer.notice import Notice, Remedy


def undefined(cause: str) -> Notice:
    return Notice("undefined", "warning", cause)


def unscaled_comparison() -> Notice:
    return Notice(
        "unscaled-comparison",
        "warning",
        "The variables are not standardized. The comparison with shuffled data is only "
        "meaningful if they share one unit.",
        (Remedy("Standardize", {"scaling": "standard"}),),
    )
