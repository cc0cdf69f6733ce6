"""A table's reading as choices, with the guesses that its options leave unsaid."""

from dataclasses import replace

from pca_explorer.choices import ReadOptions
from pca_explorer.tables.join import without_groups
from pca_explorer.tables.table import Table


def as_read(table: Table) -> ReadOptions:
    """A guess that found nothing to do counts as switched off, since a later one might."""
    table = without_groups(table)
    options, told = table.options, {notice.code for notice in table.notices}
    merged, apart = "merged-spellings" in told, "spellings-kept" in told
    scales = [text.scale for text in table.texts.values() if text.scale]
    return replace(
        options,
        merge_spellings=options.merge_spellings if merged == apart else merged,
        keep_blanks="filled-down" not in told,
        keep_flagged="flagged" not in told or options.keep_flagged,
        answer_orders={scale.columns[0]: tuple(scale.steps) for scale in scales},
    )
