"""Times scenes, sizes, techniques, modes and file formats that nothing was tuned on, beside a peer or a floor."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import loading
import tondo
import wide_scenes
from commands import CHECKOUT, common_parser, measure
from geometry import Sphere, View, ring_of_views
from llvmpipe import Renderer
from model import read_model
from opengl import Canvas, open_llvmpipe

FULL_HD = (1920, 1080)
BARE: dict[str, Any] = {"aa": 1, "ao": False, "sun": (1, 2, 1)}
GALLERY = CHECKOUT / "examples/gallery.toml"
# A title, how to make it, its count of elements, and whether llvmpipe's renderer takes it.
SCENES: list[tuple[str, Callable[[Path], Path], int, bool]] = [
    ("12 triangles", wide_scenes.cube, 12, True),
    ("20,000 triangles", partial(wide_scenes.ring, triangles=20_000), 20_000, True),
    ("2 million triangles", partial(wide_scenes.ring, triangles=2_000_000), 2_000_000, True),
    ("20 million triangles", partial(wide_scenes.ring, triangles=20_000_000), 20_000_000, False),
    ("1,000 nodes", partial(wide_scenes.nodes, count=1000), 32_000, True),
    ("100,000 nodes", partial(wide_scenes.nodes, count=100_000), 3_200_000, False),
    ("20,000 leaves", partial(wide_scenes.cards, count=20_000, side=0.06, alpha_mode="MASK"), 40_000, True),
    ("200 blended cards", partial(wide_scenes.cards, count=200, side=0.6, alpha_mode="BLEND"), 400, True),
    ("2 million points", partial(wide_scenes.cloud, count=2_000_000), 2_000_000, False),
]
TECHNIQUES: list[dict[str, Any]] = [
    {},
    *({"shading": look} for look in ("phong", "gouraud", "toon", "unlit", "clay", "wireframe")),
    {"aa": 4},
    {"ground": True},
    {"bloom": 0.5},
    {"blur": "gaussian:8"},
    {"palette": 256},
    {"passes": ["depth", "normal", "id"]},
    {"fragment": CHECKOUT / "examples/shaders/lit.frag"},
    {"post": CHECKOUT / "examples/shaders/outline.frag"},
]


def milliseconds(work: Callable[[], object], seconds: float = 0.3) -> float:
    """The fastest call after the first."""
    work()
    times: list[float] = []
    while sum(times) < seconds or len(times) < 3:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def flags(options: dict[str, Any]) -> list[str]:
    def spelt(value: object) -> str:
        return ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)

    return [f"--{'pass' if name == 'passes' else name}={spelt(value)}" for name, value in options.items()]


class Timer:
    def __init__(self, executable: Path) -> None:
        self.executable = executable
        self.context = open_llvmpipe()
        source = np.ones(1 << 28, np.uint8)
        target = source.copy()
        self.bytes_a_millisecond: float = 2 * source.size / milliseconds(lambda: np.copyto(target, source))

    def floor(self, elements: int, size: tuple[int, int]) -> float:
        """For one thread to read three corners an element and to write the pixels."""
        return (36 * elements + 4 * size[0] * size[1]) / self.bytes_a_millisecond

    def from_python(self, scene: tondo.Scene, options: dict[str, Any]) -> float:
        renderer = tondo.Renderer(scene, **options)
        camera = renderer.cameras()[0]
        return milliseconds(lambda: renderer.render(camera))

    def from_command(self, model: Path, options: dict[str, Any], guess: float) -> tuple[float, float]:
        """To a first picture, and for each later one."""
        command: list[str | Path] = [self.executable, "render", model, "-o-", "--format=rgba", *flags(options)]
        first = measure(command).seconds * 1000
        views = 2 + int(max(500, first) / guess)
        return first, (measure([*command, f"--orbit={views}"]).seconds * 1000 - first) / (views - 1)

    def of_llvmpipe(self, model: Path, size: tuple[int, int]) -> tuple[float, View]:
        parts = read_model(model)
        bounds = Sphere.around(np.concatenate([part.attributes["position"] for part in parts]))
        view = ring_of_views(bounds, 1, size[0] / size[1])[0]
        renderer, canvas = Renderer(self.context, parts, bounds), Canvas(self.context, size)
        return min(milliseconds(partial(renderer.render, canvas, view, prepass)) for prepass in (False, True)), view

    def row(self, title: str, model: Path, size: tuple[int, int], elements: int, has_peer: bool) -> None:
        scene = tondo.load(model, input_up="y")
        bare = self.from_python(scene, {"size": size, **BARE})
        usual = self.from_python(scene, {"size": size})
        first, later = self.from_command(model, {"size": size, "input-up": "y"}, usual)
        peer = ""
        if has_peer:
            theirs, view = self.of_llvmpipe(model, size)
            ours = self.from_python(
                scene, {"size": size, "eye": tuple(view.eye), "target": tuple(view.target), "fov": view.fov, **BARE}
            )
            peer = f"{theirs / ours:9.1f}"
        print(
            f"{title:22}{bare:9.2f}{usual:9.2f}{later:9.2f}{first:9.0f}{self.floor(elements, size):9.2f}{peer}",
            flush=True,
        )


def heading(title: str) -> None:
    print(f"\n{title:22}{'Bare':>9}{'Defaults':>9}{'Command':>9}{'First':>9}{'Floor':>9}{'llvmpipe':>9}")


def time_scenes(timer: Timer, folder: Path) -> None:
    heading("Scenes at 1920x1080")
    for title, make, elements, has_peer in SCENES:
        timer.row(title, make(folder), FULL_HD, elements, has_peer)


def time_sizes(timer: Timer, folder: Path) -> None:
    heading("20,000 triangles")
    model = wide_scenes.ring(folder, 20_000)
    for size in ((64, 64), (512, 512), (3840, 2160), (7680, 4320)):
        timer.row(f"{size[0]}x{size[1]}", model, size, 20_000, True)


def time_techniques(timer: Timer, _folder: Path) -> None:
    print(f"\n{'The gallery':34}{'64x64':>9}{'1920x1080':>11}")
    scene = tondo.load(GALLERY)
    for options in TECHNIQUES:
        small, large = (timer.from_python(scene, {"size": size, **options}) for size in ((64, 64), FULL_HD))
        title = (
            " ".join(flags({name: getattr(value, "name", value) for name, value in options.items()}))
            or "As it is: glass, --aa=16"
        )
        print(f"{title:34}{small:9.2f}{large:11.1f}", flush=True)
    renderer = tondo.Renderer(tondo.load(CHECKOUT / "examples/assets/tentacle.glb"))
    moments = iter(np.arange(1e6) / 97 % 1)
    small, large = (
        milliseconds(partial(lambda size: renderer.render(size=size, time=next(moments)), size))
        for size in ((64, 64), FULL_HD)
    )
    print(f"{'A skin that moves':34}{small:9.2f}{large:11.1f}")


def time_modes(timer: Timer, folder: Path) -> None:
    print(f"\n{'First picture at 256x256':26}{'20,000':>9}{'320,000 triangles':>19}")
    models = [wide_scenes.ring(folder, count).rename(folder / f"{count}.ply") for count in (20_000, 320_000)]
    for mode in ("raster", "vector", "whitted", "radiosity", "path", "photon", "bidirectional"):
        output = folder / ("out.svg" if mode == "vector" else "out.png")
        small, large = (
            measure([timer.executable, "render", model, f"--mode={mode}", "--size=256x256", "-o", output]).seconds
            * 1000
            for model in models
        )
        print(f"{mode:26}{small:9.0f}{large:19.0f}", flush=True)


def time_readers(timer: Timer, _folder: Path) -> None:
    for triangles in (20_000, 2_000_000):
        print(f"\nReading {triangles:,} triangles")
        loading.time_readers(timer.executable, loading.KINDS, triangles, 2)


def time_writers(_timer: Timer, folder: Path) -> None:
    print(f"\n{'Writing 1920x1080':22}{'tondo':>9}{'Peer':>9}")
    frame = tondo.Renderer(tondo.load(GALLERY), size=FULL_HD).render()
    picture = Image.fromarray(frame.color)
    peers: dict[str, Callable[[Path], object]] = {
        "png": partial(picture.save, compress_level=1),
        "jpg": lambda path: picture.convert("RGB").save(path, quality=90, subsampling=0),
        "webp": partial(picture.save, quality=90),
        "gif": lambda path: picture.convert("RGB").save(path),
        "npy": lambda path: np.save(path, frame.linear),
        "exr": lambda path: np.savez_compressed(path.with_suffix(".npz"), frame.linear),
    }

    def write_anew(save: Callable[[Path], object], path: Path) -> None:
        save(path)
        path.unlink(missing_ok=True)

    for kind, peer in peers.items():
        ours, theirs = (milliseconds(partial(write_anew, save, folder / f"out.{kind}")) for save in (frame.save, peer))
        print(f"{kind:22}{ours:9.1f}{theirs:9.1f}", flush=True)


def main() -> None:
    tables = {
        "scenes": time_scenes,
        "sizes": time_sizes,
        "techniques": time_techniques,
        "modes": time_modes,
        "readers": time_readers,
        "writers": time_writers,
    }
    parser = common_parser("wide", __doc__, "1920x1080", needs_model=False)
    parser.add_argument("--only", choices=tables, action="append", help="a table to print")
    arguments = parser.parse_args()
    timer = Timer(arguments.tondo)
    print(f"Milliseconds. One thread copies memory at {timer.bytes_a_millisecond / 1e6:.0f} GB/s.")
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.only or tables:
            tables[name](timer, Path(folder))


if __name__ == "__main__":
    main()
