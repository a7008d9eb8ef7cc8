"""Which figures of a batch go to the model, and the asking.

This runs in the process that the user started, so the key reaches no worker and no cluster.
"""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np
from PIL import Image

from plotlift.assist.reply import Reply, digest_of_pixels, reply_file, stored_replies
from plotlift.assist.request import make_request
from plotlift.batch.ledger import Written
from plotlift.batch.options import Assistant
from plotlift.errors import UsageError
from plotlift.model.picture import Pixels
from plotlift.model.status import reasons
from plotlift.output.folder import OutputFolder
from plotlift.output.record import load_record

if TYPE_CHECKING:
    from plotlift.assist.client import Server

PATIENCE = 3  # figures in a row without an answer, after which no more are sent


@dataclass(slots=True)
class Tally:
    sent: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    kept: int = 0  # replies of earlier runs
    past_limit: int = 0
    unanswered: int = 0
    problem: str = ""  # with the first of those
    renewed: set[str] = field(default_factory=set)  # figures that must be read again


def require_client() -> None:
    """Says what is missing before anything is read."""
    try:
        from plotlift.assist.client import require_key
    except ModuleNotFoundError as error:
        raise UsageError("--assist needs the openai package: install plotlift with its extra [assist]") from error
    require_key()


def consult(assistant: Assistant, folder: OutputFolder, figures: Sequence[Written]) -> Tally:
    """Keeps a reply with each doubtful figure. Those of earlier runs count against the limit, so a rerun is free."""
    tally = Tally()
    wanted = list(_without_reply(assistant.model, folder.path, figures, tally))
    room = len(wanted) if assistant.limit is None else max(assistant.limit - tally.kept, 0)
    tally.past_limit = len(wanted[room:])
    if wanted[:room]:
        asyncio.run(_Round(assistant, folder, tally).ask_about(wanted[:room]))
    return tally


def _without_reply(model: str, out: Path, figures: Sequence[Written], tally: Tally) -> Iterator[str]:
    """A figure that a person has begun to edit is left to them."""
    for written in figures:
        figure = written.figure
        reply = stored_replies(out, [figure], model).get(figure)
        if "picture.png" not in written.sizes or not (reply or written.status == "review"):
            continue
        record = load_record(out / figure)
        if reply and reply.answered and (record.assisted_by or reply.picture == digest_of_pixels(_pixels(out, figure))):
            tally.kept += 1
            tally.renewed |= set() if record.assisted_by else {figure}
        elif written.status == "review" and not record.edits:
            yield figure


def _pixels(out: Path, figure: str) -> Pixels:
    with Image.open(out / figure / "picture.png") as picture:
        return np.asarray(picture.convert("RGB"))


class _Round:
    def __init__(self, assistant: Assistant, folder: OutputFolder, tally: Tally) -> None:
        self._assistant, self._folder, self._tally = assistant, folder, tally
        self._silences = 0  # in a row
        self._problem = ""  # of the last

    async def ask_about(self, figures: list[str]) -> None:
        from plotlift.assist.client import Server

        server, waiting = Server(self._assistant.seconds), iter(figures)

        async def work() -> None:
            for figure in waiting:
                self._keep(figure, await self._ask(server, figure))

        try:
            await asyncio.gather(*(work() for _ in range(self._assistant.at_once)))
        finally:
            await server.close()

    async def _ask(self, server: "Server", figure: str) -> Reply:
        pixels = _pixels(self._folder.path, figure)
        blank = Reply(model=self._assistant.model, picture=digest_of_pixels(pixels), size=(0, 0))
        if self._silences >= PATIENCE:
            return replace(blank, answered=False, problem=f"not sent, since for other figures {self._problem}")
        request = make_request(pixels, reasons(load_record(self._folder.path / figure).reading))
        self._tally.sent += 1
        reply = await server.ask(request, replace(blank, size=request.size))
        self._silences, self._problem = (0, "") if reply.answered else (self._silences + 1, reply.problem)
        return reply

    def _keep(self, figure: str, reply: Reply) -> None:
        """At once, so that a run which is stopped loses nothing that was paid for."""
        self._folder.replace(f"{figure}/{reply_file(reply.model)}", [msgspec.json.encode(reply), b"\n"])
        tally = self._tally
        tally.renewed.add(figure)
        tally.tokens_in += reply.tokens_in
        tally.tokens_out += reply.tokens_out
        if not reply.answered:
            tally.unanswered += 1
            tally.problem = tally.problem or reply.problem
