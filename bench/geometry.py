"""Vectors, cameras and their matrices, under OpenGL's conventions."""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]


def normalized(vectors: ArrayLike) -> Floats:
    """Zero stays zero."""
    array = np.asarray(vectors, np.float64)
    lengths = np.linalg.norm(array, axis=-1, keepdims=True)
    return np.asarray(array / np.where(lengths > 0, lengths, 1))


@dataclass(frozen=True)
class Sphere:
    center: Floats
    radius: float

    @staticmethod
    def around(points: Floats) -> "Sphere":
        center = (points.min(axis=0) + points.max(axis=0)) / 2
        return Sphere(center, float(np.linalg.norm(points - center, axis=1).max()))


def view_from_world(eye: Floats, target: Floats, up: ArrayLike) -> Floats:
    forward = normalized(target - eye)
    right = normalized(np.cross(forward, np.asarray(up)))
    axes = np.stack([right, np.cross(right, forward), -forward])
    return np.vstack([np.column_stack([axes, -axes @ eye]), [0, 0, 0, 1]])


@dataclass(frozen=True)
class View:
    """An entry of the file that `tondo render --views` reads."""

    eye: list[float]
    target: list[float]
    fov: float
    up: tuple[float, float, float] = (0, 1, 0)

    def clip_from_world(self, aspect: float, bounds: Sphere) -> Floats:
        distance = math.dist(self.eye, bounds.center)
        far = distance + bounds.radius
        near = max(distance - bounds.radius, far / 4000)
        focal = 1 / math.tan(math.radians(self.fov) / 2)
        projection = [
            [focal / aspect, 0, 0, 0],
            [0, focal, 0, 0],
            [0, 0, -(far + near) / (far - near), -2 * far * near / (far - near)],
            [0, 0, -1, 0],
        ]
        return np.array(projection) @ view_from_world(np.array(self.eye), np.array(self.target), self.up)


def write_views(path: Path, views: list[View]) -> None:
    path.write_text(json.dumps([asdict(view) for view in views]))


def read_views(path: Path) -> list[View]:
    try:
        views = [View(**entry) for entry in json.loads(path.read_bytes())]
    except (ValueError, TypeError) as error:
        raise SystemExit(f'{path}: not a list of {{"eye", "target", "fov"}}: {error}') from error
    if not views:
        raise SystemExit(f"{path}: no views")
    return views


def ring_of_views(bounds: Sphere, count: int, aspect: float) -> list[View]:
    """Views from a little above, in which the sphere just fits."""
    fov, elevation = 40, math.radians(20)
    half_angle = math.atan(math.tan(math.radians(fov) / 2) * min(aspect, 1))
    distance = bounds.radius / math.sin(half_angle)
    azimuths = math.radians(30) + np.linspace(0, math.tau, count, endpoint=False)
    directions = normalized([[math.sin(azimuth), math.tan(elevation), math.cos(azimuth)] for azimuth in azimuths])
    return [View(eye.tolist(), bounds.center.tolist(), fov) for eye in bounds.center + directions * distance]


def frustum_planes(clip_from_world: Floats) -> Floats:
    """Six rows (a, b, c, d), which give a point's distance inside each plane (Gribb and Hartmann 2001)."""
    planes = np.vstack([clip_from_world[3] + clip_from_world[:3], clip_from_world[3] - clip_from_world[:3]])
    return np.asarray(planes / np.linalg.norm(planes[:, :3], axis=1, keepdims=True))
