"""The two PP-OCRv6 networks."""

from plotlift.networks import open_network
from plotlift.networks.runtime import Network


def detector() -> Network:
    return open_network("ppocr-detector")


def recogniser() -> Network:
    return open_network("ppocr-recogniser")
