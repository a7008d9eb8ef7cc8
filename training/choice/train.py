"""Train the network that chooses among candidate series: make train MODEL=choice. Do so whenever a reader changes."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import click
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from plotlift.model.axes import Panel
from plotlift.model.scene import Scene
from plotlift.model.series import Plot
from plotlift.stages.series.bars import read_bars
from plotlift.stages.series.boxes import read_boxes
from plotlift.stages.series.boxes.glyphs import BoxMaps
from plotlift.stages.series.choice import gather_candidates, offers_of
from plotlift.stages.series.choice.selection import LEAST_AWAITED
from plotlift.stages.series.prompted.view import View
from training.choice.examples import Example, judged, load_referee
from training.choice.network import Judge, Jury, Ramps
from training.folds import is_generated
from training.pictures import find_in_pictures

READABLE = 0.3  # a panel with no candidate this good has a wrong scale, which says nothing of its series
EVENNESS = 0.6  # 1 would weigh every figure alike, and 0 every candidate
PUBLISHED = 2.5  # the weight of a published figure, against 1 for a generated one
JUDGES, EPOCHS, BATCH, PEAK_RATE, DECAY = 5, 20, 200, 0.003, 0.1  # a batch counts candidates
RAMPS = 4, 3  # for each measure of a candidate, and of a pair
SAMENESS = 0.5  # the weight of its loss

Figures = dict[str, list[Example]]
Lesson = tuple[Tensor, ...]  # by candidate: evidence, worth and weight; then the same by pair


def examples_of(referee: Path, truth: dict, scene: Scene, twin: Panel | None) -> Iterator[Example]:
    view = View.of(scene)
    bars = None if read_boxes(view, partial(BoxMaps, scene)) else read_bars(scene)
    candidates, drawings = gather_candidates(view, bars or Plot(scene.panel))
    if candidates:
        yield judged(load_referee(referee), truth, scene, twin, offers_of(view, candidates, drawings))


def lessons_of(figures: Figures) -> Iterator[Lesson]:
    """Sameness is taught of pairs of which both are some true series."""
    for figure, examples in figures.items():
        weight = max(sum(len(example.worth) for example in examples), 1) ** -EVENNESS
        weight *= 1 if is_generated(figure) else PUBLISHED
        for example in (example for example in examples if (example.worth > READABLE).any()):
            offers, worth, is_some = example.offers, example.worth, example.worth > LEAST_AWAITED
            are_parts = np.outer(example.is_part, example.is_part) & (offers.overlaps == 0)
            are_same = np.equal.outer(example.owners, example.owners) & ~are_parts
            are_taught = np.outer(is_some, is_some) & ~np.eye(len(worth), dtype=bool)
            own = offers.evidence, np.nan_to_num(worth), weight * ~np.isnan(worth)
            pairs = offers.pairs, are_same, weight * are_taught / is_some.sum()
            yield tuple(torch.tensor(each, dtype=torch.float32) for each in (*own, *pairs))


def _batches(lessons: Sequence[Lesson], rng: Generator) -> Iterator[list[Tensor]]:
    """Panels of like size, padded. Last comes which candidates are there."""
    sizes = np.array([len(lesson[0]) for lesson in lessons])
    order = np.argsort(sizes + rng.uniform(0, 2, len(sizes)))
    groups = np.split(order, np.flatnonzero(np.diff(sizes[order].cumsum() // BATCH)) + 1)
    for group in (groups[i] for i in rng.permutation(len(groups))):
        parts = zip(*((*lessons[i], torch.ones(sizes[i])) for i in group), strict=True)
        yield [_padded(part) for part in parts]


def _padded(arrays: Sequence[Tensor]) -> Tensor:
    whole = torch.zeros(len(arrays), *max(array.shape for array in arrays))
    for place, array in zip(whole, arrays, strict=True):
        place[tuple(map(slice, array.shape))] = array
    return whole


def fit_judge(lessons: Sequence[Lesson], seed: int) -> Judge:
    torch.manual_seed(seed)
    rng, judge = np.random.default_rng(seed), Judge(lessons[0][0].shape[-1], lessons[0][3].shape[-1])
    weights = torch.cat([lesson[2] for lesson in lessons])
    optimiser = torch.optim.AdamW(judge.parameters(), weight_decay=DECAY, fused=True)
    steps = EPOCHS * (len(weights) // BATCH + 1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, PEAK_RATE, total_steps=steps, pct_start=0.1)
    loss_of = partial(functional.binary_cross_entropy_with_logits, reduction="sum")
    for _ in range(EPOCHS):
        for own, worth, weight, pairs, are_same, pair_weight, present in _batches(lessons, rng):
            said, said_same = judge(own, pairs, present)
            loss = loss_of(said, worth, weight) + SAMENESS * loss_of(said_same, are_same, pair_weight)
            optimiser.zero_grad()
            (loss / weights.mean() / BATCH).backward()
            torch.nn.utils.clip_grad_norm_(judge.parameters(), 1)
            optimiser.step()
            schedule.step()
    return judge


def save(figures: Figures, out: Path) -> None:
    torch.set_flush_denormal(True)
    raw = list(lessons_of(figures))
    own, pairs = (
        Ramps(torch.cat([lesson[at].flatten(0, -2) for lesson in raw]).numpy(), count)
        for at, count in zip((0, 3), RAMPS, strict=True)
    )
    lessons = [(own(lesson[0]), *lesson[1:3], pairs(lesson[3]), *lesson[4:]) for lesson in raw]
    print(f"{len(lessons)} panels, with {sum(len(lesson[0]) for lesson in lessons)} candidates")
    jury = Jury((own, pairs), [fit_judge(lessons, seed) for seed in range(JUDGES)])
    jury.export(raw[0][0], raw[0][3], out / "choice.onnx")


@click.command(help=__doc__)
@click.argument("benches", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=click.Path(exists=True, path_type=Path), default="pipeline/plotlift/networks")
@click.option("--referee", type=click.Path(exists=True, path_type=Path), default="../shared/bench/score.py")
def main(benches: tuple[Path, ...], out: Path, referee: Path) -> None:
    save(find_in_pictures(benches, partial(examples_of, referee)), out)


if __name__ == "__main__":
    main()
