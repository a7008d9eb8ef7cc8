"""The second reader, for results in memory."""

import warnings
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from plotlift.api.results import Result, read_job
from plotlift.assist.reply import stored_replies
from plotlift.batch.job import Job, Reader
from plotlift.batch.ledger import Written
from plotlift.batch.options import Assistant
from plotlift.batch.second_reader import ask_second_reader, require_client
from plotlift.errors import UsageError
from plotlift.output.files import figure_files
from plotlift.output.folder import OutputFolder


def assistant_for(model: object, limit: object) -> Assistant | None:
    if model is None and limit is None:
        return None
    if not (isinstance(model, str) and model.strip() and model.isprintable()):
        raise UsageError(f"assist: expected the name of a vision model, not {model!r:.60}")
    if not (limit is None or (isinstance(limit, int) and limit >= 0)):
        raise UsageError(f"assist_limit: expected a number of figures, not {limit!r:.60}")
    require_client()
    return Assistant(model.strip(), limit)


def with_replies(
    assistant: Assistant, jobs: Iterable[Job], results: list[list[Result]], read: Reader
) -> list[list[Result]]:
    """Each job's results, read again where the model was asked about one of them."""
    doubtful = [result for each in results for result in each if result.record.reading.status == "review"]
    with TemporaryDirectory() as name, OutputFolder(Path(name)) as folder, ThreadPoolExecutor(1) as thread:
        written = []
        for result in doubtful:
            folder.save(files := figure_files(result.record, result.pixels()))
            written.append(Written.of(files, ""))
        # A notebook already runs an event loop in this thread.
        counts = thread.submit(ask_second_reader, assistant, folder, written).result()
        replies = stored_replies(folder.path, counts.renewed, assistant.model)
    if counts.unanswered:
        warnings.warn(f"{assistant.model} left figures unanswered: {counts.problem}", stacklevel=3)
    return [
        list(read_job(replace(job, replies=replies), read)) if any(r.record.figure in replies for r in each) else each
        for job, each in zip(jobs, results, strict=True)
    ]
