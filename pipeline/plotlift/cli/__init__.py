"""The command line, a module a command. Each imports what it needs when it runs, so that `--help` is quick."""

import os
import signal
from difflib import get_close_matches
from typing import Any

import click

from plotlift import __version__
from plotlift.cli import check, digitize, export, mcp, read, review, schema
from plotlift.cli.messages import tell
from plotlift.errors import PlotliftError

INTERRUPTED = 130  # the shell's exit status for Ctrl-C


class Commands(click.Group):
    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        """What starts with no command is for `read`, unless it is a mistyped command that no file is called."""
        own = {name for option in self.get_params(context) for name in option.opts}
        if args and args[0] not in {*self.commands, *own} and not context.resilient_parsing:
            word = args[0]
            if word.isalpha() and not os.path.lexists(word):
                near = get_close_matches(word.lower(), self.commands, 1)
                context.fail(f"No such command or file: {word!r}." + (f" Did you mean {near[0]!r}?" if near else ""))
            args = ["read", *args]
        return super().parse_args(context, args)

    def invoke(self, context: click.Context) -> Any:
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as cleanly as on Ctrl-C
        try:
            return super().invoke(context)
        except PlotliftError as error:
            tell(str(error))
            context.exit(error.exit_status)
        except KeyboardInterrupt:
            tell("stopped; what was finished is kept")
            context.exit(INTERRUPTED)
        finally:
            signal.signal(signal.SIGTERM, previous)


@click.group(
    cls=Commands,
    commands=[read.read, digitize.digitize, check.check, review.review, export.export, mcp.mcp, schema.schema],
    subcommand_metavar="FILE... | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(__version__, prog_name="plotlift")
def main() -> None:
    """Turn pictures of charts back into the numbers they were drawn from.

    `plotlift chart.png` prints the table of one chart; see `plotlift read --help`.
    """
