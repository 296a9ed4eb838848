"""Times one worker and two, at one thread each: a batch in worker processes, and each kind of work on Dask."""

import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import distributed

import tondo.cluster
from commands import common_parser, measure

MODELS = 12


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
        "animation, on Dask": lambda _, client: tondo.cluster.render(
            arguments.model, f"{folder}/{{frame}}.png", client=client, turntable=True, frames=480, **options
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
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    dask: Any = distributed
    try:
        for workers in (1, 2):
            with tondo.cluster.local_cluster(workers) as cluster, dask.Client(cluster) as client:
                client.run(exec, "import tondo.cluster", {})
                for name, job in jobs.items():
                    laps = []
                    for _ in range(arguments.repeats):
                        start = time.perf_counter()
                        job(workers, client)
                        laps.append(time.perf_counter() - start)
                    seconds[name].append(min(laps))
    finally:
        shutil.rmtree(folder)
    for name, (one, two) in seconds.items():
        print(f"{name:<26} {one:6.2f} s {two:6.2f} s {one / two:5.2f} x")


if __name__ == "__main__":
    main()
