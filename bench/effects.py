"""Times what each real-time effect adds to a frame."""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np

from commands import common_parser, existing_file, measure, seconds_a_frame
from geometry import Floats, Sphere, View, read_views, ring_of_views, write_views
from model import read_model

LIGHT_COUNT = 1024
LIGHTS_A_PIXEL = 8
EFFECTS = ["--ao=on", "--bloom=0.5", "--blur=box:2", "--blur=box:200", "--blur=gaussian:6", "--blur=gaussian:200"]


def seen_surfaces(arguments: argparse.Namespace, views: list[View], scratch: Path) -> tuple[Floats, Floats]:
    """The positions and normals of a sample of pixels."""
    write_views(scratch / "views.json", views)
    size = "x".join(str(max(side // 24, 1)) for side in arguments.size)
    command = [arguments.tondo, "render", arguments.model, "--input-up=y", "--views", scratch / "views.json"]
    measure([*command, "--size", size, "--pass=position,normal", "-o", scratch / "{pass}-{view}.npy"])
    positions, normals = (
        np.concatenate([np.load(scratch / f"{name}-{view}.npy").reshape(-1, 3) for view in range(len(views))])
        for name in ("position", "normal")
    )
    is_seen = normals.any(axis=1)
    return positions[is_seen], normals[is_seen]


def many_lights(positions: Floats, normals: Floats, bounds: Sphere) -> list[dict[str, object]]:
    chosen = np.random.default_rng(1).choice(len(positions), LIGHT_COUNT)
    places = positions[chosen] + normals[chosen] * bounds.radius / 200
    distances = np.linalg.norm(positions[:, None] - places.astype(np.float32), axis=2)
    reach = float(np.quantile(distances, LIGHTS_A_PIXEL / LIGHT_COUNT))
    return [{"position": place, "range": reach, "intensity": reach**2 / 20} for place in places.tolist()]


def write_lit_scene(path: Path, model: Path, lights: list[dict[str, object]]) -> Path:
    placed: dict[str, object] = {"file": str(model), "up": "y"}
    tables = [("models", placed), *(("lights", light) for light in lights)]
    lines = (
        line
        for name, table in tables
        for line in [f"[[{name}]]", *(f"{key} = {json.dumps(value)}" for key, value in table.items())]
    )
    path.write_text("\n".join(lines))
    return path


def main() -> None:
    parser = common_parser("effects", __doc__, size="1920x1080")
    parser.add_argument("--views", type=existing_file, metavar="FILE", help="a JSON list of views, as tondo reads")
    arguments = parser.parse_args()
    width, height = arguments.size
    bounds = Sphere.around(np.concatenate([part.attributes["position"] for part in read_model(arguments.model)]))
    views = read_views(arguments.views) if arguments.views else ring_of_views(bounds, 8, width / height)

    def milliseconds(model: Path, *flags: str) -> float:
        command = [arguments.tondo, "render", model, f"--size={width}x{height}", "--input-up=y", *flags]
        return 1000 * seconds_a_frame(command, views, arguments.repeats)

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        lights = many_lights(*seen_surfaces(arguments, views, scratch), bounds)
        one = milliseconds(write_lit_scene(scratch / "one.toml", arguments.model, [{"position": views[0].eye}]))
        many = milliseconds(write_lit_scene(scratch / "many.toml", arguments.model, lights))
    print(
        f"{'1 light':<21}{one:7.1f} ms\n{f'{LIGHT_COUNT:,} lights':<21}{many:7.1f} ms, {many / one:.2f} x", flush=True
    )

    plain = milliseconds(arguments.model, "--ao=off")
    print(f"{'--ao=off':<21}{plain:7.1f} ms")
    for effect in EFFECTS:
        flags = [effect] if effect.startswith("--ao") else [effect, "--ao=off"]
        print(f"{effect:<21}{milliseconds(arguments.model, *flags) - plain:+7.1f} ms", flush=True)


if __name__ == "__main__":
    main()
