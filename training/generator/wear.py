"""What happens to a picture on its way to a reader: rescaling, blur, scanning and JPEG."""

import io

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from training.generator.dice import Dice

Pixels = NDArray[np.uint8]
SMALLEST_TEXT = 6.0  # pixels: rescaling stops at digits of this height


def _scanned(dice: Dice, pixels: Pixels, grey: bool) -> Pixels:
    light = cv2.GaussianBlur(pixels, (0, 0), dice.uniform(0.5, 0.9)).astype(np.float32) / 255
    grain = dice.standard_normal((*pixels.shape[:2], 1), np.float32) * np.float32(dice.uniform(0.01, 0.04))
    if grey and dice.chance(0.4):  # a hard copy: pale greys survive, edges turn ragged
        return (255 * np.clip((light + grain - 0.2) * 1.45, 0, 1)).astype(np.uint8)
    paper = np.float32(dice.pick([1.03, dice.uniform(0.93, 1)]) * (1 - dice.pick([0, 0, 0.015]) * np.arange(3)))
    return (255 * np.clip((0.1 + 0.9 * light) * paper + grain, 0, 1)).astype(np.uint8)


def worn(dice: Dice, pixels: Pixels, text_height: float, grey: bool) -> tuple[Image.Image, dict, list[str]]:
    """The picture, the arguments for saving it, and tags."""
    tags = []
    if dice.chance(0.35):
        factor = max(dice.size(0.55, 1.4), SMALLEST_TEXT / text_height)
        size = round(pixels.shape[1] * factor), round(pixels.shape[0] * factor)
        how = dice.pick([Image.Resampling.LANCZOS, Image.Resampling.BICUBIC, Image.Resampling.BILINEAR])
        pixels, text_height = np.asarray(Image.fromarray(pixels).resize(size, how)), text_height * factor
        tags.append("rescaled")
    if text_height > 9 and dice.chance(0.17 if grey else 0.015):
        pixels = _scanned(dice, pixels, grey)
        tags.append("scan")
    elif dice.chance(0.12):
        pixels = cv2.GaussianBlur(pixels, (0, 0), dice.uniform(0.04, 0.075) * text_height)
        tags.append("blurred")
    if dice.chance(0.5) or "scan" in tags:
        quality = dice.pick({dice.whole(70, 95): 3, dice.whole(35, 70): 1})
        saving = {"format": "jpeg", "quality": quality, "subsampling": dice.pick([0, 2, 2])}
        return Image.fromarray(pixels), saving, [*tags, "jpeg"]
    return Image.fromarray(pixels), {"format": "png", "compress_level": 1}, tags


def encoded(picture: Image.Image, saving: dict) -> bytes:
    picture.save(stream := io.BytesIO(), **saving)
    return stream.getvalue()
