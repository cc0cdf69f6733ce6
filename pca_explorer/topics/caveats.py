"""The warnings about an analysis, in the order in which they affect its answer."""

from pca_explorer.analysis.gist import swaying
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.squashing import is_smudge
from pca_explorer.notice import Notice
from pca_explorer.topics.squashing import squashed

_SWAYING, _SMUDGE, _DOUBT = "a wild row makes an axis", "the plot is a smudge", "any other doubt"
_ORDER = (
    # The table may not be the one that was meant, or its axes may show how it was measured.
    *("not-as-saved", "samples-in-columns", "sheet-of-results", "total-rows", "total-groups"),
    *("possible-totals", "possible-wholes", "decimal-in-doubt", "likely-missing-code"),
    *("missing-code-kept", "batch-confounded", "kind-offered", "odd-totals", "dominant-variable"),
    *(_SWAYING, "rows-excluded", "batch-removed", "reference-period", "kind-guessed"),
    *(_SMUDGE, _DOUBT, "lone-value", "squashed", "one-row-drives", "log-suggested"),
    # What was done, and is very likely right.
    *("sum-columns", "missing-code-found", "turned", "cells-estimated", "restarts-columns"),
    *("place-columns", "joined", "leading-components"),
)


def caveats(result: Result) -> list[Notice]:
    """The gravest first. What the latest change did comes before all."""
    swayed = any(len(swaying(result, axis)) for axis in result.axes)

    def place(notice: Notice) -> int:
        if notice in result.told or notice.severity == "error":
            return -1
        if swayed and notice.code == "lone-value":
            return _ORDER.index(_SWAYING)
        if notice.code in ("lone-value", "squashed") and is_smudge(result, result.axes):
            return _ORDER.index(_SMUDGE)  # in this order, for the value may be the cause
        return _ORDER.index(notice.code if notice.code in _ORDER else _DOUBT)

    # Among equals, the later a notice arose, the nearer it is to the answer.
    found = [*result.notices[::-1], *squashed(result)]
    return sorted((each for each in found if each.severity != "routine"), key=place)
