"""Times one model from a cold start to a PNG, in tondo and, if it is installed, in F3D."""

# A child's peak memory starts at its parent's, so this script imports nothing large.

import shutil
from pathlib import Path

from commands import Cost, common_parser, measure


def report(name: str, command: list[str | Path], repeats: int) -> Cost:
    measure(command)  # Brings the program and the model into the page cache.
    best = min((measure(command) for _ in range(repeats)), key=lambda cost: cost.seconds)
    print(f"{name:<6} {best.seconds * 1000:8.0f} ms {best.peak_mebibytes:6.0f} MiB", flush=True)
    return best


def main() -> None:
    arguments = common_parser("cold-start", __doc__, size="512x512").parse_args()
    model, pictures = arguments.model, arguments.pictures
    width, height = arguments.size
    pictures.mkdir(parents=True, exist_ok=True)

    tondo = [arguments.tondo, "render", model, "--size", f"{width}x{height}", "-o", pictures / "cold-tondo.png"]
    ours = report("tondo", tondo, arguments.repeats)
    if shutil.which("f3d") and shutil.which("xvfb-run"):
        f3d = ["f3d", model, f"--resolution={width},{height}", f"--output={pictures / 'cold-f3d.png'}"]
        theirs = report("F3D", ["xvfb-run", "--auto-servernum", *f3d], arguments.repeats)
        print(f"ratio  {theirs.seconds / ours.seconds:8.2f} x  {theirs.peak_mebibytes / ours.peak_mebibytes:6.2f} x")
    else:
        print("F3D is left out: it needs f3d and xvfb-run on the PATH.")
    print(f"The pictures are in {pictures}")


if __name__ == "__main__":
    main()
