"""Train the legend network and save it as ONNX: make train MODEL=legends."""

from collections import deque
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from plotlift.stages.legend import channels
from training.fitting import Recipe, main
from training.layers import layer
from training.legends.charts import draw_example

WIDTHS = (16, 32, 48, 64)  # at a half, a quarter, an eighth and a sixteenth of the resolution
BATCH, FRESH, KEPT = 8, 3, 1500  # examples: of one step, newly drawn for it, and held for reuse
PEAK_RATES = 0.012, 0.004
AVERAGING = 0.015
MAP_WEIGHTS = {"text": 1.5, "sample": 6, "extent": 3, "link": 6, "wrap": 6, "title": 1}
STRESS = 4.0  # the cells of a tiny patch count so much more than blank ones; those of a long one, less so


class LegendNetwork(nn.Module):
    """A U-Net that looks further across than down, as entries are long."""

    def __init__(self) -> None:
        super().__init__()
        a, b, c, d = WIDTHS
        self.steps = nn.ModuleList(
            [
                nn.Sequential(layer(3, a, (4, 4), 2), layer(a, b, stride=2)),
                layer(b, c, stride=2),
                layer(c, d, stride=2),
            ]
        )
        self.down = nn.ModuleList(
            nn.ModuleList(layer(width, width, spread=spread) for spread in spreads)
            for width, spreads in ((b, [1]), (c, [1, 1]), (d, [1, 2]))
        )
        self.narrow = nn.ModuleList([nn.Conv2d(c, b, 1), nn.Conv2d(d, c, 1)])
        self.up = nn.ModuleList([layer(b, b), layer(c, c)])
        self.to_maps = nn.Conv2d(b, 4 * len(channels.MAPS), 1)
        nn.init.constant_(self.to_maps.bias, -4.0)  # nearly every cell is blank

    def forward(self, ink: Tensor) -> Tensor:
        """Logits for each cell, from 1 - RGB / 255."""
        levels = []
        for step, layers in zip(self.steps, self.down, strict=True):
            ink = step(ink)
            for each in layers:
                ink = ink + each(ink)
            levels.append(ink)
        for level in (1, 0):
            ink = levels[level] + functional.interpolate(self.narrow[level](ink), scale_factor=2.0)
            ink = ink + self.up[level](ink)
        return functional.pixel_shuffle(self.to_maps(ink), 2)


def _batch(rng: Generator, kept: deque) -> tuple[Tensor, Tensor]:
    """Drawing costs as much as learning, so each example serves a few times, in other colours."""
    kept.extend((pixels, maps.astype(np.float16)) for pixels, maps in (draw_example(rng) for _ in range(FRESH)))
    chosen = [kept[i] for i in (*range(-FRESH, 0), *rng.integers(len(kept), size=BATCH - FRESH))]
    pixels = np.stack([pixels[..., rng.permutation(3)] for pixels, _ in chosen])
    contrast = torch.from_numpy(rng.uniform(0.75, 1.1, (BATCH, 1, 1, 1)).astype(np.float32))
    ink = (1 - torch.from_numpy(pixels).permute(0, 3, 1, 2) / 255) * contrast
    return ink.contiguous(memory_format=torch.channels_last), torch.from_numpy(np.stack([m for _, m in chosen])).float()


def _stress(maps: Tensor) -> Tensor:
    """A small swatch must matter as much as a long line, and so must its edges."""
    planes = maps.flatten(0, 2).numpy()
    width = cv2.blur(planes, (11, 1))
    near = cv2.dilate(planes * np.clip(1.1 - 1.3 * cv2.dilate(width, np.ones((1, 7))), 0.1, 1), np.ones((3, 3)))
    return torch.from_numpy(1 + STRESS * near + 0.5 * planes).view(maps.shape)


def _export(network: nn.Module, path: Path) -> None:
    torch.onnx.export(
        nn.Sequential(network, nn.Sigmoid()).eval(), (torch.zeros(1, 3, 64, 64),), str(path), input_names=["ink"],
        dynamic_axes={"ink": {2: "rows", 3: "columns"}}, opset_version=13, dynamo=False,
    )  # fmt: skip


def recipe(_is_new: bool) -> Recipe:
    network = LegendNetwork().to(memory_format=torch.channels_last)
    kept: deque = deque(maxlen=KEPT)

    def losses(rng: Generator, _step: int) -> dict[str, Tensor]:
        ink, maps = _batch(rng, kept)
        each = functional.binary_cross_entropy_with_logits(network(ink), maps, _stress(maps), reduction="none")
        return {name: MAP_WEIGHTS[name] * loss for name, loss in zip(channels.MAPS, each.mean((0, 2, 3)), strict=True)}

    return Recipe(network, losses, _export, PEAK_RATES, AVERAGING)


if __name__ == "__main__":
    main(__doc__, recipe)
