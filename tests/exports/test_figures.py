import asyncio
import base64
import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from numpy.testing import assert_allclose
from PIL import Image
from starlette.requests import Request

from pca_explorer.choices.style import PRESETS
from pca_explorer.exports.catalogue import exports
from pca_explorer.figures.theme import plains
from pca_explorer.ui.pdf import ROUTE, pdf_bytes
from tests.data import VARIABLES, analysed, animals, reference
from tests.exports.everything import Report, read_csv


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


@pytest.mark.parametrize(
    ("form", "parts", "shown"),
    [
        ("Agricultural research station {}", ["north", "south"], "Agricultural…station north"),
        (
            "Mammalia, placental or not, order {} (wild)",
            ["Cetacea", "Soricomorpha"],
            "Mammalia,…Cetacea…",
        ),
        (
            "Specimen of the natural history museum: {}",
            ["Giant armadillo", "Giraffe"],
            "Specimen of…Giant armadillo",
        ),
    ],
)
def test_a_long_name_keeps_its_beginning_and_what_sets_it_apart(form, parts, shown):
    assert plains([*map(form.format, parts), "a < b"], 28)[::2] == [shown, "a &lt; b"]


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


def test_a_pdf_takes_no_picture_from_a_file_or_an_address(tmp_path, monkeypatch):
    def drawing(link):
        image = f'<image width="9" height="9" href="{link}"/>'
        return f'<svg xmlns="http://www.w3.org/2000/svg">{image}</svg>'

    def embedded(kind, data):
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"

    def has_picture(link):
        with suppress(RuntimeError):
            return bool(re.search(rb"/Subtype ?/Image", pdf_bytes(drawing(link))))

    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (4, 4)).save(own := tmp_path / "own.png")
    assert has_picture(embedded("png", own.read_bytes()))
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/own.png"
        for link in (own, own.name, own.as_uri(), address):
            assert not has_picture(link)
            assert not has_picture(embedded("svg+xml", drawing(link).encode()))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("choices", "sizes"),
    [
        ({"font_size": 20}, (20, 20)),  # as in projects saved before there were presets
        (PRESETS["Slide"], (13, 22)),
        (PRESETS["Journal column"] | {"font_size": 20}, (20, 10)),
    ],
)
def test_text_has_a_size_on_screen_and_a_preset_sets_only_that_on_paper(choices, sizes):
    report = Report(exports(analysed(animals(), **choices))["report.html"].build(None))
    drawing = json.loads(report.drawings[0])
    assert (drawing["figure"]["layout"]["font"]["size"], drawing["page"]["text"]) == sizes


def test_a_subscript_leaves_its_line_in_the_same_font():
    def fonts(text):
        svg = f"""<svg xmlns="http://www.w3.org/2000/svg" font-family="Arial, 'Liberation Sans'">
            <text y="20" aria-label="{text}">{text}</text></svg>"""
        return {*re.findall(rb"/BaseFont ?/\w+\+([\w-]+)", pdf_bytes(svg))}

    assert fonts("CO₂ and NO₃⁻") == fonts("CO2 and NO3") != set()


@pytest.mark.parametrize(
    ("kind", "size", "status"),
    [
        (b"image/svg+xml", b"50000001", 422),
        (b"image/svg+xml", b"", 400),
        (b"text/plain", b"9", 400),
    ],
)
def test_a_drawing_is_not_even_read_if_too_large_or_not_from_our_page(kind, size, status):
    headers = [(b"content-type", kind), (b"content-length", size)]
    request = Request({"type": "http", "headers": headers})  # reading its body would raise
    with ThreadPoolExecutor() as thread:  # the browser tests keep a loop running in this one
        assert thread.submit(asyncio.run, ROUTE.endpoint(request)).result().status_code == status
