"""The series network as ONNX: its body, the part that turns cells into prompts, and its head."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from plotlift.stages.series.prompted import channels
from training.series.network import HEAD, LOOK, SeriesNetwork

FEATURES = "looks", "maps", "context1", "context2", "context3", "context4"
SIDES = {2: "rows", 3: "columns"}


class _Prompts(nn.Module):
    def __init__(self, network: SeriesNetwork) -> None:
        super().__init__()
        self.prompts = network.prompts

    def forward(self, cells: Tensor, looks: Tensor, salience: Tensor) -> tuple[Tensor, Tensor]:
        return self.prompts(*(each[0].flatten(1)[:, cells].permute(1, 2, 0) for each in (looks, salience)))


class _Head(nn.Module):
    """`Head` for one prompt, laid out as ONNX Runtime is quickest. It gives probabilities, the fine ones by pixel."""

    def __init__(self, network: SeriesNetwork) -> None:
        super().__init__()
        self.head = network.head

    def forward(
        self, codes: Tensor, rivals: Tensor, looks: Tensor, maps: Tensor, *context: Tensor
    ) -> tuple[Tensor, ...]:
        head, fine = self.head, 4 * len(channels.FINE_MAPS)
        look, weights, fine_bias, coarse_bias = codes[:, 0, :, None, None].split([LOOK, LOOK, *HEAD[:2]], 1)
        leads = head.leads(looks.flatten(2), codes, rivals)[:, :, 0]
        filters = head.compare.weight * weights[0, :, 0].T
        first = filters @ (looks - look).abs().flatten(2) + head.from_lead.weight @ leads
        first = first.reshape(context[0].shape) + context[0] + (fine_bias + head.compare.bias[:, None, None])
        drawn = head.to_maps(head.unet(first.relu(), [context[1] + coarse_bias, *context[2:]])[0])
        odds = (drawn + maps).sigmoid()
        return functional.pixel_shuffle(odds[:, :fine], 2), odds[:, fine:]


@torch.no_grad()
def export(network: SeriesNetwork, path: Path) -> None:
    def save(part: str, module: nn.Module, inputs: dict[str, Tensor], outputs: list[str], sizes: dict) -> None:
        torch.onnx.export(
            module, tuple(inputs.values()), str(path.with_stem(f"{path.stem}-{part}")), input_names=list(inputs),
            output_names=outputs, dynamic_axes=sizes, opset_version=17, dynamo=False,
        )  # fmt: skip

    ink = torch.zeros(1, 3, 64, 96)
    save("body", network.body, {"ink": ink}, ["shared", "looks", "salience", *FEATURES[1:]], {"ink": SIDES})
    _, looks, salience, *rest = network.body(ink)
    inputs = {"cells": torch.zeros(2, channels.PROMPT_CELLS, dtype=torch.long), "looks": looks, "salience": salience}
    sizes = {"cells": {0: "prompts"}, "looks": SIDES, "salience": SIDES}
    save("prompts", _Prompts(network), inputs, ["codes", "styles"], sizes)
    codes = _Prompts(network)(*inputs.values())[0][None]
    inputs = {"codes": codes, "rivals": torch.zeros(1, 1, 2), **dict(zip(FEATURES, [looks, *rest], strict=True))}
    sizes = {name: {axis: f"{name} {side}" for axis, side in SIDES.items()} for name in FEATURES}
    save(
        "head", _Head(network), inputs, ["fine", "coarse"], sizes | {"codes": {1: "prompts"}, "rivals": {2: "prompts"}}
    )
