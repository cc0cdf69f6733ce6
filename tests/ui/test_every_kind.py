"""Each kind of data, with gaps and new rows, through every page and every export."""

import io
import runpy
import shlex
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_explorer.analysis.run import run
from pca_explorer.choices import Source
from pca_explorer.cli import main
from pca_explorer.exports.catalogue import exports
from pca_explorer.exports.project import project_from
from pca_explorer.tables.samples.examples import EXAMPLES, example_source
from tests.data import analysed, source
from tests.exports.everything import read_csv
from tests.ui.pages import ANALYSE, Pages

NUMBERS = dict.fromkeys(("age", "income", "basket", "visits"), "ignored")
# The example, the choices on top of its own, and a word that its methods text must have.
KINDS = {
    "counts": ("counts", {}, "size factors"),
    "intensities": ("counts", {"kind": "intensities"}, "median"),
    "spectra": ("spectra", {"derivative": 1}, "Savitzky"),
    "composition": ("composition", {}, "log-ratio"),
    "mixed": ("customers", {}, "FAMD"),
    "categories": ("customers", {"roles": NUMBERS}, "MCA"),
    "past a batch": ("composition", {"adjust_for": "river"}, "adjusted for river"),
}
NEW_ROWS = [4, 1, 7]  # whole rows of the table itself, so each has a known place


@cache
def analysis(kind):
    example, choices, _ = KINDS[kind]
    frame = pd.read_csv(io.BytesIO(example_source(example).data)).iloc[:200, :300]
    new = frame.iloc[NEW_ROWS, ::-1]
    frame = frame.astype(object)
    for row, column in [(0, -2), (2, -3), (3, 4)]:
        frame.iloc[row, column] = None
    project = analysed(frame, **EXAMPLES[example].choices).project
    changes = {**choices, "missing": "estimate", "new_rows": source(new, "new.csv")}
    return run(project.changed(changes))


@cache
def files(kind):
    return {name: export.build(None) for name, export in exports(analysis(kind)).items()}


def scores(content):
    return read_csv(content)[["PC1", "PC2"]].to_numpy()


@pytest.mark.parametrize("kind", KINDS)
def test_every_page_shows_it(kind):
    pages = Pages(variance_open="True", original_open="True").upload(
        files(kind)["analysis.pca"], "analysis.pca"
    )
    assert_allclose(pages.result.scores(), analysis(kind).scores())
    for page in [*ANALYSE, "step_by_step"]:
        assert " nan" not in pages.go(page).text.lower()
        assert pages.charts or page in ("data", "groups", "export")


@pytest.mark.parametrize("kind", KINDS)
def test_new_rows_are_replayed_and_not_refitted(kind):
    found = files(kind)
    assert analysis(kind).data.filled is not None
    assert_allclose(scores(found["new-rows.csv"]), scores(found["scores.csv"])[NEW_ROWS], 1e-6)


@pytest.mark.parametrize("kind", KINDS)
def test_every_export_has_the_same_analysis(kind, tmp_path, monkeypatch):
    found = files(kind)
    wanted = scores(found["scores.csv"])
    sheet = pd.read_excel(io.BytesIO(found["results.xlsx"]), "Rows", engine="openpyxl")
    assert_allclose(sheet[["PC1", "PC2"]], wanted, 1e-6)
    assert_allclose(run(project_from(Source("", found["analysis.pca"]))).scores(), wanted, 1e-6)
    assert KINDS[kind][2] in found["report.html"].decode()

    monkeypatch.chdir(tmp_path)
    zipfile.ZipFile(io.BytesIO(found["reproduce.zip"])).extractall()
    assert_allclose(np.asarray(runpy.run_path("pca.py")["scores"]), wanted, 1e-6, 1e-9)
    _, *words = shlex.split(Path("command.txt").read_text("utf-8"))
    assert main(words) == 0
    assert_allclose(scores(Path("results/scores.csv").read_bytes()), wanted, 1e-6)
