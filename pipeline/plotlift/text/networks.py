"""The PP-OCRv6 networks that ship in the rapidocr wheel."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import cv2

DETECTOR = "PP-OCRv6_det_small.onnx"
RECOGNISER = "PP-OCRv6_rec_small.onnx"


def network_file(name: str) -> Path:
    return Path(str(distribution("rapidocr").locate_file(f"rapidocr/models/{name}")))


@cache
def open_network(name: str) -> cv2.dnn.Net:
    return cv2.dnn.readNetFromONNX(str(network_file(name)))
