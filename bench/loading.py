"""Times the loading of one mesh in each format that tondo reads itself, beside Assimp."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from commands import CHECKOUT, existing_file, positive

KINDS = ["plain.obj", "full.obj", "binary.ply", "text.ply", "binary.stl", "text.stl", "text.off", "zipped.3mf"]

# Assimp's import with no post-processing, and without the time to load the library.
TIME_ASSIMP = """
import ctypes, os, sys, time
read = ctypes.CDLL(sys.argv[1]).aiImportFile
read.restype = ctypes.c_void_p
start = time.perf_counter()
scene = read(os.fsencode(sys.argv[2]), 0)
print(1000 * (time.perf_counter() - start), flush=True)
os._exit(0 if scene else 1)
"""


def file_parser(name: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        f"bench/run {name}", description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--repeats", type=positive, default=3, metavar="N", help="timings; the fastest counts")
    parser.add_argument(
        "--tondo", type=existing_file, default=f"{CHECKOUT}/build/release/bin/tondo", metavar="FILE", help="to time"
    )
    return parser


def made_file(kind: str, count: int) -> Path:
    """Written once, by another process, because a child's peak memory starts at its parent's."""
    path = CHECKOUT / f"build/bench/files/{count}-{kind}"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run([sys.executable, CHECKOUT / "bench/large_files.py", kind, str(count), path], check=True)
    return path


def tondo_milliseconds(tondo: Path, model: Path) -> float:
    command: list[str | Path] = [tondo, "render", model, "--size=8x8", "--format=rgba", "-o-", "--stats"]
    messages = subprocess.run(command, check=True, capture_output=True).stderr
    return float(json.loads(messages.splitlines()[-1])["milliseconds"]["load"])


def assimp_milliseconds(model: Path) -> float:
    library = CHECKOUT / ".env/build/lib/libassimp.so"
    return float(subprocess.check_output([sys.executable, "-c", TIME_ASSIMP, library, model]))


def time_readers(tondo: Path, kinds: list[str], triangles: int, repeats: int) -> None:
    print(f"{'file':<12} {'MB':>5} {'Assimp ms':>10} {'tondo ms':>9} {'ratio':>6}")
    for kind in kinds:
        model = made_file(kind, triangles)
        ours = min(tondo_milliseconds(tondo, model) for _ in range(repeats))
        theirs = min(assimp_milliseconds(model) for _ in range(repeats))
        print(
            f"{kind:<12} {model.stat().st_size / 1e6:5.0f} {theirs:10.1f} {ours:9.1f} {theirs / ours:6.1f}", flush=True
        )


def main() -> None:
    parser = file_parser("loading", __doc__)
    parser.add_argument("kinds", nargs="*", default=KINDS, metavar="KIND", help="of file")
    parser.add_argument("--triangles", type=positive, default=2000000, metavar="N", help="of the mesh")
    arguments = parser.parse_args()
    time_readers(arguments.tondo, arguments.kinds, arguments.triangles, arguments.repeats)


if __name__ == "__main__":
    main()
