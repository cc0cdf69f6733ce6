"""From a table to the complete matrix that is fitted, by a list of steps."""

from dataclasses import replace

from pca_explorer.prepare import (
    batches,
    categories,
    constants,
    exclusion,
    gaps,
    kinds,
    logarithm,
    most_variable,
    period,
    variables,
    weights,
)
from pca_explorer.prepare.step import Context, Matrix
from pca_explorer.tables.labels import Labels

# Each learns from the matrix so far, and gives it back with its step taken, or else unchanged.
STEPS = (
    exclusion.learn,
    period.learn,
    kinds.learn,  # before the constants, which belong to a spectrum or a whole like any column
    constants.learn,  # before the gaps, so that a constant's gaps cost no rows
    logarithm.learn,
    most_variable.learn,
    gaps.drop_rows,
    batches.learn,
    constants.learn,  # again, for what varied only in the dropped rows or between batches
    categories.learn,
    gaps.fill,
    batches.learn_indicators,
    weights.learn,
)
_WITHOUT_NUMBERS = (exclusion.learn, period.learn, gaps.drop_rows, batches.learn, categories.learn)


def prepare(labels: Labels, context: Context) -> Matrix:
    data = variables.matrix(labels, context.settings.adjust_for)
    data = replace(data, scaling=context.settings.scaling or "standard")
    for learn in STEPS:
        if data.variables or learn in _WITHOUT_NUMBERS:
            data = learn(data, context)
    return data
