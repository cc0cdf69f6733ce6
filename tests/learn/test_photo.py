import io

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageFile
from sklearn.decomposition import PCA

from pca_explorer.choices import Source
from pca_explorer.learn.applications.compression import compress, fit_tiles
from pca_explorer.learn.applications.photo import Photo, read_photo
from pca_explorer.notice import InputError


def speckle(*shape):
    return np.random.default_rng(0).integers(0, 256, shape, np.uint8)


def saved(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return Source("picture", buffer.getvalue())


def codes(photo):
    return [notice.code for notice in photo.notices]


@pytest.mark.parametrize(
    ("mode", "kind", "channels"),
    [
        ("RGB", "WEBP", 3),
        ("L", "JPEG", 1),
        ("P", "GIF", 3),
        ("CMYK", "JPEG", 3),
        ("1", "BMP", 1),
        ("LA", "PNG", 1),
    ],
)
def test_kinds_of_picture(mode, kind, channels):
    photo = read_photo(saved(Image.fromarray(speckle(20, 30, 3)).convert(mode), kind))
    assert photo.pixels.shape == (20, 30, channels)
    assert not photo.notices


def test_sixteen_bit_greys_are_scaled():
    photo = read_photo(saved(Image.fromarray(np.array([[0, 13107, 65535]], np.uint16))))
    assert photo.pixels.ravel().tolist() == [0, 51, 255]


def test_transparent_parts_become_white():
    pixels = np.array([[[200, 0, 0, 255], [0, 90, 0, 0]]], np.uint8)
    photo = read_photo(saved(Image.fromarray(pixels)))
    assert photo.pixels.tolist() == [[[200, 0, 0], [255, 255, 255]]]
    assert codes(photo) == ["made-opaque"]


def turned_right():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return exif


def test_a_photo_is_turned_by_its_tag():
    pixels = speckle(20, 30, 3)
    photo = read_photo(saved(Image.fromarray(pixels), exif=turned_right()))
    assert (photo.pixels == np.rot90(pixels, -1)).all()
    assert codes(photo) == ["turned-upright"]


def test_a_large_photo_is_scaled_down():
    photo = read_photo(saved(Image.new("RGB", (4200, 2100), "red"), "JPEG", exif=turned_right()))
    assert photo.pixels.shape == (1400, 700, 3)
    assert "from 2,100 × 4,200 to 700 × 1,400" in photo.notices[-1].message


@pytest.mark.parametrize("side", [7100, 14_000])
def test_too_many_pixels_are_refused_before_decoding(side, monkeypatch):
    source = saved(Image.new("1", (side, side)), compress_level=1)
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("decoded"))
    with pytest.raises(InputError, match="more than 50 megapixels"):
        read_photo(source)


@pytest.mark.parametrize(
    "data", [b"", b"x,y\n1,2", saved(Image.fromarray(speckle(50, 50))).data[:900]]
)
def test_other_files_are_refused(data):
    with pytest.raises(InputError, match="not a picture"):
        read_photo(Source("picture", data))


@pytest.mark.parametrize("pixels", [speckle(5, 5, 3), np.zeros((40, 40, 1), np.uint8)])
def test_a_picture_needs_two_tiles_that_differ(pixels):
    with pytest.raises(InputError, match="too small or too plain"):
        fit_tiles(Photo("picture", pixels, ()))


def test_compression_against_scikit_learn():
    pixels = speckle(160, 120, 3)
    corners = [(y, x) for y in range(0, 160, 8) for x in range(0, 120, 8)]
    tiles = np.array([pixels[y : y + 8, x : x + 8].ravel() for y, x in corners], float)
    reference = PCA(5, svd_solver="full").fit(tiles)
    rebuilt = reference.inverse_transform(reference.transform(tiles)).clip(0, 255).round()

    small = compress(fit_tiles(Photo("picture", pixels, ())), 5)
    for (y, x), tile in zip(corners, rebuilt, strict=True):
        assert (small.pixels[y : y + 8, x : x + 8].ravel() == tile).all()
    assert small.stored == 300 * 5 + 192 * 5 + 192
    assert small.psnr == pytest.approx(10 * np.log10(255**2 / np.mean((tiles - rebuilt) ** 2)))


def test_every_component_brings_back_a_picture_of_any_size():
    pixels = speckle(83, 77, 1)
    small = compress(fit_tiles(Photo("picture", pixels, ())), 64)
    assert (small.pixels == pixels).all()
    assert small.psnr == np.inf
