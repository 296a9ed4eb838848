"""What the commands render and batch do: from files to files."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from . import _core, _options
from ._options import FilePath

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Keywords


def job_values(output: FilePath, options: Mapping[str, object]) -> _options.Spelt:
    return _options.spelt({**options, "output": os.fspath(output)})


def warn(message: str) -> None:
    warnings.warn(message, stacklevel=3)


def report_on(job: _core.RenderJob, values: _options.Spelt, report: Callable[[str], None]) -> None:
    for warning in job.warnings:
        report(warning)
    if values.get("stats") in {"true", "on"}:
        print(job.stats_json(), file=sys.stderr)


def _local_settings(values: _options.Spelt) -> list[_core.Setting]:
    if "timeout" in values:
        raise _core.UsageError("timeout would have to end the process: give time_limit, or a batch's model_timeout")
    return _options.settings(values)


def _wants_cluster(values: _options.Spelt) -> bool:
    return values.get("cluster") in {"true", "on"} or "scheduler" in values


def render(inputs: FilePath | Iterable[FilePath], output: FilePath, **options: Unpack[Keywords]) -> list[Path]:  # type: ignore[misc]
    """Does what `tondo render` does, with any of its options, and gives the files that it wrote."""
    values = job_values(output, options)
    if _wants_cluster(values) or "workers" in values:
        from . import cluster

        return cluster.render(inputs, output, **options)
    with _options.in_keywords():
        job = _core.RenderJob(_options.paths(inputs), _local_settings(values))
        for picture in range(job.picture_count()):
            job.write(picture, job.render(picture, _core.Stop()))
        job.finish()
        report_on(job, values, warn)
        return job.files_written()


def batch(inputs: FilePath | Iterable[FilePath], output: FilePath, **options: Unpack[Keywords]) -> _core.BatchSummary:  # type: ignore[misc]
    """Does what `tondo batch` does. A model that fails is recorded, and comes as a warning."""
    values = job_values(output, options)
    if _wants_cluster(values):
        from . import cluster

        return cluster.batch(inputs, output, **options)
    with _options.in_keywords():
        work = _core.Batch(_options.paths(inputs), _local_settings(values), warn)
    try:
        work.run()
    finally:
        summary = work.finish()
    return summary
