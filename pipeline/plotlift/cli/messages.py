"""What the commands print for a person."""

import re
import sys

import click

# Control codes, the marks that turn the direction of text, and halves of surrogate pairs.
UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
LINE_BREAKS = re.compile("[\t\n\r\u2028\u2029]+")


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """One line, on which a terminal does not act: text from a figure or a file's name may hold escape codes."""
    return UNPRINTABLE.sub(lambda code: ascii(code[0])[1:-1], LINE_BREAKS.sub(" ", text))


def encodable(text: str) -> str:
    """What the output's code page lacks is written as an escape."""
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def echo(line: str) -> None:
    click.echo(encodable(printable(line)))


def tell(message: str) -> None:
    click.echo(f"plotlift: {printable(message)}", err=True)
