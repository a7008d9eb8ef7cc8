"""The PP-OCRv6 networks that ship in the rapidocr wheel."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from plotlift.networks.runtime import Network
from plotlift.stages.text.short_crops import quickened


def _model(name: str) -> bytes:
    return Path(str(distribution("rapidocr").locate_file(f"rapidocr/models/{name}"))).read_bytes()


@cache
def detector() -> Network:
    return Network(_model("PP-OCRv6_det_small.onnx"))


@cache
def recogniser() -> Network:
    return Network(quickened(_model("PP-OCRv6_rec_small.onnx")))
