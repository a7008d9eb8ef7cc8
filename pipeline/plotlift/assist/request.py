"""What is sent for one figure: its picture, the prompt with our doubts, and the schema of the answer."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from string import Template
from typing import Annotated, Any

import msgspec
from PIL import Image

from plotlift.model.picture import Pixels
from plotlift.model.proposal import StatedPanel

GRID = 1000  # positions are asked for in thousandths of the picture's sides, which a service's shrinking leaves alone

# Hosted models shrink pictures past about these sizes.
LONGEST_SIDE = 1200
MOST_PIXELS = 1_100_000
MOST_ZOOM = 3.0  # small print is read better enlarged, but more adds only tokens
MOST_DOUBTS = 12
LONGEST_DOUBT = 200  # characters

# Strict structured output refuses these keywords at one provider or another. The reply is checked against them here.
_UNSENT = {"title", "default", "minimum", "maximum", "minItems", "maxItems", "maxLength"}


class Answer(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Every panel of one figure."""

    panel: Annotated[tuple[StatedPanel, ...], msgspec.Meta(max_length=100)]


@dataclass(frozen=True, slots=True)
class Request:
    png: bytes
    prompt: str


def make_request(pixels: Pixels, doubts: Sequence[str]) -> Request:
    image = Image.fromarray(pixels)
    zoom = min(LONGEST_SIDE / max(image.size), (MOST_PIXELS / (image.width * image.height)) ** 0.5, MOST_ZOOM)
    size = max(round(image.width * zoom), 1), max(round(image.height * zoom), 1)
    image.resize(size, Image.Resampling.LANCZOS).save(file := BytesIO(), "PNG")
    prompt = Template(Path(__file__).with_name("prompt.txt").read_text("utf-8")).substitute(
        doubts=json.dumps([doubt[:LONGEST_DOUBT] for doubt in doubts[:MOST_DOUBTS]], ensure_ascii=False, indent=0),
        schema=json.dumps(answer_schema(), separators=(",", ":")),
    )
    return Request(file.getvalue(), prompt)


def answer_schema() -> dict[str, Any]:
    """In the subset that strict structured output takes: an object at the root, and every key required."""
    definitions = {name: _strict(each) for name, each in msgspec.json.schema(Answer)["$defs"].items()}
    return {**definitions.pop(Answer.__name__), "$defs": definitions}


def _strict(schema: dict[str, Any]) -> dict[str, Any]:
    kept = {key: value for key, value in schema.items() if key not in _UNSENT}
    if "description" in kept:  # hints files share these tables, and count in pixels
        kept["description"] = kept["description"].replace("pixels", "thousandths")
    if "enum" in kept:
        kept["type"] = "string"
    if "items" in kept:
        kept["items"] = _strict(kept["items"])
    if "properties" in kept:
        kept["properties"] = {name: _strict(each) for name, each in kept["properties"].items()}
        kept["required"] = list(kept["properties"])
    return kept
