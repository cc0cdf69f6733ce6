import shutil

from lxml import etree
from numpy.testing import assert_allclose

from tests.browser import firefox
from tests.browser.driver import points
from tests.data import VARIABLES, animals, csv, reference
from tests.programs import needed

TRACES = """document.querySelector('.pca-chart .plot')?.data?.map(
  ({ x, y, customdata }) => customdata ? { x: [...x], y: [...y], customdata: [...customdata] } : {}
)"""


def drawn(tab, rows):
    """The points, once the plot is of this many rows, and not still of the sample or of nothing."""
    tab.settle(f"new Set({TRACES}?.flatMap((each) => each.customdata ?? [])).size === {rows}")
    return points(tab.value(TRACES))


def test_upload_plot_save_and_come_back_in_firefox(address, tmp_path):
    program = needed(shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox")
    (table := tmp_path / "zoo.csv").write_bytes(csv(animals()))
    scores = reference(animals()[VARIABLES])[1][:, :2]
    with firefox.launch(program, tmp_path / "profile", tmp_path) as tab:
        tab.open(address)
        tab.upload(table)
        assert_allclose(drawn(tab, len(scores)), scores, atol=1e-4)

        tab.evaluate(tab.element(".pca-chart [data-format=svg]") + ".click()")
        # Firefox holds the name with an empty file until the download is whole.
        saved = firefox.until(
            lambda: b"".join(each.read_bytes() for each in tmp_path.glob("*.svg"))
        )
        drawing = etree.fromstring(saved)
        assert "PC1" in "".join(drawing.itertext())
        assert len(drawing.xpath("//*[starts-with(@class, 'point ')]")) >= len(scores)

        tab.reload()
        assert_allclose(drawn(tab, len(scores)), scores, atol=1e-4)
