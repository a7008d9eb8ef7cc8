"""A model's reply as it is kept with its figure, and the hints that it gives."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from plotlift.assist.request import Answer
from plotlift.errors import InputError
from plotlift.model.picture import Pixels
from plotlift.model.proposal import StatedAxis, StatedPanel

FORMAT = 1
MOST_SERIES, MOST_POINTS = 500, 20_000  # in one reply; a model that repeats itself must not use up a file's time
REPLY_FILES = "reply-*.json"


class ReplyError(InputError):
    """The reply gives no hints."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Reply:
    format: int = FORMAT
    model: str
    picture: str  # a digest of the pixels of `picture.png`; for any others the reply does not hold
    size: tuple[int, int]  # the picture's width and height in the units of the reply's positions
    answered: bool = True  # False where the server gave nothing: the next run asks again
    problem: str = ""
    text: str = ""
    tokens_in: int = 0
    tokens_out: int = 0


def digest_of_pixels(pixels: Pixels) -> str:
    return hashlib.sha256(repr(pixels.shape).encode() + pixels.tobytes()).hexdigest()[:32]


def reply_file(model: str) -> str:
    """A model's name may hold slashes and colons, and two may differ only there."""
    plain = re.sub(r"[^a-z0-9.]+", "-", model.lower().rsplit("/", 1)[-1])[:40]
    return REPLY_FILES.replace("*", f"{plain}-{hashlib.sha256(model.encode()).hexdigest()[:6]}")


def stored_replies(out: Path, figures: Iterable[str], model: str) -> dict[str, Reply]:
    """By figure. A damaged file is none: its figure is asked about again."""
    replies = {}
    for figure in figures:
        path = out / figure / reply_file(model)
        try:
            replies[figure] = reply = msgspec.json.decode(path.read_bytes(), type=Reply)
        except (OSError, ValueError, RecursionError):
            continue
        if reply.format > FORMAT:
            raise InputError(f"{path} has format {reply.format}, from a newer plotlift; this one reads up to {FORMAT}")
    return replies


def panels_of(reply: Reply, size: tuple[int, int]) -> tuple[StatedPanel, ...]:
    """The stated panels, for a picture of this size. Nothing else of a reply is ever acted on."""
    if reply.problem:
        raise ReplyError(reply.problem)
    text = reply.text.rpartition("</think>")[2]
    start, end = text.find("{"), text.rfind("}")  # without structured output, models add a code fence
    try:
        panels = msgspec.json.decode(text[start : end + 1], type=Answer).panel
    except msgspec.ValidationError as error:
        raise ReplyError(f"the reply does not follow the schema ({str(error)[:150]})") from None
    except (ValueError, RecursionError):
        raise ReplyError("the reply is not JSON") from None
    if not panels:
        raise ReplyError("the model sees no chart")
    series = [each for panel in panels for each in panel.series]
    if len(series) > MOST_SERIES or sum(len(each.points) for each in series) > MOST_POINTS:
        raise ReplyError(f"the reply has more than {MOST_SERIES} series or {MOST_POINTS} points")
    return tuple(_resized(panel, size[0] / max(reply.size[0], 1), size[1] / max(reply.size[1], 1)) for panel in panels)


def _resized(panel: StatedPanel, across: float, down: float) -> StatedPanel:
    def times(numbers: tuple[float, ...], factors: tuple[float, ...] = (across, down) * 2) -> tuple[float, ...]:
        return tuple(number * factor for number, factor in zip(numbers, factors, strict=False))

    def axis(stated: StatedAxis, factor: float) -> StatedAxis:
        return replace(stated, ticks=tuple(replace(tick, pixel=tick.pixel * factor) for tick in stated.ticks))

    x, y = 1 if panel.x.ticks else across, 1 if panel.y.ticks else down  # without ticks, points are pixels
    series = []
    for each in panel.series:
        ends = x if panel.is_sideways(each) else y
        series.append(replace(each, points=tuple(times(point, (x, y, *[ends] * 4)) for point in each.points)))
    return replace(
        panel,
        box=times(panel.box),
        x=axis(panel.x, across),
        y=axis(panel.y, down),
        legends=tuple(map(times, panel.legends)),
        series=tuple(series),
        notes=tuple(replace(note, ends=times(note.ends)) for note in panel.notes),
    )
