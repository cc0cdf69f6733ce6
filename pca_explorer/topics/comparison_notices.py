"""What a comparison of groups leaves out, and the columns that may mislead it."""

import numpy as np

from pca_core import DataError
from pca_core.batches import INSEPARABLE, overlap
from pca_explorer.analysis.associations import associations, components_tried
from pca_explorer.analysis.comparison import (
    Setup,
    batch_columns,
    comparison_job,
    repeated_units,
    setup,
)
from pca_explorer.analysis.grouping import codes_of
from pca_explorer.analysis.result import Result
from pca_explorer.notice import Notice, Remedy, count, listing, percent
from pca_explorer.prepare.categories import read_as_gaps
from pca_explorer.topics.differences import group_name

_A_RIVAL = 0.3  # of a component


def notices(result: Result) -> list[Notice]:
    try:
        chosen, _ = setup(result), comparison_job(result).run()
    except DataError as error:
        return [Notice("not-compared", "warning", str(error))]
    told = _about_rows(result, chosen)
    if chosen.testable and not chosen.subjects:
        told = [*_nested(result, chosen), *_rival(result, chosen), *_idle(result, chosen), *told]
    if not chosen.testable and chosen.column in result.table.roles:
        message = f"For a test, {result.named(chosen.column)} has to stay out of the analysis."
        remedy = Remedy("Use it as a group", {"roles": {chosen.column: "group"}})
        told.append(Notice("compared-variable", "routine", message, (remedy,)))
    return told


def _about_rows(result: Result, chosen: Setup) -> list[Notice]:
    told, remedies = [], list[Remedy]()
    if lacking := result.rows - len(chosen.points):
        gappy = [
            n
            for n in (chosen.column, *chosen.within, chosen.subjects)
            if n and codes_of(result, n).min() < 0
        ]
        names = " or ".join(map(result.named, gappy))
        told.append(f"Not compared: {count(lacking, 'row')} with no {names}.")
        for each in read_as_gaps(result.labels, gappy):
            told, remedies = [*told, each.message], [*each.remedies]
    if single := [
        group_name(result, chosen, group)
        for group in np.flatnonzero(chosen.design.sizes == 1).tolist()
    ]:
        unit = result.named(chosen.subjects) or "row"
        verb = "has" if len(single) == 1 else "have"
        told.append(
            f"{listing(single, 3)} {verb} one {unit} only, which says little about a group."
        )
    return [Notice("compared-rows", "routine", " ".join(told), (*remedies,))] if told else []


def _idle(result: Result, chosen: Setup) -> list[Notice]:
    """Rows with no other group in their block, as after a slip in a subject's name or group."""
    design, blocks = chosen.design, result.table.listed(chosen.within)
    idle = np.delete(chosen.points, design.movable)
    if not len(idle):
        return []
    if most := len(idle) > len(design.movable):
        strays = chosen.points[design.strays()]
        message = (
            f"The test rests on {count(len(design.movable), 'row')}: the others have no second "
            f"group within their {blocks}. If none should, check for a wrong entry in "
            f"{listing(result.row_names(strays[:5]), 3, len(strays))}."
        )
    else:
        message = (
            f"With no second group within their {blocks}, these rows show no difference: "
            f"{listing(result.row_names(idle[:5]), 3, len(idle))}."
        )
    return [Notice("compared-idle", "warning" if most else "routine", message)]


def _nested(result: Result, chosen: Setup) -> list[Notice]:
    """Rows that may be repeats of one subject, or a second column with the very same groups."""
    found, column = repeated_units(result, chosen), result.named(chosen.column)
    if finer := [name for name in found if found[name] > len(chosen.names)]:
        short = result.named(name := min(finer, key=found.__getitem__))
        message = (
            f"Each {short} lies within one group of {column}. If it names subjects, plots or "
            f"batches, the {len(chosen.points):,} rows are repeats of only {found[name]:,}, and "
            "p is too low."
        )
        remedy = Remedy(f"Count each {short} once", {"within": name})
        return [Notice("groups-nested", "warning", message, (remedy,))]
    if same := [name for name in found if found[name] == len(chosen.names)]:
        others = result.table.listed(same)
        message = f"The groups of {column} are also those of {others}, which may be the cause."
        return [Notice("groups-coincide", "routine", message)]
    return []


def _rival(result: Result, chosen: Setup) -> list[Notice]:
    """A column that cuts across the groups, and could make a difference or hide one."""
    if chosen.within or not (others := {*batch_columns(result)} - {chosen.column}):
        return []
    found = associations(result, components_tried(result))
    shares = {each.column: np.nan_to_num(each.explained) for each in found if each.column in others}
    for name in sorted(shares, key=lambda name: -shares[name].max()):
        if (share := shares[name].max()) < _A_RIVAL:
            break
        if overlap(chosen.design.groups, codes_of(result, name)[chosen.points]) < INSEPARABLE:
            short, component = result.named(name), result.component_name(int(shares[name].argmax()))
            message = (
                f"{short} accounts for {percent(share)} of {component}, which can hide a "
                "difference or mimic one. If the study was paired or blocked by it, the test to "
                "report is the one within it."
            )
            remedy = Remedy(f"Compare within {short}", {"within": name})
            return [Notice("groups-rival", "routine", message, (remedy,))]
    return []
