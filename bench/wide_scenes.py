"""Scenes that stress one thing each, written as glTF or PLY files."""

import json
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

from large_files import gltf_file, mesh_file


def ring(folder: Path, triangles: int) -> Path:
    path = folder / "ring.ply"
    with path.open("wb") as file:
        file.writelines(mesh_file("binary.ply", triangles))
    return path


def cube(folder: Path) -> Path:
    trimesh.creation.box().export(folder / "cube.glb")
    return folder / "cube.glb"


def nodes(folder: Path, count: int) -> Path:
    places = np.random.default_rng(0).random((count, 3)) * 6 * count ** (1 / 3)
    document = json.loads(gltf_file([{"mesh": 0, "translation": place} for place in places.tolist()]))
    (folder / "nodes.gltf").write_text(json.dumps(document | {"scenes": [{"nodes": list(range(count))}]}))
    return folder / "nodes.gltf"


def cards(folder: Path, count: int, side: float, alpha_mode: str) -> Path:
    """Squares at random in a unit cube, each with a leaf's outline in its alpha."""
    random = np.random.default_rng(0)
    axes = np.linalg.qr(random.normal(size=(count, 3, 3)))[0][:, :2] * side
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float)
    positions = random.random((count, 1, 3)) + (corners - 0.5) @ axes
    faces = (np.arange(count)[:, None, None] * 4 + [[0, 1, 2], [0, 2, 3]]).reshape(-1, 3)
    y, x = np.mgrid[-1:1:256j, -1:1:256j]
    alpha = (np.abs(x) < 0.7 * (1 - y * y)) * (255 if alpha_mode == "MASK" else 60)
    leaf = Image.fromarray(np.dstack([60 + 40 * x, 150 + 50 * y, 40 + 0 * x, alpha]).astype(np.uint8))
    material = PBRMaterial(  # type: ignore[no-untyped-call, unused-ignore]
        baseColorTexture=leaf, metallicFactor=0, alphaMode=alpha_mode, doubleSided=True
    )
    visual = TextureVisuals(np.tile(corners, (count, 1)), material)  # type: ignore[no-untyped-call, unused-ignore]
    trimesh.Trimesh(positions.reshape(-1, 3), faces, visual=visual, process=False).export(folder / "cards.glb")
    return folder / "cards.glb"


def cloud(folder: Path, count: int) -> Path:
    points = np.random.default_rng(0).normal(size=(count, 3))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    trimesh.PointCloud(points, (127 + 127 * points).astype(np.uint8)).export(  # type: ignore[no-untyped-call, unused-ignore]
        folder / "cloud.ply"
    )
    return folder / "cloud.ply"
