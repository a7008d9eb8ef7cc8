"""What the training loop needs to know of a network."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from training.shelves import Share

DATA = Path(os.environ.get("DATA", "outputs/training"))  # `make train` fills it
HAS_BFLOAT = torch.cpu._is_avx512_bf16_supported()  # on other processors it is slow

Example = Sequence[np.ndarray]
Draw = Callable[[Generator], Example]
Losses = Callable[..., dict[str, Tensor]]  # given the network and the parts of a batch


def stacked(examples: Sequence[Example]) -> list[Tensor]:
    return [torch.from_numpy(np.stack(part)) for part in zip(*examples, strict=True)]


@dataclass(frozen=True)
class Recipe:
    network: nn.Module
    drawer: Callable[[Share], Draw]  # of examples, from a share of the figures
    batch: int
    losses: Losses
    export: Callable[[nn.Module, Path], None]
    peak_rates: tuple[float, float]  # of the orthogonalised steps, and of the other parameters
    averaging: float  # share of each step in the saved weights, which are a running mean
    score: Callable[[nn.Module], dict[str, float]] = lambda _: {}  # on figures that are not trained on
    collate: Callable[[list[Example]], Sequence[Any]] = stacked


def quick_float(device: torch.device) -> torch.dtype:
    return torch.bfloat16 if device.type != "cpu" or HAS_BFLOAT else torch.float32


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=quick_float(device) == torch.bfloat16)


def beside(network: nn.Module, batch: Sequence[Tensor]) -> list[Tensor]:
    return [part.to(next(network.parameters()).device) for part in batch]


@torch.no_grad()
def mean_losses(losses: Losses, batches: list[list[Tensor]], network: nn.Module) -> dict[str, float]:
    each = [losses(network.eval(), *beside(network, batch)) for batch in batches]
    return {name: float(np.mean([found[name].item() for found in each])) for name in each[0]}
