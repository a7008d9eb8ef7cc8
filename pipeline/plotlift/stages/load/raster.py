"""Pixel files of any depth and colour model, as upright 8-bit RGB."""

import warnings
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from plotlift.errors import InputError, LimitError, PlotliftError
from plotlift.limits import MAX_PAGES, MAX_PIXELS
from plotlift.model.picture import Picture, Pixels
from plotlift.stages.load.metadata import split_metadata

FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF")
TOO_MANY_PIXELS = f"the picture has more than {MAX_PIXELS:,} pixels, the limit"
_TURNS = "FLIP_LEFT_RIGHT", "ROTATE_180", "FLIP_TOP_BOTTOM", "TRANSPOSE", "ROTATE_270", "TRANSVERSE", "ROTATE_90"
ORIENTATIONS = {code: Image.Transpose[name] for code, name in enumerate(_TURNS, 2)}
OUTLIERS = 1e-4  # share of the pixels that may be hot or dead
LIGHT, DARK = 200, 100  # grey levels of ink that would vanish on white, and on black
MIN_OUTLINE_SHARE = 0.05  # of the visible pixels; less is the rim of a white sheet, not white strokes


def load_raster(data: bytes, pages: Container[int] | None) -> Iterator[Picture | InputError]:
    bare, exif = split_metadata(data)
    with _decoding():
        image = Image.open(BytesIO(bare), formats=FORMATS)
        if exif:
            image.info["exif"] = exif
        count = _count_pages(image)
    if count == 1:
        yield Picture(to_pixels(image))
        return
    for page in range(1, count + 1):
        if pages is None or page in pages:
            yield _load_page(image, page)


def to_pixels(image: Image.Image) -> Pixels:
    if image.width * image.height > MAX_PIXELS:
        raise LimitError(TOO_MANY_PIXELS)
    with _decoding():
        is_deep = ";16" in str(getattr(image, "tile", ""))
        image.load()
        image = _upright(image)
        if image.mode.startswith(("I", "F")):  # Pillow's own conversion would clip deep greys
            image = Image.fromarray(to_eight_bits(np.asarray(image)))
        elif is_deep and image.mode == "RGB":  # Pillow has kept the upper 8 bits, which a camera may not fill
            image = Image.fromarray(to_eight_bits(np.asarray(image, np.uint16)))
        if image.has_transparency_data:
            image = image.convert("RGBA")
            if image.getchannel("A").getextrema() != (255, 255):
                image = Image.alpha_composite(Image.new("RGBA", image.size, _background(image)), image)
        return np.array(image if image.mode == "RGB" else image.convert("RGB"))


def to_eight_bits(levels: NDArray[Any]) -> NDArray[np.uint8]:
    """White is 1, 255 or 65535 where the lightest level is near one of these, and else that level itself."""
    if levels.dtype == np.uint8:
        return levels
    levels = np.nan_to_num(levels.astype(np.float32), posinf=0, neginf=0)
    black, lightest = np.quantile(levels, [OUTLIERS, 1 - OUTLIERS])
    if lightest == black:
        black, lightest = levels.min(), levels.max()
    white = next((top for top in (1, 255, 65535) if top / 2 < lightest <= top), lightest)
    black = min(black, 0)
    return np.clip(np.rint((levels - black) * (255 / (white - black or 1))), 0, 255).astype(np.uint8)


def _upright(image: Image.Image) -> Image.Image:
    """Of the EXIF block only the orientation counts, and a viewer ignores a block that it cannot read."""
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        return image.transpose(ORIENTATIONS[image.getexif()[ExifTags.Base.Orientation]])
    return image


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            yield
    except (PlotliftError, MemoryError):
        raise
    except Image.DecompressionBombError as error:
        raise LimitError(TOO_MANY_PIXELS) from error
    except UnidentifiedImageError as error:
        raise InputError("the file is no picture, PDF or SVG, or its header is damaged or cut off") from error
    except Exception as error:  # Pillow's decoders raise many kinds on bad bytes
        raise InputError(f"the picture is damaged or cut off ({error})") from error


def _count_pages(image: Image.Image) -> int:
    """Only a TIFF's frames are pages: those of other formats animate or preview the first."""
    if image.format != "TIFF":
        return 1
    for page in range(1, MAX_PAGES + 1):
        try:
            image.seek(page)
        except EOFError:
            image.seek(0)
            return page
    raise LimitError(f"the file has more than {MAX_PAGES:,} pages, the limit")


def _load_page(image: Image.Image, page: int) -> Picture | InputError:
    try:
        with _decoding():
            image.seek(page - 1)
        return Picture(to_pixels(image), page=page, label=f"p{page}")
    except InputError as error:
        return InputError(str(error), page)


def _background(image: Image.Image) -> str:
    """White, unless the strokes that stand on nothing are white themselves."""
    visible = np.asarray(image.getchannel("A")) > 0
    outline = visible & (cv2.erode(visible.view(np.uint8), np.ones((3, 3), np.uint8)) == 0)
    grey = np.asarray(image.convert("L"))[outline]
    strokes = grey.size > MIN_OUTLINE_SHARE * np.count_nonzero(visible)
    return "black" if strokes and np.count_nonzero(grey > LIGHT) > 2 * np.count_nonzero(grey < DARK) else "white"
