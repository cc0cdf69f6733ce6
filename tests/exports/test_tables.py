import csv
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_explorer.exports.scores import new_rows_csv, scores_csv
from pca_explorer.exports.workbook import plans, size_notices, tables_zip, workbook_bytes
from pca_explorer.tables.writing import xlsx
from pca_explorer.tables.writing.csv import csv_bytes, text_cells
from pca_explorer.tables.writing.xlsx import Sheet, xlsx_bytes
from tests.data import VARIABLES, analysed, animals, reference, source
from tests.exports.everything import read_csv, read_sheets


def book(data):
    return openpyxl.load_workbook(io.BytesIO(data))


def marked(sheet):
    return {
        (cell.row, sheet.cell(1, cell.column).value): cell.value
        for row in sheet.iter_rows()
        for cell in row
        if cell.font.i
    }


def test_scores_csv_has_labels_groups_scores_and_distances():
    frame = animals()
    found = read_csv(scores_csv(analysed(frame, excluded_rows=(3,))))
    frame = frame.drop(3)
    pca, scores = reference(frame[VARIABLES])
    assert [*found] == ["name", "kind", "home", "PC1", "PC2", "T2", "Q"]
    assert found[["name", "kind"]].values.tolist() == frame[["name", "kind"]].values.tolist()
    assert_allclose(found[["PC1", "PC2"]], scores[:, :2])
    assert_allclose(found["T2"], (scores**2 / pca.explained_variance_)[:, :2].sum(axis=1))
    assert_allclose(found["Q"], (scores[:, 2:] ** 2).sum(axis=1))


def test_rows_without_a_label_keep_their_numbers_and_names_and_flips_hold():
    frame = animals()[VARIABLES]
    data = scores_csv(analysed(frame, excluded_rows=(0,), k=4, names={0: "Size"}, flips=(0,)))
    assert data.splitlines()[1].startswith(b"2,")
    found = read_csv(data)
    assert_allclose(found["PC1: Size"], -reference(frame[1:])[1][:, 0])
    assert found["Q"].isna().all()


def test_the_workbook_holds_every_table():
    frame = animals()
    frame.loc[5, "mass"] = np.nan
    sheets = read_sheets(workbook_bytes(analysed(frame, excluded_rows=(2,))))
    rows, kept = sheets["Rows"], frame.drop([2, 5])[VARIABLES]
    pca, scores = reference(kept)
    weights = pca.components_[:2].T
    assert rows[[*frame]].equals(frame)
    assert rows["Left out"].dropna().to_dict() == {2: "left out by choice", 5: "missing values"}
    assert_allclose(rows.loc[kept.index, ["PC1", "PC2"]], scores[:, :2])
    assert rows.loc[[2, 5], ["PC1", "T2", "Q"]].isna().all(axis=None)
    assert rows.loc[[2, 5], "Past limit"].fillna("").tolist() == ["", "no"]
    assert_allclose(sheets["Eigenvalues"]["Share"], pca.explained_variance_ratio_)
    assert_allclose(sheets["Weights"].iloc[:, 1:], weights)
    assert_allclose(sheets["Loadings"].iloc[:, 1:], weights * pca.explained_variance_[:2] ** 0.5)
    assert_allclose(sheets["Contributions (%)"].iloc[:, 1:], 100 * weights**2)
    rebuilt = scores[:, :2] @ weights.T * kept.std().values + kept.mean().values
    assert_allclose(sheets["Reconstructed"][VARIABLES], rebuilt)
    assert dict(sheets["Settings"].values)["Rows analysed"] == "58 of 60"
    assert sheets["Notices"]["Notice"].str.contains(frame["name"][5]).any()


def test_headers_are_frozen_and_widths_fit_the_text():
    frame = animals().assign(name=lambda frame: frame["name"] + " of some considerable length")
    workbook = book(workbook_bytes(analysed(frame)))
    assert {sheet.freeze_panes for sheet in workbook} == {"B2"}
    assert workbook["Rows"].column_dimensions["A"].width > frame["name"].str.len().max()


def test_estimated_cells_are_marked_in_their_own_units():
    frame = animals()[VARIABLES]
    frame.loc[7, "mass"] = np.nan
    result = analysed(frame, missing="mean", log="all", excluded_rows=(0,))
    geometric_mean = 10 ** np.log10(frame["mass"][1:]).mean()
    found = marked(book(workbook_bytes(result))["Rows"])
    assert found == {(9, "mass"): pytest.approx(geometric_mean)}


def test_new_rows_come_with_flags_and_marks():
    frame, new = animals(), animals()[:4].rename(columns={"speed": "SPEED"})
    new.loc[1, "mass"] *= 5
    new.loc[2, "SPEED"] = np.nan
    result = analysed(frame, new_rows=source(new))
    found = read_csv(new_rows_csv(result))
    assert_allclose(found.loc[[0, 3], "PC1"], reference(frame[VARIABLES])[1][[0, 3], 0])
    assert found["Past limit"][:2].tolist() == ["no", "T2 and Q"]
    assert found["Estimated cells"].tolist() == [0, 0, 1, 0]
    assert [*marked(book(workbook_bytes(result))["New rows"])] == [(4, "SPEED")]


def test_a_sheet_is_never_larger_than_planned():
    result = analysed(animals()[[*VARIABLES, "kind"]], new_rows=source(animals(4)), k=3)
    for plan in plans(result):
        sheet = plan.build()
        assert sheet.rows <= plan.rows and len(sheet.columns) <= plan.columns


@pytest.mark.parametrize(
    ("limit", "most", "emptied"),
    [("MOST_ROWS", 59, ["Rows", "Reconstructed"]), ("MOST_COLUMNS", 10, ["Rows"])],
)
def test_past_excels_limits_a_sheet_says_so_and_csv_has_it_all(monkeypatch, limit, most, emptied):
    monkeypatch.setattr(xlsx, limit, most)
    result = analysed(animals(), roles={"kind": "ignored", "home": "ignored"})
    sheets = read_sheets(workbook_bytes(result))
    told = [notice.message for notice in size_notices(result)]
    assert [sheets[name].iloc[0, 0] for name in emptied] == told
    assert ("Scores" in sheets) == (limit == "MOST_COLUMNS")
    whole = read_csv(zipfile.ZipFile(io.BytesIO(tables_zip(result))).read("Rows.csv"))
    assert whole[VARIABLES].equals(animals()[VARIABLES])


def test_csv_text_is_no_formula_and_negative_numbers_stay():
    texts = ["=1+1", " +A1", "-inf", "@x", "-1.5", 'a,"b"\nc']
    data = csv_bytes([("=name", text_cells(texts)), ("x", np.array([-1.5, np.nan, 1, 2, 3, 4]))])
    names, numbers = zip(*csv.reader(io.StringIO(data.decode("utf-8-sig"))), strict=True)
    assert names == ("'=name", "'=1+1", "' +A1", "'-inf", "'@x", "-1.5", 'a,"b"\nc')
    assert numbers[1:3] == ("-1.5", "")


def test_workbook_text_stays_as_typed():
    texts = ["=1+1", "<b>&amp;</b>", "<r>x</r>", " 007 ", "a\nb", "日本 🐧", "http://example.org"]
    sheet = book(xlsx_bytes({"A": Sheet([("=A2", text_cells(texts))])}))["A"]
    assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [
        (t, "s") for t in ["=A2", *texts]
    ]


def test_text_that_excel_cannot_hold_is_escaped_or_says_that_it_is_cut():
    texts = ["a\x01b", "_x0041_", "x" * 32_767, "🐧" * 20_000]
    data = xlsx_bytes({"A": Sheet([("text", text_cells(texts))])})
    xml = zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml").decode()
    assert ">a_x0001_b<" in xml and ">_x005F_x0041_<" in xml
    *_, longest, cut = (cell.value for cell in book(data)["A"]["A"])
    assert longest == texts[2]
    assert "too long for Excel" in cut and len(cut.encode("utf-16-le")) <= 2 * 32_767


def test_blocks_join_up_and_report_progress(monkeypatch):
    monkeypatch.setattr(xlsx, "_BLOCK_CELLS", 1)
    numbers, seen = np.random.default_rng(0).normal(size=450) * 1e-30, []
    sheet = Sheet([("name", text_cells([f"r{row}" for row in range(450)])), ("x", numbers)])
    found = read_sheets(xlsx_bytes({"A": sheet}, seen.append))["A"]
    assert found["x"].tolist() == numbers.tolist() and found["name"][449] == "r449"
    assert seen == pytest.approx([200 / 450, 400 / 450, 1])


def test_the_workbook_has_the_tables_of_the_variables_and_the_groups():
    frame = animals().rename(columns={"heat": "Variable"})
    data, names = frame.iloc[:, 1:5], [*frame][1:5]
    sheets = read_sheets(workbook_bytes(analysed(frame)))
    pca, scores = reference(data)
    cos2 = pca.components_[:2].T ** 2 * pca.explained_variance_[:2]
    assert_allclose(sheets["Cos2"].iloc[:, 1:], cos2)

    assert_allclose(sheets["Correlations"][names], data.corr())
    inverse = np.linalg.inv(data.corr())
    plain = data.corr().to_numpy() ** 2 - np.eye(4)
    partial = inverse**2 / np.outer(inverse.diagonal(), inverse.diagonal()) - np.eye(4)
    kmo = [*(plain.sum(0) / (plain + partial).sum(0)), plain.sum() / (plain + partial).sum()]
    assert_allclose(sheets["KMO"]["KMO"], kmo)
    means = frame.assign(score=scores[:, 0]).groupby("kind")["score"].transform("mean")
    kind = sheets["Eta squared"].set_index("Column").loc["kind"]
    assert kind["PC1"] == pytest.approx(means.var() / scores[:, 0].var(ddof=1))
    assert kind["Measure"] == "eta squared"


def test_a_wide_workbook_has_few_correlations_and_says_why_a_table_is_missing():
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 150))).add_prefix("v")
    sheets = read_sheets(workbook_bytes(analysed(wide, samples_in="rows")))
    assert sheets["Correlations"].shape == (100, 101)
    assert sheets["Correlations"].columns[0] == "The 100 strongest of 150 variables"
    assert "more rows than variables" in sheets["KMO"]["Not here"][0]


def test_the_workbook_has_the_intervals_and_the_errors():
    frame = animals()
    sheets, (pca, _) = read_sheets(workbook_bytes(analysed(frame))), reference(frame[VARIABLES])
    shares, ends = sheets["Share intervals"], sheets["Loading intervals"]
    assert pca.explained_variance_ratio_[:2] == pytest.approx(shares["Share"].tolist())
    assert (shares["Low"] < shares["Share"]).all() and (shares["Share"] < shares["High"]).all()
    loadings = pca.components_[:2].T * np.sqrt(pca.explained_variance_[:2])
    assert ((ends["PC1 low"] < loadings[:, 0]) & (loadings[:, 0] < ends["PC1 high"])).all()
    assert_allclose(sheets["Error by variable"]["Share lost"], 1 - (loadings**2).sum(axis=1))
    assert sheets["Cross-validation"]["k"].tolist()[:2] == [0, 1]


def test_a_sheet_without_rows_keeps_its_header():
    data = xlsx_bytes({"None": Sheet([("a", np.empty(0)), ("b", text_cells([]))])})
    assert list(openpyxl.load_workbook(io.BytesIO(data))["None"].values) == [("a", "b")]
