"""Compares the path tracer with Mitsuba 3's LLVM variant, in what it converges to and in the time to equal noise."""

import os
import random
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from commands import common_parser, positive
from matte_scene import MatteScene, cornell_box, model_under_sky
from noise import Pair, region_means, render_pair

REGION = 32


def deviations(ours: Pair, theirs: Pair) -> np.ndarray:
    """How far apart the means of each region are, in standard errors. Pixels are independent of each other."""
    variance = sum(region_means((pair.first - pair.second) ** 2, REGION) for pair in (ours, theirs)) / (4 * REGION**2)
    gap = region_means(ours.mean() - theirs.mean(), REGION)
    return np.asarray(np.abs(gap) / np.sqrt(variance + 1e-10))


def compare(name: str, scene: MatteScene, tondo: Path, samples: int, pictures: Path) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        ours = render_pair(tondo, scene.write(Path(folder)), samples)
        theirs = scene.render_with_mitsuba(Path(folder), samples)
    print(name)
    for renderer, pair in (("tondo", ours), ("Mitsuba", theirs)):
        print(f"  {renderer:8} {pair.seconds:6.2f} s  cost {pair.cost():.6f}  mean {pair.mean().mean():.5f}")
        shown = 255 * pair.mean().clip(0, 1) ** (1 / 2.2)
        Image.fromarray(shown.astype(np.uint8)).save(pictures / f"{name}-{renderer.lower()}.png")
    bias = float(ours.mean().mean() / theirs.mean().mean() - 1)
    apart = deviations(ours, theirs)
    print(f"  the means differ by {bias:+.2%}; regions by at most {apart.max():.1f} standard errors")
    print(f"  ratio    {theirs.cost() / ours.cost():6.2f} x", flush=True)
    return abs(bias) < 0.01 and bool(apart.max() < 5)


def cost_of_lights(count: int, blocks: int, tondo: Path, size: tuple[int, int]) -> float:
    """A town with lamps in its streets."""
    chance = random.Random(1)
    lines = [
        f"size = {list(size)}\nbounces = 8\n[[cameras]]\neye = [0, 130, 150]\nfov = 45",
        "[[shapes]]\ntype = 'plane'\nsize = 200",
    ]
    for block in range(blocks):
        place = [block % 20 * 10 - 95, 0, block // 20 * 10 - 95]
        lines.append(f"[[shapes]]\ntype = 'box'\nsize = [5, {chance.uniform(2, 12)}, 5]\nposition = {place}")
    for _ in range(count):
        place = [chance.randrange(-90, 91, 10), 4, chance.randrange(-90, 90)]
        lines.append(f"[[lights]]\nposition = {place}\nintensity = {chance.uniform(1, 10)}")
    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder) / "town.toml"
        scene.write_text("\n".join(lines))
        return render_pair(tondo, scene, 16).cost()


def main() -> None:
    parser = common_parser("paths", __doc__, size="256x256", needs_model=False)
    parser.add_argument("--spp", type=positive, default=64, metavar="N", help="samples a pixel")
    arguments = parser.parse_args()
    if any(side % REGION for side in arguments.size):
        parser.error(f"each side of --size must be a multiple of {REGION}")
    arguments.pictures.mkdir(parents=True, exist_ok=True)
    os.environ["DRJIT_LIBLLVM_PATH"] = str(max(Path(sys.prefix, "lib").glob("libLLVM*.so*")))

    scenes = {"cornell": cornell_box(arguments.size)}
    if arguments.model:
        scenes[arguments.model.stem] = model_under_sky(arguments.model, arguments.size)
    agreements = [compare(*entry, arguments.tondo, arguments.spp, arguments.pictures) for entry in scenes.items()]
    print("tondo's time to equal noise with 1,000 lights, over that with 10")
    for blocks in (400, 0):
        few, many = (cost_of_lights(count, blocks, arguments.tondo, arguments.size) for count in (10, 1000))
        print(f"  {blocks:3} buildings {many / few:6.2f} x")
    if not all(agreements):
        raise SystemExit(f"The pictures in {arguments.pictures} differ by more than noise.")


if __name__ == "__main__":
    main()
