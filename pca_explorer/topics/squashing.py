"""Saying that a few rows squash the picture, with the cures that work."""

from pca_explorer.analysis.result import Result
from pca_explorer.analysis.squashing import far_points, leaving_out_cures, logarithms_cure
from pca_explorer.notice import Notice, Remedy, as_name, count, listing

_MOST_LEFT_OUT = 50


def far_names(result: Result) -> str:
    far = far_points(result, result.axes)
    names = result.row_names(far[: 3 + (len(far) == 4)])
    return listing([*map(as_name, names)], total=len(far))


def squashed(result: Result) -> list[Notice]:
    axes = result.axes
    if result.view.bulk or not len(far := far_points(result, axes)):
        return []
    # Only where many values make a long tail: logarithms would hide a typing error too.
    logs = [each.remedies[0] for each in result.notices if each.code == "log-suggested"]
    cures = [each for each in logs if logarithms_cure(result, axes, each.changes["log"])]
    one = len(far) == 1
    if not cures and len(far) <= _MOST_LEFT_OUT and leaving_out_cures(result, axes):
        rows = {*result.project.settings.excluded_rows, *result.data.rows[far].tolist()}
        label = f"Leave {'it' if one else 'them'} out"
        cures.append(Remedy(label, {"excluded_rows": tuple(sorted(rows))}))
    message = (
        f"{far_names(result)} {'lies' if one else 'lie'} so far out that the other "
        f"{count(result.rows - len(far), 'row')} are squashed together."
    )
    zoom = Remedy("Zoom to the rest", {"bulk": True})
    return [Notice("squashed", "warning", message, (*cures, zoom))]
