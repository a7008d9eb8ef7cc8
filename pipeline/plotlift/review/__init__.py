"""`plotlift review`: a page, served on this machine only, on which a person mends readings."""

import logging
import secrets
from collections.abc import Callable
from pathlib import Path

from waitress import create_server

from plotlift.batch.job import read_picture
from plotlift.batch.options import Bounds
from plotlift.batch.workers import WorkerSettings, local_runner
from plotlift.errors import UsageError
from plotlift.limits import MAX_FILE_BYTES
from plotlift.review.app import create_app
from plotlift.review.folder import ReviewFolder

LOOPBACK = "127.0.0.1"
SECRET_BYTES = 24


def serve(out: Path, port: int, on_ready: Callable[[str], object]) -> None:
    """Until interrupted. Port 0 is any free one; `on_ready` is given the page's address."""
    secret = secrets.token_hex(SECRET_BYTES)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page's first requests always queue
    with local_runner(1, WorkerSettings(Bounds())) as runner:
        reviewed = ReviewFolder(out, read_picture, runner)
        app = create_app(reviewed, secret)
        try:
            server = create_server(app, host=LOOPBACK, port=port, max_request_body_size=MAX_FILE_BYTES + 1)
        except OSError as error:
            raise UsageError(f"cannot listen on port {port}: {error.strerror}") from error
        try:
            on_ready(f"http://{LOOPBACK}:{server.effective_port}/{secret}/")
            server.run()
        finally:
            server.close()
            reviewed.join_tables()
