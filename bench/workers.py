"""Times one worker and two, at one thread each: a batch in worker processes, and each kind of work on Dask."""

import os
import shutil
import tempfile
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from timeit import timeit
from typing import Any

import distributed

import tondo.cluster
from commands import common_parser, measure

FRAMES = 1440
MODELS = 64
"""So many that the last one, for which a worker may wait, counts for little."""


def seconds_for(job: Callable[[int, Any], object], workers: int) -> float:
    """With no other cluster running and no files still being flushed: those take from two workers, but not from one."""
    dask: Any = distributed
    with tondo.cluster.local_cluster(workers) as cluster, dask.Client(cluster) as client:
        client.run(exec, "import tondo.cluster", {})
        os.sync()
        return timeit(partial(job, workers, client), number=1)


def render_apart(arguments: Namespace, folder: Path, workers: int) -> None:
    """What the machine allows: commands that know nothing of each other, each with its share of as many frames."""
    command = [arguments.tondo, "render", arguments.model, "--turntable", f"--frames={FRAMES // workers}"]
    command += ["--threads=1", "--size={}x{}".format(*arguments.size), "-o"]
    with ThreadPoolExecutor(workers) as pool:
        list(pool.map(measure, [[*command, f"{folder}/{worker}-{{frame}}.png"] for worker in range(workers)]))


def main() -> None:
    arguments = common_parser("workers", __doc__, size="512x512").parse_args()
    folder = Path(tempfile.mkdtemp())
    for index in range(MODELS):
        (folder / "models" / str(index)).mkdir(parents=True)
        shutil.copy(arguments.model, folder / "models" / str(index))
    models, views = folder / "models", f"{folder}/out/{{model}}/{{view}}.png"
    options: dict[str, Any] = {"size": arguments.size, "threads": 1}
    command = [
        arguments.tondo,
        "batch",
        models,
        "--redo",
        "--orbit=12",
        "--size={}x{}".format(*arguments.size),
        "-o",
        views,
    ]
    jobs: dict[str, Callable[[int, Any], object]] = {
        "batch, in processes": lambda workers, _: measure([*command, "--threads=1", f"--workers={workers}"]),
        "batch, on Dask": lambda _, client: tondo.cluster.batch(
            models, views, client=client, orbit=12, redo=True, **options
        ),
        "animation, as commands": lambda workers, _: render_apart(arguments, folder, workers),
        "animation, on Dask": lambda _, client: tondo.cluster.render(
            arguments.model, f"{folder}/{{frame}}.png", client=client, turntable=True, frames=FRAMES, **options
        ),
        "one traced frame, on Dask": lambda _, client: tondo.cluster.render(
            arguments.model,
            folder / "traced.png",
            client=client,
            mode="path",
            spp=256,
            adaptive=False,
            denoise=False,
            **options,
        ),
    }
    try:
        # In turn, so that a slow spell of the machine falls on all.
        rounds = [
            [[seconds_for(job, workers) for workers in (1, 2)] for job in jobs.values()]
            for _ in range(arguments.repeats)
        ]
        for name, laps in zip(jobs, zip(*rounds, strict=True), strict=True):
            one, two = map(median, zip(*laps, strict=True))
            ratios = sorted(first / second for first, second in laps)
            spread = f"{ratios[0]:.2f} to {ratios[-1]:.2f}"
            print(f"{name:<26} {one:6.2f} s {two:6.2f} s {median(ratios):5.2f} x ({spread})", flush=True)
    finally:
        shutil.rmtree(folder)


if __name__ == "__main__":
    main()
