"""The controls of the table of groups and of the new rows."""

from pca_explorer.choices import Source
from pca_explorer.exports.methods import settings
from tests.data import animals, csv, source
from tests.ui.pages import Pages

NUMBERED = "No,diet\n" + "".join(f"{n},{'meat' if n % 2 else 'fish'}\n" for n in range(12))


def with_second_file(page, **file):
    pages = Pages(page, **({"data_tab": "Add groups"} if page == "data" else {}))
    pages.upload(csv(animals(12))).space.change(file)
    return pages.run()


def test_a_failed_join_is_shown_and_corrected_and_then_kept_and_undone():
    pages = with_second_file("data", joined=Source("diets.csv", NUMBERED.encode()))
    assert pages.app.dataframe[0].value["diet"].tolist()[:2] == ["fish", "meat"]
    pages.set("retry match_by", "numbers")
    assert not pages.space.rejection and "diet" in pages.result.labels.groups
    assert pages.app.dataframe[0].value["Matched with"].tolist()[:2] == ["animal a0", "animal b1"]
    assert settings(pages.result)["Groups matched by"] == "numbers"

    pages.set("read joined missing_codes", "fish")
    assert pages.result.labels.text("diet").values == ["meat"]
    pages.space.undo()
    assert pages.run().result.labels.text("diet").values == ["fish", "meat"]
    pages.space.redo()
    assert pages.run().restart().result.labels.text("diet").values == ["meat"]
    assert pages.result.project.options.missing_codes == ()


def test_refused_new_rows_are_shown_and_corrected():
    new = b"kind,of,a,header,here,too,yes\n" * 3 + csv(animals(3, 1))
    pages = with_second_file(
        "outliers", new_rows=Source("new.csv", new), new_rows_options={"header_row": 1}
    )
    assert "no column named" in pages.text
    assert len(pages.set("retry new_rows header_row", 4).result.new.rows) == 3
    pages.space.change({"new_rows": source(animals(2, 2))})
    assert len(pages.run().result.new.rows) == 2
