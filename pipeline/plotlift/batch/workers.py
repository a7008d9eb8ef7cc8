"""Worker processes that may crash, hang or run out of memory, at the cost of one job."""

import multiprocessing
import signal
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Lock
from typing import Protocol

from pebble import ProcessExpired, ProcessPool

from plotlift.batch.child import start_worker
from plotlift.batch.job import Job, Outcome, Reader, explain, lost, read_picture, run_job
from plotlift.batch.options import Bounds
from plotlift.errors import UsageError


class Runner(Protocol):
    """Whatever runs the jobs."""

    def capacity(self) -> int:
        """How many jobs may be in flight."""

    def submit(self, job: Job) -> Future[Outcome]: ...


@dataclass(frozen=True, slots=True)
class WorkerSettings:
    bounds: Bounds
    read: Reader = read_picture


class Workers:
    """Each caller's thread gets a pool of one: workers that share a pool's pipe can take one another down."""

    def __init__(self, settings: WorkerSettings) -> None:
        self._bounds, self._read = settings.bounds, settings.read
        self._lock = Lock()
        self._idle: list[ProcessPool] = []
        self._busy: dict[ProcessPool, Future[Outcome]] = {}
        self._stopped = False

    def run(self, job: Job) -> Outcome:
        pool, future = self._schedule(job)
        try:
            return future.result()
        except TimeoutError:
            return lost(job, f"reading it took longer than {self._bounds.seconds:g} s; see --timeout")
        except ProcessExpired as error:
            return lost(job, _cause_of_death(error.exitcode))
        except BrokenProcessPool:
            return lost(job, "the process that was to read it ended before it began")
        except (CancelledError, UsageError):
            raise
        except Exception as error:
            return lost(job, explain(error))
        finally:
            with self._lock:
                del self._busy[pool]
                self._idle.append(pool)

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            pools = [*self._idle, *self._busy]
            for future in self._busy.values():
                future.cancel()
        for pool in pools:
            pool.stop()
        for pool in pools:
            pool.join()

    def _schedule(self, job: Job) -> tuple[ProcessPool, Future[Outcome]]:
        with self._lock:
            if self._stopped:
                raise CancelledError
            pool = self._idle.pop() if self._idle else None
            if pool is not None and not pool.active:
                pool.stop()
                pool.join()
                pool = None
            spawn, settings = multiprocessing.get_context("spawn"), (self._bounds, job.options.debug)
            pool = pool or ProcessPool(1, initializer=start_worker, initargs=settings, context=spawn)
            self._busy[pool] = pool.schedule(run_job, (job, self._read), timeout=self._bounds.seconds)
            return pool, self._busy[pool]


class LocalRunner:
    def __init__(self, workers: Workers, threads: ThreadPoolExecutor, count: int) -> None:
        self._workers, self._threads, self._count = workers, threads, count

    def capacity(self) -> int:
        return self._count + 1  # one waits, so that no worker stands idle while a result is written

    def submit(self, job: Job) -> Future[Outcome]:
        return self._threads.submit(self._workers.run, job)


@contextmanager
def local_runner(count: int, settings: WorkerSettings) -> Iterator[Runner]:
    workers = Workers(settings)
    with ThreadPoolExecutor(count) as threads:
        try:
            yield LocalRunner(workers, threads, count)
        finally:
            workers.stop()


def _cause_of_death(code: int) -> str:
    if code == -getattr(signal, "SIGKILL", 9):
        return "the process reading it was killed, most likely for lack of memory"
    return f"the process reading it crashed ({signal.strsignal(-code) if code < 0 else f'exit status {code}'})"
