"""A first guess at what each column is for."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from pca_explorer.arrays import Floats, Indices, Mask
from pca_explorer.choices import ReadOptions, Role
from pca_explorer.tables.guesses.rows import TOTAL
from pca_explorer.tables.table import Text
from pca_explorer.tables.texts import MOST_GROUPS, counts

Reason = Literal[
    "identifier",
    "counter",
    "date",
    "class",
    "sparse",
    "empty",
    "total",
    "survey",
    "runs",
    "codes",
    "restarts",
    "design",
    "steps",
    "serial",
    "place",
    "sum",
    "interval",
    "steady",
    "rank",
    "response",
    "merged",
    "postal",
    "range",
    "score",
    "unrated",
]


class Guess(NamedTuple):
    role: Role
    reason: Reason
    sure: bool = True  # if not, the column is analysed and the role is offered


_FEW = 30  # distinct values that numeric codes for groups may have
_TOP = 30  # rows that rule out most columns before a whole column is looked at
_LONGEST_LABEL = 100

# Names are matched as lower-case words parted by single spaces.
_THING = (
    "row|case|sample|subject|participant|patient|respondent|record|serial|student|customer"
    "|observation|obs|animal|specimen|individual|person|entry|order|item|run|sl|sr"
    "|cust|client|employee|emp|roll|member|product"
)
_IDENTIFIER = re.compile(
    r"(.* )?(id|uid|code|zip|zipcode|postcode|phone|fips|ssn|isbn)"
    r"|id .*|#|identifier|.*code (no|number)"
    rf"|({_THING}|s|user|phone|account) ?(id|no|nr|num|number|#)"
    r"|sample|subject|participant|patient|respondent|seqn|unnamed \d+|index level \d+|row ?names?"
)
# Not every "cod" or "code ...": there are fish, oxygen demand and code quality.
_OFFICIAL_CODE = (
    r"^(?:(?:c[oó]digo|codice|kod)\b.*|cod ?(?:mun|dep|prov|ibge|uf)\w*|code (?:insee|commune)"
    r"|.*\bpostal|plz|cep|post ?(?:leitzahl|nummer|nr)|\w+fips?|(?:geo|pin) ?(?:id|code))$"
)
_IDENTIFIER_IF_DISTINCT = re.compile(rf"({_THING})|n°|no|nr|num|number|index|idx|key|name")
_CLASS = re.compile(
    r"(.* )?(class|label|group|cluster|category|type|species|sex|gender|batch|cultivar|variety)"
    r"|classe|klasse|groupe|gruppe|grupo|target|outcome|diagnosis|treatment|condition|region"
    r"|site|block|replicate|rep|cohort|origin|channel|status|race|ethnicity|survived|country"
)
_HINT = re.compile(
    r"\b(ids?|codes?|labels?|class(es)?|gro?up[eo]?s?|batch|blocks?|plots?|rep|repli[ck]\w+"
    r"|subj(ect)?|sample|trt|treat(ment)?|\w*type)( (no|nr|num|number))?$"
)
_COUNT = re.compile(r"(n|no|nb|nr|num|number|count|total|anzahl|nombre|n[uú]mero) (.+)")
_YEAR = re.compile(r"(.* )?(year|yr|jahr|année|annee|año|ano|anno|jaar)( .*)?")
_CALENDAR = re.compile(r"(model )?(year|yr)|month|mnth|day|weekday|week|quarter|season|hour")
_DATE = re.compile(r"(.* )?(date|datum|fecha|timestamp|datetime)|date .*")
_TIME = re.compile(r"time( (s|ms|sec|min|h))?")
# What Qualtrics records about each response, before the answers.
_SURVEY = ["duration in seconds", "finished", "progress", "location latitude", "location longitude"]
_NAMES = (_IDENTIFIER, _IDENTIFIER_IF_DISTINCT, _CLASS, _YEAR, _CALENDAR, _DATE, _TIME)
_ANY_NAME = f"^(?:{'|'.join(each.pattern for each in _NAMES)})$"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_WRITTEN_DATE = re.compile(
    r"(?i)^(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d\d?:\d\d|\d{4}[-/]\d\d$"
    rf"|(?:\d\d?[- ])?{_MONTH}[- ]\d{{1,4}}\b)"
)


def numeric_roles(
    numbers: Floats,
    names: Sequence[str],
    edges: tuple[bool, bool],
    filled: Indices,
    options: ReadOptions,
) -> dict[int, tuple[Role, Reason]]:
    """The numeric columns that are not measurements.

    `names` are as written, so perhaps empty. `edges` says whether the first and the last of
    these columns are also the table's first and last.
    """
    found: dict[int, tuple[Role, Reason]] = {
        int(column): ("ignored", "sparse" if filled[column] else "empty")
        for column in np.flatnonzero(2 * filled < len(numbers))
    }
    transposed = options.samples_in == "columns"
    if holds_features(options) and not options.first_guesses:
        keys = options.spread_rows if options.spread else ()
        return _among_features(numbers, names, keys) | found
    top = numbers[:_TOP]
    whole = np.asarray(~(np.abs(top - np.rint(top)) > 0).any(axis=0))
    shaped = whole & (
        (np.diff(top, axis=0) == 1).all(axis=0)
        | _within(top, 1900, 2035)
        | _within(top, 190001, 210012)
        | _within(top, 19000101, 21001231)
    )
    shaped[:1] |= whole[:1] & edges[0]
    shaped[-1:] |= whole[-1:] & edges[1]
    words = _words(pl.Series(names, dtype=pl.String))
    named = words.str.contains(_ANY_NAME).to_numpy()
    totals = words.str.contains(TOTAL).to_numpy() & transposed
    survey = words.is_in(_SURVEY)
    if not options.first_guesses:  # two header rows that were joined
        survey |= words.is_in([f"{each} {each}" for each in _SURVEY])
    if survey.sum() >= (2 if _SURVEY[0] in words and not options.first_guesses else 3):
        found |= dict.fromkeys(survey.arg_true().to_list(), ("ignored", "survey"))
    if not options.first_guesses:
        found |= dict.fromkeys(_timers(words), ("ignored", "survey"))
    if edges[0] and 0 not in found and _are_row_names(names, numbers[:, 0]):
        found[0] = role_for("identifier", numbers[:, 0]), "identifier"
    if not options.first_guesses:
        official = words.str.contains(_OFFICIAL_CODE).to_numpy()
        for column in np.flatnonzero(official & whole).tolist():
            found.setdefault(column, (role_for("identifier", numbers[:, column]), "identifier"))
    by_shape: dict[int, tuple[Role, Reason]] = {}
    for column in sorted(set(np.flatnonzero(named | shaped | totals).tolist()) - set(found)):
        name, values = words[column], numbers[:, column]
        first, last = edges[0] and column == 0, edges[1] and column == len(names) - 1
        if totals[column]:
            found[column] = "ignored", "total"
        elif named[column] and (reason := _by_name(name, _known(values))):
            found[column] = role_for(reason, values), reason
        elif shaped[column]:
            # Beside other whole numbers, as in a survey, a few small codes are one more answer.
            # Without a header, a last column with far fewer values than its neighbour is a class.
            apart = last and not any(names) and len(np.unique(top[:, column - 1])) > 7
            edge = apart or ((first or last) and whole.mean() <= 0.75)
            if reason := _by_shape(name, _known(values), first, edge):
                by_shape[column] = role_for(reason, values), reason
    # A shape is weak evidence: x = 1, 2, 3, 4 beside a single y is a measurement.
    enough = len(names) - len(found) - len(by_shape) >= 2
    return found | by_shape if enough else found


def _timers(words: pl.Series) -> list[int]:
    """Qualtrics times each page. LimeSurvey has records before the answers, and times after."""
    has = words.str.contains
    if has(r"\bpage submit$").any():
        return has(r"\b(?:(?:first|last) click|page submit|click count)$").arg_true().to_list()
    if has(r"^(?:lastpage\b|last page$)").any():
        times = has(r"^(?:interviewtime\b|total time$)").cum_sum() > 0
        return (times | has(r"^(?:lastpage\b|(?:last page|seed|seed seed)$)")).arg_true().to_list()
    return []


def holds_features(options: ReadOptions) -> bool:
    """Whether the columns were made from the file's rows."""
    return options.samples_in == "columns" or bool(options.spread)


def _among_features(
    numbers: Floats, names: Sequence[str], keys: Sequence[str]
) -> dict[int, tuple[Role, Reason]]:
    """Genes and indicators may be named like anything, and a few samples take any shape.

    `keys` are the columns that identified a sample in a table that was spread.
    """
    found: dict[int, tuple[Role, Reason]] = {}
    words = _words(pl.Series(names, dtype=pl.String))
    for column in words.str.contains(TOTAL).arg_true().to_list():
        # A total has two parts at least: "Total" beside "Dissolved" is a measurement of its own.
        if len({*names} - {*keys}) > 2:
            found[column] = "ignored", "total"
    for column in [names.index(key) for key in keys if key in names]:
        if len(values := _known(numbers[:, column])):
            reason = _by_name(words[column], values) or "identifier"
            found[column] = role_for(reason, values), reason
    # Rows that describe the samples come straight under their names.
    for column in range(0 if keys else len(names)):
        values = _known(numbers[:, column])
        if not 1 < len(np.unique(values)) <= len(values) / 2:
            break
        if _by_name(words[column], values) != "class":
            break
        found[column] = "group", "class"
    return found


def _are_row_names(names: Sequence[str], values: Floats) -> bool:
    """R and pandas leave the header empty above their row numbers, in whatever order."""
    if names[0] or not any(names):
        return False
    return bool((np.diff(values) > 0).all() or not (values != np.rint(values)).any())


def named_like_codes(names: Sequence[str]) -> Mask:
    return _words(pl.Series(names, dtype=pl.String)).str.contains(_ANY_NAME).to_numpy()


def hints_at_codes(name: str) -> bool:
    """Too little to go by, but enough to confirm a pattern in the values."""
    return bool(_HINT.search(as_words([name])[0])) and " " not in what_is_counted(name)


def what_is_counted(name: str) -> str:
    """ "early class" for NumEarlyClass. One word, as in "Num class", may be what is numbered."""
    match = _COUNT.fullmatch(as_words([name])[0])
    return match[2] if match and not re.match("d[eu]l? ", match[2]) else ""


def as_words(names: Sequence[str]) -> list[str]:
    return _words(pl.Series(names, dtype=pl.String)).to_list()


def _words(names: pl.Series) -> pl.Series:
    """Both "PassengerId" and "passenger_id" as "passenger id"."""
    parted = names.str.replace_all(r"(\p{Ll})(\p{Lu})", "$1 $2").str.to_lowercase()
    return parted.str.replace_all(r"[^\pL\pN°#]+", " ").str.strip_chars()


def _known(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def _within(values: Floats, low: int, high: int) -> Mask:
    return np.asarray(~((values < low) | (values > high)).any(axis=0))


def _by_name(name: str, values: Floats) -> Reason | None:
    if _DATE.fullmatch(name) and values.min() > 1000:
        return "date"
    if _TIME.fullmatch(name) and len(values) > 5 and (np.diff(values) > 0).all():
        return "date"
    if (values != np.rint(values)).any():
        return None
    distinct = len(np.unique(values))
    if _IDENTIFIER.fullmatch(name):
        return "identifier"
    # "NO" is also a gas and "index" a price, but neither comes sorted or in five digits.
    listed = (np.diff(values) > 0).all() or values.min() >= 10_000 or np.ptp(values) < 2 * distinct
    if _IDENTIFIER_IF_DISTINCT.fullmatch(name) and distinct == len(values) and listed:
        return "identifier"
    if " per " in name:  # "deaths per year", "students per class"
        return None
    if _CALENDAR.fullmatch(name) or (_YEAR.fullmatch(name) and _within(values, 1500, 2200)):
        return "date"
    return "class" if _CLASS.fullmatch(name) and distinct <= _FEW else None


def _by_shape(name: str, values: Floats, first: bool, edge: bool) -> Reason | None:
    if len(values) < 3 or (values != np.rint(values)).any():
        return None
    steps = np.diff(values)
    if (
        (steps == 1).all()
        and (first or len(values) >= 6)
        and (values[0] in (0, 1) or len(values) >= 20)
    ):
        return "counter"
    # A ranking with ties, or a count from which some rows were removed.
    nearly = len(values) >= 10 and (steps >= 0).all() and np.mean(steps == 1) > 0.7
    if first and nearly and values[0] in (0, 1):
        return "counter"
    if _within(values, 190001, 210012) and _within(values % 100, 1, 12) and len(values) >= 6:
        return "date"
    if _within(values, 19000101, 21001231) and _within(values % 10_000, 101, 1231):
        return "date" if _within(values % 100, 1, 31) else None
    if (not name or first) and len(values) >= 6 and _within(values, 1900, 2035):
        return "date"
    distinct = np.unique(values)
    if first and not name and len(values) >= 6 and len(distinct) > 0.9 * len(values):
        return "identifier" if (steps > 0).all() or np.median(values) >= 100_000 else None
    codes = 1 < len(distinct) <= min(10, len(values) / 4) and abs(distinct[0]) <= (1 if name else 2)
    in_runs = np.count_nonzero(steps) == len(distinct) - 1
    if edge and codes and distinct[-1] <= 10 and (in_runs or (not name and len(distinct) <= 3)):
        return "class"
    return None


def role_for(reason: Reason, values: Floats) -> Role:
    if reason in ("class", "counter"):
        return "group" if reason == "class" else "label"
    distinct = len(np.unique(_known(values)))
    if 1 < distinct <= min(_FEW, len(values) / 2):
        return "group"
    return "label" if reason == "identifier" and 2 * distinct > len(values) else "ignored"


def text_role(text: Text) -> Role:
    rows, distinct = len(text.codes), len(text.values)
    filled = int(counts(text).sum())
    if rows == 1 and filled:
        return "label"
    if distinct <= 1 or 2 * filled < rows:
        return "ignored"
    repeats = 2 * distinct <= filled or (distinct < filled and distinct <= 4)
    if is_date(text):
        return "label" if distinct == filled else "ignored"
    if repeats:
        return "group" if distinct <= MOST_GROUPS else "ignored"
    top = text.values[:_TOP]
    return "label" if sum(map(len, top)) <= _LONGEST_LABEL * len(top) else "ignored"


def named_like_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(as_words([name])[0]))


def names_a_time(name: str) -> bool:
    return any(each.fullmatch(as_words([name])[0]) for each in (_YEAR, _CALENDAR, _DATE))


def are_serials(numbers: Floats, words: pl.Series) -> bool:
    """Whole numbers that hardly repeat, beside some with a letter before them, such as "F3"."""
    coded = words.filter(words.str.contains(r"^\s*\pL{1,3}[- ]?[0-9]+\s*$"))
    if coded.n_unique() < max(2, 0.8 * len(words)):
        return False
    known = _known(numbers)
    distinct = len(np.unique(known)) >= max(6, 0.95 * len(known))
    return bool(distinct and (known == np.rint(known)).all())


def is_date(text: Text) -> bool:
    return mostly(_WRITTEN_DATE, text)


def mostly(pattern: re.Pattern[str], text: Text) -> bool:
    top = text.values[:_TOP]
    return sum(bool(pattern.match(value)) for value in top) > 0.8 * len(top)
