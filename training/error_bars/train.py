"""Train the error-bar network: make train MODEL=error_bars. It learns from the same figures as the series network."""

from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from training.error_bars.examples import Example, draw_example
from training.error_bars.network import ErrorBarNetwork, export
from training.fitting import main
from training.recipe import DATA, Draw, Recipe, mixed_precision
from training.series.panels import Panel, load_panels, transposed
from training.shelves import Share, Shelves

BATCH = 4  # panels
PEAK_RATES = 0.006, 0.002
AVERAGING = 0.005
REAL, BARRED = 0.35, 0.33  # shares of the examples: from published figures, and with error bars of their own
PAINTED = 0.36  # of the others
TRANSPOSED, ACROSS = 0.1, 0.12  # of the panels, since few error bars lie across; and of the looks for what is not there
BLUR, NEAR = 0.55, 1.5  # pixels: of a target, and within which an end is found
VALID_EXAMPLES = 400


def _shelves(part: str, share: Share) -> Shelves[Panel]:
    """The panels without error bars, and those with them."""

    def load(figure: Path) -> list[Panel]:
        return [panel for panel in load_panels(figure) if all(series.kind != "boxes" for series in panel.series)]

    return Shelves(DATA / part, load, lambda panel: any(len(series.stems) for series in panel.series), share)


def drawer(share: Share) -> Draw:
    sources = _shelves("generated", share), _shelves("train", share)
    return lambda rng: random_example(rng, sources[int(rng.random() < REAL)])


def random_example(rng: Generator, shelves: Shelves[Panel], painted: float = PAINTED) -> Example:
    while True:
        panel = shelves.pick(rng, rng.random() < BARRED)
        panel = transposed(panel) if rng.random() < TRANSPOSED else panel
        stems = np.vstack([series.stems for series in panel.series])
        ways = np.abs(stems[:, 2:] - stems[:, :2]).argmin(1)
        is_turned = bool(rng.choice(ways)) if len(ways) else False
        if example := draw_example(
            rng, panel, is_turned != (rng.random() < ACROSS), not len(stems) and rng.random() < painted
        ):
            return example


def _answers(network: nn.Module, example: Example) -> tuple[Tensor, Tensor]:
    with mixed_precision(torch.device("cpu")):
        strips = torch.from_numpy(example.strips).contiguous(memory_format=torch.channels_last)
        return network(strips, torch.from_numpy(example.fellows))


def _targets(example: Example) -> Tensor:
    reaches = torch.from_numpy(example.reaches).float()[..., None]
    bell = (-(((torch.arange(example.strips.shape[3]) - reaches.nan_to_num()) / BLUR) ** 2) / 2).softmax(-1)
    return torch.cat([bell * ~reaches.isnan(), reaches.isnan()], -1)


def losses(network: nn.Module, *examples: Example) -> dict[str, Tensor]:
    each = [
        torch.stack([-(answer * _targets(example)).sum(-1).mean() for answer in _answers(network, example)])
        for example in examples
    ]
    alone, together = torch.stack(each).mean(0)
    return {"alone": alone / 2, "together": together}


@torch.no_grad()
def shares_right(examples: list[Example], network: nn.Module) -> dict[str, float]:
    found, invented = [], []
    for example in examples:
        odds = _answers(network, example)[1].exp().numpy()
        reaches = np.where(odds[..., -1] < 0.5, odds[..., :-1].argmax(-1), np.nan)
        is_drawn = ~np.isnan(example.reaches)
        found += (np.abs(reaches - example.reaches) < NEAR)[is_drawn].tolist()
        invented += (~np.isnan(reaches))[~is_drawn].tolist()
    return {"found": float(np.mean(found)), "invented": float(np.mean(invented))}


def recipe() -> Recipe:
    network, rng = ErrorBarNetwork().to(memory_format=torch.channels_last), np.random.default_rng(0)
    held_out = _shelves("valid", Share()).filled(rng)
    score = partial(shares_right, [random_example(rng, held_out, painted=0) for _ in range(VALID_EXAMPLES)])
    return Recipe(network, drawer, BATCH, losses, export, PEAK_RATES, AVERAGING, score, collate=list)  # sizes differ


if __name__ == "__main__":
    main(__doc__, recipe)
