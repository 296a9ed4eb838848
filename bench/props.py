"""Meshes, textures and cameras for the pipeline's scenes, made from formulas."""

import numpy as np

from steps import Array, Target, Texture, Vertices

EYE = (0.4, 1.7, 2.6)


def grid_indices(columns: int, rows: int) -> Array:
    first = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).ravel()
    corners = np.array([0, columns + 1, 1, 1, columns + 1, columns + 2])
    return np.asarray(first[:, None] + corners)


def surface(position: Array, normal: Array, uv: Array) -> Vertices:
    rows, columns = uv.shape[0] - 1, uv.shape[1] - 1
    arrays = [values.reshape(-1, values.shape[-1]).astype(np.float32) for values in (position, normal, uv)]
    return Vertices(dict(enumerate(arrays)), grid_indices(columns, rows))


def uv_grid(columns: int, rows: int) -> Array:
    return np.stack(np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1)), axis=-1)


def torus(columns: int = 48, rows: int = 24) -> Vertices:
    """Of twice `columns` times `rows` triangles."""
    uv = uv_grid(columns, rows)
    around, through = 2 * np.pi * uv[..., 0], 2 * np.pi * uv[..., 1]
    outward = np.stack([np.cos(around), 0 * around, np.sin(around)], axis=-1)
    normal = outward * np.cos(through)[..., None] + np.array([0, 1, 0]) * np.sin(through)[..., None]
    return surface(outward + 0.45 * normal, normal, uv)


def floor(reach: float) -> Vertices:
    uv = uv_grid(1, 1)
    position = (uv - 0.5) @ np.array([[2 * reach, 0, 0], [0, 0, 2 * reach]]) - [0, 0.6, 0]
    return surface(position, np.broadcast_to([0, 1, 0], position.shape), uv)


def confetti(count: int) -> Vertices:
    """Random painted points in clip space. Some are beyond the near or the far plane."""
    random = np.random.default_rng(count)
    position = np.hstack([random.uniform(-1, 1, (count, 3)) * [0.95, 0.95, 1.1], np.ones((count, 1))])
    position *= random.uniform(1, 3, (count, 1))
    return Vertices({0: position.astype(np.float32), 4: random.integers(0, 256, (count, 4), np.uint8)})


def waves(side: int, phase: float = 0) -> Array:
    """RGBA from 0 to 1 that repeats without a seam."""
    u, v = np.moveaxis(2 * np.pi * uv_grid(side, side)[:-1, :-1], -1, 0)
    angles = np.stack([u + 2 * v, 3 * u + np.sin(v), 2 * v - u, u + v], axis=-1) + phase
    return np.asarray(0.5 + 0.45 * np.sin(angles), np.float32)


def picture(side: int = 64, texture_format: str = "rgba8") -> Texture:
    pixels = waves(side) if texture_format == "rgba32f" else (waves(side) * 255).astype(np.uint8)
    return Texture((side, side), texture_format, [pixels])


def canvas(size: tuple[int, int], texture_format: str = "rgba8") -> Target:
    return Target([Texture(size, texture_format)], Texture(size, "depth32f"))


def look_at_origin(eye: tuple[float, float, float]) -> Array:
    back = np.array(eye) / np.linalg.norm(eye)
    right = np.cross([0, 1, 0], back) / np.hypot(back[0], back[2])
    matrix = np.eye(4)
    matrix[:3, :3] = [right, np.cross(back, right), back]
    matrix[2, 3] = -np.linalg.norm(eye)
    return matrix


def perspective(aspect: float, near: float = 0.5, far: float = 20) -> Array:
    depth = [(far + near) / (near - far), 2 * far * near / (near - far)]
    return np.array([[2.2 / aspect, 0, 0, 0], [0, 2.2, 0, 0], [0, 0, *depth], [0, 0, -1, 0]])


def scene_uniforms(size: tuple[int, int], eye: tuple[float, float, float] = EYE) -> dict[str, Array]:
    """Those that `tondo render` gives a shader."""
    return {
        "model": np.eye(4),
        "normal_matrix": np.eye(3),
        "view": look_at_origin(eye),
        "projection": perspective(size[0] / size[1]),
        "eye": np.array(eye),
        "sun": np.array([-0.48, 0.8, 0.36]),
        "base_color": np.ones(4),
        "resolution": np.array(size),
    }
