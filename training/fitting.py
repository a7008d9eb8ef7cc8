"""The training loop and the command line that all networks share."""

import argparse
import copy
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from training import gpu
from training.recipe import Losses, Recipe, quick_float
from training.shelves import Share

SAVE_EVERY = 100  # seconds
WARM_UP = 60  # steps


class Orthogonal(torch.optim.Optimizer):
    """Muon for convolutions: momentum, made near orthogonal by Newton-Schulz steps."""

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                if "momentum" not in self.state[weight]:
                    self.state[weight]["momentum"] = torch.zeros_like(weight)
                momentum = self.state[weight]["momentum"].lerp_(weight.grad, 0.08)
                update = weight.grad.lerp(momentum, 0.92).reshape(len(weight), -1)
                update = (update / (update.norm() + 1e-9)).to(quick_float(weight.device))
                for _ in range(5):
                    gram = update @ update.T
                    update = torch.addmm(update, gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), update, beta=3.4445)
                weight.sub_(group["lr"] * update.view(weight.shape).float().add(weight, alpha=0.03))


class Learner:
    """What changes from step to step is kept in tensors, so that a step can be replayed as a graph."""

    def __init__(self, recipe: Recipe, losses: Losses, device: torch.device) -> None:
        self.recipe, self.losses, self.network = recipe, losses, recipe.network.to(device)
        self.average, self.sums = copy.deepcopy(self.network), dict[str, torch.Tensor]()
        *self.rates, self.averaging = (torch.zeros((), device=device) for _ in range(3))
        wide = [p for p in self.network.parameters() if p.ndim == 4 and p.shape[-1] > 1]
        rest = [p for p in self.network.parameters() if p.ndim < 4 or p.shape[-1] == 1]
        self.optimisers = (
            Orthogonal(wide, {"lr": self.rates[0]}),
            torch.optim.Adam(rest, self.rates[1], (0.9, 0.98), fused=True, capturable=device.type == "cuda"),
        )
        pairs = zip(self.average.state_dict().values(), self.network.state_dict().values(), strict=True)
        self.pairs = [(mean, now) for mean, now in pairs if mean.is_floating_point()]

    def set_pace(self, steps: int, share: float) -> None:
        for rate, peak in zip(self.rates, self.recipe.peak_rates, strict=True):
            rate.fill_(min(steps / WARM_UP, 1) * share * peak)
        self.averaging.fill_(max(self.recipe.averaging, 4 / (steps + 3)))

    def step(self, batch: Sequence[Any]) -> None:
        losses = self.losses(self.network, *batch)
        self.network.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), 3.0)
        for weight in self.network.parameters():
            weight.grad.nan_to_num_(0, 0, 0)  # one bad batch shows in the printed losses, and spoils no weights
        for optimiser in self.optimisers:
            optimiser.step()
        for mean, now in self.pairs:
            mean.lerp_(now, self.averaging)
        for name, loss in losses.items():
            self.sums.setdefault(name, torch.zeros_like(loss)).add_(loss.detach())

    def take_mean_losses(self, steps: int) -> dict[str, float]:
        means = {name: total.item() / steps for name, total in self.sums.items()}
        for total in self.sums.values():
            total.zero_()
        return means


def _prepared(recipe: Recipe, options: argparse.Namespace, seed: list[int]) -> tuple[Learner, Callable[[], None]]:
    """With a function that takes one step on a fresh batch."""
    if options.gpu:
        feed = gpu.Feed(recipe, seed, options.gpu, options.batch, options.batch // options.showings)
        learner = Learner(recipe, torch.compile(recipe.losses, dynamic=False), torch.device("cuda"))
        replay = gpu.graphed(learner.step, feed())
        learner.take_mean_losses(1)
        return learner, lambda: replay(feed())
    learner, draw = Learner(recipe, recipe.losses, torch.device("cpu")), recipe.drawer(Share())
    rng = np.random.default_rng(seed)
    return learner, lambda: learner.step(recipe.collate([draw(rng) for _ in range(options.batch)]))


def fit(recipe: Recipe, options: argparse.Namespace) -> None:
    """Goes on from the checkpoint if it exists. The ONNX files are written beside it."""
    checkpoint, end, examples = options.checkpoint, time.monotonic() + 60 * options.minutes, 0
    if checkpoint.exists():
        stored = torch.load(checkpoint)
        recipe.network.load_state_dict(stored["weights"])
        examples = stored["examples"]
    saved = copy.deepcopy(recipe.network)
    learner, take_step = _prepared(recipe, options, [options.seed, examples])
    began, steps = time.monotonic(), 0
    while (now := time.monotonic()) < end:
        pause, before = min(now + SAVE_EVERY, end), steps
        while now < pause:
            steps += 1
            learner.set_pace(steps, float(np.interp(now, (began, end), (options.rate, options.last_rate))))
            take_step()
            now = time.monotonic()
        examples += (steps - before) * options.batch
        saved.load_state_dict(learner.average.state_dict())
        torch.save({"weights": saved.state_dict(), "examples": examples}, checkpoint.with_suffix(".part"))
        checkpoint.with_suffix(".part").replace(checkpoint)
        losses, scores = learner.take_mean_losses(steps - before), recipe.score(learner.average)
        print(f"{(now - began) / 60:.1f} min, {examples:,} examples:", _listed(losses), "| valid:", _listed(scores))
    recipe.export(saved, checkpoint.with_suffix(".onnx"))


def _listed(figures: dict[str, float]) -> str:
    return " ".join(f"{name} {value:.3f}" for name, value in figures.items())


def main(description: str | None, recipe_for: Callable[[], Recipe]) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("checkpoint", type=Path, help="a .pt file; if it exists, the training goes on from it")
    parser.add_argument("--minutes", type=float, default=90)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rate", type=float, default=1, help="share of the peak learning rate to begin with")
    parser.add_argument("--last-rate", type=float, default=0.01, help="and to end with")
    parser.add_argument("--batch", type=int, help="examples in a step")
    parser.add_argument("--gpu", type=int, metavar="N", help="train on a GPU, while N processes draw examples")
    parser.add_argument("--showings", type=int, default=2, help="of each example, on a GPU")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    torch.manual_seed(options.seed)
    torch.set_flush_denormal(True)
    recipe = recipe_for()
    options.batch = options.batch or recipe.batch
    fit(recipe, options)
