"""A picture file as upright, opaque pixels, few enough to stay quick."""

import io
import math
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps

from pca_explorer import limits
from pca_explorer.choices import Source
from pca_explorer.notice import InputError, Notice, shorten

Pixels = NDArray[np.uint8]  # (height, width, 1 or 3)

SAMPLE_CREDIT = "Photo: danielbuechele on Flickr, CC BY 2.0, through scikit-learn."
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF")
_MOST_PIXELS = 1_200_000
_LONGEST_SIDE = 1400


@dataclass(frozen=True, eq=False)
class Photo:
    name: str
    pixels: Pixels
    notices: tuple[Notice, ...]


def sample_photo(name: str = "china.jpg") -> Photo:
    # Found rather than imported, which would take a second.
    package = find_spec("sklearn")
    assert package and package.origin
    path = Path(package.origin).parent / "datasets" / "images" / name
    return read_photo(Source(path.name, path.read_bytes()))


def read_photo(source: Source) -> Photo:
    try:
        with Image.open(io.BytesIO(source.data), formats=_FORMATS) as image:
            # Only the header has been read so far.
            limits.MEGAPIXELS.check(image.width * image.height / 1e6, "This picture")
            return _decoded(source.name, image)
    except InputError:
        raise
    except Exception as error:  # Pillow's decoders raise many kinds for a damaged file
        if isinstance(error, Image.DecompressionBombError):
            limits.MEGAPIXELS.check(math.inf, "This picture")
        raise _not_a_picture(source.name) from error


def _decoded(name: str, image: Image.Image) -> Photo:
    found, full = [], sorted(image.size)
    shrink = min(1, _LONGEST_SIDE / full[1], math.sqrt(_MOST_PIXELS / math.prod(full)))
    image.draft(None, (math.ceil(image.width * shrink), math.ceil(image.height * shrink)))
    if image.getexif().get(ExifTags.Base.Orientation) in range(2, 9):
        ImageOps.exif_transpose(image, in_place=True)
        found.append(_turned_upright())
    grey, transparent = Image.getmodebase(image.mode) == "L", image.has_transparency_data
    mode = "L" if grey and image.mode != "P" else "RGB"
    image = _eight_bit(image).convert(f"{mode}A" if transparent else mode)
    if shrink < 1:
        width, height = full if image.width < image.height else full[::-1]
        size = max(1, round(width * shrink)), max(1, round(height * shrink))
        image = image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2)
        found.append(_scaled_down((width, height), size))
    if transparent:
        alpha = image.getchannel("A")
        image = Image.composite(image.convert(mode), Image.new(mode, image.size, "white"), alpha)
        found += [_made_opaque()] if np.asarray(alpha).min() < 255 else []
    pixels = np.atleast_3d(np.asarray(image))
    if (pixels == pixels[..., :1]).all():  # grey saved as colour would flatter the compression
        pixels = pixels[..., :1]
    return Photo(name, pixels, tuple(found))


def _eight_bit(image: Image.Image) -> Image.Image:
    """Pillow would clip deeper greys to white, where they need scaling."""
    if image.mode[0] not in "IF":
        return image
    shades = np.nan_to_num(np.array(image, np.float32), posinf=0, neginf=0).clip(0)
    return Image.fromarray((shades / (shades.max() or 1) * 255).round().astype(np.uint8))


def _not_a_picture(name: str) -> InputError:
    return InputError(
        "not-a-picture",
        f"{shorten(name, 60)} is not a picture that can be read, or it is damaged. Save it as JPEG "
        "or PNG, and try again.",
    )


def _scaled_down(before: tuple[int, int], after: tuple[int, int]) -> Notice:
    sizes = [f"{width:,} × {height:,}" for width, height in (before, after)]
    message = f"The picture was scaled down from {sizes[0]} to {sizes[1]} pixels, to stay quick."
    return Notice("scaled-down", "warning", message)


def _turned_upright() -> Notice:
    return Notice("turned-upright", "routine", "The picture was turned as its camera noted.")


def _made_opaque() -> Notice:
    return Notice("made-opaque", "routine", "Transparent parts were filled with white.")
