"""Checks and times SVG figures, palettes and shapes from formulas, beside rsvg-convert and ImageMagick."""

import argparse
import json
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

from commands import CHECKOUT, common_parser, measure
from geometry import Floats

KNOT = "[[shapes]]\ntype = 'knot'\ntube_radius = 0.2\nsegments = 112"
SPHERES = {
    "analytic": "type = 'sphere'",
    "implicit": "type = 'implicit'\nformula = 'x*x + y*y + z*z - 1'",
    "parametric": "type = 'parametric'\nx = 'sin(v)*cos(u)'\ny = 'cos(v)'\nz = 'sin(v)*sin(u)'\n"
    "u = [0, '2*pi']\nv = [0, 'pi']",
}
VISIBLE_LEVELS = 16


def levels_of(path: Path) -> Floats:
    return np.asarray(Image.open(path).convert("RGB"), dtype=np.float32)


def lab_of(levels: Floats) -> Floats:
    """CIELAB, which neither program chooses its palette in."""
    encoded = levels / 255
    linear = np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    xyz_from_rgb = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    xyz = linear @ xyz_from_rgb.T / xyz_from_rgb.sum(axis=1)
    x, y, z = np.moveaxis(np.where(xyz > (6 / 29) ** 3, np.cbrt(xyz), xyz * (29 / 6) ** 2 / 3 + 4 / 29), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


class Bench:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.repeats: int = arguments.repeats
        self.folder: Path = arguments.pictures
        self.render: list[str | Path] = [arguments.tondo, "render"]
        self.size = "--size={}x{}".format(*arguments.size)
        self.folder.mkdir(parents=True, exist_ok=True)

    def seconds(self, *command: str | Path) -> float:
        return min(measure(command).seconds for _ in range(self.repeats))

    def scene(self, name: str, text: str) -> Path:
        (self.folder / f"{name}.toml").write_text(text)
        return self.folder / f"{name}.toml"

    def figure(self, scene: Path, *flags: str) -> None:
        svg, drawn, raster = (self.folder / f"{scene.stem}{ending}" for ending in (".svg", "-svg.png", "-raster.png"))
        command = [*self.render, scene, "--background=#ffffff", "--outline=0", *flags]
        seconds = self.seconds(*command, "-o", svg)
        stats = subprocess.run([*command, "--aa=16", "--stats", "-o", raster], capture_output=True, check=True).stderr
        measure(["rsvg-convert", svg, "-o", drawn])
        errors = abs(levels_of(drawn) - levels_of(raster))
        share = (errors.max(axis=2) > VISIBLE_LEVELS).mean()
        print(
            f"{scene.stem:<16}{json.loads(stats)['counts']['elements']:>10,}{seconds:8.2f} s"
            f"{svg.stat().st_size / 1e6:8.2f} MB{errors.mean():8.2f}{share:9.2%}",
            flush=True,
        )

    def palettes(self, scene: Path) -> None:
        """Both programs read the same PNG, and write an indexed one."""
        full, reduced = self.folder / f"{scene.stem}-full.png", self.folder / f"{scene.stem}-256.png"
        measure([*self.render, scene, self.size, "--background=#ffffff", "-o", full])
        nothing = self.scene("nothing", "[[shapes]]\ntype = 'plane'")
        ours = [*self.render, nothing, self.size, "--eye=0,9,0", "--target=0,10,0", "--env=none", "--background", full]
        ours += ["--shadows=off", "--palette=256", "-o", reduced]
        commands: dict[str, list[str | Path]] = {
            "tondo, none": [*ours, "--dither=none"],
            "tondo, ordered": [*ours, "--dither=ordered"],
            "tondo, diffusion": ours,
            "magick, none": ["magick", full, "+dither", "-colors", "256", f"PNG8:{reduced}"],
            "magick, Riemersma": ["magick", full, "-colors", "256", f"PNG8:{reduced}"],
            "magick, diffusion": ["magick", full, "-dither", "FloydSteinberg", "-colors", "256", f"PNG8:{reduced}"],
        }
        before = levels_of(full)
        for name, command in commands.items():
            seconds = self.seconds(*command)
            after = levels_of(reduced)
            distance = np.linalg.norm(lab_of(after) - lab_of(before), axis=2).mean()
            error = np.sqrt(((after - before) ** 2).mean())
            print(f"{scene.stem:<16}{name:<20}{seconds:6.2f} s{error:8.2f}{distance:8.2f}")

    def sphere(self, kind: str) -> None:
        scene, depths = self.scene(kind, f"[[shapes]]\n{SPHERES[kind]}"), self.folder / "depth.npy"
        across = (np.arange(512) - 255.5) / 256
        squared_radii = across**2 + across[:, None] ** 2
        is_inside = squared_radii < 0.9**2
        line = f"{kind:<16}"
        for mode in ("raster", "path"):
            view = ["--size=512x512", "--eye=0,0,5", "--target=0,0,0", "--ortho=2", f"--mode={mode}"]
            seconds = self.seconds(*self.render, scene, *view, "--pass=depth", "-o", depths)
            error = abs(np.load(depths)[is_inside] - (5 - np.sqrt(1 - squared_radii[is_inside]))).max()
            line += f"{seconds:8.2f} s{error:10.1e}"
        print(line, flush=True)


def main() -> None:
    arguments = common_parser("figures", __doc__, size="1920x1080", needs_model=False).parse_args()
    bench = Bench(arguments)
    models = [arguments.model] if arguments.model else []

    print(f"SVG: triangles, time, size, mean error in levels, pixels off by over {VISIBLE_LEVELS}")
    bench.figure(CHECKOUT / "examples/figures/cycle.toml")
    for scene in [bench.scene("knot", KNOT), *models]:
        bench.figure(scene, "--size=1024x1024")
    print("\n256 colours: time, RMS error in levels, mean CIELAB distance")
    for scene in [CHECKOUT / "examples/gallery.toml", *models]:
        bench.palettes(scene)
    print("\nA unit sphere's depth: time and largest error, rasterised and path traced")
    for kind in SPHERES:
        bench.sphere(kind)


if __name__ == "__main__":
    main()
