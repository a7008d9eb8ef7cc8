"""The text stage: words with boxes, and the text height."""

import shutil

from plotlift.errors import UsageError
from plotlift.model.picture import Picture
from plotlift.model.text import Text
from plotlift.stages.text.alone import read_alone, read_box
from plotlift.stages.text.engine import Engine
from plotlift.stages.text.given import given_text
from plotlift.stages.text.ppocr import PaddleEngine
from plotlift.stages.text.search import search_text
from plotlift.stages.text.symbols import as_symbol

__all__ = ["ENGINES", "Engine", "as_symbol", "open_engine", "read_alone", "read_box", "read_text"]

ENGINES = ("ppocr", "tesseract")


def open_engine(name: str = "ppocr") -> Engine:
    if name == "ppocr":
        return PaddleEngine()
    if name != "tesseract":
        raise UsageError(f"unknown OCR engine {name!r}: choose {' or '.join(ENGINES)}")
    if shutil.which("tesseract") is None:
        raise UsageError(
            "the tesseract program is not installed: run `sudo apt install tesseract-ocr` on Debian or Ubuntu, "
            "or `brew install tesseract` on macOS"
        )
    from plotlift.stages.text.tesseract import TesseractEngine  # pytesseract is slow to import

    return TesseractEngine()


def read_text(picture: Picture, engine: Engine) -> Text:
    return given_text(picture, engine) if picture.paths or picture.words else search_text(picture.pixels, engine)
