"""Times a model's views with colour, depth and normal files, from a cold start, in tondo and in Blender."""

import shutil
from pathlib import Path

import numpy as np
from PIL import Image

from cold_start import report
from commands import common_parser, positive


def silhouette(path: Path) -> np.ndarray:
    return np.asarray(Image.open(path))[..., 3] > 127


def main() -> None:
    parser = common_parser("data-set", __doc__, size="512x512")
    parser.add_argument("--views", type=positive, default=12, metavar="N", help="on a ring")
    parser.add_argument("--samples", type=positive, default=16, metavar="N", help="a pixel, in Blender")
    arguments = parser.parse_args()
    folder = arguments.pictures / "data-set"
    width, height = arguments.size

    batch = [arguments.tondo, "batch", arguments.model, "--redo", "--size", f"{width}x{height}"]
    batch += ["--orbit", str(arguments.views), "--pass", "color,depth,normal"]
    ours = report("tondo", [*batch, "-o", folder / "{model}" / "{pass}-{view:04}.png"], arguments.repeats)
    if not shutil.which("blender"):
        raise SystemExit("Blender is left out: it needs blender on the PATH.")
    made = folder / arguments.model.stem
    blender: list[str | Path] = [
        "blender",
        "--background",
        "--python-exit-code",
        "1",
        "--python",
        Path(__file__).with_name("in_blender.py"),
    ]
    blender += ["--", arguments.model, made / "transforms.json", folder / "blender", str(arguments.samples)]
    # Blender would take this environment's Python for its own.
    theirs = report(
        "Blender", ["env", f"PATH={Path(str(shutil.which('blender'))).parent}", *blender], arguments.repeats
    )

    a, b = silhouette(made / "color-0000.png"), silhouette(folder / "blender" / "color-0000.png")
    overlap = np.count_nonzero(a & b) / np.count_nonzero(a | b)
    if overlap < 0.97:
        raise SystemExit(f"The silhouettes overlap by only {overlap:.1%}. The pictures are in {folder}")
    print(f"ratio  {theirs.seconds / ours.seconds:8.1f} x, with silhouettes that overlap by {overlap:.1%}")


if __name__ == "__main__":
    main()
