"""Train the error-bar network: make train MODEL=error_bars. It learns from the same figures as the series network."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from training.error_bars.examples import Example, draw_example
from training.error_bars.network import ErrorBarNetwork, export
from training.fitting import QUICK_FLOAT, Recipe, main
from training.series.panels import Panel, figures_in, load_panels, transposed
from training.series.train import DATA

BATCH = 4  # panels
PEAK_RATES = 0.006, 0.002
AVERAGING = 0.005
REAL, BARRED = 0.35, 0.33  # shares of the examples: from published figures, and with error bars of their own
PAINTED = 0.36  # of the others
TRANSPOSED, ACROSS = 0.1, 0.12  # of the panels, since few error bars lie across; and of the looks for what is not there
BLUR, NEAR = 0.55, 1.5  # pixels: of a target, and within which an end is found
VALID_EXAMPLES = 400

Shelves = tuple[list[Panel], list[Panel]]  # the panels without error bars, and those with them


def shelves_of(folder: Path) -> Shelves:
    shelves: Shelves = [], []
    for panel in (panel for figure in figures_in(folder) for panel in load_panels(figure)):
        if all(series.kind != "boxes" for series in panel.series):
            shelves[any(len(series.stems) for series in panel.series)].append(panel)
    return shelves


def random_example(rng: Generator, shelves: Shelves, painted: float = PAINTED) -> Example:
    while True:
        shelf = shelves[int(rng.random() < BARRED)]
        panel = shelf[rng.integers(len(shelf))]
        panel = transposed(panel) if rng.random() < TRANSPOSED else panel
        stems = np.vstack([series.stems for series in panel.series])
        ways = np.abs(stems[:, 2:] - stems[:, :2]).argmin(1)
        is_turned = bool(rng.choice(ways)) if len(ways) else False
        if example := draw_example(
            rng, panel, is_turned != (rng.random() < ACROSS), not len(stems) and rng.random() < painted
        ):
            return example


def _answers(network: nn.Module, example: Example) -> tuple[Tensor, Tensor]:
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.bfloat16 == QUICK_FLOAT):
        strips = torch.from_numpy(example.strips).contiguous(memory_format=torch.channels_last)
        return network(strips, torch.from_numpy(example.fellows))


def _targets(example: Example) -> Tensor:
    reaches = torch.from_numpy(example.reaches).float()[..., None]
    bell = (-(((torch.arange(example.strips.shape[3]) - reaches.nan_to_num()) / BLUR) ** 2) / 2).softmax(-1)
    return torch.cat([bell * ~reaches.isnan(), reaches.isnan()], -1)


def losses(network: nn.Module, examples: list[Example]) -> dict[str, Tensor]:
    each = [
        torch.stack([-(answer * _targets(example)).sum(-1).mean() for answer in _answers(network, example)])
        for example in examples
    ]
    alone, together = torch.stack(each).mean(0)
    return {"alone": alone / 2, "together": together}


@torch.no_grad()
def shares_right(network: nn.Module, examples: list[Example]) -> dict[str, float]:
    found, invented = [], []
    for example in examples:
        odds = _answers(network, example)[1].exp().numpy()
        reaches = np.where(odds[..., -1] < 0.5, odds[..., :-1].argmax(-1), np.nan)
        is_drawn = ~np.isnan(example.reaches)
        found += (np.abs(reaches - example.reaches) < NEAR)[is_drawn].tolist()
        invented += (~np.isnan(reaches))[~is_drawn].tolist()
    return {"found": float(np.mean(found)), "invented": float(np.mean(invented))}


def recipe(_is_new: bool) -> Recipe:
    network, rng = ErrorBarNetwork().to(memory_format=torch.channels_last), np.random.default_rng(0)
    held_out = shelves_of(DATA / "valid")
    valid = [random_example(rng, held_out, painted=0) for _ in range(VALID_EXAMPLES)]
    sources = shelves_of(DATA / "generated"), shelves_of(DATA / "train")

    def batch_losses(rng: Generator, _step: int) -> dict[str, Tensor]:
        return losses(network, [random_example(rng, sources[int(rng.random() < REAL)]) for _ in range(BATCH)])

    return Recipe(network, batch_losses, export, PEAK_RATES, AVERAGING, lambda network: shares_right(network, valid))


if __name__ == "__main__":
    main(__doc__, recipe)
