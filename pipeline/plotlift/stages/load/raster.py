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
TIFF_STARTS = b"II", b"MM"
WHITE_IS_ZERO = 0
TOO_MANY_PIXELS = f"the picture has more than {MAX_PIXELS:,} pixels, the limit"
_TURNS = "FLIP_LEFT_RIGHT", "ROTATE_180", "FLIP_TOP_BOTTOM", "TRANSPOSE", "ROTATE_270", "TRANSVERSE", "ROTATE_90"
ORIENTATIONS = {code: Image.Transpose[name] for code, name in enumerate(_TURNS, 2)}
OUTLIERS = 1e-4  # share of the pixels that may be hot or dead
LIGHT, DARK = 200, 100  # grey levels of ink that would vanish on white, and on black
MIN_OUTLINE_SHARE = 0.05  # of the visible pixels; less is the rim of a white sheet, not white strokes


def load_raster(data: bytes, pages: Container[int] | None) -> Iterator[Picture | InputError]:
    bare, exif = split_metadata(data)
    with _decoding():
        try:
            image: Image.Image = Image.open(BytesIO(bare), formats=FORMATS)
        except UnidentifiedImageError:
            if not bare.startswith(TIFF_STARTS):
                raise
            image = _in_full_depth(bare, 0)  # Pillow knows no floating-point colour, and no 64 bits
        if exif:
            image.info["exif"] = exif
        count = _count_pages(image)
    for page in range(1, count + 1):
        if count == 1:
            yield Picture(_page_pixels(image, bare, page))
        elif pages is None or page in pages:
            try:
                yield Picture(_page_pixels(image, bare, page), page=page, label=f"p{page}")
            except InputError as error:
                yield InputError(str(error), page)


def _page_pixels(image: Image.Image, data: bytes, page: int) -> Pixels:
    with _decoding():
        image.seek(page - 1)
        is_deep_colour = ";16" in str(getattr(image, "tile", "")) and image.mode in ("RGB", "RGBA")
        if is_deep_colour and image.format in ("PNG", "TIFF") and image.width * image.height <= MAX_PIXELS:
            # Pillow would keep the upper 8 bits, which a camera may not fill.
            image, info = _in_full_depth(data, page - 1), image.info
            image.info["exif"] = info.get("exif")
    return to_pixels(image)


def _in_full_depth(data: bytes, index: int) -> Image.Image:
    is_read, frames = cv2.imdecodemulti(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED, range=(index, index + 1))
    if not is_read:
        raise UnidentifiedImageError
    levels = np.atleast_3d(frames[0])
    colour = to_eight_bits(levels[..., 2::-1])
    return Image.fromarray(np.dstack([colour, *map(to_eight_bits, levels.transpose(2, 0, 1)[3:])]).squeeze())


def to_pixels(image: Image.Image) -> Pixels:
    if image.width * image.height > MAX_PIXELS:
        raise LimitError(TOO_MANY_PIXELS)
    with _decoding():
        is_negative = getattr(image, "tag_v2", {}).get(ExifTags.Base.PhotometricInterpretation) == WHITE_IS_ZERO
        image.load()
        image = _upright(image)
        if image.mode.startswith(("I", "F")):  # Pillow's own conversion would clip deep greys, and not invert them
            greys = to_eight_bits(np.asarray(image))
            image = Image.fromarray(255 - greys if is_negative else greys)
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
        with warnings.catch_warnings(action="ignore"):  # of large pictures, and of metadata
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
            return page
        except Exception:  # a damaged page fails when it is loaded; those before it are sound
            return page + 1
    raise LimitError(f"the file has more than {MAX_PAGES:,} pages, the limit")


def _background(image: Image.Image) -> str:
    """White, unless the strokes that stand on nothing are white themselves."""
    visible = np.asarray(image.getchannel("A")) > 0
    outline = visible & (cv2.erode(visible.view(np.uint8), np.ones((3, 3), np.uint8)) == 0)
    grey = np.asarray(image.convert("L"))[outline]
    strokes = grey.size > MIN_OUTLINE_SHARE * np.count_nonzero(visible)
    return "black" if strokes and np.count_nonzero(grey > LIGHT) > 2 * np.count_nonzero(grey < DARK) else "white"
