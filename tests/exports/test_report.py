import json

import numpy as np
import pandas as pd
import pytest

from pca_explorer.analysis.run import run
from pca_explorer.exports import methods
from pca_explorer.exports.catalogue import exports
from pca_explorer.exports.report import report_bytes
from tests.data import VARIABLES, analysed, animals, reference, source
from tests.exports.everything import Report, everything

MARKUP = "</script><i a='\">![x](y)"


def test_markup_in_the_users_text_makes_no_element():
    frame = animals().rename(columns={"mass": MARKUP}).replace({"cat": MARKUP, "animal a0": MARKUP})
    choices = {"names": {0: MARKUP}, "titles": {"scores": MARKUP}, "excluded_rows": (0,)}
    report = Report(report_bytes(analysed(frame, **choices, new_rows=source(frame[:3], MARKUP))))
    assert "i" not in report.tags and report.tags.count("script") == 4
    assert report.tables["Weights"][2][0] == MARKUP
    assert json.loads(report.drawings[0])["page"]["title"] == MARKUP


def test_the_report_follows_the_choices_and_tells_what_was_done():
    result = run(everything())
    report = Report(report_bytes(result))
    assert all(notice.message in report.text for notice in result.notices)
    assert "New rows: T² against Q" in report.text
    assert report.tables["Loadings"][0] == ["Variable", "PC1: Size", "PC2", "PC3"]
    scores = json.loads(report.drawings[0])
    assert "#123456" in [trace.get("marker", {}).get("color") for trace in scores["figure"]["data"]]
    assert scores["page"]["dpi"] == 150


def test_a_cut_table_says_so():
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 45))).add_prefix("v")
    report = Report(report_bytes(analysed(wide, k=9)))
    assert report.numbers("Weights").shape == (30, 7)
    assert "the whole table has 45 rows and 9 columns" in report.text


def test_the_methods_name_each_step_and_the_versions():
    text = methods.paragraph(run(everything()))
    for words in [
        "18 observations of 4 variables",
        "Of 30 observations, 12 were left out by choice",
        "logarithms were taken of length, mass, speed and heat",
        "1 missing value (1%) was replaced by the variable's mean",
        "(Pareto)",
        "except for PC2",
        "99% level",
        f"NumPy {np.__version__}",
    ]:
        assert words in text
    share = reference(animals()[VARIABLES])[0].explained_variance_ratio_[:2].sum()
    plain = methods.paragraph(analysed(animals()))
    assert f"two components, with {share:.1%}" in plain and "missing" not in plain


AWKWARD = {
    "two rows": (animals(2)[VARIABLES], {}),
    "one component": (pd.DataFrame({"a": [1.5, 2, 4, 9], "b": [3, 4, 8, 18]}), {}),
    "every component": (animals(), {"k": 4, "axes": (0, 1, 2)}),
    "500 groups": (
        animals(1000).assign(kind=[f"g{row // 2}" for row in range(1000)]),
        {"roles": {"kind": "group"}, "colour": "kind"},
    ),
    "huge and tiny": (animals()[VARIABLES] * [1e100, 1e-100, 1, 1], {}),
    "taken names": (
        animals().set_axis(["Row", "PC1", "T2", "Q", "Share", "Left out", "row"], axis=1),
        {},
    ),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_every_export_copes_with_an_awkward_table(case):
    frame, choices = AWKWARD[case]
    result = analysed(frame, **choices, whole_report=True)
    built = {name: export.build(None) for name, export in exports(result).items()}
    assert built["scores.csv"].count(b"\n") == len(frame) + 1
    assert len(Report(built["report.html"]).tables["Weights"]) == len(result.variables) + 1


def test_stability_and_cross_validation_are_reported_where_the_data_allow_them():
    text = Report(report_bytes(analysed(animals(), whole_report=True))).text
    assert "In another sample, PC1" in text and "Cross-validated error" in text
    few = analysed(animals(3), whole_report=True)
    assert "Cross-validated error" not in Report(report_bytes(few)).text


@pytest.mark.parametrize(
    ("choices", "compared", "screened"),
    [
        ({}, False, True),
        ({"colour": "home"}, False, True),
        ({"compare": "kind"}, True, True),
        ({"report_topics": {"Do the groups differ?": True, "Outliers": False}}, True, False),
        ({"compare": "kind", "report_topics": {"Do the groups differ?": False}}, False, True),
    ],
)
def test_the_methods_tell_of_the_topics_that_the_report_has(choices, compared, screened):
    result = analysed(animals(), **choices)
    page, told = report_bytes(result).decode(), methods.paragraph(result)
    assert ("<h2>Do the groups differ?" in page, "PERMANOVA" in told) == (compared, compared)
    assert ("<h2>Outliers" in page, "were screened" in told) == (screened, screened)
    assert "<h2>Stability" not in page and "bootstrap" not in told


def test_the_summary_of_noise_does_not_say_how_to_read_its_components():
    result = analysed(pd.DataFrame(np.random.default_rng(0).normal(size=(200, 8))).add_prefix("v"))
    summary, _, rest = Report(report_bytes(result)).text.partition("Point at a figure")
    assert "noise" in summary and "Too close" not in summary and "Too close" in rest
    assert "found no component that stands out from noise" in rest


@pytest.mark.parametrize(("colour", "told"), [("Cluster", True), ("kind", False)])
def test_the_methods_tell_of_unticked_clusters_that_colour_the_picture(colour, told):
    result = analysed(animals(), cluster_count=3, colour=colour, report_topics={"Clusters": False})
    assert ("into 3 " in methods.paragraph(result)) is told
