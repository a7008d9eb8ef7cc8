import struct
import zlib
from io import BytesIO

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from plotlift.errors import InputError, LimitError
from plotlift.limits import MAX_PAGES
from plotlift.stages.load import load
from plotlift.stages.load.raster import FORMATS


def strokes(background="white", ink="black", mode="RGB"):
    image = Image.new(mode, (64, 48), background)
    draw = ImageDraw.Draw(image)
    draw.line([(8, 4), (8, 40), (60, 40)], ink, 2)
    draw.line([(8, 30), (60, 10)], (128, 128, 128), 2)
    return image


def saved(image, kind="PNG", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(strokes().rotate(90, expand=True), exif=exif)


DEEP = Image.fromarray(np.asarray(strokes().convert("L")).astype(np.uint16) * 257)
VARIANTS = {
    "transparent": saved(strokes((0, 0, 0, 0), mode="RGBA")),
    "transparent palette": saved(strokes("red").quantize(), transparency=strokes("red").quantize().getpixel((0, 0))),
    "opaque with alpha": saved(strokes().convert("RGBA")),
    "palette": saved(strokes().quantize()),
    "16-bit": saved(DEEP),
    "16-bit TIFF": saved(DEEP, "TIFF"),
    "CMYK": saved(strokes().convert("CMYK"), "JPEG", quality=100),
    "EXIF": turned(),
    "JPEG": saved(strokes(), "JPEG", quality=100),
    "WebP": saved(strokes(), "WEBP", lossless=True),
    "BMP": saved(strokes(), "BMP"),
    "animated GIF": saved(strokes(), "GIF", save_all=True, append_images=[strokes("red")]),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_gives_the_pixels_of_a_clean_png(variant):
    (picture,) = load(VARIANTS[variant])
    assert picture.pixels.dtype == np.uint8
    assert np.abs(picture.pixels - np.asarray(strokes(), int)).max() <= 2


def test_white_strokes_on_nothing_get_a_dark_background():
    (picture,) = load(saved(strokes((0, 0, 0, 0), "white", "RGBA")))
    assert np.array_equal(picture.pixels, strokes("black", "white"))


def test_each_chosen_tiff_page_is_a_picture():
    data = saved(strokes(), "TIFF", save_all=True, append_images=[strokes("red"), strokes("blue")])
    pictures = [(each.page, each.label, tuple(each.pixels[0, 0])) for each in load(data, pages={1, 3})]
    assert pictures == [(1, "p1", (255, 255, 255)), (3, "p3", (0, 0, 255))]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"hello", "no picture"),
        (saved(strokes())[:150], "cut off"),
        (VARIANTS["JPEG"][:900], "cut off"),
    ],
)
def test_a_broken_file_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        list(load(data))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_file_of_any_format_that_is_cut_off_says_so(kind, share):
    data = saved(strokes(), kind)
    with pytest.raises(InputError, match="cut off"):
        list(load(data[: int(share * len(data))]))


@pytest.mark.parametrize("side", [11_000, 100_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    data = saved(strokes())
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(LimitError, match="pixels"):
        list(load(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]))


def test_too_many_pages_are_refused(monkeypatch):
    assert MAX_PAGES > 500
    monkeypatch.setattr("plotlift.stages.load.raster.MAX_PAGES", 2)
    with pytest.raises(LimitError, match="pages"):
        list(load(saved(strokes(), "TIFF", save_all=True, append_images=[strokes(), strokes()])))


@pytest.mark.filterwarnings("ignore")
@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sampled_from(sorted(VARIANTS)), st.integers(0, 300), st.binary(min_size=1, max_size=1))
def test_damage_gives_a_picture_or_our_error(variant, at, byte):
    data = VARIANTS[variant]
    try:
        (picture,) = load(data[:at] + byte + data[at + 1 :])
    except InputError as error:
        assert str(error)
    else:
        assert picture.pixels.shape[2] == 3


def with_chunk(kind, content, checksum=None):
    data, checksum = saved(strokes()), checksum or zlib.crc32(kind + content)
    return data[:33] + struct.pack(">I", len(content)) + kind + content + struct.pack(">I", checksum) + data[33:]


def with_odd_tag():
    tags = struct.pack(">HHIHH", 0x0112, 3, 1, 6, 0) + struct.pack(">HHI4s", 0x011A, 2, 3, b"72")
    exif = b"Exif\0\0MM\0*" + struct.pack(">IH", 8, 2) + tags + bytes(4)
    return saved(strokes().rotate(90, expand=True), "JPEG", quality=100, exif=exif)


def in_levels(white, kind):
    return saved(Image.fromarray((np.asarray(strokes().convert("L")) / 255 * white).astype(kind)), "TIFF")


def in_colour(white, kind, suffix, *alpha):
    levels = np.dstack([np.asarray(strokes()) / 255 * white, *(np.full((48, 64), each) for each in alpha)])
    return cv2.imencode(suffix, levels.astype(kind))[1].tobytes()


ODD = {
    "10-bit colour": in_colour(1020, np.uint16, ".png"),
    "12-bit colour with alpha": in_colour(4080, np.uint16, ".png", 65535),
    "8-bit colour in 16": in_colour(255, np.uint16, ".tif"),
    "floating-point colour": in_colour(1, np.float32, ".tif"),
    "white is zero": saved(Image.fromarray(~np.asarray(DEEP)), "TIFF", tiffinfo={262: 0}),
    "broken EXIF": with_chunk(b"eXIf", b"garbage!"),
    "long text": with_chunk(b"zTXt", b"XML\0\0" + zlib.compress(bytes(2_000_000))),
    "wrong checksum": with_chunk(b"tEXt", b"a\0b", 1),
    "short resolution": with_chunk(b"pHYs", b"\1"),
    "odd EXIF tag": with_odd_tag(),
    "12 bits in 16": in_levels(4080, np.uint16),
    "just above one": in_levels(1.02, np.float32),
}


@pytest.mark.parametrize("case", ODD)
def test_sound_pixels_are_read_whatever_the_metadata_says(case):
    (picture,) = load(ODD[case])
    assert np.abs(picture.pixels - np.asarray(strokes(), int)).max() <= 2


def test_deep_colours_keep_their_order():
    (picture,) = load(cv2.imencode(".png", np.full((4, 4, 3), (0, 1024, 4080), np.uint16))[1].tobytes())
    assert picture.pixels[0, 0].tolist() == [255, 64, 0]


def test_a_tiff_that_is_cut_off_keeps_its_whole_pages():
    data = saved(strokes(), "TIFF", save_all=True, append_images=[strokes()] * 2)
    *whole, lost = load(data[: 2 * len(data) // 3 + 4])
    assert [np.array_equal(page.pixels, strokes()) for page in whole] == [True, True]
    assert (type(lost), lost.page) == (InputError, 3)


def test_a_tiff_is_turned_once():
    (picture,) = load(saved(strokes().rotate(90, expand=True), "TIFF", tiffinfo={0x0112: 6}))
    assert np.array_equal(picture.pixels, strokes())
