"""The series network. Its body sees a panel once; its small head draws one series for each prompt."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from plotlift.stages.series.prompted import channels
from plotlift.stages.series.prompted.channels import LOOK, STROKE

BODY = 32, 48, 64, 96  # channels at a half, a quarter, an eighth and a sixteenth of the resolution
HEAD = 16, 32, 48, 64
MIXED = 64
RAW = 6  # channels of a look that are the cell's own colour
PROMPT = 96
MAPS = 4 * len(channels.FINE_MAPS) + len(channels.COARSE_MAPS)
FAR, SOFTNESS = 8.0, 0.15  # between looks: a distance past which all are equally unlike, and that of a soft minimum


def _doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


class _Residual(nn.Conv2d):
    def __init__(self, width: int, spread: int) -> None:
        super().__init__(width, width, 3, padding=spread, dilation=spread)

    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features).relu()


def _residuals(width: int, depth: int) -> nn.Sequential:
    """From the third on, each looks further."""
    return nn.Sequential(*(_Residual(width, max(number, 1)) for number in range(depth)))


class _UNet(nn.Module):
    """Takes features at half resolution, and gives them at that and each coarser one."""

    def __init__(self, widths: tuple[int, ...], down: tuple[int, ...], up: tuple[int, ...]) -> None:
        super().__init__()
        pairs = list(zip(widths, widths[1:], strict=False))
        self.halve = nn.ModuleList(nn.Conv2d(slim, wide, 3, 2, 1) for slim, wide in pairs)
        self.down = nn.ModuleList(_residuals(*level) for level in zip(widths, down, strict=True))
        self.narrow = nn.ModuleList(nn.Conv2d(wide, slim, 1) for slim, wide in pairs)
        self.up = nn.ModuleList(_residuals(*level) for level in zip(widths, up, strict=False))

    def forward(self, features: Tensor, context: list[Tensor] | None = None) -> list[Tensor]:
        levels = [self.down[0](features)]
        for level, halve in enumerate(self.halve):
            halved = halve(levels[-1])
            levels.append(self.down[level + 1]((halved + context[level] if context else halved).relu()))
        for level in reversed(range(len(self.up))):
            levels[level] = self.up[level](levels[level] + _doubled(self.narrow[level](levels[level + 1])))
        return levels


class Body(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Conv2d(3, BODY[0], 6, 2, 2)
        self.unet = _UNet(BODY, (1, 2, 1, 2), (2, 1, 2))
        self.from_fine, self.from_coarse = nn.Conv2d(BODY[0], MIXED, 1), nn.Conv2d(BODY[1], MIXED, 1)
        self.to_looks = nn.Conv2d(MIXED, LOOK - RAW, 1)
        self.to_shared = nn.Conv2d(BODY[0], len(channels.SHARED_MAPS) + 2, 1)
        self.to_maps = nn.Conv2d(BODY[0], MAPS, 1)
        self.to_context = nn.ModuleList(nn.Conv2d(*pair, 1) for pair in zip(BODY, HEAD, strict=True))

    def forward(self, ink: Tensor) -> tuple[Tensor, ...]:
        """From 1 - RGB / 255: the shared maps' logits, then all that the head takes."""
        levels = self.unet(self.first(ink).relu())
        mixed = functional.leaky_relu(self.from_fine(levels[0]) + _doubled(self.from_coarse(levels[1])), 0.1)
        learned, darkest = self.to_looks(mixed), functional.max_pool2d(ink.contiguous(), 2)
        hue = darkest / (darkest.mean(1, keepdim=True) + 0.05)  # antialiasing pales a thin line, but keeps this
        raw = torch.cat([3 * darkest, 2 * hue], 1).to(learned.dtype).permute(0, 2, 3, 1).contiguous()
        looks = torch.cat([raw, learned.permute(0, 2, 3, 1)], -1).permute(0, 3, 1, 2)
        shared, salience = self.to_shared(levels[0]).split([len(channels.SHARED_MAPS), 2], 1)
        context = (to(level) for to, level in zip(self.to_context, levels, strict=True))
        return shared, looks, salience, self.to_maps(levels[0]), *context


class Prompts(nn.Module):
    """From the cells that show each series, to the look to search for and the series' style."""

    def __init__(self) -> None:
        super().__init__()
        self.encode = nn.Sequential(nn.Linear(2 * LOOK + 2, PROMPT), nn.ReLU(), nn.Linear(PROMPT, PROMPT), nn.ReLU())
        self.to_look, self.to_style = nn.Linear(PROMPT, LOOK), nn.Linear(PROMPT, channels.STYLE)
        self.to_weights = nn.Linear(PROMPT, LOOK)
        self.to_bias = nn.Linear(PROMPT, HEAD[0] + HEAD[1])
        for layer in (self.to_look, self.to_weights, self.to_bias):
            nn.init.zeros_(layer.weight), nn.init.zeros_(layer.bias)

    def forward(self, looks: Tensor, salience: Tensor) -> tuple[Tensor, Tensor]:
        """Both are by prompt, cell and channel. Gives each prompt's code, and its style."""
        shares = salience.softmax(-2)
        stroke, marker = (shares.transpose(-1, -2) @ looks).unbind(-2)
        hidden = self.encode(torch.cat([stroke, marker, (shares * salience).sum(-2) / 4], -1))
        look = torch.cat([stroke[..., :STROKE], marker[..., STROKE:]], -1) + self.to_look(hidden)
        weights = 2 * self.to_weights(hidden).sigmoid()  # a series with no markers should not compare them
        return torch.cat([look, weights, self.to_bias(hidden)], -1), self.to_style(hidden)


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.compare, self.from_lead = nn.Linear(LOOK, HEAD[0]), nn.Linear(2, HEAD[0], bias=False)
        self.metric = nn.Parameter(torch.full((LOOK,), 0.7))
        self.unet = _UNet(HEAD, (0, 1, 1, 2), (1, 1, 1))
        self.to_maps = nn.Conv2d(HEAD[0], MAPS, 1)
        with torch.no_grad():  # half of the channels begin as "alike", which dies away with the difference
            self.compare.weight[: HEAD[0] // 2].abs_().neg_()
            self.compare.bias[: HEAD[0] // 2] = 1.0

    def leads(self, cells: Tensor, codes: Tensor, rivals: Tensor) -> Tensor:
        """How much nearer each cell's look is to a drawn prompt than to its nearest rival, by stroke and by marker."""
        wanted, weights = codes[..., :LOOK], (codes[..., LOOK : 2 * LOOK] * self.metric) ** 2
        is_stroke = (torch.arange(LOOK, device=cells.device) < STROKE).float()
        weights = torch.cat([weights * is_stroke, weights * (1 - is_stroke)], 1)
        wanted = torch.cat([wanted, wanted], 1)
        squares = (
            weights @ (cells * cells) - 2 * (weights * wanted) @ cells + (weights * wanted**2).sum(-1, keepdim=True)
        )
        distances = (squares.relu() + 0.02).sqrt().unflatten(1, (2, -1))
        nearest = -SOFTNESS * (rivals[:, None] @ (-distances.clamp(max=FAR) / SOFTNESS).exp() + 1e-25).log()
        lead = nearest - distances[:, :, : rivals.shape[1]]
        return lead / (0.5 + lead.abs())

    def forward(self, codes: Tensor, rivals: Tensor, looks: Tensor, maps: Tensor, *context: Tensor) -> Tensor:
        """Logits for the first prompts of each picture. `rivals` is by picture, drawn prompt and prompt."""

        def each(features: Tensor) -> Tensor:
            """By picture, drawn prompt, row, column and channel."""
            return features.permute(0, 2, 3, 1)[:, None].expand(-1, rivals.shape[1], -1, -1, -1)

        def stacked(features: Tensor) -> Tensor:
            return features.flatten(0, 1).permute(0, 3, 1, 2)

        with torch.autocast(looks.device.type, enabled=False):
            leads = self.leads(looks.flatten(2).float(), codes, rivals).permute(0, 2, 3, 1)
        own = codes[:, : rivals.shape[1], None, None].to(looks.dtype)
        look, weights, fine_bias, coarse_bias = own.split([LOOK, LOOK, HEAD[0], HEAD[1]], -1)
        lead = self.from_lead(leads).reshape(*leads.shape[:2], *looks.shape[2:], HEAD[0])
        filters = weights[:, :, 0].transpose(-1, -2) * self.compare.weight.T
        first = ((each(looks) - look).abs().flatten(2, 3) @ filters).reshape(lead.shape)
        first = stacked(first + each(context[0]) + (fine_bias + self.compare.bias.to(first.dtype)) + lead).relu()
        deeper = [stacked(each(context[1]) + coarse_bias), *(stacked(each(level)) for level in context[2:])]
        return self.to_maps(self.unet(first, deeper)[0]) + stacked(each(maps))


class SeriesNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body, self.prompts, self.head = Body(), Prompts(), Head()
        for layer in (self.body.to_maps, self.body.to_shared):
            nn.init.constant_(layer.bias, -4.0)  # nearly every pixel is paper

    def forward(self, ink: Tensor, cells: Tensor, rivals: Tensor, rows: int) -> tuple[Tensor, Tensor, Tensor]:
        """For training: the shared maps, the drawn prompts' maps and every prompt's style. Only `rows` are drawn."""
        shared, looks, salience, maps, *context = self.body(ink)
        by_cell = (each.permute(0, 2, 3, 1).flatten(1, 2) for each in (looks, salience))
        at_cells = (each.gather(1, cells.flatten(1)[..., None].expand(-1, -1, each.shape[2])) for each in by_cell)
        at_cells = [each.unflatten(1, cells.shape[1:]).float() for each in at_cells]
        with torch.autocast(ink.device.type, enabled=False):
            codes, styles = self.prompts(*at_cells)
        shared, *features = (
            each[:, :, : rows * each.shape[2] // ink.shape[2]] for each in (shared, looks, maps, *context)
        )
        return shared, self.head(codes, rivals, *features), styles
