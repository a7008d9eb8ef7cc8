"""The command line, a module a command. Each imports what it needs when it runs, so that `--help` is quick."""

import signal
from typing import Any

import click

from plotlift import __version__
from plotlift.cli import check, digitize, export, review, schema
from plotlift.errors import PlotliftError

INTERRUPTED = 130  # the shell's exit status for Ctrl-C


class Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as cleanly as on Ctrl-C
        try:
            return super().invoke(context)
        except PlotliftError as error:
            click.echo(f"plotlift: {error}", err=True)
            context.exit(error.exit_status)
        except KeyboardInterrupt:
            click.echo("plotlift: stopped; what was finished is kept", err=True)
            context.exit(INTERRUPTED)
        finally:
            signal.signal(signal.SIGTERM, previous)


@click.group(
    cls=Commands,
    commands=[digitize.digitize, check.check, review.review, export.export, schema.schema],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(__version__, prog_name="plotlift")
def main() -> None:
    """Turn pictures of charts back into the numbers they were drawn from."""
