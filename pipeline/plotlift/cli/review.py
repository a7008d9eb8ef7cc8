"""`plotlift review`."""

import os
from datetime import datetime
from pathlib import Path

import click

from plotlift.cli.arguments import PATH
from plotlift.cli.messages import echo


@click.command()
@click.argument("out", type=PATH, required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="On 127.0.0.1; 0 is any free one.")
@click.option("--browser/--no-browser", default=True, help="Open the page.")
def review(out: Path | None, port: int, browser: bool) -> None:
    """Look at the figures in OUT and mend them, in a browser.

    Without OUT the page is empty: paste a screenshot, or drop pictures and papers on it.
    """
    import threading
    import webbrowser
    from contextlib import ExitStack
    from tempfile import TemporaryDirectory

    from plotlift.output.folder import require_results
    from plotlift.output.layout import STATE
    from plotlift.review import serve

    if out is not None:
        require_results(out)
    folder = out or Path(f"plotlift-{datetime.now():%Y-%m-%d-%H%M%S}")  # made when the first file comes

    def announce(address: str) -> None:
        echo(f"Reviewing {click.format_filename(folder)} at {address} (Ctrl-C stops; each change is saved at once)")
        if browser:
            # Other users can see a command's arguments, so the browser gets a private file that leads on.
            # A sandboxed browser cannot read the system's temporary folder.
            near = next((path for path in (folder / STATE, Path()) if os.access(path, os.W_OK)), None)
            page = Path(cleanup.enter_context(TemporaryDirectory(dir=near)), "open.html").absolute()
            page.write_text(f'<meta http-equiv="refresh" content="0;url={address}"><a href="{address}">plotlift</a>')
            # Some browsers' commands return only when they are closed.
            threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()

    with ExitStack() as cleanup:
        serve(folder, port, announce)
