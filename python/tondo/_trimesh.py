"""Reads trimesh's objects by their attributes, so that trimesh is no dependency."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._arrays import linear_colors
from ._core import UsageError
from ._materials import Material

FIELDS = {
    "baseColorTexture": "base_color_texture",
    "metallicRoughnessTexture": "metallic_roughness_texture",
    "normalTexture": "normal_texture",
    "occlusionTexture": "occlusion_texture",
    "emissiveTexture": "emission_texture",
    "emissiveFactor": "emission",
    "metallicFactor": "metallic",
    "roughnessFactor": "roughness",
    "alphaCutoff": "alpha_cutoff",
    "doubleSided": "double_sided",
    "name": "name",
}


def _material(source: Any) -> Material:
    if hasattr(source, "materials"):
        raise UsageError("the mesh has a MultiMaterial: add one mesh for each material, or load its file")
    if not hasattr(source, "baseColorFactor"):
        # A simple material's diffuse colour is a grey by default, which is not meant to darken its image.
        if source.image is not None:
            return Material(base_color_texture=source.image)
        color = linear_colors([source.diffuse], 1)[0]
        return Material(base_color=color[:3], alpha=color[3] or 1)
    fields = {ours: getattr(source, theirs) for theirs, ours in FIELDS.items() if getattr(source, theirs) is not None}
    # What is missing has glTF's defaults. The factor is linear, though trimesh keeps it as bytes.
    factor = (1, 1, 1, 1) if source.baseColorFactor is None else np.asarray(source.baseColorFactor) / 255
    defaults = {
        "metallic": 1,
        "roughness": 1,
        "base_color": factor,
        "alpha_mode": (source.alphaMode or "opaque").lower(),
    }
    return Material(**defaults | fields)


def _lines(path: Any) -> dict[str, Any]:
    curves = [entity.discrete(path.vertices) for entity in path.entities]
    ends = [np.repeat(curve, 2, axis=0)[1:-1] for curve in curves]
    vertices = np.concatenate([np.empty((0, 3)), *(np.pad(rows, ((0, 0), (0, 3 - rows.shape[1]))) for rows in ends)])
    colors = None if path.colors is None else np.repeat(path.colors, list(map(len, ends)), axis=0)
    return {"vertices": vertices, "faces": np.arange(len(vertices)).reshape(-1, 2), "colors": colors}


def mesh_arguments(geometry: Any, *, smooth: bool, material: Material | None) -> dict[str, Any]:
    """For `Scene.add_mesh`."""
    if not hasattr(geometry, "vertices"):
        raise TypeError(f"expected a Trimesh, a PointCloud, a Path3D or a trimesh Scene, not {type(geometry).__name__}")
    if hasattr(geometry, "entities"):
        return {**_lines(geometry), "material": material}
    visual, faces = geometry.visual, getattr(geometry, "faces", None)
    arrays = {"vertices": geometry.vertices}
    if smooth and faces is not None:
        arrays["normals"] = geometry.vertex_normals
    if visual.kind == "texture":
        material = material or _material(visual.material)
        if visual.uv is not None:
            # trimesh counts v from the bottom.
            arrays["uvs"] = np.asarray(visual.uv) * (1, -1) + (0, 1)
        if "color" in visual.vertex_attributes:
            # These come from a glTF file, so they are linear.
            colors = np.asarray(visual.vertex_attributes["color"])
            arrays["colors"] = colors / (np.iinfo(colors.dtype).max if colors.dtype.kind in "iu" else 1)
    elif visual.kind == "vertex" and len(visual.vertex_colors) > 0:
        arrays["colors"] = visual.vertex_colors
    elif visual.kind == "face":
        corners = np.ravel(geometry.faces)
        arrays = {name: np.asarray(array)[corners] for name, array in arrays.items()}
        arrays["colors"] = np.repeat(visual.face_colors, 3, axis=0)
        faces = np.arange(len(corners)).reshape(-1, 3)
    return {**arrays, "faces": faces, "material": material}
