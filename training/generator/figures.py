"""From a seed to finished figures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from training.generator import charts, looks, pasting, wear
from training.generator.dice import Dice
from training.generator.kinds import KINDS
from training.generator.programs import PROGRAMS
from training.generator.spec import WHITE, Chart, Drawing
from training.generator.truth import Json, truth

MOST_PIXELS = 900_000  # in the plot areas of one figure
COMPOUND = 0.07  # the share of figures that are lettered charts of several kinds
BATCH = 500  # figures that share one start of each program
ATTEMPTS = 8


@dataclass(frozen=True)
class Figure:
    name: str
    picture: bytes
    suffix: str
    truth: Json
    pdf: bytes | None


@dataclass(frozen=True)
class Plan:
    number: int
    dice: Dice
    program: str
    charts: list[Chart]
    scale: float  # pixels a point


def _plan(number: int, dice: Dice, programs: list[str], kinds: list[str], readings: Sequence[Path]) -> Plan:
    odds = {kind: KINDS[kind].odds for kind in kinds if any(kind in PROGRAMS[name].kinds for name in programs)}
    kind = dice.pick(odds)
    name = dice.pick({name: PROGRAMS[name].odds for name in programs if kind in PROGRAMS[name].kinds})
    program = PROGRAMS[name]
    look = looks.varied(dice, replace(looks.LOOKS[dice.pick(KINDS[kind].looks or program.looks)], **program.limits))
    if dice.chance(COMPOUND) and look.paper == WHITE and not look.plain and not KINDS[kind].looks:
        others = {other: odd for other, odd in odds.items() if other in program.kinds and not KINDS[other].looks}
        parts = charts.lettered(dice, [kind, *(dice.pick(others) for _ in range(dice.whole(1, 5)))], look, readings)
    else:
        parts = [charts.random_chart(dice, kind, look, readings=readings)]
    room = sum(np.prod(panel.size) for chart in parts for panel in chart.panels)
    return Plan(number, dice, name, parts, min(dice.size(1.15, 2.8), (MOST_PIXELS / room / len(parts) ** 0.5) ** 0.5))


def _finish(name: str, plan: Plan, parts: list[Drawing]) -> Figure:
    dice, look = plan.dice, plan.charts[0].look
    margin = dice.size(0.2 if len(parts) == 1 else 0.7, 2.0) * parts[0].text_height
    parts = [pasting.cropped(part, margin) for part in parts]
    drawing = parts[0] if len(parts) == 1 else pasting.pasted(parts, 2 if len(parts) in (2, 4) else 3)
    picture, saving, tags = wear.worn(dice, drawing.pixels, drawing.text_height, look.grey)
    found = truth(plan.charts, drawing, picture.size)
    found |= {"program": plan.program, "renderer": plan.program, "tags": found["tags"] + tags}
    return Figure(name, wear.encoded(picture, saving), ".jpg" if "jpeg" in tags else ".png", found, drawing.pdf)


def generate(
    seed: int,
    numbers: range,
    programs: list[str],
    kinds: list[str],
    with_pdf: bool = False,
    readings: Sequence[Path] = (),
) -> Iterator[Figure]:
    """In no set order. A figure depends on the seed and its number, and not on the others."""
    kinds = [kind for kind in kinds if readings or kind != "replotted"]
    for start in range(0, len(numbers), BATCH):
        waiting = set(numbers[start : start + BATCH])
        for attempt in range(ATTEMPTS):
            plans = [
                _plan(number, Dice(seed, number, attempt), programs, kinds, readings) for number in sorted(waiting)
            ]
            for name in dict.fromkeys(plan.program for plan in plans):
                own = [plan for plan in plans if plan.program == name]
                scales = [plan.scale for plan in own for _ in plan.charts]
                drawings = PROGRAMS[name].draw([chart for plan in own for chart in plan.charts], scales, with_pdf)
                for plan in own:
                    if all(parts := [next(drawings) for _ in plan.charts]):
                        waiting.remove(plan.number)
                        yield _finish(f"g{seed}-{plan.number:06}", plan, parts)
                drawings.close()
        if waiting:
            raise RuntimeError(f"figures {sorted(waiting)} came out incomplete {ATTEMPTS} times; --verbose says how")
