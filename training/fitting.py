"""The training loop and the command line that all networks share."""

import argparse
import copy
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

SAVE_EVERY = 250  # steps
WARM_UP = 60  # steps


@dataclass(frozen=True)
class Recipe:
    network: nn.Module
    losses: Callable[[Generator, int], dict[str, Tensor]]  # of a fresh batch, given the steps so far
    export: Callable[[nn.Module, Path], None]
    peak_rates: tuple[float, float]  # of the orthogonalised steps, and of the other parameters
    averaging: float  # share of each step in the saved weights, which are a running mean


class Orthogonal(torch.optim.Optimizer):
    """Muon for convolutions: momentum, made near orthogonal by Newton-Schulz steps."""

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 0.08)
                update = weight.grad.lerp(momentum, 0.92).reshape(len(weight), -1)
                update = update / (update.norm() + 1e-9)
                for _ in range(5):
                    gram = update @ update.T
                    update = 3.4445 * update + (-4.775 * gram + 2.0315 * gram @ gram) @ update
                weight.mul_(1 - 0.03 * group["lr"]).sub_(update.view(weight.shape), alpha=group["lr"])


def fit(recipe: Recipe, out: Path, minutes: float, seed: int, rate: float) -> None:
    rng, network = np.random.default_rng(seed), recipe.network
    average = copy.deepcopy(network)
    wide = [p for p in network.parameters() if p.ndim == 4 and p.shape[-1] > 1]
    rest = [p for p in network.parameters() if p.ndim < 4 or p.shape[-1] == 1]
    optimisers = Orthogonal(wide, {"lr": 0}), torch.optim.Adam(rest, betas=(0.9, 0.98))

    def save() -> None:
        torch.save(average.state_dict(), out.with_suffix(".pt"))
        recipe.export(average, out)

    began, step, history = time.monotonic(), 0, []
    while (progress := (time.monotonic() - began) / 60 / minutes) < 1:
        step += 1
        losses = recipe.losses(rng, step)
        network.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 3.0)
        for optimiser, peak in zip(optimisers, recipe.peak_rates, strict=True):
            optimiser.param_groups[0]["lr"] = rate * peak * min(step / WARM_UP, 1.01 - progress)
            optimiser.step()
        for mean, now in zip(average.state_dict().values(), network.state_dict().values(), strict=True):
            if mean.is_floating_point():
                mean.lerp_(now, max(recipe.averaging, 4 / (step + 3)))
        history.append({name: loss.item() for name, loss in losses.items()})
        if step % SAVE_EVERY == 0:
            means = {name: np.mean([h[name] for h in history if name in h]) for name in history[0]}
            print(step, f"{progress:.0%}", *(f"{name} {mean:.3f}" for name, mean in means.items()), flush=True)
            history.clear()
            save()
    save()


def main(description: str | None, recipe_for: Callable[[bool], Recipe]) -> None:
    """`recipe_for` is told whether the training starts from nothing."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("out", type=Path)
    parser.add_argument("--minutes", type=float, default=90)
    parser.add_argument("--start", type=Path, help="the .pt file of an earlier run, to go on from")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rate", type=float, default=1, help="share of the peak learning rate to begin with")
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    torch.set_flush_denormal(True)
    recipe = recipe_for(options.start is None)
    if options.start:
        recipe.network.load_state_dict(torch.load(options.start))
    fit(recipe, options.out, options.minutes, options.seed, options.rate)
