"""Printing text that holds the names of files."""

import sys

import click


def echo(text: str) -> None:
    """What the output's code page lacks is written as an escape."""
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(text.encode(encoding, "backslashreplace").decode(encoding))
