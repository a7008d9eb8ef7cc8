"""What the networks are built of."""

from torch import Tensor, nn
from torch.nn import functional


def layer(
    inputs: int, outputs: int, kernel: tuple[int, int] = (3, 3), stride: int | tuple[int, int] = 1, spread: int = 1
) -> nn.Sequential:
    """`spread` parts the kernel's columns."""
    padding = (kernel[0] - 1) // 2, spread * (kernel[1] - 1) // 2
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, (1, spread), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, width: int, kernel: tuple[int, int] = (3, 3), spread: int = 1) -> None:
        super().__init__()
        self.layer = layer(width, width, kernel, spread=spread)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.layer(features)


def down_and_up(features: Tensor, down: nn.ModuleList, narrow: nn.ModuleList, up: nn.ModuleList) -> Tensor:
    """A U-Net's pass. `narrow` and `up` are listed from the finest level that it comes back to."""
    levels = [features]
    for halve in down:
        levels.append(halve(levels[-1]))
    features = levels.pop()
    for slim, mix in zip(narrow[::-1], up[::-1], strict=True):
        features = mix(levels.pop() + functional.interpolate(slim(features), scale_factor=2.0))
    return features
