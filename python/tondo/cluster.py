"""Shares work out among Dask's workers: a batch's models, an animation's frames, or the rows of a traced picture.

    tondo.cluster.render("hall.glb", "hall.png", mode="path", workers=4)
    tondo.cluster.batch("models", "out/{model}/{view:03}.png", sphere=24, client=client)

Without a `client` or the option `scheduler`, a cluster is started on this machine, for this machine alone. Workers must
have the same tondo, and see the same files at the same paths. If one dies, the others do its work.
"""

from __future__ import annotations

import logging
import os
import queue
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import dask.config as dask_config
import distributed
import numpy as np
from numpy.typing import NDArray

from . import _core, _options
from ._frame import frame_from, state_of
from ._jobs import job_values, report_on, warn
from ._options import FilePath

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Keywords

__all__ = ["batch", "local_cluster", "render"]

# Dask's own functions are not all annotated.
dask: Any = distributed

SHARES_A_WORKER = 4
"""More than one, so that workers end together, and one that dies loses little."""

_Item = TypeVar("_Item")

_CREW_OPTIONS = {"timeout", "scheduler", "workers", "threads"}


@dataclass(frozen=True)
class _Order:
    """What a worker needs to set up the same job as the client's."""

    inputs: list[str]
    values: _options.Spelt
    folder: str = field(default_factory=os.getcwd)
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    def job(self) -> _core.RenderJob:
        """Each of a worker's threads loads the scene once."""
        key = self.token, threading.get_ident()
        if key not in _jobs:
            values = dict(self.values)
            if values["output"] != "-":
                values["output"] = os.path.join(self.folder.replace("{", "{{").replace("}", "}}"), values["output"])
            inputs = [os.path.join(self.folder, path) for path in self.inputs]
            _jobs[key] = _core.RenderJob(inputs, _options.settings(values, self.folder))
        return _jobs[key]

    def forget(self) -> None:
        for key in [key for key in list(_jobs) if key[0] == self.token]:
            del _jobs[key]


_jobs: dict[tuple[str, int], _core.RenderJob] = {}


def _write_pictures(order: _Order, pictures: Sequence[int]) -> list[str]:
    """Gives the job's warnings so far."""
    for picture in pictures:
        order.job().write(picture, order.job().render(picture))
    return order.job().warnings


def _render_pictures(order: _Order, pictures: Sequence[int]) -> tuple[list[dict[str, Any]], list[str]]:
    return [state_of(order.job().render(picture)) for picture in pictures], order.job().warnings


def _sample_shares(order: _Order, shares: Sequence[tuple[int, int, int]]) -> list[list[NDArray[np.float32]]]:
    return [order.job().sample_share(*share) for share in shares]


def _render_models(order: _Order, models: Sequence[tuple[Path, str]]) -> list[str]:
    settings = _options.settings(order.values)
    return [_core.render_model(_core.BatchModel(*model), settings, order.folder) for model in models]


def _run_length(pace: float, left: float) -> int:
    """For a worker that does `pace` items a second and has `left` to go.

    A task costs Dask about what a raster picture costs, so it holds a second's work; less as the end nears.
    """
    return max(1, int(min(pace, max(left / 2, pace / 16))))


class _Crew:
    """A client's workers, for one run."""

    def __init__(self, client: Any, deadline: float | None, on_progress: Callable[[float], None] | None) -> None:
        self.client, self._deadline, self._on_progress = client, deadline, on_progress
        self.size = max(1, sum(client.nthreads().values()))

    def results(
        self, task: Callable[[Sequence[_Item]], Any], items: Sequence[_Item], *, longest: int, in_order: bool
    ) -> Iterator[tuple[Sequence[_Item], Any]]:
        """Runs of the items, each with its finished future. Few are under way at once, so that memory stays small."""
        running: dict[Any, Sequence[_Item]] = {}
        endings: queue.SimpleQueue[None] = queue.SimpleQueue()
        start, sent, done = time.monotonic(), 0, 0
        try:
            while done < len(items):
                while sent < len(items) and len(running) < 2 * self.size + 2:
                    pace = done / max(time.monotonic() - start, 1e-3) / self.size
                    run = items[sent : sent + min(longest, _run_length(pace, (len(items) - sent) / self.size))]
                    future = self.client.submit(task, run, pure=False, priority=-sent)
                    future.add_done_callback(lambda _: endings.put(None))
                    running[future] = run
                    sent += len(run)
                while not (ended := [each for each in islice(running, 1 if in_order else None) if each.done()]):
                    self._wait(endings)
                done += len(running[ended[0]])
                yield running.pop(ended[0]), ended[0]
                if self._on_progress is not None:
                    self._on_progress(done / len(items))
        finally:
            with suppress(OSError):
                self.client.cancel(list(running))

    def _wait(self, endings: queue.SimpleQueue[None]) -> None:
        """Only briefly: a result that is lost with its worker and made again does not end twice."""
        if self._deadline is not None and time.monotonic() > self._deadline:
            raise _core.Error("the run took longer than its timeout")
        with suppress(queue.Empty):
            endings.get(timeout=0.2)


@contextmanager
def _crew(client: Any, values: _options.Spelt, on_progress: Callable[[float], None] | None) -> Iterator[_Crew]:
    """For a local cluster it also sets the threads of each worker in `values`, unless they are given."""
    options = _options.configured(_core.Options(), {name: values[name] for name in values.keys() & _CREW_OPTIONS})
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
        yield _Crew(client, deadline, on_progress)


def local_cluster(workers: int) -> Any:
    """A `LocalCluster` of worker processes that listens on loopback alone, for a `Client` that serves many runs."""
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
        )


def _share_out(job: _core.RenderJob, order: _Order, crew: _Crew) -> list[str]:
    """Gives the first warnings that a worker adds to those of loading."""
    warned: dict[int, list[str]] = {}
    pictures = range(job.picture_count())
    count = min(job.most_shares(), SHARES_A_WORKER * crew.size // len(pictures))
    if count > 1:
        wanted = [(picture, index, count) for picture in pictures for index in range(count)]
        shares = []
        for [(picture, _, _)], future in crew.results(partial(_sample_shares, order), wanted, longest=1, in_order=True):
            shares += future.result()
            if len(shares) == count:
                job.write(picture, job.join_shares(picture, shares))
                shares = []
    elif job.writes_in_order:
        for run, future in crew.results(partial(_render_pictures, order), pictures, longest=4, in_order=True):
            states, warned[run[0]] = future.result()
            for picture, state in zip(run, states, strict=True):
                job.write(picture, frame_from(state))
    else:
        for run, future in crew.results(partial(_write_pictures, order), pictures, longest=256, in_order=False):
            warned[run[0]] = future.result()
    added = (warned[first][len(job.warnings) :] for first in sorted(warned))
    return next(filter(None, added), [])


def _render(
    inputs: list[str],
    values: _options.Spelt,
    client: Any,
    report: Callable[[str], None],
    on_progress: Callable[[float], None] | None = None,
) -> _core.RenderJob:
    if "-" in inputs:
        raise _core.UsageError("workers cannot read standard input: name a file")
    job = _core.RenderJob(inputs, _options.settings(values))
    job.picture_count()
    with _crew(client, values, on_progress) as crew:
        order = _Order(inputs, values | {"output": job.output})
        try:
            warnings = _share_out(job, order, crew)
        except dask.KilledWorker as error:
            raise _core.Error(f"every worker that tried a picture died: {error}") from None
        finally:
            with suppress(OSError):
                crew.client.run(order.forget, on_error="ignore")
    job.finish()
    for warning in warnings:
        report(warning)
    report_on(job, values, report)
    return job


def _batch(
    inputs: list[str],
    values: _options.Spelt,
    client: Any,
    report: Callable[[str], None],
    on_progress: Callable[[float], None] | None = None,
) -> _core.BatchSummary:
    work = _core.Batch(inputs, _options.settings(values), report)
    try:
        if models := [(model.file, model.name) for model in work.pending()]:
            with _crew(client, values, on_progress) as crew:
                task = partial(_render_models, _Order([], values))
                for run, future in crew.results(task, models, longest=16, in_order=False):
                    try:
                        records = future.result()
                    except (dask.KilledWorker, _core.Error) as error:
                        for model in run:
                            work.record_lost(_core.BatchModel(*model), str(error))
                    else:
                        for record in records:
                            work.record(record)
    finally:
        summary = work.finish()
    return summary


def render(  # type: ignore[misc]
    inputs: FilePath | Iterable[FilePath],
    output: FilePath,
    *,
    client: distributed.Client | None = None,
    **options: Unpack[Keywords],
) -> list[Path]:
    """As `tondo.render`, and with the same bytes. Pictures go to the workers; a few traced ones are cut up first."""
    with _options.in_keywords():
        return _render(_options.paths(inputs), job_values(output, options), client, warn).files_written()


def batch(  # type: ignore[misc]
    inputs: FilePath | Iterable[FilePath],
    output: FilePath,
    *,
    client: distributed.Client | None = None,
    **options: Unpack[Keywords],
) -> _core.BatchSummary:
    """As `tondo.batch`, and with the same bytes. Models go to the workers, and the records are kept here."""
    with _options.in_keywords():
        return _batch(_options.paths(inputs), job_values(output, options), client, warn)


def _say(message: str) -> None:
    plain = "".join(letter if letter.isprintable() else "?" for letter in message)
    print("\r\033[K" * sys.stderr.isatty() + f"tondo: {plain}", file=sys.stderr)


def _draw_bar(done: float) -> None:
    if sys.stderr.isatty():
        bar = f"[{'#' * int(30 * done):30}] {done:4.0%}" if done < 1 else ""
        print(f"\r{bar}\033[K", end="", file=sys.stderr, flush=True)


def main(arguments: list[str]) -> int:
    """For the command line, which hands over its verb, NAME=VALUE for each setting, --, and the inputs."""
    divider = arguments.index("--")
    values = dict(setting.split("=", 1) for setting in arguments[1:divider])
    try:
        if arguments[0] == "batch":
            summary = _batch(arguments[divider + 1 :], values, None, _say, _draw_bar)
            _say(repr(summary))
            return 1 if summary.failed else 0
        _render(arguments[divider + 1 :], values, None, lambda warning: _say(f"warning: {warning}"), _draw_bar)
        return 0
    except _core.Error as error:
        _say(str(error))
        return 2 if isinstance(error, _core.UsageError) else 1
    except KeyboardInterrupt:
        _say("interrupted")
        return 130
