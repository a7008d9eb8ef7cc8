"""The trained models, their cards, and the one place that runs them."""

from functools import cache
from pathlib import Path

from plotlift.networks.runtime import Network


@cache
def open_network(name: str) -> Network:
    return Network(Path(__file__).with_name(f"{name}.onnx").read_bytes())
