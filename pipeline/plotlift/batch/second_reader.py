"""Which figures of a batch go to the model, and the asking.

This runs in the process that the user started, so the key reaches no worker and no cluster.
"""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from plotlift.assist.reply import Reply, digest_of_pixels, reply_file, stored_replies
from plotlift.assist.request import GRID, make_request
from plotlift.batch.ledger import Written
from plotlift.batch.options import Assistant
from plotlift.batch.stored import stored_pixels
from plotlift.errors import InputError, UsageError
from plotlift.model.picture import Pixels
from plotlift.model.proposal import MEASURED
from plotlift.model.reading import Reading
from plotlift.model.status import reasons
from plotlift.output.folder import OutputFolder
from plotlift.output.record import load_record

if TYPE_CHECKING:
    from plotlift.assist.client import Server

MOST_UNANSWERED = 3  # figures in a row without an answer, after which no more are sent


@dataclass(slots=True)
class AssistCounts:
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


def ask_second_reader(assistant: Assistant, folder: OutputFolder, figures: Sequence[Written]) -> AssistCounts:
    """Keeps a reply with each doubtful figure, the least confident first.

    Those of earlier runs count against the limit, so a rerun is free.
    """
    counts = AssistCounts()
    confidence = dict(_without_reply(assistant.model, folder.path, figures, counts))
    wanted = sorted(confidence, key=confidence.__getitem__)
    room = len(wanted) if assistant.limit is None else max(assistant.limit - counts.kept, 0)
    counts.past_limit = len(wanted[room:])
    if wanted[:room]:
        asyncio.run(_Requests(assistant, folder, counts).ask_about(wanted[:room]))
    return counts


def _without_reply(
    model: str, out: Path, figures: Sequence[Written], counts: AssistCounts
) -> Iterator[tuple[str, float]]:
    """Each with its confidence. A figure that a person has begun to edit is left to them."""
    for written in figures:
        figure = written.figure
        reply = stored_replies(out, [figure], model).get(figure)
        if not (out / figure / "picture.png").is_file() or not (reply or written.status == "review"):
            continue
        record = load_record(out / figure)
        if reply and reply.answered and (record.assisted_by or reply.picture == digest_of_pixels(_pixels(out, figure))):
            counts.kept += 1
            counts.renewed |= set() if record.assisted_by else {figure}
        elif written.status == "review" and not (record.edits or record.is_mended) and _is_measured(record.reading):
            yield figure, record.reading.confidence or 0.0


def _is_measured(reading: Reading) -> bool:
    """Not if every panel holds a kind of mark that a reply cannot be measured for."""
    return not reading.plots or any(all(each.kind in MEASURED for each in plot.series) for plot in reading.plots)


def _pixels(out: Path, figure: str) -> Pixels:
    if (pixels := stored_pixels(out / figure)) is None:
        raise InputError(f"the picture of {figure} is damaged; delete it and run again")
    return pixels


class _Requests:
    def __init__(self, assistant: Assistant, folder: OutputFolder, counts: AssistCounts) -> None:
        self._assistant, self._folder, self._counts = assistant, folder, counts
        self._unanswered = 0  # in a row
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
        blank = Reply(model=self._assistant.model, picture=digest_of_pixels(pixels), size=(GRID, GRID))
        if self._unanswered >= MOST_UNANSWERED:
            return replace(blank, answered=False, problem=f"not sent, since for other figures {self._problem}")
        request = make_request(pixels, reasons(load_record(self._folder.path / figure).reading))
        self._counts.sent += 1
        reply = await server.ask(request, blank)
        self._unanswered, self._problem = (0, "") if reply.answered else (self._unanswered + 1, reply.problem)
        return reply

    def _keep(self, figure: str, reply: Reply) -> None:
        """At once, so that a run which is stopped loses nothing that was paid for."""
        self._folder.replace(f"{figure}/{reply_file(reply.model)}", [msgspec.json.encode(reply), b"\n"])
        counts = self._counts
        counts.renewed.add(figure)
        counts.tokens_in += reply.tokens_in
        counts.tokens_out += reply.tokens_out
        if not reply.answered:
            counts.unanswered += 1
            counts.problem = counts.problem or reply.problem
