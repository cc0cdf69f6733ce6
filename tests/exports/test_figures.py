import pytest
from numpy.testing import assert_allclose

from pca_explorer.exports.catalogue import exports
from pca_explorer.figures.theme import plains
from pca_explorer.ui.pdf import pdf_bytes
from tests.data import VARIABLES, analysed, animals, reference
from tests.exports.everything import read_csv


@pytest.mark.parametrize(
    "names",
    [
        [f"Agricultural research station of the north, plot {n}" for n in range(40)],
        [f"{'x' * 30}{a}{'y' * 30}{b}{'z' * 30}" for a in "ab" for b in "cd"],
        ["x" * length for length in range(26, 60)],
        ["x" * 27 + "…", "x" * 40],
    ],
)
def test_long_names_stay_different(names):
    assert len({*plains(names, 28)}) == len(names)


def test_a_long_name_keeps_its_beginning_and_what_sets_it_apart():
    names = [f"Agricultural research station {side}" for side in ("north", "south")]
    assert plains([*names, "a < b"], 28) == [
        "Agricultural r…station north",
        "Agricultural r…station south",
        "a &lt; b",
    ]


def test_the_pages_scores_have_the_plotted_components_and_the_commands_only_the_kept():
    result = analysed(animals(), k=2, axes=(3, 0))
    page, command = (
        read_csv(files["scores.csv"].build(None)).filter(like="PC")
        for files in (exports(result, result.axes), exports(result))
    )
    assert [*command] == ["PC1", "PC2"] and [*page] == ["PC1", "PC2", "PC4"]
    assert_allclose(page, reference(animals()[VARIABLES])[1][:, [0, 1, 3]], atol=1e-9)


def test_a_letter_without_a_font_is_refused_rather_than_printed_as_a_box():
    svg = '<svg xmlns="http://www.w3.org/2000/svg"><text y="20">{}</text></svg>'
    assert pdf_bytes(svg.format("δ13C")).startswith(b"%PDF")
    with pytest.raises(RuntimeError, match="font"):
        pdf_bytes(svg.format("a\U0003fff0"))  # assigned to no script
