"""Train the quick reader and save it as ONNX: make train MODEL=text."""

from collections import deque
from pathlib import Path

import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from plotlift.stages.text import quick
from training.fitting import main
from training.layers import layer
from training.recipe import DATA, Example, Recipe
from training.text.crops import draw_crop

WIDTH = 160  # features of one step
GAP = 6  # steps between sheets: as far as any one layer looks
BATCH, FRESH, KEPT = 32, 14, 5000  # examples: of one step, newly drawn for it, and held for reuse
PEAK_RATES = 0.012, 0.002
AVERAGING = 0.004
PLACING = 0.1  # weight of saying each letter at its own place, which CTC alone leaves free


class Reader(nn.Module):
    """Convolutions fold the rows away, and then look along the line."""

    def __init__(self) -> None:
        super().__init__()
        self.folding = nn.ModuleList(
            [
                layer(1, 24, (4, 4), 2),
                layer(24, 32),
                layer(32, 64, stride=2),
                layer(64, 64),
                layer(64, 96, stride=(2, 1)),
                layer(96, WIDTH, (3, 3), (3, 1)),
            ]
        )
        self.folding[-1][0].padding = 0, 1
        self.along = nn.ModuleList(layer(WIDTH, WIDTH, (1, 5), spread=spread) for spread in (1, 2, 3, 1))
        self.from_whole = nn.Conv2d(WIDTH, WIDTH, 1)  # the font and the height of its capitals
        self.to_letters = nn.Conv2d(WIDTH, len(quick.ALPHABET), 1)

    def forward(self, ink: Tensor, owners: Tensor | None = None) -> Tensor:
        """Logits by step and letter. For sheets side by side, `owners` has a row each, with 1 at its steps."""
        within = None if owners is None else owners.sum(0)

        def parted(features: Tensor) -> Tensor:
            return features if within is None else features * within.repeat_interleave(features.shape[3] // len(within))

        for each in self.folding:
            ink = parted(each(ink))
        whole = ink.mean(3, keepdim=True) if owners is None else ink @ owners.T / owners.sum(1) @ owners
        ink = parted(ink + self.from_whole(whole))
        for each in self.along:
            ink = parted(ink + each(ink))
        return self.to_letters(ink).flatten(2).transpose(1, 2)


def _read_side_by_side(network: Reader, sheets: Tensor, steps: Tensor) -> Tensor:
    """Logits by sheet, step and letter. Most sheets are short, so this is far cheaper than padding each."""
    starts = (steps + GAP).cumsum(0) - steps - GAP
    own = torch.arange(sheets.shape[2] // quick.STRIDE)
    places, within = starts[:, None] + own, own < steps[:, None]
    row = sheets.new_zeros(quick.ROWS, int((steps + GAP).sum()), quick.STRIDE)
    row[:, places[within]] = sheets.unflatten(2, (-1, quick.STRIDE)).transpose(0, 1)[:, within]
    since = torch.arange(row.shape[1]) - starts[:, None]
    logits = network(row.flatten(1)[None, None] / 255, ((since >= 0) & (since < steps[:, None])).float())
    return logits[0, places * within]


def _losses(network: Reader, sheets: Tensor, steps: Tensor, codes: Tensor, places: Tensor) -> dict[str, Tensor]:
    logs = _read_side_by_side(network, sheets, steps).log_softmax(2)
    spelling = functional.ctc_loss(
        logs.transpose(0, 1), codes, steps, (codes > 0).sum(1), reduction="sum", zero_infinity=True
    )
    near = (places[..., None] + torch.arange(-1, 2)).clamp(min=0).minimum(steps[:, None, None] - 1)
    said = logs.flatten(1).gather(1, (near * logs.shape[2] + codes[..., None]).flatten(1)).view(near.shape)
    placing = -(said.amax(2) * (codes > 0)).sum()
    return {"spelling": spelling / len(steps), "placing": PLACING * placing / len(steps)}


def _export(network: nn.Module, path: Path) -> None:
    torch.onnx.export(
        nn.Sequential(network, nn.Softmax(2)).eval(), (torch.zeros(1, 1, quick.ROWS, 64),), str(path),
        input_names=["ink"], dynamic_axes={"ink": {3: "columns"}}, opset_version=13, dynamo=False,
    )  # fmt: skip


def recipe() -> Recipe:
    network, charts = Reader().to(memory_format=torch.channels_last), sorted((DATA / "generated").glob("*.[pj][np]g"))
    kept: deque = deque(maxlen=KEPT)

    def draw(rng: Generator) -> Example:
        if kept and rng.random() > FRESH / BATCH:
            return kept[rng.integers(len(kept))]
        kept.append(draw_crop(rng, charts))
        return kept[-1]

    return Recipe(network, lambda _: draw, BATCH, _losses, _export, PEAK_RATES, AVERAGING)


if __name__ == "__main__":
    main(__doc__, recipe)
