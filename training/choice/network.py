"""The choosing network. Each candidate is told of every other, twice over, before it is judged."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

WIDTH, PAIR_WIDTH, HEADS, ROUNDS = 64, 32, 4, 2
DROPOUT = 0.2
ABSENT = -30.0  # added to what a padding candidate would say


class Ramps(nn.Module):
    """Each measure as ramps between its quantiles. So no unit matters, and no outlier weighs more than the rest."""

    def __init__(self, rows: np.ndarray, count: int) -> None:
        super().__init__()
        ramps = []
        for column, values in enumerate(rows.T):
            knots = np.unique(np.quantile(values, np.linspace(0.005, 0.995, count + 1), method="nearest"))
            knots = knots if len(knots) > 1 else np.unique([values.min(), values.max()])
            ramps += [(column, low, high - low) for low, high in zip(knots, knots[1:], strict=False)]
        self.columns, self.starts, self.lengths = map(torch.tensor, zip(*ramps, strict=True))

    def forward(self, measures: Tensor) -> Tensor:
        return ((measures.index_select(-1, self.columns) - self.starts) / self.lengths).clamp(0, 1) - 0.5


class Judge(nn.Module):
    def __init__(self, measures: int, pair_measures: int) -> None:
        super().__init__()
        self.first = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(measures, WIDTH), nn.SiLU(), nn.Linear(WIDTH, WIDTH))
        self.first_pairs = nn.Linear(pair_measures, PAIR_WIDTH)
        self.to_sides = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * PAIR_WIDTH)) for _ in range(ROUNDS + 1)
        )
        self.mix = nn.ModuleList(nn.Linear(PAIR_WIDTH, PAIR_WIDTH) for _ in range(ROUNDS + 1))
        self.attend = nn.ModuleList(nn.Linear(PAIR_WIDTH, HEADS) for _ in range(ROUNDS))
        self.update = nn.ModuleList(
            nn.Sequential(
                nn.Linear(WIDTH + 2 * PAIR_WIDTH, WIDTH), nn.SiLU(), nn.Dropout(DROPOUT), nn.Linear(WIDTH, WIDTH)
            )
            for _ in range(ROUNDS)
        )
        self.to_worth, self.to_same = nn.Linear(WIDTH, 1), nn.Linear(PAIR_WIDTH, 1)

    def forward(self, own: Tensor, pairs: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """Logits of worth, by panel and candidate; and of being one series, by panel and two candidates."""
        own, pairs, mask = self.first(own), self.first_pairs(pairs), ABSENT * (1 - present[:, None, :, None])
        for level in range(ROUNDS):
            pairs = self._told(level, own, pairs)
            shares = (self.attend[level](pairs) + mask).softmax(2).repeat(1, 1, 1, PAIR_WIDTH // HEADS)
            own = own + self.update[level](torch.cat([own, (shares * pairs).sum(2), (pairs + mask).amax(2)], -1))
        same = self.to_same(self._told(ROUNDS, own, pairs))[..., 0]
        return self.to_worth(own)[..., 0], (same + same.transpose(1, 2)) / 2

    def _told(self, level: int, own: Tensor, pairs: Tensor) -> Tensor:
        one, other = self.to_sides[level](own).split(PAIR_WIDTH, -1)
        return pairs + self.mix[level](functional.silu(pairs + one[:, :, None] + other[:, None]))


class Jury(nn.Module):
    """The mean of several judges, from the evidence on one panel."""

    def __init__(self, ramps: Sequence[Ramps], judges: Sequence[Judge]) -> None:
        super().__init__()
        self.ramps, self.judges = nn.ModuleList(ramps), nn.ModuleList(judges)

    def forward(self, own: Tensor, pairs: Tensor) -> tuple[Tensor, ...]:
        shown = self.ramps[0](own)[None], self.ramps[1](pairs)[None], torch.ones_like(own[None, :, 0])
        said = zip(*(judge(*shown) for judge in self.judges), strict=True)
        return tuple(torch.cat(each).sigmoid().mean(0) for each in said)

    def export(self, own: Tensor, pairs: Tensor, path: Path) -> None:
        sizes = {"own": {0: "candidates"}, "pairs": {0: "candidates", 1: "candidates"}}
        torch.onnx.export(
            self.eval(),
            (own, pairs),
            str(path),
            input_names=list(sizes),
            dynamic_axes=sizes,
            opset_version=17,
            dynamo=False,
        )
