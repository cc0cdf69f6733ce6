"""Correlations of a table with gaps, from its measured cells alone."""

import numpy as np

from pca_core._solver.blocks import fair_sample
from pca_core.base import Floats, Mask, Reals, divide, safe_units
from pca_core.variables import correlation_matrix

ROUNDS, MOST_ROWS, MOST_VARIABLES = 20, 3_000, 60


def measured_correlations(X: Reals, estimated: Mask) -> Floats:
    """(variables, variables), each over the rows in which both were measured. 0 where fewer than
    three were, or where one of the two does not vary in them."""
    measured = (~estimated).astype(np.float64)
    centred = X - X.mean(axis=0)
    centred *= measured / safe_units(centred)
    pairs, sums = measured.T @ measured, centred.T @ measured
    means = divide(sums, pairs)
    products, squares = centred.T @ centred - sums * means.T, (centred**2).T @ measured
    spreads = np.where(squares > (1 + 1e-9) * sums * means, squares - sums * means, 0)
    matrix = np.clip(divide(products, np.sqrt(spreads * spreads.T)), -1, 1) * (pairs > 2)
    np.fill_diagonal(matrix, 1)
    return matrix


def likeliest_correlations(X: Floats, gaps: Mask) -> Floats:
    """(variables, variables), by the EM algorithm for normal data. X has the means in its gaps.

    Unlike correlations taken pair by pair, these fit together, and so have partial correlations.
    With very many variables that is too slow, and X's own correlations serve nearly as well.
    """
    if X.shape[1] > MOST_VARIABLES:
        return correlation_matrix(X)
    rows = (X - X.mean(axis=0)) / X.std(axis=0) * np.sqrt(1 - gaps.mean(axis=0))
    rows, gaps = fair_sample(rows, MOST_ROWS), fair_sample(gaps, MOST_ROWS)
    (n, p), counts = rows.shape, np.count_nonzero(gaps, axis=1)
    alike = [np.flatnonzero(counts == count) for count in np.unique(counts[counts > 0])]
    lacking = [np.nonzero(gaps[some])[1].reshape(len(some), -1) for some in alike]
    # As many imagined, uncorrelated rows as a row has gaps keep a short table from degenerating.
    prior = max(counts.mean(), 1e-3) * np.eye(p)
    covariance = (rows.T @ rows + prior) / n
    for _ in range(ROUNDS):
        precision, doubt = np.linalg.inv(covariance), np.zeros((p, p))
        rows = np.where(gaps, 0, rows - rows.mean(axis=0))
        pull = rows @ precision
        for some, columns in zip(alike, lacking, strict=True):
            cells, square = (some[:, None], columns), (columns[:, :, None], columns[:, None, :])
            spread = np.linalg.inv(precision[square])
            rows[cells] = -np.einsum("ijk,ik->ij", spread, pull[cells])
            np.add.at(doubt, square, spread)
        covariance = np.cov(rows.T, ddof=0) + (doubt + prior) / n
    deviations = np.sqrt(covariance.diagonal())
    matrix: Floats = covariance / np.outer(deviations, deviations)
    return matrix
