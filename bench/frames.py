"""Times tondo and Mesa's llvmpipe drawing the same views of one model, and saves a picture from each."""

import argparse
import itertools
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

import lighting
from commands import common_parser, existing_file, measure, positive, seconds_a_frame
from geometry import Sphere, View, read_views, ring_of_views, write_views
from llvmpipe import Renderer
from model import read_model
from opengl import Canvas, MultisampledCanvas, SupersampledCanvas, open_llvmpipe

CANVASES = {1: [Canvas], 4: [MultisampledCanvas, SupersampledCanvas]}
LEAST_OVERLAP = 0.97  # Of the silhouettes, as intersection over union.


@dataclass(frozen=True)
class Result:
    seconds_a_frame: float
    picture: Image.Image  # Of the first view.
    method: str = ""


def time_llvmpipe(renderer: Renderer, canvas: Canvas, depth_prepass: bool, views: list[View], repeats: int) -> Result:
    def lap() -> float:
        start = time.perf_counter()
        for view in views:
            renderer.render(canvas, view, depth_prepass)
        return time.perf_counter() - start

    lap()  # llvmpipe compiles each shader when it is first drawn with.
    seconds = min(lap() for _ in range(repeats))
    renderer.render(canvas, views[0], depth_prepass)
    return Result(seconds / len(views), canvas.picture(), canvas.name + (", depth pre-pass" if depth_prepass else ""))


def time_tondo(arguments: argparse.Namespace, views: list[View], scratch: Path) -> Result:
    sky, views_file, picture = scratch / "sky.hdr", scratch / "views.json", scratch / "first.png"
    lighting.write_sky(sky)
    options = {
        "size": "x".join(map(str, arguments.size)),
        "aa": arguments.aa,
        "env": sky,
        "sun": ",".join(map(str, lighting.TO_SUN)),
        "ao": "off",
        "input-up": "y",  # trimesh keeps a file's coordinates as they are.
    }
    command = [arguments.tondo, "render", arguments.model, *(f"--{name}={value}" for name, value in options.items())]

    write_views(views_file, views[:1])
    measure([*command, "--views", views_file, "-o", picture])
    return Result(seconds_a_frame(command, views, arguments.repeats), Image.open(picture).convert("RGBA"))


def silhouette_overlap(first: Image.Image, second: Image.Image) -> float:
    a, b = (np.asarray(picture.getchannel("A")) >= 128 for picture in (first, second))
    return float(np.sum(a & b) / max(int(np.sum(a | b)), 1))


def report(ours: Result, theirs: Result, pictures: Path) -> None:
    pictures.mkdir(parents=True, exist_ok=True)
    for name, result in [("llvmpipe", theirs), ("tondo", ours)]:
        result.picture.save(pictures / f"{name}.png")
        print(f"{name:<9}{result.seconds_a_frame * 1000:9.2f} ms a frame  {result.method}".rstrip())
    overlap = silhouette_overlap(ours.picture, theirs.picture)
    comparison = f"The silhouettes in {pictures} overlap by {overlap:.1%}"
    if overlap < LEAST_OVERLAP:
        raise SystemExit(f"{comparison}: the two did not draw the same thing, so their times do not compare.")
    print(f"ratio    {theirs.seconds_a_frame / ours.seconds_a_frame:9.2f} x\n{comparison}.")


def parse_arguments() -> argparse.Namespace:
    parser = common_parser("frames", __doc__, size="1920x1080")
    parser.add_argument("--aa", type=int, choices=CANVASES, default=1, help="samples a pixel")
    cameras = parser.add_mutually_exclusive_group()
    cameras.add_argument("--orbit", type=positive, default=8, metavar="N", help="views on a ring around the model")
    cameras.add_argument("--views", type=existing_file, metavar="FILE", help="a JSON list of views, as tondo reads")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    width, height = arguments.size
    parts = read_model(arguments.model)
    bounds = Sphere.around(np.concatenate([part.attributes["position"] for part in parts]))
    views = read_views(arguments.views) if arguments.views else ring_of_views(bounds, arguments.orbit, width / height)
    context = open_llvmpipe()
    triangles = sum(len(part.triangles) for part in parts)
    print(f"{triangles:,} triangles, {len(views)} views at {width}x{height}, --aa {arguments.aa}")
    print(f"{context.info['GL_RENDERER']}, OpenGL {context.info['GL_VERSION']}", flush=True)

    with tempfile.TemporaryDirectory() as scratch:
        ours = time_tondo(arguments, views, Path(scratch))
    renderer = Renderer(context, parts, bounds)
    canvases = [kind(context, arguments.size) for kind in CANVASES[arguments.aa]]
    attempts = [
        time_llvmpipe(renderer, canvas, depth_prepass, views, arguments.repeats)
        for canvas, depth_prepass in itertools.product(canvases, [False, True])
    ]
    report(ours, min(attempts, key=lambda result: result.seconds_a_frame), arguments.pictures)


if __name__ == "__main__":
    main()
