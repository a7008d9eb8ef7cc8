"""The error-bar network. For each side of each mark it gives the odds of an end at each distance, and of none."""

from pathlib import Path

import torch
from torch import Tensor, nn

from plotlift.stages.series.error_bars.strips import ACROSS, FACTS, PLANES, SHORTEST, WAYS

CHANNELS = PLANES * len(ACROSS) + FACTS
FIRST, WIDTH = 96, 48


class _Step(nn.Conv2d):
    """Along a strip. It sees the opposite strip too, since most error bars are symmetric."""

    def __init__(self, dilation: int) -> None:
        super().__init__(WIDTH, WIDTH, (1, 3), padding=(0, dilation), dilation=(1, dilation))
        self.opposite = nn.Conv2d(WIDTH, WIDTH, 1, bias=False)

    def forward(self, features: Tensor) -> Tensor:
        return features + (super().forward(features) + self.opposite(features).flip(0)).relu()


class _Ends(nn.Module):
    """An end's odds are its own look's, and those of all the stem that leads to it. The last place stands for none."""

    def __init__(self) -> None:
        super().__init__()
        self.to_scores, self.to_none = nn.Conv2d(WIDTH, 2, 1), nn.Linear(2 * WIDTH, 1)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """Also gives what each strip shows at its mark and at its likely end."""
        end, stem = self.to_scores(features).float().unbind(1)
        scores = end + 0.2 * stem.cumsum(-1)
        rows = features.permute(0, 2, 3, 1).float()
        summary = torch.cat([rows[:, :, 2], (scores.softmax(-1)[..., None] * rows).sum(2)], -1)
        return torch.cat([scores, 3 + self.to_none(summary).float()], -1).log_softmax(-1), summary


class ErrorBarNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.look = nn.Sequential(
            nn.Conv2d(CHANNELS, FIRST, (1, 3), padding=(0, 1)), nn.ReLU(), nn.Conv2d(FIRST, WIDTH, 1), nn.ReLU(),
            *map(_Step, (1, 2, 5)),
        )  # fmt: skip
        self.alone, self.together = _Ends(), _Ends()
        self.describe = nn.Sequential(nn.Linear(2 * WIDTH + 2, WIDTH), nn.ReLU())
        self.compare = nn.Sequential(nn.Linear(4 * WIDTH, FIRST), nn.ReLU(), nn.Linear(FIRST, WIDTH))
        self.look_again = nn.Sequential(*map(_Step, (1, 3)))

    def forward(self, strips: Tensor, fellows: Tensor) -> tuple[Tensor, Tensor]:
        """Log probabilities, from each mark alone; and again, knowing what its series and its panel show."""
        features = self.look(strips)
        alone, summary = self.alone(features)
        reach = (alone[..., :-1].exp() * torch.ones_like(alone[..., :-1]).cumsum(-1).log()).sum(-1, keepdim=True)
        own = self.describe(torch.cat([summary, 3 * alone[..., -1:].exp(), reach], -1))
        series = fellows @ own
        company = self.compare(torch.cat([own, series, series.flip(0), own.mean(1, keepdim=True).expand_as(own)], -1))
        return alone, self.together(self.look_again(features + company.transpose(1, 2)[..., None]))[0]


def export(network: nn.Module, path: Path) -> None:
    torch.onnx.export(
        network, (torch.zeros(len(WAYS), CHANNELS, 3, SHORTEST), torch.eye(3)), str(path),
        input_names=["strips", "fellows"], output_names=["alone", "together"], opset_version=17, dynamo=False,
        dynamic_axes={"strips": {2: "marks", 3: "rows"}, "fellows": {0: "marks", 1: "marks"}},
    )  # fmt: skip
