"""What is fitted, and how it is prepared. A change costs a new fit."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

from pca_explorer.declaration import Count, Formerly, Option, Trait, Whole, Wording

Role = Literal["variable", "categories", "group", "label", "ignored"]
Missing = Literal["auto", "drop", "mean", "estimate"]
Kind = Literal["auto", "plain", "counts", "intensities", "spectra", "composition"]

BY_ROW, NO_TIME = "rows", "none"


@dataclass(frozen=True)
class Settings:
    """What is fitted. Rows are positions in the table, from 0."""

    scaling: Annotated[
        Literal["standard", "none", "pareto"] | None,  # None: as the kind of data asks
        Option("--scaling", "(standard, unless the kind of data asks for another)"),
        Wording(
            "Scaling",
            "Pareto divides by the square root of the standard deviation: halfway between the "
            "others.",
            {"standard": "Standardize", "none": "Centre only", "pareto": "Pareto"},
        ),
        Formerly("standard"),
        Trait.ANY_TABLE,
    ] = None
    roles: Annotated[
        Mapping[str, Role],  # over the reader's guesses
        Option("--variable", "analyse this column too", "COL", gives="variable"),
        Option("--categories", "analyse this column's values as names", "COL", gives="categories"),
        Option("--group", "use this column as a group", "COL", gives="group"),
        Option("--label", "name the rows by this column", "COL", gives="label"),
        Option("--ignore", "leave this column out", "COL", gives="ignored"),
    ] = field(default_factory=dict)
    pool_rare: Annotated[
        bool,
        Option("--pool-rare", "count a variable's rare categories as one"),
        Wording("Rare categories pooled"),
        Formerly(False),
    ] = False
    missing: Annotated[
        Missing,
        Option("--missing", "what to do about gaps"),
        Wording(
            "Rows with gaps",
            "Automatic leaves out incomplete rows if they are at most a tenth of all, and "
            "otherwise estimates the gaps.",
            {
                "auto": "Automatic",
                "drop": "Leave those rows out",
                "mean": "Fill in the mean",
                "estimate": "Estimate from the rest",
            },
            listed_as="Missing values",
        ),
        Trait.ANY_TABLE,
    ] = "auto"
    keep_sparse: Annotated[
        bool,
        Option("--keep-sparse", "fill rows that are mostly gaps too"),
        Formerly(True),
        Trait.ANY_TABLE,
    ] = False
    estimate_rank: Annotated[
        Whole | None,
        Option("--estimate-rank", "components used to estimate gaps", "N"),
        Wording(
            "Rank for estimating",
            "How many components the estimates come from; 0 is the mean. This is not k.",
        ),
    ] = None
    kind: Annotated[
        Kind,
        Option("--kind", "prepare the data as their field does (auto: only clear counts)"),
        Wording(
            "What kind of data is this?",
            values={
                "auto": "Automatic",
                "plain": "Ordinary measurements",
                "counts": "Counts",
                "intensities": "Intensities",
                "spectra": "Spectra",
                "composition": "Parts of a whole",
            },
            listed_as="Kind of data",
        ),
        Formerly("plain"),
    ] = "auto"
    zeros_as_gaps: Annotated[
        bool,
        Option("--zeros-as-gaps", "for intensities: a zero is a gap, not a low value"),
        Wording(
            "Zeros are gaps",
            "Choose this if values go undetected by chance, and not because they are low.",
        ),
        Formerly(False),
    ] = False
    derivative: Annotated[
        int,
        Meta(ge=0, le=2),
        Option("--derivative", "for spectra: 0, 1 or 2 (0)", "N"),
        Wording(
            "Derivative",
            "The first removes a shifting baseline, and the second a sloping one. Both add noise.",
            {0: "None", 1: "First", 2: "Second"},
        ),
        Formerly(0),
    ] = 0
    spectrum_from: Annotated[
        float | None,
        Option("--spectrum-from", "for spectra: the lowest wavelength to analyse", "X"),
        Wording("Lowest wavelength", "As the number in the columns' names."),
        Formerly(None),
    ] = None
    spectrum_to: Annotated[
        float | None,
        Option("--spectrum-to", "and the highest", "X"),
        Wording("Highest wavelength"),
        Formerly(None),
    ] = None
    log: Annotated[
        Literal["none", "skewed", "all"],
        Option("--log", "variables to take logarithms of (none)"),
        Wording(
            "Logarithms",
            "Evens out variables with a few very large values. Zeros are safe.",
            {"none": "None", "skewed": "Of skewed variables", "all": "Of all variables"},
        ),
        Trait.ANY_TABLE,
    ] = "none"
    most_variable: Annotated[
        Annotated[int, Meta(ge=2)] | None,
        Option("--most-variable", "keep the N variables that vary most", "N"),
        Wording(
            "Keep the most variable",
            "Analyse only this many variables: those with the largest variance.",
            listed_as="Most variable kept",
        ),
    ] = None
    adjust_for: Annotated[
        str | None,
        Option("--adjust-for", "look past a batch: remove this column's group means", "COL"),
        Wording(
            "Look past a batch",
            "Removes the differences between this column's groups, such as days, plates or "
            "subjects, so that the components show what is left.",
            listed_as="Adjusted for",
        ),
        Formerly(None),
    ] = None
    time: Annotated[
        str | None,  # None: the column of dates, if its rows are a series
        Option("--time", "the column of times (that of dates); 'rows' if in order; 'none'", "COL"),
        Wording("Time", "What puts the rows in order of time."),
        Formerly(None),
    ] = None
    day_first: Annotated[
        bool | None,
        Option("--day-first", "03/04/2026 is 3 April, where it could be either"),
        Trait.ANY_TABLE,
        Formerly(None),
    ] = None
    reference_from: Annotated[
        str | None,
        Option("--reference-from", "fit on the rows from this time, and check the rest", "TIME"),
        Wording("Reference from"),
        Formerly(None),
    ] = None
    reference_to: Annotated[
        str | None,
        Option("--reference-to", "and up to this one, such as 2026-03-02T18:00", "TIME"),
        Wording("Reference to"),
        Formerly(None),
    ] = None
    excluded_rows: Annotated[
        tuple[Whole, ...],
        Option("--exclude-number", "leave out the N-th row of data", "N", from_one=True),
    ] = ()
    excluded_groups: Annotated[
        Mapping[str, tuple[str, ...]],
        Option("--exclude-group", "leave out a group", ("COL", "VALUE")),
    ] = field(default_factory=dict)
    max_components: Annotated[
        Count | None,  # None: all, unless both sides of the table are large
        Option("--max-components", "compute the first N only", "N"),
    ] = None
