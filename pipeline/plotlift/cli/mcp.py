"""`plotlift mcp`."""

from pathlib import Path

import click

from plotlift.errors import UsageError


@click.command()
@click.argument("folders", metavar="[FOLDER]...", nargs=-1, type=click.Path(path_type=Path, readable=False))
def mcp(folders: tuple[Path, ...]) -> None:
    """Serve an agent, by the Model Context Protocol on standard I/O.

    It reads only under the FOLDERs, or else under the working folder, and writes nothing.
    """
    try:
        from plotlift.mcp.server import make_server
    except ModuleNotFoundError as error:
        raise UsageError("mcp needs the MCP SDK, version 2: install plotlift with its extra [mcp]") from error
    from plotlift.mcp.folders import Folders

    make_server(Folders(folders)).run("stdio")
