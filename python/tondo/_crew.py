"""Hands items of work to a Dask cluster's workers, and gets their results."""

from __future__ import annotations

import logging
import os
import queue
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar

import dask.config as dask_config
import distributed

from . import _core, _options

# Dask's own functions are not all annotated.
dask: Any = distributed

Item = TypeVar("Item")
Result = TypeVar("Result")

TASK_SECONDS = 1.0
"""A task costs Dask about what a raster picture costs, so it is a run of items that take about this long."""


def _do_run(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """The results of the first few, if they take much longer than was thought."""
    results, end = [], time.monotonic() + 2 * TASK_SECONDS
    for item in items:
        results.append(work(item))
        if time.monotonic() > end:
            break
    return results


class Crew:
    """A client's workers, for one job."""

    def __init__(self, client: Any, deadline: float | None, on_progress: Callable[[float], None] | None) -> None:
        self.client, self._deadline, self._on_progress = client, deadline, on_progress
        self._endings: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._count_workers()

    def _count_workers(self) -> None:
        self.size: int = max(1, sum(self.client.nthreads().values()))
        self._counted = time.monotonic()

    def results(
        self,
        work: Callable[[Item], Result],
        items: Sequence[Item],
        *,
        longest: int,
        in_order: bool,
        on_lost: Callable[[Item, str], None] | None = None,
    ) -> Iterator[tuple[Item, Result]]:
        """Each item with its result. Few runs are under way at once, so that memory stays small.

        An item on which worker after worker dies goes to `on_lost`, or else is an error.
        """
        running: dict[Any, range] = {}

        def submit(run: range) -> None:
            future = self.client.submit(_do_run, work, items[run.start : run.stop], pure=False, priority=-run.start)
            future.add_done_callback(lambda _: self._endings.put(None))
            running[future] = run

        start, sent, done = time.monotonic(), 0, 0
        try:
            while done < len(items):
                while sent < len(items) and len(running) < self._most_running(len(items) - sent, in_order=in_order):
                    length = self._run_length(done / max(time.monotonic() - start, 1e-3), len(items) - sent)
                    submit(range(sent, sent := sent + min(length, longest)))
                watched = [min(running, key=lambda future: running[future].start)] if in_order else running
                future = next((future for future in watched if future.done()), None)
                if future is None:
                    self._wait()
                    continue
                run = running.pop(future)
                try:
                    results = future.result()
                    yield from zip(items[run.start : run.stop], results, strict=False)
                    left = run[len(results) :]
                except dask.KilledWorker as error:
                    left = run if len(run) > 1 else run[:0]
                    if not left:
                        (on_lost or _give_up)(items[run.start], str(error))
                for index in left:
                    submit(range(index, index + 1))
                done += len(run) - len(left)
                if self._on_progress is not None:
                    self._on_progress(done / len(items))
        finally:
            with suppress(OSError):
                self.client.cancel(list(running))

    def _most_running(self, left: int, *, in_order: bool) -> int:
        """Each worker has its next run at hand, but for the last items, which go to whichever is free first."""
        if in_order:
            return 2 * self.size + 2  # Some have ended, and wait for an earlier one.
        return 2 * self.size if left > 2 * self.size else self.size

    def _run_length(self, items_a_second: float, left: int) -> int:
        """Runs grow shorter as the end nears, so that the workers end together."""
        full = items_a_second * TASK_SECONDS / self.size
        return max(1, min(left, int(min(full, max(left / self.size / 2, full / 16)))))

    def _wait(self) -> None:
        """Only briefly: a result that is lost with its worker and made again does not end twice."""
        if self._deadline is not None and time.monotonic() > self._deadline:
            raise _core.Error("the run took longer than its timeout")
        if time.monotonic() > self._counted + 5:
            self._count_workers()
        with suppress(queue.Empty):
            self._endings.get(timeout=0.2)


def _give_up(_item: object, cause: str) -> None:
    raise _core.Error(f"every worker that tried a picture died: {cause}")


def _check_workers(client: Any, report: Callable[[str], None]) -> None:
    """One that cannot import tondo would die of its first task, and say why only in its own log."""
    versions = client.run(eval, "__import__('tondo.cluster').__version__", {}, on_error="return")
    if not versions:
        report("the scheduler has no workers yet: waiting for one")
    for address, version in versions.items():
        if version != _core.version:
            raise _core.Error(f"the worker {address} needs tondo {_core.version}, but it gives: {version}")


@contextmanager
def crew_for(
    client: Any, values: _options.Spelt, report: Callable[[str], None], on_progress: Callable[[float], None] | None
) -> Iterator[Crew]:
    """For a local cluster it also sets the threads of each worker in `values`, unless they are given."""
    names = values.keys() & {"timeout", "scheduler", "workers", "threads"}
    options = _options.configured(_core.Options(), {name: values[name] for name in names})
    deadline = None if options.timeout is None else time.monotonic() + options.timeout
    with ExitStack() as stack:
        if client is None and options.scheduler:
            try:
                client = stack.enter_context(dask.Client(options.scheduler, set_as_default=False))
            except (OSError, ValueError) as error:
                raise _core.Error(f"{options.scheduler}: cannot reach the scheduler: {error}") from None
        elif client is None:
            processors = len(os.sched_getaffinity(0))
            workers = options.workers or max(1, processors // max(options.threads, 1))
            values.update(workers=str(workers), threads=str(options.threads or max(1, processors // workers)))
            client = stack.enter_context(dask.Client(stack.enter_context(local_cluster(workers)), set_as_default=False))
        try:
            _check_workers(client, report)
            yield Crew(client, deadline, on_progress)
        except (CancelledError, OSError) as error:
            raise _core.Error(f"the scheduler was lost, or gave the work up: {' '.join(str(error).split())}") from None


def local_cluster(workers: int) -> Any:
    """A `LocalCluster` of worker processes that listens on loopback alone, for a `Client` that serves many runs.

    Workers import the main script, so it must start this only under `if __name__ == "__main__":`.
    """
    quiet = {
        # The HTTP servers cannot be turned off, but with no routes they serve nothing.
        "scheduler.http.routes": [],
        "worker.http.routes": [],
        # With no dashboard nobody reads these, and they take time from the workers.
        "worker.profile.enabled": False,
        "admin.system-monitor.gil.enabled": False,
        "admin.system-monitor.interval": "10s",
        "admin.tick.interval": "500ms",
    }
    with dask_config.set({f"distributed.{key}": value for key, value in quiet.items()}):
        return dask.LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            memory_limit=0,  # Or Dask would restart a worker for holding a large scene.
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.CRITICAL,
            # Ctrl-C reaches all of a terminal's processes, but is for the client, which then closes the cluster.
            preload=["import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)"],
        )
