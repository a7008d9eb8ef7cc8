"""Reads a figure with a kept reply as hints. No server is involved."""

import logging
from collections.abc import Callable
from dataclasses import replace

from plotlift.assist.reply import Reply, ReplyError, digest_of_pixels, panels_of
from plotlift.model.hints import Hints
from plotlift.model.picture import Picture
from plotlift.model.reading import Reading

USED = "used"
OUTDONE = "our own reading is better verified"

log = logging.getLogger(__name__)


def read_assisted(
    read: Callable[[Hints], Reading], picture: Picture, hints: Hints, reply: Reply | None
) -> tuple[Reading, str, str]:
    """The reading, the model that was asked, and what became of its reply."""
    if reply is None or reply.picture != digest_of_pixels(picture.pixels):
        return read(hints), "", ""
    height, width = picture.pixels.shape[:2]
    try:
        panels = panels_of(reply, (width, height))
        reading = read(replace(hints, panels=panels + hints.panels))  # a person's hints come last, and so prevail
        return reading, reply.model, USED if reading.proposed else f"not used: {OUTDONE}"
    except ReplyError as error:
        why = str(error)
    except Exception as error:  # whatever a reply holds, it must not cost the figure its own reading
        log.debug("unexpected error", exc_info=error)
        why = f"a fault in plotlift stopped the measuring of the reply ({type(error).__name__})"
    return read(hints), reply.model, f"not used: {why}"
