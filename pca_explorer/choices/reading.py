"""How a file is read, and a second one matched to it. A change costs a new reading."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pca_explorer.declaration import Formerly, Option, Trait, Wording

Mark = Literal[".", ","]
MatchBy = Literal["labels", "similar", "numbers", "position"]

EVERY_CODE = EVERY_COLUMN = "all"
ROW_GUESSES = ("keep_units", "keep_limits", "keep_notes", "keep_totals")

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
