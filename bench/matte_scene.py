"""Scenes of matte and glowing meshes, which tondo and Mitsuba can both express exactly."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import trimesh

from noise import Pair

Triple = tuple[float, float, float]
BOUNCES = 8


@dataclass(frozen=True)
class Thing:
    mesh: trimesh.Trimesh
    albedo: Triple
    emission: Triple = (0, 0, 0)  # From its front.


@dataclass(frozen=True)
class MatteScene:
    things: list[Thing]
    eye: Triple
    target: Triple
    fov: float
    size: tuple[int, int]
    sky: float = 0

    def write(self, folder: Path) -> Path:
        """Writes the meshes, without normals, and a scene file for tondo."""
        lines = [
            f"size = {list(self.size)}\nbounces = {BOUNCES}\nenv = {[self.sky] * 3}\nbackground = 'env'",
            f"[[cameras]]\neye = {list(self.eye)}\ntarget = {list(self.target)}\nfov = {self.fov}",
        ]
        for index, thing in enumerate(self.things):
            bare = trimesh.Trimesh(thing.mesh.vertices, thing.mesh.faces, process=False)
            bare.export(folder / f"{index}.ply")
            sides = "false" if any(thing.emission) else "true"
            material = f"base_color = {list(thing.albedo)}, emission = {list(thing.emission)}, double_sided = {sides}"
            lines.append(f"[[models]]\nfile = '{index}.ply'\nmaterial = {{ {material}, specular = 0 }}")
        (folder / "scene.toml").write_text("\n".join(lines))
        return folder / "scene.toml"

    def render_with_mitsuba(self, folder: Path, samples: int) -> Pair:
        """`folder` holds what `write` wrote."""
        import mitsuba as mi

        mi.set_variant("llvm_ad_rgb")
        description: dict[str, Any] = {
            "type": "scene",
            # Its depth counts the ray from the camera and the ray to the light.
            "integrator": {"type": "path", "max_depth": BOUNCES + 2},
            "sensor": {
                "type": "perspective",
                "fov": self.fov,
                "fov_axis": "y",
                "near_clip": 1e-4 * float(np.linalg.norm(np.subtract(self.eye, self.target))),
                "far_clip": 1e9,
                "to_world": mi.ScalarTransform4f().look_at(self.eye, self.target, (0, 1, 0)),
                "film": {"type": "hdrfilm", "width": self.size[0], "height": self.size[1], "rfilter": {"type": "box"}},
                "sampler": {"type": "multijitter"},
            },
        }
        if self.sky:
            description["sky"] = {"type": "constant", "radiance": self.sky}
        for index, thing in enumerate(self.things):
            diffuse = {"type": "diffuse", "reflectance": {"type": "rgb", "value": thing.albedo}}
            shape: dict[str, Any] = {"type": "ply", "filename": str(folder / f"{index}.ply"), "face_normals": True}
            shape["bsdf"] = {"type": "twosided", "side": diffuse}
            if any(thing.emission):
                shape["emitter"] = {"type": "area", "radiance": {"type": "rgb", "value": thing.emission}}
            description[f"thing{index}"] = shape
        scene = mi.load_dict(description)

        pictures, times = [], []
        for seed in range(3):  # The first compiles its kernels.
            start = time.perf_counter()
            pictures.append(np.array(mi.render(scene, spp=samples, seed=seed), np.float32))
            times.append(time.perf_counter() - start)
        return Pair(pictures[1], pictures[2], min(times[1:]))


def quad(*corners: Triple) -> trimesh.Trimesh:
    return trimesh.Trimesh(corners, [(0, 1, 2), (0, 2, 3)], process=False)


def block(size: Triple, x: float, z: float, degrees: float) -> trimesh.Trimesh:
    place = trimesh.transformations.rotation_matrix(np.radians(degrees), (0, 1, 0))
    place[:3, 3] = x, size[1] / 2, z
    return trimesh.creation.box(size, place)


def cornell_box(size: tuple[int, int]) -> MatteScene:
    white = (0.73, 0.73, 0.73)
    lamp = quad((-0.25, 1.98, -0.25), (0.25, 1.98, -0.25), (0.25, 1.98, 0.25), (-0.25, 1.98, 0.25))
    things = [Thing(quad((-1, y, -1), (1, y, -1), (1, y, 1), (-1, y, 1)), white) for y in (0, 2)]
    for x, color in ((-1, (0.63, 0.065, 0.05)), (1, (0.14, 0.45, 0.09))):
        things.append(Thing(quad((x, 0, -1), (x, 2, -1), (x, 2, 1), (x, 0, 1)), color))
    things += [
        Thing(quad((-1, 0, -1), (1, 0, -1), (1, 2, -1), (-1, 2, -1)), white),
        Thing(block((0.6, 1.2, 0.6), -0.33, -0.3, 18), white),
        Thing(block((0.6, 0.6, 0.6), 0.33, 0.35, -17), white),
        Thing(lamp, (0, 0, 0), (20, 17, 13)),
    ]
    return MatteScene(things, (0, 1, 3.9), (0, 1, 0), 37.5, size)


def model_under_sky(model: Path, size: tuple[int, int]) -> MatteScene:
    mesh = trimesh.load_scene(model).to_mesh()
    # Mitsuba starts each ray 1e-4 off its surface, which would brighten the creases of a small model.
    mesh.apply_translation(-mesh.bounds.mean(0)).apply_scale(100 / np.linalg.norm(mesh.extents))
    return MatteScene([Thing(mesh, (0.7, 0.7, 0.7))], (60, 40, 100), (0, 0, 0), 35, size, sky=1)
