"""What `plotlift digitize` says when it has run."""

import os
import shlex
from pathlib import Path
from subprocess import list2cmdline
from typing import TYPE_CHECKING, get_args

import click

from plotlift.cli.messages import count, echo

if TYPE_CHECKING:
    from plotlift.batch.inputs import Found
    from plotlift.batch.run import Summary
    from plotlift.batch.second_reader import AssistCounts

SHOWN = 3  # names in a list


def print_summary(summary: "Summary", found: "Found", out: Path) -> None:
    from plotlift.model.reading import Status

    statuses = ", ".join(f"{summary.statuses[status]} {status}" for status in get_args(Status))
    echo(f"{count(summary.statuses.total(), 'figure')} from {count(len(found.inputs), 'file')}: {statuses}")
    for failure in summary.failures:
        echo(f"  failed: {failure}")
    if more := summary.statuses["failed"] - len(summary.failures):
        echo(f"  and {more} more in figures.csv")
    for setback in summary.setbacks:
        echo(f"  failed this time, so its earlier result stays: {setback}")
    for name in summary.unmet:
        echo(f"hints: figure: no figure is called {name!r}, so its hints were not used; see figures.csv")
    if summary.assist:
        _print_assist(summary.assist)
    if summary.unchanged:
        echo(f"{count(summary.unchanged, 'file')} unchanged since the last run")
    if summary.mended:
        echo(f"{count(summary.mended, 'mended figure')} kept; new hints, options or releases reach them with --force")
    print_skipped(found)
    if summary.left_out:
        echo(f"{count(summary.left_out, 'file')} of earlier runs not given now: kept, but not in the tables")
    for note in summary.notes:
        echo(note)
    echo(f"Tables and report.html are in {(shown := click.format_filename(out))}")
    if summary.statuses["review"]:
        quoted = list2cmdline([shown]) if os.name == "nt" else shlex.quote(shown)
        echo(f"To look at the doubtful ones: plotlift review {quoted}")


def print_skipped(found: "Found") -> None:
    if found.passed_over:
        echo(f"{count(found.passed_over, 'other file')} passed over: {_some(found.examples, found.passed_over)}")
    if hidden := len(found.hidden):
        echo(f"{count(hidden, 'hidden folder')} not entered: {_some(found.hidden, hidden)}")
    for name in found.unused_hints:
        echo(f"hints: {name} matches no input; NAME.hints.toml goes beside NAME.png, spelled in the same case")


def _some(names: list[str], total: int) -> str:
    return ", ".join([*names[:SHOWN], *(["..."] if total > SHOWN else [])])


def _print_assist(counts: "AssistCounts") -> None:
    tokens = f"{counts.tokens_in + counts.tokens_out} tokens ({counts.tokens_in} in, {counts.tokens_out} out)"
    echo(f"assist: {count(counts.sent, 'figure')} sent, {tokens}")
    if counts.kept:
        echo(f"  {count(counts.kept, 'figure')} answered in earlier runs")
    if counts.unanswered:
        echo(f"  {count(counts.unanswered, 'figure')} without an answer: {counts.problem}")
    if counts.past_limit:
        echo(f"  {count(counts.past_limit, 'figure')} not sent, past --assist-limit")
