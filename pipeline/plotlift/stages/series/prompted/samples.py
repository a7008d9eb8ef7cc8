"""The legend's samples as the series network is shown them."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plotlift.arrays.planes import greatest
from plotlift.model.geometry import Box
from plotlift.model.legend import Entry
from plotlift.model.picture import Pixels
from plotlift.model.scene import Scene
from plotlift.stages.series.prompted.channels import SAMPLE_PATCH
from plotlift.stages.series.prompted.prompts import cut_sample

STROKE = Box(18, 11, 46, 13)  # in a patch
GREY, SAME_COLOUR = 30, 50  # levels: between the channels of a colour that is none, and between two colours
OTHER_FORM = 0.12  # share of two samples' ink that only one has
MOSTLY_ALIKE = 0.6  # of the pairs of samples that name only colours
MOST_CROSSED = 48  # no plot tells more series apart, and each costs a drawing against all the others
GREY_INK = 0.07  # share of the data's ink below which no series is drawn in a grey sample's own colour


@dataclass(frozen=True, eq=False)
class Sample:
    entry: Entry
    patch: Pixels  # dark on light
    box: Box  # in the patch

    @property
    def colour(self) -> NDArray[np.floating]:
        pixels = self.patch[self.box.slices].reshape(-1, 3)
        return np.asarray(np.median(pixels[self._cover()[self.box.slices].ravel() >= 0.8], axis=0))

    def differs_from(self, other: "Sample") -> bool:
        """In dash or marker, whatever their colours."""
        one, two = (np.sort(each._cover().sum(0)) for each in (self, other))
        return bool(np.abs(one / one.sum() - two / two.sum()).sum() > OTHER_FORM)

    def painted(self, colour: ArrayLike) -> Pixels:
        return _painted(self._cover(), colour)

    def _cover(self) -> NDArray[np.floating]:
        depth, cover = greatest(255.0 - self.patch[self.box.slices]), np.zeros(self.patch.shape[:2])
        cover[self.box.slices] = (depth - depth.min()) / np.ptp(depth) if np.ptp(depth) else 1
        return cover


def samples_of(scene: Scene, zoom: float, negative: bool) -> list[Sample]:
    """A name that is only coloured gets a stroke of its colour."""
    samples = []
    for entry in scene.entries:
        if entry.sample:
            patch, box = cut_sample(scene.picture.pixels, entry.sample, zoom)
            samples.append(Sample(entry, 255 - patch if negative else patch, box))
        else:
            cover = np.zeros(SAMPLE_PATCH[::-1])
            cover[STROKE.slices] = 1
            colour = np.abs(np.subtract(255 * negative, entry.text_colour))
            samples.append(Sample(entry, _painted(cover, colour), STROKE.grown(1)))
    return samples


def crossed(samples: list[Sample], data_colours: Pixels) -> list[Sample]:
    """Every colour in every form, where grey samples differ in dash or marker and nothing is drawn in their grey."""

    def is_form(colour: NDArray[np.floating]) -> bool:
        is_like = greatest(np.abs(data_colours - colour)) < SAME_COLOUR
        return bool(np.ptp(colour) < GREY and is_like.sum() < GREY_INK * len(is_like))

    forms = [sample for sample in samples if is_form(sample.colour)]
    tints = [sample for sample in samples if sample not in forms]
    if len(tints) * len(forms) > MOST_CROSSED or not any(np.ptp(tint.colour) > GREY for tint in tints):
        return []
    if not any(one.differs_from(other) for one, other in combinations(forms, 2)):
        return []
    if np.mean([not one.differs_from(other) for one, other in combinations(tints, 2)] or [True]) < MOSTLY_ALIKE:
        return []
    return [
        Sample(replace(form.entry, name=f"{tint.entry.name}, {form.entry.name}"), form.painted(tint.colour), form.box)
        for tint in tints
        for form in forms
    ]


def _painted(cover: NDArray[np.floating], colour: ArrayLike) -> Pixels:
    return np.asarray(255 - cover[..., None] * np.subtract(255, colour), np.uint8)
