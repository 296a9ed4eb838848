"""Times frames of colour and depth from Python, with the model moving in each, in tondo and in pyrender on llvmpipe."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from PIL import Image

import tondo
from commands import common_parser

SIZES = (84, 84), (512, 512), (640, 480)
FOV = 40
Drawer = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


def turn(step: int) -> np.ndarray:
    return np.asarray(trimesh.transformations.rotation_matrix(step * 2 * np.pi / 20, (0, 1, 0)))


def with_tondo(model: Path, size: tuple[int, int], camera: tondo.Camera, shadows: bool) -> Drawer:
    scene = tondo.load(model)
    renderer = tondo.Renderer(scene, size=size, sun=camera.pose[:3, 2], shadows=shadows)
    root = scene.nodes[0]

    def draw(pose: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        root.pose = pose
        frame = renderer.render(camera, passes=["color", "depth"])
        return frame.color, frame.depth

    return draw


def with_pyrender(model: Path, size: tuple[int, int], camera: tondo.Camera, shadows: bool) -> Drawer:
    os.environ.update(PYOPENGL_PLATFORM="egl", EGL_PLATFORM="surfaceless", GALLIUM_DRIVER="llvmpipe")
    vars(np).setdefault("infty", np.inf)  # pyrender still uses it.
    import pyrender

    scene, root = pyrender.Scene(ambient_light=(0.3, 0.3, 0.3)), pyrender.Node()
    scene.add_node(root)
    loaded: Any = trimesh.load_scene(model)
    for name in loaded.graph.nodes_geometry:
        pose, key = loaded.graph[name]
        scene.add(pyrender.Mesh.from_trimesh(loaded.geometry[key]), pose=pose, parent_node=root)
    scene.add(pyrender.PerspectiveCamera(yfov=np.radians(FOV)), pose=camera.pose)
    scene.add(pyrender.DirectionalLight(intensity=np.pi), pose=camera.pose)
    renderer = pyrender.OffscreenRenderer(*size)
    flags = pyrender.RenderFlags.RGBA | (pyrender.RenderFlags.SHADOWS_DIRECTIONAL if shadows else 0)

    def draw(pose: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scene.set_pose(root, pose)
        color, depth = renderer.render(scene, flags)
        return color, depth

    return draw


def milliseconds_a_frame(draw: Drawer, repeats: int, picture: Path) -> tuple[float, np.ndarray]:
    """Also gives the silhouette of one frame."""
    poses, laps = [turn(step) for step in range(20)], []
    color, depth = draw(poses[1])
    Image.fromarray(np.ascontiguousarray(color)).save(picture)
    for _ in range(repeats):
        start = time.perf_counter()
        for pose in poses:
            draw(pose)
        laps.append(time.perf_counter() - start)
    return 1000 * min(laps) / len(poses), depth > 0


def import_milliseconds(repeats: int) -> float:
    script = "import numpy, time; start = time.perf_counter(); import tondo; print(time.perf_counter() - start)"
    return 1000 * min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(repeats + 1))


def main() -> None:
    arguments = common_parser("python", __doc__, size="512x512").parse_args()
    arguments.pictures.mkdir(parents=True, exist_ok=True)
    print(f"import tondo, after NumPy: {import_milliseconds(arguments.repeats):.1f} ms")
    print("size     shadows  pyrender ms  tondo ms  ratio")
    for size in dict.fromkeys([*SIZES, arguments.size]):
        camera = tondo.Renderer(tondo.load(arguments.model), size=size, fov=FOV).cameras(orbit=20)[0]
        for shadows in (False, True):
            (theirs, a), (ours, b) = (
                milliseconds_a_frame(
                    make(arguments.model, size, camera, shadows), arguments.repeats, arguments.pictures / name
                )
                for name, make in (("python-pyrender.png", with_pyrender), ("python-tondo.png", with_tondo))
            )
            if np.count_nonzero(a & b) < 0.95 * np.count_nonzero(a | b):
                raise SystemExit(f"The silhouettes differ. The pictures are in {arguments.pictures}")
            print(
                f"{size[0]:4}x{size[1]:<4} {shadows!s:>6} {theirs:12.2f} {ours:9.2f} {theirs / ours:6.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
