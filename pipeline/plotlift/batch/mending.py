"""A figure's reading with what people have said of it. What they mended is read again only when they ask."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from msgspec import structs

from plotlift.assist.replay import read_assisted
from plotlift.assist.reply import Reply
from plotlift.hints import HintsFile, apply_edits, hints_for
from plotlift.hints.compare import contradictions, is_alike
from plotlift.hints.gather import STALE_EDITS, digest_of, is_stale
from plotlift.hints.targets import REACH
from plotlift.model.doubt import Doubt
from plotlift.model.hints import Hints
from plotlift.model.picture import Picture
from plotlift.model.reading import Reading
from plotlift.output.record import Record, Unedited

DIFFERS = Doubt("read again, it differs from the reading that was mended")


def read_mended(
    blank: Record,
    picture: Picture,
    read: Callable[[Hints], Reading],
    typed: Sequence[HintsFile],
    edits: HintsFile,
    reply: Reply | None = None,
    earlier: Record | None = None,
) -> Record:
    """`blank` with a new reading. `typed` are the hints files, and `earlier` what the same edits once gave."""
    names, stale = {blank.label, blank.figure}, is_stale(edits, blank.sha256)
    own = HintsFile() if stale else edits
    hints = hints_for([*typed, _up_to(own, 0)], names, blank.sha256)
    bare = replace(hints, edits=(), doubts=())
    reading, model, outcome = read_assisted(read, picture, bare, reply)
    if len(hints_for(typed, names, blank.sha256).ticks) > 1:  # these set a scale alone, and no one may have looked
        reading = apply_edits(reading, Hints(doubts=contradictions(reading, read(replace(bare, ticks=())))))
    start = apply_edits(reading, replace(hints, doubts=hints.doubts + ((STALE_EDITS,) if stale else ())))
    reading = apply_edits(start, Hints(edits=own.edit))
    if earlier and (
        DIFFERS in earlier.reading.doubts or not is_alike(earlier.reading, reading, REACH * reading.text_height)
    ):
        start = apply_edits(start, Hints(doubts=(DIFFERS,)))
        reading = apply_edits(start, Hints(edits=own.edit))
    return replace(
        blank,
        reading=reading,
        edits=digest_of(edits),
        typed_edits=_digest_of_typed(typed, blank.sha256),
        unedited=Unedited(start, digest_of(_up_to(own, 0))) if own.edit else None,
        assisted_by=model,
        assist=outcome,
    )


def with_edits(record: Record, edits: HintsFile) -> Record | None:
    """The record under this `edits.toml`, without reading the picture. None where more than `[[edit]]`s differ."""
    if digest_of(edits) == record.edits:
        return record
    if is_stale(edits, record.sha256) or STALE_EDITS in record.reading.doubts:
        return None
    for start in filter(None, (Unedited(record.reading, record.edits), record.unedited)):
        for count in range(len(edits.edit), -1, -1):
            first = _up_to(edits, count)
            if start.edits in (digest_of(first), digest_of(_unbound(first))):
                reading = apply_edits(start.reading, Hints(edits=edits.edit[count:]))
                unedited = (record.unedited or start) if edits.edit else None
                return replace(record, reading=reading, edits=digest_of(edits), unedited=unedited)
    return None


def still_mended(record: Record, typed: Sequence[HintsFile], edits: HintsFile, sha256: str) -> Record | None:
    """The stored record with any further edits, if a person has mended it and it needs no new reading."""
    digest = _digest_of_typed(typed, sha256)
    if record.typed_edits is None and _holds(record, hints_for(typed, (), sha256)):
        record = replace(record, typed_edits=digest)
    if (record.sha256, record.typed_edits) != (sha256, digest) or record.reading.status == "failed":
        return None
    edited = with_edits(record, edits)
    return edited if edited and edited.is_mended else None


def _holds(record: Record, hints: Hints) -> bool:
    """Whether the edits are in the reading already: made again, they change nothing."""
    again = apply_edits(record.reading, Hints(edits=hints.edits))
    return again.plots == record.reading.plots and again.status in ("review", record.reading.status)


def _digest_of_typed(typed: Sequence[HintsFile], sha256: str) -> str:
    return "".join(digest_of(_unbound(file)) for file in typed if file.edit and not is_stale(file, sha256))


def _unbound(file: HintsFile) -> HintsFile:
    return structs.replace(file, source_sha256="")


def _up_to(file: HintsFile, count: int) -> HintsFile:
    """With all its hints, and only the first of its edits."""
    return structs.replace(file, edit=file.edit[:count])
