"""Times each mode on one box, and compares the ray-traced ones with the path mode."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from commands import CHECKOUT, common_parser
from noise import Picture, region_means

BOX = CHECKOUT / "examples/modes/glass-box.toml"
CAUSTIC = CHECKOUT / "examples/modes/caustic.toml"
UNBIASED = "--denoise off --adaptive off --filter box"


@dataclass(frozen=True)
class Result:
    picture: Picture
    milliseconds: dict[str, float]


def render(tondo: Path, scene: Path, terms: str, output: Path | None = None) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        path = output or Path(folder) / "picture.npy"
        run = subprocess.run(
            [tondo, "render", scene, "-o", path, "--stats", *terms.split()], capture_output=True, text=True
        )
        if run.returncode != 0:
            raise SystemExit(run.stderr)
        picture = np.zeros(0, np.float32) if output else np.load(path)[..., :3]
    return Result(picture, json.loads(run.stderr.splitlines()[-1])["milliseconds"])


def worst_region(picture: Picture, reference: Picture) -> float:
    """The largest relative difference of brightness among 4 by 4 regions."""
    side = picture.shape[0] // 4
    return float(np.abs(region_means(picture, side).mean(2) / region_means(reference, side).mean(2) - 1).max())


def time_modes(tondo: Path, scene: Path, size: str, pictures: Path) -> None:
    print(f"Seconds for {scene.name} at {size}, with each mode's defaults")
    pictures.mkdir(parents=True, exist_ok=True)
    for mode in ("raster", "vector", "whitted", "radiosity", "path", "photon", "bidirectional"):
        output = pictures / f"{mode}.{'svg' if mode == 'vector' else 'png'}"
        stages = render(tondo, scene, f"--mode {mode} --size {size}", output).milliseconds
        print(f"  {mode:14}{sum(stages.values()) / 1000:6.2f}")


def compare_regions(tondo: Path) -> None:
    print("The worst of 16 regions, beside --mode path")
    terms = f"--size 64x64 --fov 28 {UNBIASED}"
    reference = render(tondo, BOX, f"--mode path --spp 8192 {terms}").picture
    for mode in ("photon --photon-radius 0.5 --photons 4096", "bidirectional"):
        picture = render(tondo, BOX, f"--mode {mode} --spp 2048 {terms}").picture
        print(f"  {mode.split()[0]:14}{worst_region(picture, reference):6.2%}")
    matte = CHECKOUT / "examples/cornell.toml"
    reference = render(tondo, matte, f"--mode path --spp 4096 {terms}").picture
    solved = render(tondo, matte, f"--mode radiosity --aa 16 {terms}")
    seconds = solved.milliseconds["radiosity"] / 1000
    print(f"  {'radiosity':14}{worst_region(solved.picture, reference):6.2%}, solved in {seconds:.2f} s")

    views = 60
    for mode in ("raster", "radiosity"):
        stages = render(
            tondo, matte, f"--mode {mode} --orbit {views} --size 1024x1024 --format rgba", Path("/dev/null")
        ).milliseconds
        each = sum(time for stage, time in stages.items() if stage in ("geometry", "tiles")) / views
        print(f"  A later view at 1024x1024 in the {mode} mode takes {each:.1f} ms")


def race_to_caustic(tondo: Path) -> None:
    """The path tracer has no bias, so its error falls as the inverse of its time."""
    print("How much sooner than --mode path each reaches its mean squared error on the caustic, LS+DE")
    terms = f"--size 320x200 --lpe caustic=LS+DE --pass caustic {UNBIASED}"
    reference = render(tondo, CAUSTIC, f"--mode bidirectional --spp 1024 --seed 9 {terms}").picture

    def cost(mode: str, samples: int) -> float:
        result = render(tondo, CAUSTIC, f"--mode {mode} --spp {samples} {terms}")
        return float(((result.picture - reference) ** 2).mean()) * result.milliseconds["paths"]

    of_path = cost("path", 512)
    for mode in ("photon", "bidirectional"):
        print(f"  {mode:14}{of_path / cost(mode, 32):6.0f} times")


def main() -> None:
    arguments = common_parser("modes", __doc__, "512x512", needs_model=False).parse_args()
    time_modes(arguments.tondo, arguments.model or BOX, "x".join(map(str, arguments.size)), arguments.pictures)
    if arguments.model is None:
        compare_regions(arguments.tondo)
        race_to_caustic(arguments.tondo)


if __name__ == "__main__":
    main()
