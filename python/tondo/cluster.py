"""Shares work out among Dask's workers: a batch's models, an animation's frames, or the rows of a traced picture.

    tondo.cluster.render("hall.glb", "hall.png", mode="path", workers=4)
    tondo.cluster.batch("models", "out/{model}/{view:03}.png", sphere=24, client=client)

Without a `client` or the option `scheduler`, a cluster is started on this machine, for this machine alone. Workers must
have the same tondo, and see the same files at the same paths. If one dies, the others do its work. The workers of a
local cluster import the main script, so call these under `if __name__ == "__main__":`.
"""

from __future__ import annotations

import logging
import os
import signal
import sys
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _options
from ._crew import Crew, crew_for, local_cluster
from ._frame import frame_from, state_of
from ._jobs import job_values, report_on, warn
from ._options import FilePath

if TYPE_CHECKING:
    import distributed
    from typing_extensions import Unpack

    from ._keywords import Keywords

__all__ = ["batch", "local_cluster", "render"]

SHARES_A_WORKER = 4
"""More than one, so that workers end together, and one that dies loses little."""

_jobs: dict[tuple[str, int], _core.RenderJob] = {}
_stops: dict[str, _core.Stop] = {}
"""Those that are set stay, since a task may start just after its order has ended."""


@dataclass(frozen=True)
class _Order:
    """What a worker needs to set up the same job as the client's. Its methods run on workers."""

    inputs: list[str]
    values: _options.Spelt
    folder: str = field(default_factory=os.getcwd)
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    def _stop(self) -> _core.Stop:
        stop = _stops.setdefault(self.token, _core.Stop())
        if stop.is_set():
            raise _core.Error("the run was stopped")
        return stop

    def _job(self) -> _core.RenderJob:
        """Each of a worker's threads loads the scene once."""
        key = self.token, threading.get_ident()
        if key not in _jobs:
            # The client writes these.
            values = {n: v for n, v in self.values.items() if n not in {"id_names", "transforms", "save_mesh"}}
            if values["output"] != "-":
                values["output"] = os.path.join(self.folder.replace("{", "{{").replace("}", "}}"), values["output"])
            inputs = [os.path.join(self.folder, path) for path in self.inputs]
            _jobs[key] = _core.RenderJob(inputs, _options.settings(values, self.folder))
        return _jobs[key]

    def _render(self, picture: int) -> tuple[_core.Frame, list[str]]:
        """With the warnings that it adds."""
        stop, job = self._stop(), self._job()
        known = len(job.warnings)
        return job.render(picture, stop), job.warnings[known:]

    def write_picture(self, picture: int) -> list[str]:
        frame, warnings = self._render(picture)
        self._job().write(picture, frame)
        return warnings

    def render_picture(self, picture: int) -> tuple[dict[str, Any], list[str]]:
        frame, warnings = self._render(picture)
        return state_of(frame), warnings

    def sample_share(self, share: tuple[int, int, int]) -> list[NDArray[np.float32]]:
        stop = self._stop()
        return self._job().sample_share(*share, stop)

    def render_model(self, model: tuple[Path, str]) -> str | _core.Error:
        """Its record, or why there is none."""
        stop = self._stop()
        try:
            return _core.render_model(_core.BatchModel(*model), _options.settings(self.values), self.folder, stop)
        except _core.Error as error:
            return error

    def end(self) -> None:
        _stops.setdefault(self.token, _core.Stop()).set()
        for key in [key for key in list(_jobs) if key[0] == self.token]:
            del _jobs[key]


@contextmanager
def _ordered(crew: Crew, inputs: list[str], values: _options.Spelt) -> Iterator[_Order]:
    """Afterwards the workers stop whatever they still do for it, which Dask's cancelling does not make them."""
    order = _Order(inputs, values)
    try:
        yield order
    finally:
        # The scheduler may be gone, and that is reported elsewhere.
        with suppress(Exception):
            crew.client.run(order.end, on_error="ignore", callback_timeout=5)


def _share_out(job: _core.RenderJob, order: _Order, crew: Crew) -> list[str]:
    """Gives the warnings of the first picture that has any."""
    warned: dict[int, list[str]] = {}
    pictures = range(job.picture_count())
    count = min(job.most_shares(), SHARES_A_WORKER * crew.size // len(pictures))
    if count > 1:
        wanted = [(picture, index, count) for picture in pictures for index in range(count)]
        shares = []
        for (picture, _, _), share in crew.results(order.sample_share, wanted, longest=1, in_order=True):
            shares.append(share)
            if len(shares) == count:
                job.write(picture, job.join_shares(picture, shares))
                shares = []
    elif job.writes_in_order:
        for picture, (state, warned[picture]) in crew.results(order.render_picture, pictures, longest=4, in_order=True):
            job.write(picture, frame_from(state))
    else:
        warned = dict(crew.results(order.write_picture, pictures, longest=256, in_order=False))
    return next((warned[picture] for picture in sorted(warned) if warned[picture]), [])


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
    with (
        crew_for(client, values, report, on_progress) as crew,
        _ordered(crew, inputs, values | {"output": job.output}) as order,
    ):
        warnings = _share_out(job, order, crew)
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

    def lose(model: tuple[Path, str], cause: str) -> None:
        work.record_lost(_core.BatchModel(*model), cause)

    try:
        if models := [(model.file, model.name) for model in work.pending()]:
            with crew_for(client, values, report, on_progress) as crew, _ordered(crew, [], values) as order:
                for model, record in crew.results(order.render_model, models, longest=16, in_order=False, on_lost=lose):
                    if isinstance(record, str):
                        work.record(record)
                    else:
                        lose(model, str(record))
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
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the workers are told to stop.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # What it logs also comes as an error.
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
