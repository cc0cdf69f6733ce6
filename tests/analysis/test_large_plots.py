import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_explorer.analysis.cloud import Focus, cloud, variable_space
from pca_explorer.analysis.lasso import rows_inside
from pca_explorer.analysis.selection import differences
from pca_explorer.figures.theme import to_json
from pca_explorer.topics.catalogue import exported
from tests.data import analysed

ROWS = 60_000
RARE, FAR, CLUMP = [11, 30_001], 777, range(40_000, 40_030)


@pytest.fixture(scope="module")
def frame():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(ROWS, 3)), columns=["x", "y", "z"])
    frame["kind"] = np.where(np.arange(ROWS) % 2, "odd", "even")
    frame.loc[RARE, ["x", "y", "kind"]] = 0.1, 0.1, "rare"
    frame.loc[FAR, ["x", "y"]] = 3.6, -3.6  # alone, though extreme on neither axis
    frame.loc[CLUMP, ["x", "y"]] = -3.6, 3.6
    return frame.round(5)


@pytest.fixture(scope="module")
def result(frame):
    return analysed(frame, roles={"kind": "group"}, colour="kind")


@pytest.mark.parametrize("variables", [[0, 1], [0, 1, 2]])
def test_rare_groups_and_outliers_stay_as_points(result, variables):
    drawn = cloud(result, variable_space(result, variables), Focus())
    assert len(drawn.rows) < 3000
    assert set(RARE) & set(drawn.rows)
    assert FAR in drawn.rows
    assert set(CLUMP) & set(drawn.rows)


def test_the_density_counts_every_row_by_group(result, frame):
    density = cloud(result, variable_space(result, [0, 1]), Focus()).density
    odd = frame.query("kind == 'odd'")
    expected = np.histogram2d(odd["x"], odd["y"], density.counts.shape[1], density.bounds)[0]
    assert np.abs(density.counts[1] - expected).sum() <= 4  # a row may lie on a cell's edge
    assert density.counts.sum() == ROWS


def test_zooming_in_brings_out_every_row(result, frame):
    space = variable_space(result, [0, 1])
    drawn = cloud(result, space, Focus(windows={space.name: ((1, 1.5), (0, 0.5))}))
    assert set(frame.query("1 <= x <= 1.5 and 0 <= y <= 0.5").index) <= set(drawn.rows)
    assert drawn.density is None


def test_a_lasso_takes_every_row_inside_drawn_or_not(result, frame):
    bent = np.array([[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]) + 1e-6
    found = rows_inside(result, variable_space(result, [0, 1]), bent)
    expected = frame.query("0 < x <= 2 and 0 < y <= 2 and (x <= 1 or y <= 1)")
    assert found.tolist() == expected.index.tolist()
    apart = {each.variable: each.selected for each in differences(result, found)}
    assert [*apart][-1] == "z"
    assert_allclose(apart["x"], expected["x"].mean())


def test_no_figure_sends_every_row(result):
    sections = [topic.section(result, Focus()) for topic in exported(result) if topic.ready(result)]
    sizes = [len(to_json(chart.figure)) for part in sections if part for chart in part.charts]
    assert max(sizes) < 400_000
