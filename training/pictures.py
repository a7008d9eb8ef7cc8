"""Pictures with their truth, taken through the stages before the series."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import TypeVar

from plotlift.model.axes import Panel
from plotlift.model.hints import Hints
from plotlift.model.scene import Scene
from plotlift.stages.axes import find_panels, straighten
from plotlift.stages.legend import read_keys
from plotlift.stages.load import load
from plotlift.stages.series import scenes_of
from plotlift.stages.text import open_engine, read_text

Found = TypeVar("Found")
Finder = Callable[[dict, Scene, Panel | None], Iterable[Found]]  # given the truth, a plot area and its second y axis


def find_in_pictures(benches: Iterable[Path], find: Finder[Found]) -> dict[str, list[Found]]:
    """By figure, for each picture in these folders. A figure may have several."""
    truths = {path.stem: path for bench in benches for path in bench.rglob("*.json")}
    images = sorted(path for bench in benches for kind in ("*.png", "*.jpg") for path in bench.rglob(kind))
    with Pool() as pool:
        found = pool.starmap(partial(_find_in, find), [(image, truths[image.stem]) for image in images], 1)
    figures: dict[str, list[Found]] = {}
    for image, own in zip(images, found, strict=True):
        figures.setdefault(image.stem, []).extend(own)
    return figures


def _find_in(find: Finder[Found], image: Path, truth_file: Path) -> list[Found]:
    truth = json.loads(truth_file.read_bytes())
    return [each for scene, twin in _scenes(image) for each in find(truth, scene, twin)]


def _scenes(image: Path) -> Iterator[tuple[Scene, Panel | None]]:
    engine = open_engine()
    picture, _ = straighten(next(load(image.read_bytes())))
    text = read_text(picture, engine)
    panels = find_panels(picture, text, Hints(), engine)
    return scenes_of(picture, text, panels, read_keys(picture, text, panels, engine), Hints())
