"""A small U-Net. It works at half resolution and unfolds its maps to full resolution at the end."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from plotlift.stages.series.pixels import channels
from training.layers import layer

WIDTHS = (32, 48, 64, 96)  # at a half, a quarter, an eighth and a sixteenth of the resolution
TRAIT_WIDTH = 64


def _doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.layer = layer(width, width)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.layer(features)


class InkNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        a, b, c, d = WIDTHS
        self.down = nn.ModuleList(
            [
                nn.Sequential(layer(3, a, (6, 6), 2), _Residual(a)),
                nn.Sequential(layer(a, b, stride=2), _Residual(b), _Residual(b)),
                nn.Sequential(layer(b, c, stride=2), _Residual(c)),
                nn.Sequential(layer(c, d, stride=2), _Residual(d), _Residual(d)),
            ]
        )
        self.narrow = nn.ModuleList(nn.Conv2d(wide, slim, 1) for slim, wide in ((a, b), (b, c), (c, d)))
        self.up = nn.ModuleList(
            nn.Sequential(*(_Residual(width) for _ in range(depth))) for width, depth in ((a, 2), (b, 1), (c, 2))
        )
        self.to_maps = nn.Conv2d(a, 4 * len(channels.MAPS), 1)
        nn.init.constant_(self.to_maps.bias, -4.0)  # nearly every pixel is paper
        self.from_fine, self.from_coarse = nn.Conv2d(a, TRAIT_WIDTH, 1), nn.Conv2d(b, TRAIT_WIDTH, 1)
        self.to_traits = nn.Conv2d(TRAIT_WIDTH, channels.TRAITS, 1)

    def features(self, ink: Tensor) -> tuple[Tensor, Tensor]:
        """At half and at quarter resolution, from 1 - RGB / 255."""
        levels = []
        for block in self.down:
            ink = block(ink)
            levels.append(ink)
        for level in (2, 1, 0):
            levels[level] = self.up[level](levels[level] + _doubled(self.narrow[level](levels[level + 1])))
        return levels[0], levels[1]

    def traits_at(self, fine: Tensor, coarse: Tensor, places: tuple[Tensor, ...]) -> Tensor:
        """The traits that `forward` gives, at a few places only: this is much cheaper to train."""
        example, row, column = places
        near, far = fine[example, :, row, column], coarse[example, :, row // 2, column // 2]
        mixed = self.from_fine(near.T[None, ..., None]) + self.from_coarse(far.T[None, ..., None])
        return self.to_traits(functional.leaky_relu(mixed, 0.1))[0, ..., 0].T

    def forward(self, ink: Tensor) -> tuple[Tensor, Tensor]:
        fine, coarse = self.features(ink)
        mixed = self.from_fine(fine) + _doubled(self.from_coarse(coarse))
        return torch.sigmoid(self.to_maps(fine)), self.to_traits(functional.leaky_relu(mixed, 0.1))
