"""Runs programs and measures them from outside."""

import argparse
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from geometry import View, write_views

CHECKOUT = Path(__file__).resolve().parent.parent
LEAST_SECONDS = 2  # Of drawing in a long run, so that the noise in loading is small beside it.


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mebibytes: float  # Of the largest process.


def measure(command: Sequence[str | Path]) -> Cost:
    """Runs a command with its output thrown away. If it fails, exits with what it said."""
    with tempfile.TemporaryFile("w+", errors="replace") as messages:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            messages.seek(0)
            line = shlex.join(map(str, command))
            raise SystemExit(f"{line}\nended with status {process.returncode}:\n{messages.read()}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def seconds_a_frame(command: Sequence[str | Path], views: list[View], repeats: int) -> float:
    """Of a `tondo render` that streams laps of the views. One lap is subtracted from many, which leaves loading out."""
    with tempfile.NamedTemporaryFile(suffix=".json") as file:

        def stream(laps: int, repeats: int) -> float:
            write_views(Path(file.name), views * laps)
            return min(
                measure([*command, "--views", file.name, "-o-", "--format=rgba"]).seconds for _ in range(repeats)
            )

        short, laps = stream(1, repeats), 2
        while stream(laps, 1) - short < LEAST_SECONDS:
            laps *= 2
        return (stream(laps, repeats) - short) / ((laps - 1) * len(views))


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not at least 1")
    return int(text)


def picture_size(text: str) -> tuple[int, int]:
    width, height = text.split("x")
    return positive(width), positive(height)


def existing_file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"{text}: no such file")
    return Path(text).absolute()


def common_parser(name: str, description: str | None, size: str, needs_model: bool = True) -> argparse.ArgumentParser:
    """The arguments that every benchmark takes."""
    parser = argparse.ArgumentParser(
        f"bench/run {name}", description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("model", type=existing_file, nargs=None if needs_model else "?", help="a glTF, PLY or STL file")
    parser.add_argument("--size", type=picture_size, default=size, metavar="WxH", help="of the pictures")
    parser.add_argument("--repeats", type=positive, default=3, metavar="N", help="timings; the fastest counts")
    parser.add_argument("--pictures", type=Path, default=CHECKOUT / "build/bench", metavar="FOLDER", help="for PNGs")
    parser.add_argument(
        "--tondo", type=existing_file, default=f"{CHECKOUT}/build/release/bin/tondo", metavar="FILE", help="to time"
    )
    return parser
