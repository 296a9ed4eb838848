"""Reads a model, through trimesh, into triangles in world space."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import trimesh
from numpy.typing import NDArray
from trimesh.visual import ColorVisuals, TextureVisuals
from trimesh.visual.material import PBRMaterial

from geometry import Floats, normalized

# What tondo gives a model that has no material.
GREY_PLASTIC = PBRMaterial(  # type: ignore[no-untyped-call, unused-ignore]
    baseColorFactor=[0.8, 0.8, 0.8, 1], metallicFactor=0, roughnessFactor=0.5, doubleSided=True
)


@dataclass(frozen=True)
class Part:
    triangles: NDArray[np.int64]
    attributes: dict[str, Floats]  # By their names in the vertex shader.
    material: PBRMaterial


def tangents_of(triangles: NDArray[np.int64], positions: Floats, normals: Floats, uvs: Floats) -> Floats:
    """The mean direction of u at each vertex, and the sign of the bitangent. trimesh has v running up the image."""
    edges = positions[triangles[:, 1:]] - positions[triangles[:, :1]]
    steps = uvs[triangles[:, 1:]] - uvs[triangles[:, :1]]
    hands = np.sign(np.linalg.det(steps))[:, None]
    along_u = normalized(edges[:, 0] * steps[:, 1, 1:] - edges[:, 1] * steps[:, 0, 1:]) * hands
    sums = np.zeros((len(positions), 4))
    np.add.at(sums, triangles, np.hstack([along_u, hands])[:, None])
    tangents = sums[:, :3] - normals * np.sum(normals * sums[:, :3], axis=1, keepdims=True)
    return np.hstack([normalized(tangents), np.where(sums[:, 3:] < 0, -1, 1)])


def place(mesh: trimesh.Trimesh, world_from_mesh: Floats) -> Part:
    linear = world_from_mesh[:3, :3]
    triangles = np.asarray(mesh.faces[:, ::-1] if np.linalg.det(linear) < 0 else mesh.faces)
    positions = np.asarray(mesh.vertices) @ linear.T + world_from_mesh[:3, 3]
    normals = normalized(mesh.vertex_normals @ np.linalg.pinv(linear))
    attributes = {"position": positions, "normal": normals}
    material = GREY_PLASTIC

    visual = mesh.visual
    if isinstance(visual, ColorVisuals) and visual.defined:
        attributes["color"] = visual.vertex_colors / 255
    if isinstance(visual, TextureVisuals) and isinstance(visual.material, PBRMaterial):
        material = visual.material
        if visual.uv is not None:
            attributes["uv"] = np.asarray(visual.uv)
            if material.normalTexture is not None:
                attributes["tangent"] = tangents_of(triangles, positions, normals, attributes["uv"])
    return Part(triangles, attributes, material)


def read_model(path: Path) -> list[Part]:
    try:
        scene = trimesh.load_scene(path, process=False)
    except Exception as error:  # Its readers raise errors of every kind.
        raise SystemExit(f"{path}: trimesh cannot read it: {error!r}") from error
    placements = (scene.graph[node] for node in scene.graph.nodes_geometry)
    parts = [
        place(mesh, np.asarray(world_from_mesh))
        for world_from_mesh, name in placements
        if isinstance(mesh := scene.geometry[name], trimesh.Trimesh) and mesh.area > 0
    ]
    if not parts:
        raise SystemExit(f"{path}: trimesh finds no triangles in it; it reads neither Draco nor meshopt compression")
    return parts
