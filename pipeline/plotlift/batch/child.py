"""How a worker process starts. It imports nothing slow, since threads are limited before NumPy loads."""

import logging
import multiprocessing
import os
import sys
import threading

from plotlift.batch.options import Bounds

THREAD_SETTINGS = (
    "OMP_NUM_THREADS",
    "OMP_THREAD_LIMIT",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
)


def start_worker(bounds: Bounds, debug: bool) -> None:
    """Files run side by side, so threads within one would only compete, and could change the last digits."""
    os.environ.update(dict.fromkeys(THREAD_SETTINGS, "1"))
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if debug:
        logging.basicConfig()
        logging.getLogger("plotlift").setLevel(logging.DEBUG)
    import plotlift.batch.job  # noqa: F401 (loaded now, it counts against no file's time)

    if sys.platform == "linux":  # elsewhere this limit is missing, or does not cover mapped memory
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        wanted = bounds.megabytes << 20
        resource.setrlimit(
            resource.RLIMIT_DATA, (wanted if hard == resource.RLIM_INFINITY else min(wanted, hard), hard)
        )


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
