"""How a worker process starts. It imports nothing slow, since threads are limited before NumPy loads."""

import ctypes
import logging
import multiprocessing
import os
import platform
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
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # the settings' numbers in glibc's malloc.h
KEPT_FREE = 128 << 20  # bytes; about what one run of a network takes and frees
LARGEST_KEPT = 32 << 20  # bytes in one block; the most that glibc allows


def start_worker(bounds: Bounds, debug: bool) -> None:
    """Files run side by side, so threads within one would only compete, and could change the last digits."""
    os.environ.update(dict.fromkeys(THREAD_SETTINGS, "1"))
    _reuse_freed_memory()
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


def _reuse_freed_memory() -> None:
    """Memory that goes back to the system after each array must be mapped and cleared again, page by page."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_TRIM_THRESHOLD, KEPT_FREE)
        mallopt(M_MMAP_THRESHOLD, LARGEST_KEPT)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
