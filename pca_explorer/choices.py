"""Everything a user can choose, split by what a change costs: read, fit, or only a new view.

Options, links, widgets and the list of settings are made from these declarations. `--help` reads
them too, so nothing heavy may be imported here.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import pairwise
from typing import Annotated, Any, Literal, Self, TypeVar

from msgspec import Meta

from pca_explorer.declaration import Choice, Formerly, Option, Trait, Wording

Whole = Annotated[int, Meta(ge=0, lt=2**31)]
Count = Annotated[int, Meta(ge=1, lt=2**31)]
Colour = Annotated[str, Meta(pattern=r"\A#[0-9a-fA-F]{6}\Z")]
RowSets = Annotated[Mapping[str, str], Trait.NO_OPTION, Formerly({})]

Role = Literal["variable", "categories", "group", "label", "ignored"]
Mark = Literal[".", ","]
Missing = Literal["auto", "drop", "mean", "estimate"]
Kind = Literal["auto", "plain", "counts", "intensities", "spectra", "composition"]
Rotation = Literal["none", "varimax", "promax", "oblimin"]
MatchBy = Literal["labels", "similar", "numbers", "position"]

EVERY_CODE = EVERY_COLUMN = "all"
BY_ROW, NO_TIME = "rows", "none"
ROW_GUESSES = ("keep_units", "keep_limits", "keep_notes", "keep_totals")
ROW_SETS = ("cluster_names", "saved_groups")

_DELIMITERS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces"}
_ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Western European",
    "mac_roman": "Mac Roman",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp949": "Korean",
    "euc_jp": "Japanese (EUC)",
    "koi8_r": "Russian (KOI8)",
    "koi8_u": "Ukrainian (KOI8)",
    "cp437": "American (DOS)",
    "cp850": "Western European (DOS)",
    "cp852": "Central European (DOS)",
    "cp866": "Cyrillic (DOS)",
    "mac_latin2": "Central European (Mac)",
    "mac_cyrillic": "Cyrillic (Mac)",
    "mac_greek": "Greek (Mac)",
    "mac_turkish": "Turkish (Mac)",
    "iso8859_15": "Western European (ISO)",
    "iso8859_2": "Central European (ISO)",
    "iso8859_5": "Cyrillic (ISO)",
    "iso8859_7": "Greek (ISO)",
    "utf_16_le": "UTF-16, little-endian",
    "utf_16_be": "UTF-16, big-endian",
    "utf_32": "UTF-32",
}


@dataclass(frozen=True, eq=False)
class Source:
    """A file as it arrived. Compared by identity, so large files are never hashed."""

    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class ReadOptions:
    """Overrides for the reader's guesses. None leaves a guess to the reader."""

    sheet: Annotated[
        str | None,
        Option("--sheet", "the workbook's sheet, or the file in a zip", "NAME"),
        Wording("Sheet", "Or, in a zip or a web page, which of its tables."),
        Trait.RESHAPES,
    ] = None
    encoding: Annotated[
        str | None,
        Option("--encoding", "such as utf-8, cp1251 or shift_jis", "NAME"),
        Wording("Encoding", values=_ENCODINGS),
    ] = None
    delimiter: Annotated[
        str | None,
        Option(
            "--delimiter",
            "one character, 'tab', or 'space' for runs of spaces",
            "D",
            typed_as={"\t": "tab", " ": "space"},
        ),
        Wording("Cells are separated by", values=_DELIMITERS, listed_as="Delimiter"),
        Trait.RESHAPES,
    ] = None
    decimal: Annotated[
        Mark | None,
        Option("--decimal", "the decimal mark: . or ,", "MARK"),
        Wording("Decimal mark", values={".": "Point (1.5)", ",": "Comma (1,5)"}),
    ] = None
    header_row: Annotated[
        int | None,
        Option("--header-row", "the row with the names; 0 for none", "N"),
        Wording(
            "Row with the names",
            "Counted as in your spreadsheet. 0 means that the columns have no names.",
            listed_as="Header row",
        ),
        Trait.RESHAPES,
    ] = None
    samples_in: Annotated[
        Literal["rows", "columns"] | None,
        Option("--samples-in", "where the samples are"),
        Wording(
            "Samples are in",
            "Choose columns if each sample has a column and each measurement a row.",
            {"rows": "Rows", "columns": "Columns"},
        ),
        Formerly("rows"),
        Trait.RESHAPES,
    ] = None
    sample_block: Annotated[
        str | None,
        Option("--block", "the set of columns that are the samples; or 'all'", "NAME"),
        Wording("Sample columns", "The other columns describe the features, and are not analysed."),
        Formerly(EVERY_COLUMN),
    ] = None
    feature_names: Annotated[
        str | None,
        Option("--feature-names", "with samples in columns, the one that names the rows", "COL"),
        Wording("Features are named by"),
        Formerly(None),
    ] = None
    keep_flagged: Annotated[
        bool,
        Option("--keep-flagged", "keep features flagged as decoys or contaminants"),
        Formerly(True),
    ] = False
    spread: Annotated[
        bool | None,
        Option("--spread", "the table has one measurement a row: spread them into columns"),
        Wording(
            "Each row holds",
            "With one measurement a row, a column says what was measured and another holds the "
            "value. Such rows are spread into columns.",
            {False: "A whole sample", True: "One measurement"},
            listed_as="One measurement a row",
        ),
        Formerly(False),
        Trait.RESHAPES,
    ] = None
    spread_rows: Annotated[
        tuple[str, ...],
        Option("--spread-rows", "a column that identifies the sample", "COL"),
        Wording("A sample is identified by"),
        Trait.RESHAPES,
        Formerly(()),
    ] = ()
    spread_names: Annotated[
        str | None,
        Option("--spread-names", "the column that says what was measured", "COL"),
        Wording("What was measured is in"),
        Trait.RESHAPES,
        Formerly(None),
    ] = None
    spread_values: Annotated[
        str | None,
        Option("--spread-values", "the column that holds the values; or 'all' years", "COL"),
        Wording("The values are in"),
        Trait.RESHAPES,
        Formerly(None),
    ] = None
    repeats: Annotated[
        Literal["mean", "median", "sum", "first", "last"],
        Option("--repeats", "how repeated measurements are combined (mean)"),
        Wording("Combine repeats by"),
        Formerly("mean"),
    ] = "mean"
    absent_zero: Annotated[
        bool,
        Option("--absent-zero", "a measurement that has no row is 0, as in a list of species"),
        Wording("Unlisted means zero", "As in a list of the species found. Otherwise it is a gap."),
        Formerly(False),
    ] = False
    censored: Annotated[
        Literal["half", "root", "limit", "zero", "gap"],
        Option("--below-limit", "what a cell such as <1.3 counts as (half)"),
        Wording(
            "Values below a limit",
            "What a cell such as <1.3 counts as. One such as >14 counts as its limit, or as a gap.",
            {
                "half": "Half the limit",
                "root": "The limit ÷ √2",
                "limit": "The limit",
                "zero": "Zero",
                "gap": "A gap",
            },
        ),
        Formerly("gap"),
    ] = "half"
    flag_columns: Annotated[
        Literal["before", "after", "named", "none"] | None,
        Option("--flag-columns", "where a column of flags such as < stands to its values"),
        Formerly("none"),
    ] = None
    word_limits: Annotated[
        bool,
        Option("--word-limits", "take <LOD, ND and the like as below the column's least value"),
        Formerly(False),
    ] = False
    # Under the name of any one column of a block. Answers that are not listed are gaps.
    answer_orders: Annotated[
        Mapping[str, tuple[str, ...]],
        Option("--answer", "the next answer on COL's scale, from the lowest", ("COL", "ANSWER")),
        Formerly({}),
    ] = field(default_factory=dict)
    long_names: Annotated[
        bool,
        Option("--long-names", "call the columns of an SPSS, Stata or SAS file by their labels"),
        Formerly(False),
        Trait.RESHAPES,
    ] = False
    missing_codes: Annotated[
        tuple[str, ...],
        Option("--missing-code", "a value that means missing", "X"),
        Wording(
            "Values that mean missing",
            "These apply to every column. Separate several with semicolons. Empty cells, NA and "
            "the like are always gaps.",
            listed_as="Codes for missing values",
        ),
    ] = ()
    # Codes such as "-999", with columns in which they mean missing besides those that are guessed.
    code_columns: Annotated[
        Mapping[str, tuple[str, ...]],
        Option("--missing-in", "a number that means missing in this column", "COL=X"),
        Formerly({}),
    ] = field(default_factory=dict)
    # Whether a code is a number after all. EVERY_CODE answers for the guesses that are not named.
    kept_codes: Annotated[
        Mapping[str, bool],
        Option("--keep-code", "X is a number, not a code for missing; or 'all'", "X", gives=True),
        Option("--guess-code", "X is missing where it looks like a code", "X", gives=False),
        Formerly({EVERY_CODE: True}),
    ] = field(default_factory=dict)
    keep_units: Annotated[
        bool, Option("--keep-units", "keep rows of words under the header"), Formerly(False)
    ] = False
    keep_limits: Annotated[
        bool, Option("--keep-limits", "keep rows that look like detection limits"), Formerly(True)
    ] = False
    keep_notes: Annotated[
        bool, Option("--keep-notes", "keep rows that look like notes or headings"), Formerly(False)
    ] = False
    keep_totals: Annotated[
        bool, Option("--keep-totals", "keep rows that look like totals"), Formerly(False)
    ] = False
    keep_blanks: Annotated[
        bool, Option("--keep-blanks", "do not fill down merged group cells"), Formerly(True)
    ] = False
    merge_spellings: Annotated[
        bool | None,
        Option(
            "--keep-spellings",
            "keep groups apart that differ by case",
            typed_as={True: False, False: True},
        ),
        Formerly(True),
    ] = None
    first_guesses: Annotated[
        bool,
        Option("--first-guesses", "guess the sheet, layout, numbers and roles as version 0.1 did"),
        Formerly(True),
    ] = False


@dataclass(frozen=True)
class Matching:
    """How the table of groups finds its rows in the data. None leaves it to be found out."""

    match_column: Annotated[
        str | None,
        Option("--match-column", "the column of the data that holds the labels", "COL"),
        Wording("Labels in the data", listed_as="Matched column of the data"),
        Formerly(None),
    ] = None
    join_column: Annotated[
        str | None,
        Option("--join-column", "the column of the table of groups that holds them", "COL"),
        Wording("Labels in the table of groups", listed_as="Matched column of the groups"),
        Formerly(None),
    ] = None
    match_by: Annotated[
        MatchBy | None,
        Option("--match-by", "numbers and position are never guessed"),
        Wording(
            "Match by",
            "Similar labels may differ in punctuation, or by a beginning or an ending that they "
            "all share. By number, “Plant 07” matches “7”.",
            {
                "labels": "The same labels",
                "similar": "Similar labels",
                "numbers": "The number in each label",
                "position": "The order of the rows",
            },
            listed_as="Groups matched by",
        ),
        Formerly(None),
    ] = None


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


@dataclass(frozen=True)
class Naming:
    """The name and flip of one component, in the solution that has this rotation and k."""

    rotation: Rotation
    k: Count
    component: Whole
    name: str
    flipped: bool


@dataclass(frozen=True)
class View:
    """Which slices of the fit are shown. Components are counted from 0."""

    k: Annotated[
        Count | None,
        Option("--k", "components to keep (2), or 'auto' for the suggestion", "N", word="auto"),
        Wording(
            "Components kept (k)",
            "How many of the new axes to keep. More keep more of the variation, and simplify less.",
        ),
    ] = None
    rotation: Annotated[
        Rotation,
        Option("--rotation", "turn the kept components, as for a questionnaire (none)"),
        Wording(
            "Rotation",
            "Turns the kept components so that each variable belongs mostly to one. Together "
            "they keep as much as before. Varimax keeps them uncorrelated; promax and oblimin let "
            "them correlate, as traits and attitudes usually do.",
            {"none": "None", "varimax": "Varimax", "promax": "Promax", "oblimin": "Oblimin"},
        ),
        Trait.ANY_TABLE,
        Formerly("none"),
    ] = "none"
    colour: Annotated[str | None, Trait.LOOKS] = None  # None: the first group. "": no colour
    shape: Annotated[str, Trait.LOOKS] = ""
    axes: Annotated[tuple[Whole, ...], Meta(min_length=2, max_length=3), Trait.LOOKS] = (0, 1)
    shown_variables: Annotated[tuple[str, ...], Meta(max_length=3), Trait.LOOKS] = ()
    arrows: Annotated[int, Meta(ge=0, le=50), Wording("Most arrows"), Trait.LOOKS] = 10
    outline: Annotated[
        Literal["none", "new-row", "mean", "hull"],
        Wording(
            "Outline the groups",
            values={
                "none": "None",
                "new-row": "Ellipse: 95% of rows",
                "mean": "Ellipse: group mean",
                "hull": "Convex hull",
            },
        ),
        Trait.LOOKS,
    ] = "none"
    centres: Annotated[str, Trait.LOOKS] = ""  # the group whose centres are marked
    # None: when the rows have names and are few.
    point_labels: Annotated[bool | None, Wording("Label the points"), Trait.LOOKS] = None
    component: Annotated[Whole, Trait.LOOKS] = 0
    row: Annotated[Whole | None, Trait.LOOKS] = None
    heatmap_variables: Annotated[
        int, Meta(ge=2, le=500), Wording("Most variables shown"), Trait.LOOKS
    ] = 40
    heatmap_by_groups: Annotated[
        bool, Wording("Those that differ most between the groups"), Trait.LOOKS
    ] = False
    names: Annotated[Mapping[Whole, str], Trait.LOOKS] = field(default_factory=dict)
    flips: Annotated[
        tuple[Whole, ...],
        Option("--flip", "mirror component N", "N", from_one=True),
        Wording(
            "Flip",
            "A component's sign is arbitrary. Flipping mirrors it everywhere, and changes nothing "
            "else.",
            listed_as="Flipped",
        ),
    ] = ()
    # Where names and flips were given, once k or the rotation has changed since.
    namings: Annotated[tuple[Naming, ...], Meta(max_length=100), Trait.LOOKS] = ()
    least_loading: Annotated[
        float,
        Meta(ge=0.0, le=0.9),
        Option("--least-loading", "smaller loadings are hidden, and make no scale (0.3)", "X"),
        Wording(
            "Hide loadings under",
            "A variable counts towards a scale only if its loading is at least this large.",
            listed_as="Least loading",
        ),
        Trait.ANY_TABLE,
        Formerly(0.3),
    ] = 0.3
    confidence: Annotated[
        float,
        Meta(ge=0.5, le=0.9999),
        Option("--confidence", "of the outlier limits (0.95)", "P"),
        Wording("Confidence of the limits"),
    ] = 0.95
    compare: Annotated[
        str | None,  # None: the group that colours the plots, or else the first
        Option("--compare", "test whether this column's groups differ", "COL"),
        Wording("Compare the groups of"),
        Formerly(None),
    ] = None
    within: Annotated[
        str | None,
        Option("--within", "compare only rows that are alike in this column", "COL"),
        Wording(
            "Within",
            "For pairs, subjects or batches: only rows that have the same value here are held "
            "against each other, so the differences between those do not count. A subject whose "
            "rows are all in one group counts once.",
            listed_as="Compared within",
        ),
        Formerly(None),
    ] = None
    cluster_count: Annotated[
        Annotated[int, Meta(ge=1, le=24)] | Literal["auto"] | None,
        Option("--clusters", "cut the rows into N, or 'auto' to find clusters", "N", word="auto"),
        Wording("Clusters"),
        Formerly(None),
        Trait.ANY_TABLE,
    ] = None
    cluster_method: Annotated[
        Literal["kmeans", "ward"],
        Option("--cluster-method", "(kmeans)"),
        Wording(
            "Cluster method",
            "k-means gives each row to the nearest of some centres. Ward's linkage joins the "
            "closest rows step by step.",
            {"kmeans": "k-means", "ward": "Ward's linkage"},
        ),
        Formerly("kmeans"),
        Trait.ANY_TABLE,
    ] = "kmeans"
    rank_by: Annotated[
        Whole | None,
        Option("--rank-by", "rank the rows by component N, as an index", "N", from_one=True),
        Wording("Rank by", listed_as="Ranked by"),
        Formerly(None),
    ] = None
    rank_ends: Annotated[int, Meta(ge=3, le=15), Wording("Rows at each end"), Trait.LOOKS] = 8
    # Each name with its rows, as `analysis/row_sets.py` packs them.
    cluster_names: RowSets = field(default_factory=dict)
    saved_groups: RowSets = field(default_factory=dict)
    # Where each named cluster stood in their order, which gives it its colour.
    cluster_places: Annotated[Mapping[str, Whole], Trait.NO_OPTION, Formerly({})] = field(
        default_factory=dict
    )


@dataclass(frozen=True)
class Style:
    """How figures look, and the size at which they are saved."""

    titles: Annotated[Mapping[str, str], Trait.LOOKS] = field(default_factory=dict)  # by chart key
    font_size: Annotated[int, Meta(ge=8, le=28), Wording("Font size"), Trait.LOOKS] = 13
    point_size: Annotated[int, Meta(ge=2, le=20), Wording("Point size"), Trait.LOOKS] = 7
    palette: Annotated[
        Literal["clear", "muted", "bright", "grey"],
        Wording(
            "Palette",
            values={"clear": "Clear", "muted": "Muted", "bright": "Bright", "grey": "Greys"},
        ),
        Trait.LOOKS,
    ] = "clear"
    group_colours: Annotated[Mapping[str, Colour], Trait.LOOKS] = field(default_factory=dict)
    width_cm: Annotated[int, Meta(ge=8, le=40), Wording("Width (cm)"), Trait.LOOKS] = 18
    height_cm: Annotated[int, Meta(ge=6, le=40), Wording("Height (cm)"), Trait.LOOKS] = 13
    dpi: Annotated[
        int,
        Meta(ge=72, le=600),
        Wording("Resolution (dpi)", "Dots per inch of a PNG. Journals usually ask for 300 or 600."),
        Trait.LOOKS,
    ] = 300


Part = TypeVar("Part", ReadOptions, Matching, Settings, View, Style)

PARTS = {
    "options": ReadOptions,
    "matching": Matching,
    "settings": Settings,
    "view": View,
    "style": Style,
}
# The fields of a Project that hold a second file's ReadOptions, and how their options begin.
SECOND_OPTIONS = {"joined_options": "--join-", "new_rows_options": "--new-rows-"}
CHOICES = {each.name: Choice.of(part, each) for part in PARTS for each in fields(PARTS[part])}


@dataclass(frozen=True)
class Resolved:
    """What the program decided by itself, so that a saved project outlives other guesses."""

    options: ReadOptions  # as used
    # The file's rows that were data, or its columns if it was turned: first and last of each run.
    rows: Annotated[tuple[tuple[Whole, Whole], ...], Meta(min_length=1)]
    columns: Mapping[Role, Sequence[str]]  # as guessed
    missing: Missing
    k: Count
    estimate_rank: Whole | None = None
    max_components: Count | None = None
    kind: Kind = "plain"
    cluster_count: Count | None = None
    # As used, where there is such a file.
    joined_options: ReadOptions | None = None
    matching: Matching | None = None
    new_rows_options: ReadOptions | None = None

    def __post_init__(self) -> None:
        edges = (edge for first, last in self.rows for edge in (first, last + 1))
        if any(earlier >= later for earlier, later in pairwise(edges)):
            raise ValueError("The rows are out of order")


@dataclass(frozen=True)
class Project:
    """The files and every choice. A new file means a new Project, so nothing old survives."""

    source: Source
    options: ReadOptions = field(default_factory=ReadOptions)
    settings: Settings = field(default_factory=Settings)
    view: View = field(default_factory=View)
    style: Style = field(default_factory=Style)
    joined: Source | None = None
    new_rows: Source | None = None
    joined_options: ReadOptions = field(default_factory=ReadOptions)
    matching: Matching = field(default_factory=Matching)
    new_rows_options: ReadOptions = field(default_factory=ReadOptions)  # over the table's reading
    # The reading in which rows were chosen, if it has changed since. `run` then finds them again.
    counted_under: ReadOptions | None = None
    resolved: Resolved | None = field(default=None, compare=False)  # by the latest `run`
    # The format of the file that it came from, until `run` has held it to what was resolved then.
    opened_from: int | None = field(default=None, compare=False)

    def value(self, name: str) -> Any:
        return getattr(getattr(self, CHOICES[name].part), name)

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """Apply changes, named by field, to whichever part holds each.

        Those for a second file's reading are nested: {"joined_options": {"header_row": 2}}.
        """
        _check_names(changes, {*CHOICES, *SECOND_OPTIONS, "joined", "new_rows"})
        settings, view = self.settings, self.view
        options, counted_under = _reread(self.options, changes), self.counted_under
        resolved, opened_from = self.resolved, self.opened_from
        has_rows = settings.excluded_rows or settings.excluded_groups or view.row is not None
        if has_rows or view.cluster_names or view.saved_groups or (opened_from and resolved):
            counted_under = counted_under or self.options
        if options != self.options and not opened_from:
            resolved = None
        # Whether today's guesses make another table shows only in reading.
        afresh = self.options.first_guesses and changes == {"first_guesses": False}
        used = self.resolved.options if self.resolved else None
        if reshaped := _reshaped(self.options, options, used) and not afresh:
            settings = Settings(**_having(Trait.ANY_TABLE, settings))
            view, counted_under = View(**_having(Trait.ANY_TABLE, view)), None
            resolved = opened_from = None
        project = replace(
            self,
            options=options,
            settings=_changed(settings, changes),
            view=_changed(view, changes),
            style=_changed(self.style, changes),
            counted_under=None if counted_under == options else counted_under,
            resolved=resolved,
            opened_from=opened_from,
        )
        return project._with_second_files(changes, reshaped)

    def _with_second_files(self, changes: Mapping[str, Any], reshaped: bool) -> Self:
        """Another file starts afresh, and a table of another shape has other columns to match."""
        new: dict[str, Any] = {}
        for file, name in zip(("joined", "new_rows"), SECOND_OPTIONS, strict=True):
            new[file] = changes.get(file, getattr(self, file))
            options = getattr(self, name) if new[file] is getattr(self, file) else ReadOptions()
            _check_names(changes.get(name, {}), vars(options))
            new[name] = _reread(options, changes.get(name, {}))
        matching = self.matching if new["joined"] is self.joined else Matching()
        if reshaped:
            matching = replace(matching, match_column=None, match_by=None)
        if _reshaped(self.joined_options, new["joined_options"]):
            matching = replace(matching, join_column=None)
        project = replace(self, **new, matching=_changed(matching, changes))
        if self.resolved is None or project == self:
            return project
        resolved = replace(self.resolved, joined_options=None, matching=None, new_rows_options=None)
        return replace(project, resolved=resolved)


def formerly() -> ReadOptions:
    """The options under which a file is read as version 0.1 read it."""
    choices = [CHOICES[each.name] for each in fields(ReadOptions)]
    return ReadOptions(**{each.name: each.formerly.value for each in choices if each.formerly})


def _check_names(changes: Mapping[str, Any], known: Iterable[str]) -> None:
    if unknown := changes.keys() - known:
        raise ValueError(f"No choice is named {', '.join(sorted(unknown))}.")


def _reread(options: ReadOptions, changes: Mapping[str, Any]) -> ReadOptions:
    if changes.get("sheet", options.sheet) != options.sheet:  # it has a layout of its own
        options = ReadOptions(decimal=options.decimal, missing_codes=options.missing_codes)
    if options.first_guesses and changes.get("first_guesses") is False:  # with all that it brought
        then = vars(formerly())
        options = ReadOptions(**{n: each for n, each in vars(options).items() if each != then[n]})
    return _changed(options, changes)


def _reshaped(before: ReadOptions, after: ReadOptions, used: ReadOptions | None = None) -> bool:
    """To choose what had been guessed changes nothing."""
    return any(
        value not in (getattr(before, name), getattr(used or before, name))
        for name, value in _having(Trait.RESHAPES, after).items()
    )


def _having(trait: Trait, part: Part) -> dict[str, Any]:
    names = [each.name for each in fields(part) if CHOICES[each.name].has(trait)]
    return {name: getattr(part, name) for name in names}


def _changed(part: Part, changes: Mapping[str, Any]) -> Part:
    updates: dict[str, Any] = {}
    for name in changes.keys() & {each.name for each in fields(part)}:
        updates[name] = changes[name]
        if isinstance(changes[name], Mapping):  # merged, and None takes an entry away
            merged = {**getattr(part, name), **changes[name]}
            updates[name] = {key: value for key, value in merged.items() if value is not None}
    return replace(part, **updates)
