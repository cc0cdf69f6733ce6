"""How the analysis was done: a paragraph for a paper, and a list of the settings."""

import platform
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version

from pca_core import DataError
from pca_explorer import __version__
from pca_explorer.analysis import comparison
from pca_explorer.analysis.derived import DERIVED
from pca_explorer.analysis.jobs import bootstrap_job, parallel_job, validation_job
from pca_explorer.analysis.norm import norm
from pca_explorer.analysis.outliers import screen
from pca_explorer.analysis.renaming import reworded
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.scales import has_scales
from pca_explorer.choices import CHOICES
from pca_explorer.declaration import Trait
from pca_explorer.exports import compared, contents
from pca_explorer.notice import count, listing
from pca_explorer.prepare.gaps import FOR_GAPS
from pca_explorer.prepare.kinds.recipe import OWN_CHOICES
from pca_explorer.tables.join import Joined
from pca_explorer.tables.table import Table
from pca_explorer.topics import (
    captions,
    cluster_words,
    clusters,
    components,
    findings,
    outliers,
    ranking,
    ranking_words,
    scale_words,
    time_words,
)
from pca_explorer.topics.comparison import COMPARISON
from pca_explorer.topics.over_time import OVER_TIME
from pca_explorer.topics.scales import SCALES
from pca_explorer.topics.topic import Topic

_SCALINGS = {
    "standard": "centred and divided by their standard deviations",
    "none": "centred but not scaled",
    "pareto": "centred and divided by the square roots of their standard deviations (Pareto)",
}
_LEFT_OUT = {FOR_GAPS: "left out for missing values"}
_NAMED = 20


def software() -> str:
    return (
        f"PCA Explorer {__version__} (Python {platform.python_version()}, "
        f"NumPy {version('numpy')}, SciPy {version('scipy')})"
    )


def paragraph(result: Result) -> str:
    shares = [f"{share:.1%}" for share in result.model.shares[: result.k]]
    each = f" ({listing(shares)})" if 1 < result.k <= 5 and not result.rotation else ""
    flipped, topics = _flipped(result), contents.chosen(result)

    if {result.colour, result.shape} & {each.name_in(result) for each in DERIVED}:
        topics.append(clusters.CLUSTERS)  # the summary's picture shows them

    def about(tell: Callable[[Result], str], *any_of: Topic) -> str:
        return tell(result) if any(topic in topics for topic in any_of) else ""

    return captions.join(
        f"Principal component analysis was performed on {count(result.rows, 'observation')} of "
        f"{count(len(result.data.columns), 'variable')} with {software()}.",
        *_preparation(result),
        _scaled(result),
        f"We kept {findings.components(result.k)}, with {result.kept_share:.1%} of the total "
        f"variance{each}.",
        about(_suggestion, components.HOW_MANY),
        about(_validation, components.VALIDATION),
        about(_stability, components.STABILITY),
        scale_words.methods(result, with_scales=SCALES in topics),
        f"Each component's sign makes its largest {'loading' if result.rotation else 'weight'} "
        "positive" + (f", except for {flipped}." if flipped else "."),
        about(_screening, outliers.FITTED_ROWS, outliers.NEW_ROWS, OVER_TIME),
        about(time_words.methods, OVER_TIME),
        about(compared.methods, COMPARISON),
        about(cluster_words.methods, clusters.CLUSTERS, clusters.SAVED_GROUPS),
        about(ranking_words.methods, ranking.RANKING, ranking.RANGES, ranking.ONE_ROW),
    )


def _scaled(result: Result) -> str:
    if not result.data.numbers:
        return (
            "Eigenvalues are not divided by the number of variables, and shares are not adjusted."
        )
    which = "Numeric variables" if result.data.categories else "Variables"
    return f"{which} were {_SCALINGS[result.scaling]}; variances use the divisor n − 1."


def _suggestion(result: Result) -> str:
    """By the table's size, not by what has been run, so that an analysis has one text."""
    if not (job := parallel_job(result)).quick:
        return ""
    k = job.run().k
    without = f" without {names}" if (names := norm(result).without) else ""
    cells = "columns" if result.data.filled is None else "measured cells"
    other = "" if k == result.k or findings.runs_out(result, k) else ", not the number kept"
    suggested = f"suggested {'at least ' * findings.runs_out(result, k)}{findings.components(k)}"
    found = suggested + other if k else "found no component that stands out from noise"
    return f"Parallel analysis (permuted {cells}, 95th percentile){without} {found}."


def _validation(result: Result) -> str:
    with suppress(DataError):
        if found := validation_job(result).if_ready():
            return f"Cross-validation on hidden cells suggested {findings.components(found.k)}."
    return ""


def _stability(result: Result) -> str:
    with suppress(DataError):
        if bootstrap_job(result).if_ready():
            return "Intervals of shares and loadings are 95% bootstrap intervals over observations."
    return ""


def _preparation(result: Result) -> list[str]:
    data = result.data
    lost = [
        f"{len(rows):,} {_were(len(rows))} {_LEFT_OUT.get(reason, reason)}"
        for reason, rows in data.left_out
    ]
    told = [f"Of {result.table.rows:,} observations, {' and '.join(lost)}."] if lost else []
    return [*told, *(reworded(step.methods, result.table) for step in data.steps)]


def _were(number: int) -> str:
    return "was" if number == 1 else "were"


def _flipped(result: Result) -> str:
    return listing([result.component_name(index) for index in result.flips], _NAMED)


def _screening(result: Result) -> str:
    limits = screen(result).limits
    learned = "robust empirical quantile"
    tests = {
        f"Hotelling's T² ({'beta distribution' if limits.t2_by_formula else learned})": limits.t2,
        f"the squared residual Q ({learned})": limits.q,
    }
    used = " and ".join(test for test, limit in tests.items() if limit)
    level = f"{100 * result.view.confidence:g}%"
    return used and f"Observations were screened at the {level} level with {used}."


def settings(result: Result) -> dict[str, str]:
    """Every setting that has a value, with the reader's guesses filled in."""
    project, read, limits = result.project, result.table.options, screen(result).limits
    labels, table = result.labels, result.table
    codes = [
        f"{code} in {listing(columns)}"
        for code, columns in read.code_columns.items()
        if not read.kept_codes.get(code)
    ]
    values = vars(read) | vars(project.settings) | vars(project.view)
    values |= {  # those that need other words, or that the analysis settled
        "delimiter": not read.sheet and read.delimiter and repr(read.delimiter),
        "decimal": read.decimal and repr(read.decimal),
        "header_row": "none" if read.header_row == 0 else read.header_row,
        "missing_codes": "; ".join([*read.missing_codes, *codes]),
        "kind": result.data.kind != "plain" and result.data.kind,
        "scaling": findings.scaling(result),
        "estimate_rank": result.data.filled is not None and str(result.data.rank),
        "k": result.k,
        "adjust_for": table.title(comparison.adjusted_for(result)),
        **{name: c and table.title(c) for name, c in comparison.as_chosen(result).items()},
        "cluster_method": project.view.cluster_count and cluster_words.method(result),
        "rank_by": project.view.rank_by is not None and result.component_name(result.ranked),
        "rotation": result.rotation,
        "least_loading": has_scales(result) and f"{result.view.least_loading:g}",
        "flips": _flipped(result),
        "confidence": f"{100 * result.view.confidence:g}%",
    }
    if not contents.is_wanted(COMPARISON, result):
        values |= {"compare": None, "within": None}
    values |= {name: None for name, kind in OWN_CHOICES.items() if kind != result.data.kind}
    found = {
        "File": project.source.name,
        **_listed(values, "options"),
        "Groups joined from": project.joined and project.joined.name,
        **_matching(result.table),
        "New rows from": project.new_rows and project.new_rows.name,
        "Rows analysed": f"{result.rows:,} of {result.table.rows:,}",
        "Variables": table.listed(result.data.columns, _NAMED),
        "Groups": table.listed(labels.groups, _NAMED),
        "Labels": table.listed(labels.with_role("label"), _NAMED),
        "Ignored": table.listed(labels.with_role("ignored"), _NAMED),
        "Names in the file": "; ".join(
            f"{title}: {name}" for name, title in table.given.items() if name in table.roles
        ),
        **_listed(values, "settings", "view"),
        "T² limit": limits.t2 and findings.number(limits.t2),
        "Q limit": limits.q and findings.number(limits.q),
        "Software": software(),
    }
    return {name: "yes" if value is True else str(value) for name, value in found.items() if value}


def _matching(table: Table) -> dict[str, object]:
    return _listed(vars(table.match.as_choices), "matching") if isinstance(table, Joined) else {}


def _listed(values: dict[str, object], *parts: str) -> dict[str, object]:
    return {
        choice.wording.listed_as or choice.wording.label: values[name]
        for name, choice in CHOICES.items()
        if choice.part in parts and choice.wording and not choice.has(Trait.LOOKS)
    }
