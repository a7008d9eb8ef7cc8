"""The box network: a U-Net whose every level also sees the whole of its row and of its column."""

from pathlib import Path

import torch
from torch import Tensor, nn

from plotlift.stages.series.boxes.maps import CELL, ROWS, WIDTH
from training.layers import Residual, down_and_up, layer

WIDTHS = 16, 32, 48, 64, 96  # channels at a half of the resolution, a quarter, and so on
MAPS = WIDTH + 1


class _Cross(nn.Module):
    """A whisker belongs to a box far along its column, and bars share a baseline far along their row."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.column = nn.Sequential(layer(width, width, (1, 3)), nn.Conv2d(width, width, 1))
        self.row = nn.Sequential(layer(width, width, (3, 1)), nn.Conv2d(width, width, 1))

    def forward(self, features: Tensor) -> Tensor:
        return features + self.column(features.mean(2, keepdim=True)) + self.row(features.mean(3, keepdim=True))


class BoxNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        pairs = list(zip(WIDTHS, WIDTHS[1:], strict=False))
        self.first = nn.Sequential(layer(3, WIDTHS[0], (6, 6), CELL), Residual(WIDTHS[0]))
        self.down = nn.ModuleList(
            nn.Sequential(layer(slim, wide, stride=2), Residual(wide), _Cross(wide), Residual(wide, (5, 1)))
            for slim, wide in pairs
        )
        self.narrow = nn.ModuleList(nn.Conv2d(wide, slim, 1) for slim, wide in pairs)
        self.up = nn.ModuleList(
            nn.Sequential(Residual(slim), Residual(slim, (5, 1))) if level else Residual(slim)
            for level, (slim, _) in enumerate(pairs)
        )
        self.to_maps = nn.Conv2d(WIDTHS[0], CELL * MAPS, 1)
        with torch.no_grad():
            self.to_maps.weight.mul_(0.2)
            self.to_maps.bias.copy_(torch.tensor([-9.0] * WIDTH + [3.0]).repeat_interleave(CELL))

    def forward(self, ink: Tensor) -> Tensor:
        """From 1 - RGB / 255 to the maps' logits, with a row for each of the picture's."""
        features = down_and_up(self.first(ink), self.down, self.narrow, self.up)
        with torch.autocast(ink.device.type, enabled=False):
            maps = self.to_maps(features.float())
        return maps.unflatten(1, (MAPS, CELL)).transpose(2, 3).flatten(2, 3)


def export(network: nn.Module, path: Path) -> None:
    torch.onnx.export(
        network.eval(), (torch.zeros(1, 3, ROWS, ROWS),), str(path), input_names=["ink"], output_names=["maps"],
        opset_version=17, dynamo=False, dynamic_axes={"ink": {3: "columns"}},
    )  # fmt: skip
