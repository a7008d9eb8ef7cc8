"""Figures whose words have known roles: generated charts, and corpus figures with model-labelled roles."""

import json
import lzma
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from plotlift.model.geometry import Box
from plotlift.model.hints import Hints
from plotlift.model.text import Word
from plotlift.stages.axes import find_axes
from plotlift.stages.axes.roles import CAPTIONS, ROLES
from plotlift.stages.axes.roles.evidence import nearest_areas
from plotlift.stages.axes.roles.layout import Frame, Layout, frames_of, free_words, make_layout
from plotlift.stages.load import load
from plotlift.stages.text import open_engine, read_text
from plotlift.stages.text.words import digit_height

LABELS = Path(__file__).with_name("labels.jsonl.xz")
ANY_CHARTS = 250  # single charts are so alike that after these only rare ones are taken
RARE_TAGS = {"multi-panel", "twin-y", "direct-labels"}
BY_SIDE = {"bottom": "across", "left": "up", "right": "second"}
BY_ROLE = {
    "title": "title", "panel_letter": "letter", "legend_entry": "entry", "curve_name": "name", "value_label": "value",
}  # fmt: skip


@dataclass(frozen=True, slots=True, eq=False)
class Example:
    name: str
    layout: Layout
    roles: NDArray[np.intp]  # by word and plot area, an index into ROLES


def generated_examples(folder: Path) -> Iterator[Example]:
    for number, path in enumerate(sorted(folder.glob("*.json"))):
        truth = json.loads(path.read_bytes())
        if number < ANY_CHARTS or RARE_TAGS.intersection(truth["tags"]):
            yield _generated_example(path, truth)


def _generated_example(path: Path, truth: dict) -> Example:
    pixels = np.asarray(Image.open(next(path.parent.glob(f"{path.stem}.[pj][np]g"))).convert("RGB"))
    areas = [Box(*panel["area"]) for panel in truth["panels"]]
    distinct = list(dict.fromkeys(areas))
    ticks = [word for word in truth["words"] if word["role"] in ("tick", "multiplier") and word["owner"].get("side")]
    frames = [_frame(area, [tick for tick in ticks if areas[tick["owner"]["panel"]] == area]) for area in distinct]
    others = [word for word in truth["words"] if word not in ticks and word["text"]]
    layout = make_layout(pixels, [_word(word, pixels) for word in others], frames, truth["text_height"])
    roles = np.zeros((len(layout.words), len(frames)), np.intp)
    for row, word, nearest in zip(roles, layout.words, nearest_areas(layout), strict=True):
        source = min(others, key=lambda other: Box(*other["box"]).distance_to(word.box.centre))
        role = (
            BY_SIDE.get(source["owner"].get("side")) if source["role"] == "axis_label" else BY_ROLE.get(source["role"])
        )
        owner = distinct.index(areas[source["owner"]["panel"]]) if role in ROLES[CAPTIONS] else nearest
        row[owner] = ROLES.index(role or "none")
    _lend_labels(frames, roles)
    return Example(path.stem, layout, roles)


def _frame(area: Box, ticks: list[dict]) -> Frame:
    sides = {tick["owner"]["side"] for tick in ticks}
    outer = reduce(Box.union, (Box(*tick["box"]) for tick in ticks), area)
    return Frame(area, outer, ("bottom" in sides, "left" in sides, "right" in sides))


def _word(word: dict, pixels: NDArray[np.uint8]) -> Word:
    box = Box(*word["box"])
    patch = pixels[box.slices].reshape(-1, 3)
    colour = tuple(patch[patch.sum(axis=1).argmin()].tolist()) if patch.size else (0, 0, 0)
    height = digit_height(word["text"], box.width if abs(word["angle"]) > 45 else box.height)
    return Word(word["text"], box, height, word["angle"], colour=colour)


def _lend_labels(frames: list[Frame], roles: NDArray[np.intp]) -> None:
    """The generator gives a shared axis label only to the panel that it is printed by."""
    for way, role in enumerate(("across", "up")):
        starts = np.array([(frame.box.left, frame.box.top)[way] for frame in frames])
        for word, owner in np.argwhere(roles == ROLES.index(role)):
            borrowers = ~np.array([frame.labelled[way] for frame in frames]) & (np.abs(starts - starts[owner]) < 3)
            roles[word, borrowers] = ROLES.index(role)


def corpus_examples(folder: Path) -> Iterator[Example]:
    """Labels give places as shares of the picture's sides, so they hold for any rendering of it."""
    engine = open_engine()
    with lzma.open(LABELS, "rt", encoding="utf-8") as file:
        figures = [json.loads(line) for line in file]
    for figure in figures:
        picture = next(load((folder / f"{figure['name']}.pdf").read_bytes()))
        sheet, panels = find_axes(picture, read_text(picture, engine), Hints(), engine)
        layout = make_layout(picture.pixels, free_words(sheet.words, panels), frames_of(panels), sheet.height)
        yield labelled(figure, layout, picture.pixels.shape[1::-1])


def labelled(figure: dict, layout: Layout, size: tuple[int, int]) -> Example:
    def holders(boxes: list[Box], place: list[float]) -> list[int]:
        """The smallest box around a place, if any."""
        inside = [i for i, box in enumerate(boxes) if box.grown(1).contains(np.multiply(place, size))]
        return sorted(inside, key=lambda i: boxes[i].area)[:1]

    words, areas = [word.box for word in layout.words], [frame.box for frame in layout.frames]
    roles = np.zeros((len(words), len(areas)), np.intp)
    for word in figure["words"]:
        owners = [i for owner in word["areas"] for i in holders(areas, figure["areas"][owner])]
        for i in holders(words, word["at"]):
            roles[i, owners] = ROLES.index(word["role"])
    return Example(figure["name"], layout, roles)
