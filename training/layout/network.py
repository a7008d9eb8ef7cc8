"""The layout network."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from plotlift.stages.layout.channels import CELL, MAPS
from training.layers import Residual, down_and_up, layer

STEM = 16  # channels at half the resolution
LEVELS = (48, (1,)), (64, (1, 1)), (96, (1, 2)), (96, (1, 2, 4))  # channels and dilations, from a quarter down


class LayoutNetwork(nn.Module):
    """A U-Net whose lowest level sees a whole panel."""

    def __init__(self) -> None:
        super().__init__()
        widths = [STEM, *(width for width, _ in LEVELS)]
        self.stem = layer(3, STEM, (4, 4), 2)
        self.down = nn.ModuleList(
            nn.Sequential(layer(before, width, stride=2), *(_Dilated(width, spread) for spread in spreads))
            for before, (width, spreads) in zip(widths, LEVELS, strict=False)
        )
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in zip(widths[1:], widths[2:], strict=False))
        self.up = nn.ModuleList(Residual(width) for width in widths[1:-1])
        self.to_maps = nn.Conv2d(widths[1], (4 // CELL) ** 2 * len(MAPS), 1)
        nn.init.constant_(self.to_maps.bias, -4.0)  # nearly every cell is blank

    def forward(self, ink: Tensor) -> Tensor:
        """Logits for each cell, from 1 - RGB / 255."""
        features = down_and_up(self.stem(ink), self.down, self.narrow, self.up)
        return functional.pixel_shuffle(self.to_maps(features).float(), 4 // CELL)


class _Dilated(Residual):
    def __init__(self, width: int, spread: int) -> None:
        super().__init__(width)
        self.layer[0] = nn.Conv2d(width, width, 3, padding=spread, dilation=spread, bias=False)


def export(network: nn.Module, path: Path) -> None:
    torch.onnx.export(
        nn.Sequential(network, nn.Sigmoid()).eval(), (torch.zeros(1, 3, 64, 64),), str(path), input_names=["ink"],
        dynamic_axes={"ink": {2: "rows", 3: "columns"}}, opset_version=13, dynamo=False,
    )  # fmt: skip
