"""Noise stays noise, and a planted component is still found, whatever the preparation ties."""

import numpy as np
import pytest

from pca_core import fit
from pca_core.outliers import distances, held_out_distances
from pca_core.selection import Ties, cross_validation, parallel_analysis


def log_ratios(random, signal):
    logs = random.normal(size=(300, 6)) * random.uniform(0.8, 1.2, 6)
    logs += signal * np.outer(random.normal(size=300), [1, 1, 1, -1, -1, -1])
    return logs - logs.mean(axis=1, keepdims=True), Ties(closed=np.ones(6, bool))


def indicators(random, signal):
    hidden = signal * random.normal(size=(200, 1))
    codes = np.digitize(hidden + random.normal(size=(200, 4)), [-0.5, 0.5])
    table = np.hstack([np.eye(3)[column] for column in codes.T])
    return table / np.sqrt(table.mean(axis=0)), Ties(blocks=np.repeat([7, 3, 5, 0], 3))


def pairs(random, signal):
    pair = random.permutation(np.repeat(np.arange(10), 2))
    table = random.normal(size=(20, 200)) + signal * random.normal(size=(20, 1))
    means = np.array([table[pair == each].mean(axis=0) for each in range(10)])
    return table - means[pair], Ties(batches=pair)


def suggested(prepared, seed, signal=0.0, gaps=0.0, tied=True):
    random = np.random.default_rng(seed)
    table, ties = prepared(random, signal)
    estimated = None
    if gaps:
        estimated = np.zeros(table.shape, bool)
        estimated[random.random(len(table)) < gaps, :3] = True
    model = fit(table, "none")
    return parallel_analysis(table, model, 40, estimated=estimated, ties=ties if tied else None).k


@pytest.mark.parametrize("prepared", [log_ratios, indicators, pairs])
def test_noise_is_structure_only_if_its_ties_are_shuffled_apart(prepared):
    assert sum(suggested(prepared, seed, tied=False) > 0 for seed in range(20)) >= 15
    assert sum(suggested(prepared, seed) > 0 for seed in range(20)) <= 3
    assert sum(suggested(prepared, seed, gaps=0.2) > 0 for seed in range(20)) <= 3


@pytest.mark.parametrize("prepared", [log_ratios, indicators, pairs])
def test_a_planted_component_is_found(prepared):
    assert all(suggested(prepared, seed, signal=1.0) in (1, 2) for seed in range(10))


@pytest.mark.parametrize("prepared", [log_ratios, indicators, pairs])
def test_cross_validation_is_not_given_the_answer_by_the_ties(prepared):
    def validated(seed, signal):
        table, ties = prepared(np.random.default_rng(seed), signal)
        return cross_validation(table, fit(table, "none"), ties=ties).k

    assert sum(validated(seed, 0.0) > 0 for seed in range(10)) <= 1
    assert all(validated(seed, 1.5) in (1, 2) for seed in range(5))


def test_a_new_row_is_as_far_from_its_batch_as_the_held_out_rows_are():
    random, batch = np.random.default_rng(0), np.repeat(np.arange(100), 3)
    table, new = random.normal(size=(2, 300, 10))
    means = table.reshape(100, 3, 10).mean(axis=1)[batch]
    model = fit(table - means, "none")
    held_out = held_out_distances(table - means, model, 2, ties=Ties(batches=batch))
    assert np.median(held_out.q) == pytest.approx(
        np.median(distances(model, new - means, 2).q), 0.2
    )
