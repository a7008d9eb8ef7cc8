"""`plotlift review`."""

from pathlib import Path

import click

from plotlift.cli.arguments import PATH


@click.command()
@click.argument("out", type=PATH, default="outputs")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="On 127.0.0.1; 0 is any free one.")
@click.option("--browser/--no-browser", default=True, help="Open the page.")
def review(out: Path, port: int, browser: bool) -> None:
    """Look at the figures in OUT and mend them, in a browser."""
    import threading
    import webbrowser

    from plotlift.review import serve

    def announce(address: str) -> None:
        click.echo(f"Reviewing {click.format_filename(out)} at {address} (Ctrl-C stops; each change is saved at once)")
        if browser:  # some browsers' commands return only when they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(out, port, announce)
