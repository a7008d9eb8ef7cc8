"""The training loop and the command line that all networks share."""

import argparse
import copy
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

SAVE_EVERY = 500  # steps
WARM_UP = 60  # steps
QUICK_FLOAT = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32  # elsewhere it is slow


@dataclass(frozen=True)
class Recipe:
    network: nn.Module
    losses: Callable[[Generator, int], dict[str, Tensor]]  # of a fresh batch, given the steps so far
    export: Callable[[nn.Module, Path], None]
    peak_rates: tuple[float, float]  # of the orthogonalised steps, and of the other parameters
    averaging: float  # share of each step in the saved weights, which are a running mean
    score: Callable[[nn.Module], dict[str, float]] = lambda _: {}  # on figures that are not trained on


@dataclass(frozen=True)
class Schedule:
    """The learning rate runs straight from `rate` to `last_rate`, both shares of the peak."""

    minutes: float
    rate: float
    last_rate: float


class Orthogonal(torch.optim.Optimizer):
    """Muon for convolutions: momentum, made near orthogonal by Newton-Schulz steps."""

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 0.08)
                update = weight.grad.lerp(momentum, 0.92).reshape(len(weight), -1)
                update = (update / (update.norm() + 1e-9)).to(QUICK_FLOAT)
                for _ in range(5):
                    gram = update @ update.T
                    update = 3.4445 * update + (-4.775 * gram + 2.0315 * gram @ gram) @ update
                weight.mul_(1 - 0.03 * group["lr"]).sub_(update.float().view(weight.shape), alpha=group["lr"])


def fit(recipe: Recipe, checkpoint: Path, schedule: Schedule, seed: int) -> None:
    """Goes on from the checkpoint if it exists. The ONNX files are written beside it."""
    network = recipe.network
    stored = (
        torch.load(checkpoint) if checkpoint.exists() else {"weights": network.state_dict(), "steps": 0, "hours": 0}
    )
    network.load_state_dict(stored["weights"])
    rng, average = np.random.default_rng([seed, stored["steps"]]), copy.deepcopy(network)
    wide = [p for p in network.parameters() if p.ndim == 4 and p.shape[-1] > 1]
    rest = [p for p in network.parameters() if p.ndim < 4 or p.shape[-1] == 1]
    optimisers = Orthogonal(wide, {"lr": 0}), torch.optim.Adam(rest, betas=(0.9, 0.98), fused=True)
    pairs = zip(average.state_dict().values(), network.state_dict().values(), strict=True)
    pairs = [(mean, now) for mean, now in pairs if mean.is_floating_point()]

    def save() -> None:
        steps, hours = stored["steps"] + step, stored["hours"] + time.process_time() / 3600
        torch.save({"weights": average.state_dict(), "steps": steps, "hours": hours}, checkpoint.with_suffix(".part"))
        checkpoint.with_suffix(".part").replace(checkpoint)
        means = {name: np.mean([h[name] for h in history if name in h]) for name in history[0]}
        print(f"step {steps}, {hours:.2f} core-hours:", _listed(means), "| valid:", _listed(recipe.score(average)))
        recipe.export(average, checkpoint.with_suffix(".onnx"))
        history.clear()

    began, step, history = time.monotonic(), 0, []
    while (progress := (time.monotonic() - began) / 60 / schedule.minutes) < 1:
        step += 1
        losses = recipe.losses(rng, step)
        network.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 3.0, error_if_nonfinite=True)
        rate = min(step / WARM_UP, 1) * np.interp(progress, (0, 1), (schedule.rate, schedule.last_rate))
        for optimiser, peak in zip(optimisers, recipe.peak_rates, strict=True):
            optimiser.param_groups[0]["lr"] = float(rate * peak)
            optimiser.step()
        for mean, now in pairs:
            mean.lerp_(now, max(recipe.averaging, 4 / (step + 3)))
        history.append({name: loss.item() for name, loss in losses.items()})
        if step % SAVE_EVERY == 0:
            save()
    if history:
        save()


@torch.no_grad()
def mean_losses(
    losses: Callable[[nn.Module, list], dict[str, Tensor]], batches: list[list], network: nn.Module
) -> dict[str, float]:
    each = [losses(network.eval(), examples) for examples in batches]
    return {name: float(np.mean([found[name] for found in each])) for name in each[0]}


def _listed(figures: dict[str, float]) -> str:
    return " ".join(f"{name} {value:.3f}" for name, value in figures.items())


def main(description: str | None, recipe_for: Callable[[bool], Recipe]) -> None:
    """`recipe_for` is told whether the training starts from nothing."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("checkpoint", type=Path, help="a .pt file; if it exists, the training goes on from it")
    parser.add_argument("--minutes", type=float, default=90)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rate", type=float, default=1, help="share of the peak learning rate to begin with")
    parser.add_argument("--last-rate", type=float, default=0.01, help="and to end with")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    torch.manual_seed(options.seed)
    torch.set_flush_denormal(True)
    schedule = Schedule(options.minutes, options.rate, options.last_rate)
    fit(recipe_for(not options.checkpoint.exists()), options.checkpoint, schedule, options.seed)
