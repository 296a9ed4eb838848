"""Times frames on one thread and on two, and finds the share of a frame that no threads can divide."""

import json
import subprocess
from pathlib import Path

from commands import CHECKOUT, common_parser, existing_file

FRAME_STAGES = ("geometry", "occlusion", "tiles", "post", "paths")
WORK = {
    "raster, bare": "aa=1 ao=off sun=1,2,1",
    "raster, defaults": "",
    "raster, bloom": "bloom=0.5",
    "path": "mode=path size=320x180 spp=8 adaptive=off denoise=off",
}


def milliseconds(command: list[str | Path], copies: int = 1) -> float:
    """For a frame, while so many copies of the command run."""
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) for _ in range(copies)]
    reports = [json.loads(run.communicate()[1].splitlines()[-1]) for run in runs]
    return sum(
        float(report["milliseconds"].get(stage, 0) / report["counts"]["frames"] / copies)
        for report in reports
        for stage in FRAME_STAGES
    )


def main() -> None:
    parser = common_parser("threads", __doc__, size="1920x1080")
    parser.add_argument("--views", type=existing_file, metavar="FILE", help="a JSON list of views, as tondo reads")
    arguments = parser.parse_args()
    shared = ["size={}x{}".format(*arguments.size), f"views={arguments.views}" if arguments.views else "orbit=8"]
    print(f"{'':18}{'One, ms':>9}{'Two, ms':>9}{'Ratio':>7}{'Copies':>8}{'Serial':>8}{'64 cores':>10}")
    for name, options in WORK.items():
        settings = [*shared, *options.split()]
        command = [arguments.tondo, "render", arguments.model, "-o-", "--format=rgba", "--stats"]
        command += [f"--{setting}" for setting in settings]
        laps = [
            [milliseconds([*command, f"--threads={threads}"], copies) for threads, copies in ((1, 1), (2, 1), (1, 2))]
            for _ in range(arguments.repeats)
        ]
        one, two, side_by_side = map(min, zip(*laps, strict=True))
        probe = [CHECKOUT / "build/release/bin/tondo_serial_share", arguments.model, *settings]
        serial, speed_up = map(float, subprocess.check_output(probe).split())
        print(
            f"{name:18}{one:9.1f}{two:9.1f}{one / two:7.2f}{2 * one / side_by_side:8.2f}{serial:8.2%}{speed_up:10.0f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
