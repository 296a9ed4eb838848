"""Measures how time and memory grow with a scene or a picture, and how soon hostile files are refused."""

import resource
import subprocess
import tempfile
import time
from pathlib import Path

from commands import measure
from loading import file_parser, made_file

# What is varied, the file and its count, and the side of the picture.
LOADS = [
    ("2 million triangles", "binary.ply", 2000000, 1024),
    ("20 million triangles", "binary.ply", 20000000, 1024),
    ("10,000 nodes", "nodes.gltf", 10000, 1024),
    ("100,000 nodes", "nodes.gltf", 100000, 1024),
    ("4,096 x 4,096 pixels", "binary.ply", 20000, 4096),
    ("16,384 x 16,384 pixels", "binary.ply", 20000, 16384),
]

HOSTILE_FILES = {
    "claim.ply": 250000000,
    "claim.stl": 4000000000,
    "claim.off": 250000000,
    "claim.gltf": 250000002,
    "bomb.zip": 1000000000,
    "textures.zip": 9,
    "bomb.3mf": 40,
    "bomb.dae": 40,
    "cycle.gltf": 0,
    "cycle.dae": 0,
}


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def refusal(command: list[str | Path]) -> tuple[float, str]:
    start = time.perf_counter()
    result = subprocess.run(command, capture_output=True, text=True, check=False, preexec_fn=cap_memory)
    if result.returncode != 1:
        raise SystemExit(f"{command[2]} ended with status {result.returncode}: {result.stderr}")
    return time.perf_counter() - start, result.stderr.strip().replace(f"tondo: {command[2]}: ", "")


def main() -> None:
    arguments = file_parser("scaling", __doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        output = ["-o", f"{folder}/picture.png"]
        for title, kind, count, side in LOADS:
            command = [arguments.tondo, "render", made_file(kind, count), f"--size={side}x{side}", *output]
            best = min((measure(command) for _ in range(arguments.repeats)), key=lambda cost: cost.seconds)
            print(f"{title:<24} {best.seconds:7.2f} s {best.peak_mebibytes:6.0f} MiB", flush=True)
        for kind, count in HOSTILE_FILES.items():
            command = [arguments.tondo, "render", made_file(kind, count), *output]
            seconds, message = min(refusal(command) for _ in range(arguments.repeats))
            print(f"{kind:<24} {seconds:7.2f} s  {message}", flush=True)


if __name__ == "__main__":
    main()
