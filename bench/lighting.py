"""The sun and the sky that light both renderers' pictures."""

from pathlib import Path

import numpy as np

from geometry import Floats, Sphere, normalized, view_from_world

TO_SUN = normalized([0.35, 0.85, 0.4])

# The sky's radiance is linear in height, so that the light it casts on a matte surface has a closed form.
SKY_AT_HORIZON = np.array([0.42, 0.44, 0.5])
SKY_GRADIENT = np.array([0.15, 0.22, 0.35])


def sky_radiance(heights: Floats) -> Floats:
    return np.asarray(SKY_AT_HORIZON + heights[..., None] * SKY_GRADIENT)


def sky_cube(side: int) -> Floats:
    """RGB faces in OpenGL's order: +X, -X, +Y, -Y, +Z, -Z."""
    centers = (np.arange(side) + 0.5) / side * 2 - 1
    across, down = np.meshgrid(centers, centers)
    pole = 1 / np.sqrt(1 + across**2 + down**2)
    wall = -down * pole
    return sky_radiance(np.stack([wall, wall, pole, -pole, wall, wall]))


def write_sky(path: Path, height: int = 256) -> None:
    """Writes the sky as an equirectangular Radiance picture, without compression."""
    rows = sky_radiance(np.cos((np.arange(height) + 0.5) / height * np.pi))
    _, exponents = np.frexp(rows.max(axis=1, keepdims=True))
    rgbe = np.hstack([np.ldexp(rows, 8 - exponents), exponents + 128]).astype(np.uint8)
    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {2 * height}\n"
    path.write_bytes(header.encode() + np.repeat(rgbe, 2 * height, axis=0).tobytes())


def sun_clip_from_world(bounds: Sphere) -> Floats:
    """An orthographic view from the sun that just holds the sphere."""
    projection = np.diag(np.array([1, 1, -1, bounds.radius]) / bounds.radius)
    return projection @ view_from_world(bounds.center, bounds.center - TO_SUN, up=[0, 1, 0])
