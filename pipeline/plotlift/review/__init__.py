"""`plotlift review`: a page, served on this machine only, on which a person mends readings."""

import logging
from collections.abc import Callable
from pathlib import Path

from waitress import create_server

from plotlift.batch.job import read_picture
from plotlift.errors import UsageError
from plotlift.output.folder import require_results
from plotlift.review.app import create_app
from plotlift.review.folder import Desk

LOOPBACK = "127.0.0.1"


def serve(out: Path, port: int, on_ready: Callable[[str], object]) -> None:
    """Until interrupted. Port 0 is any free one; `on_ready` is given the page's address."""
    require_results(out)
    desk = Desk(out, read_picture)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page's first requests always queue
    try:
        server = create_server(create_app(desk), host=LOOPBACK, port=port)
    except OSError as error:
        raise UsageError(f"cannot listen on port {port}: {error.strerror}") from error
    try:
        on_ready(f"http://{LOOPBACK}:{server.effective_port}/")
        server.run()
    finally:
        server.close()
        desk.join_tables()
