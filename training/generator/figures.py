"""From a seed to finished figures."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from training.generator import wear
from training.generator.charts import random_chart
from training.generator.dice import Dice
from training.generator.kinds import KINDS
from training.generator.looks import LOOKS
from training.generator.programs import PROGRAMS
from training.generator.truth import Json, View, truth

MOST_PIXELS = 900_000  # in the plot areas of one figure


@dataclass(frozen=True)
class Figure:
    name: str
    picture: bytes
    suffix: str
    truth: Json
    pdf: bytes | None


def generate(
    seed: int, numbers: range, programs: list[str], kinds: list[str], with_pdf: bool = False
) -> Iterator[Figure]:
    for number in numbers:
        dice = Dice(seed, number)
        name = dice.pick({name: PROGRAMS[name].odds for name in programs})
        program, kind = PROGRAMS[name], dice.pick({kind: KINDS[kind].odds for kind in kinds})
        chart = random_chart(dice, kind, LOOKS[dice.pick(program.looks)], program.sides, program.grids)
        room = sum(np.prod(panel.size) for panel in chart.panels)
        scale = min(dice.size(1.15, 2.8), (MOST_PIXELS / room) ** 0.5)
        (drawing,) = program.draw([chart], [scale], with_pdf)
        left, top, right, bottom = wear.ink_box(dice, drawing)
        picture, saving, tags = wear.worn(
            dice, drawing.pixels[top:bottom, left:right], drawing.text_height, chart.look.grey
        )
        view = View((left, top), np.divide(picture.size, (right - left, bottom - top)), picture.size)
        found = truth(chart, drawing, view)
        found |= {"program": name, "renderer": name, "tags": found["tags"] + tags}
        suffix = ".jpg" if "jpeg" in tags else ".png"
        yield Figure(f"g{seed}-{number:06}", wear.encoded(picture, saving), suffix, found, drawing.pdf)
