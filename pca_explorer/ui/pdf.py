"""Turns the SVG of a figure into a PDF. The browser draws the one, and cannot write the other."""

import re
import unicodedata
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

_MOST_BYTES = 50_000_000  # 20,000 points take a tenth of this
_DOCUMENT = b"""
#set document(date: datetime.today())
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.svg), format: "svg")
"""
_SMALL = re.compile("(?P<sub>[₀-₎]+)|(?P<super>[¹²³⁰⁴-⁾]+)")
_NO_FONT = (
    "The computer that runs the app has no font for some letters in this figure. "
    "Install one there, or save the SVG or the PNG."
)


def _with_plain_digits(svg: str) -> str:
    """Arial may lack the ₂ of CO₂, and for one such letter Typst sets the line in another font."""

    def shifted(small: re.Match[str]) -> str:
        plain = unicodedata.normalize("NFKC", small[0])
        return f'<tspan font-size="65%" baseline-shift="{small.lastgroup}">{plain}</tspan>'

    return re.sub(r">[^<>]+", lambda text: _SMALL.sub(shifted, text[0]), svg)


def pdf_bytes(svg: str) -> bytes:
    """Vectors and text at the SVG's own size, with the fonts embedded."""
    import typst

    # A drawing can link to no address, and only to files under the root.
    # PDF/A refuses a letter that has no font, where plain PDF would print a box.
    with TemporaryDirectory() as empty:
        root = Path(empty)
        (document := root / "figure.typ").write_bytes(_DOCUMENT)
        inputs = {"svg": _with_plain_digits(svg)}
        return typst.compile(document, root=root, sys_inputs=inputs, pdf_standards="a-2b")


async def _convert(request: Request) -> Response:
    size = request.headers.get("content-length", "")
    # No other site's page may send this type.
    if request.headers.get("content-type") != "image/svg+xml" or not size.isdecimal():
        return Response(status_code=400)
    if int(size) > _MOST_BYTES:
        return PlainTextResponse("This figure is too large for a PDF. Save the PNG.", 422)
    svg = (await request.body()).decode(errors="replace")
    try:
        return Response(await run_in_threadpool(pdf_bytes, svg), media_type="application/pdf")
    except RuntimeError as error:  # Typst's own
        why = _NO_FONT if "font" in str(error) else "No PDF could be made of this. Save the SVG."
        return PlainTextResponse(why, 422)


ROUTE = Route("/{base:path}pca-pdf", _convert, methods=["POST"])
