"""The same jobs on a Dask cluster. Bytes go out and bytes come back, so no disk is shared."""

import multiprocessing
import warnings
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from time import monotonic
from typing import cast
from uuid import uuid4

from distributed import Client, KilledWorker, Worker, WorkerPlugin, get_worker
from distributed import Future as RemoteFuture

from plotlift.batch.job import Job, Outcome, lost
from plotlift.batch.plan import build_id
from plotlift.batch.workers import Runner, Workers, WorkerSettings
from plotlift.errors import PlotliftError, UsageError

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 5  # between looks at how many workers there are
JOBS_A_THREAD = 2  # one runs while the next is on its way


class WorkersPlugin(WorkerPlugin):
    """Dask cannot stop a task that hangs, so each of its workers hands the jobs to processes of ours."""

    def __init__(self, settings: WorkerSettings) -> None:
        self.settings = settings

    def setup(self, worker: Worker) -> None:
        multiprocessing.current_process().daemon = False  # as a nanny starts it, it may have no children
        self.workers = Workers(self.settings)

    def teardown(self, worker: Worker) -> None:
        self.workers.stop()


class ClusterRunner:
    def __init__(self, client: Client, plugin: str) -> None:
        self._client, self._plugin = client, plugin
        self._threads, self._counted = 0, -float("inf")

    def capacity(self) -> int:
        if monotonic() - self._counted > RECOUNT_SECONDS:
            self._threads, self._counted = sum(self._client.nthreads().values()), monotonic()
        return JOBS_A_THREAD * max(self._threads, 1)

    def submit(self, job: Job) -> Future[Outcome]:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # Dask warns of any large argument
            remote = self._client.submit(_run, self._plugin, build_id(), job, pure=False)
        future: Future[Outcome] = Future()
        remote.add_done_callback(lambda _: _settle(future, remote, job))
        return future


@contextmanager
def cluster_runner(address: str, settings: WorkerSettings) -> Iterator[Runner]:
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        name = f"plotlift-{uuid4().hex}"
        client.register_plugin(WorkersPlugin(settings), name)
        try:
            yield ClusterRunner(client, name)
        finally:
            with suppress(Exception):  # the scheduler may be what failed
                client.unregister_worker_plugin(name)


def _run(plugin: str, build: str, job: Job) -> Outcome:
    if build != build_id():
        raise UsageError(f"a Dask worker has plotlift {build_id()}, but this is {build}; install the same on all")
    return cast(WorkersPlugin, get_worker().plugins[plugin]).workers.run(job)


def _settle(future: Future[Outcome], remote: RemoteFuture, job: Job) -> None:
    try:
        future.set_result(remote.result())
    except KilledWorker:
        future.set_result(lost(job, "every Dask worker that took this file died"))
    except PlotliftError as error:
        future.set_exception(error)
    except BaseException as error:  # a lost scheduler cancels its futures
        future.set_exception(PlotliftError(f"the cluster failed ({error!r}); run again to go on"))
    finally:
        remote.release()
