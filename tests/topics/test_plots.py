import json

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from numpy.testing import assert_allclose

from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.jobs import parallel_job
from pca_explorer.analysis.outliers import screen
from pca_explorer.figures.theme import plain, styled, to_json
from pca_explorer.notice import percent
from pca_explorer.topics import (
    components,
    data,
    explore,
    findings,
    outliers,
    reconstruction,
    variables,
)
from pca_explorer.topics.catalogue import TOPICS
from pca_explorer.topics.glossary import explained
from tests.data import VARIABLES, analysed, animals, codes, reference, source


def places(trace):
    return np.column_stack([trace[letter] for letter in "xyz" if letter in trace])


def points(figure):
    """Every drawn row's place, in the order of the table."""
    rows = [trace for trace in figure["data"] if "customdata" in trace]
    order = np.argsort(np.concatenate([trace["customdata"] for trace in rows]))
    return np.concatenate([places(trace) for trace in rows])[order]


def tips(figure):
    """The arrows' names come before the rows'."""
    return places(next(trace for trace in figure["data"] if trace.get("meta") == "labels"))


def assert_in_view(figure):
    everything = np.concatenate([places(trace) for trace in figure["data"]])
    for values, name in zip(everything.T, ["xaxis", "yaxis"], strict=True):
        low, high = figure["layout"][name]["range"]
        assert low < np.nanmin(values) and np.nanmax(values) < high


@pytest.mark.parametrize(
    "choices",
    [
        {
            "shape": "home",
            "outline": "mean",
            "point_labels": True,
            "new_rows": source(animals(4, 1)),
        },
        {"colour": "mass", "axes": (0, 1, 2), "shown_variables": ("mass", "heat", "speed")},
        {"scaling": "none", "roles": {"heat": "ignored"}, "missing": "estimate", "k": 3},
    ],
)
def test_every_figure_is_valid_plotly(choices):
    frame = animals()
    frame.loc[:9, "mass"] = np.nan
    result, focus = analysed(frame, **choices), Focus(np.array([3]))
    sections = [
        *(topic.section(result, focus) for topic in TOPICS if topic.applies(result)),
        reconstruction.one_row(result),
        outliers.why(result, screen(result), 0),
        data.gaps(result),
    ]
    for part in filter(None, sections):
        for chart in part.charts:
            figure = styled(chart.figure, result.project.style, "Title")
            assert go.Figure(json.loads(to_json(figure))).data  # raises on anything unknown
        assert all(len(listing.frame()) for listing in part.listings)


def test_arrows_on_later_components_use_those_axes_own_lengths():
    chart = explore.scores(analysed(animals(), axes=(2, 3)), Focus())
    pca, scores = reference(animals()[VARIABLES])
    loadings = (pca.components_.T * np.sqrt(pca.explained_variance_))[:, 2:]
    multiplier = float(chart.caption.split("× ")[1].split(":")[0])
    longest_first = loadings[np.argsort(-np.hypot(*loadings.T))]
    assert_allclose(tips(chart.figure), multiplier * longest_first)
    assert_allclose(points(chart.figure), scores[:, 2:], atol=1e-9)
    assert chart.figure["layout"]["yaxis"]["scaleratio"] == 1
    assert_in_view(chart.figure)


def test_a_flip_only_mirrors():
    before, after = (
        explore.scores(analysed(animals(), flips=f), Focus()).figure for f in [(), (1,)]
    )
    assert_allclose(points(after), points(before) * [1, -1])
    assert_allclose(tips(after), tips(before) * [1, -1])


@pytest.mark.parametrize("scaling", ["standard", "none", "pareto"])
def test_rows_rebuilt_from_pc1_lie_along_its_arrow(scaling):
    result = analysed(animals(), scaling=scaling, k=1, shown_variables=("length", "mass"))
    mean = animals()[["length", "mass"]].mean().to_numpy()
    arrow = tips(explore.original(result, Focus()).charts[0].figure)[0] - mean
    overlay = reconstruction.overlay(result, Focus()).charts[0].figure
    rebuilt = places(next(t for t in overlay["data"] if t.get("name") == "rebuilt")) - mean
    assert_allclose(rebuilt[:, 1] / rebuilt[:, 0], arrow[1] / arrow[0], rtol=1e-6)


def test_the_four_points_by_hand():
    result = analysed(pd.DataFrame({"x": [4, 8, 13, 7], "y": [11, 4, 5, 14]}), scaling="none")
    chart = explore.original(result, Focus()).charts[0]
    expected = [8, 8.5] + 2 * np.sqrt(30.38486432) * np.array([-0.55738997, 0.83025082])
    assert_allclose(tips(chart.figure)[0], expected, rtol=1e-7)
    assert "look perpendicular" in chart.caption
    assert findings.kept(result) == "One component keeps 82% of the variation."
    assert "not shown" in explore.original(analysed(animals()), Focus()).charts[0].caption


def test_tiny_groups_are_all_drawn_and_no_outline_is_cut():
    frame = animals(50).assign(kind=["a"] + ["b"] * 2 + ["c"] * 3 + ["d"] * 44)
    chart = explore.scores(analysed(frame, outline="new-row", colour="kind"), Focus())
    assert len(points(chart.figure)) == 50
    assert "hull" in chart.caption
    assert_in_view(chart.figure)


def test_groups_differ_by_shape_and_keep_their_look_when_one_is_left_out():
    def looks(**choices):
        traces = explore.scores(analysed(animals(), **choices), Focus()).figure["data"][:3]
        return {
            t["name"]: (t["marker"]["color"], t["marker"]["symbol"]) for t in traces if "name" in t
        }

    assert len({symbol for _, symbol in looks().values()}) == 3
    assert looks(excluded_groups={"kind": ("cat",)})["fox"] == looks()["fox"]


def test_five_hundred_groups_keep_every_row():
    frame = animals(1000).assign(kind=[f"g{row // 2}" for row in range(1000)])
    figure = explore.scores(analysed(frame, roles={"kind": "group"}, colour="kind"), Focus()).figure
    assert len(points(figure)) == 1000
    assert "(491 others)" in [trace.get("name") for trace in figure["data"]]


def test_noise_is_called_noise():
    result = analysed(pd.DataFrame(np.random.default_rng(0).normal(size=(200, 8))).add_prefix("v"))
    part = components.how_many(result, parallel_job(result).run())
    assert "look like noise" in part.details[0]
    assert "components-too-close" in codes(part.notices)


def test_undefined_statistics_say_why():
    frame = animals().assign(twice=lambda each: 2 * each["speed"])
    result = analysed(frame, k=4)
    (notice,) = variables.correlation(result).notices
    assert "twice" in notice.message or "speed" in notice.message
    assert "no-residual" in codes(outliers.fitted_rows(result, Focus()).notices)


def test_spectra_are_drawn_as_lines():
    frame = pd.DataFrame(
        np.random.default_rng(0).normal(size=(12, 50)), columns=range(400, 900, 10)
    )
    (line,) = variables.loadings(analysed(frame, header_row=1)).charts[0].figure["data"]
    assert (line["mode"], line["x"][-1]) == ("lines", 890)


def test_text_stays_text():
    assert plain("<b>%{x} $5</b>") == "&lt;b&gt;&#37;{x} &#36;5&lt;/b&gt;"
    assert explained("<i>scores</i>").startswith("&lt;i&gt;<abbr title=")


def test_shares_never_round_to_all_or_nothing():
    shown = [percent(share) for share in (1, 0.99996, 0.996, 0.5, 1e-5, 0)]
    assert shown == ["100%", "over 99.9%", "99.6%", "50%", "under 0.1%", "0%"]
