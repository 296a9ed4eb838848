"""Turns what users give into arrays of the right type and shape, or says what is wrong with it."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import UsageError

Number = TypeVar("Number", bound=np.generic)


def shaped(value: ArrayLike, what: str, dtype: type[Number], *shapes: tuple[int | None, ...]) -> NDArray[Number]:
    """A contiguous array with one of the shapes, in which None is any length."""
    try:
        array = np.ascontiguousarray(value, dtype=dtype)
    except (TypeError, ValueError) as error:
        raise UsageError(f"{what} must be an array of numbers: {error}") from None
    for shape in shapes:
        if len(shape) == array.ndim and all(n in (None, m) for n, m in zip(shape, array.shape, strict=True)):
            return array
    wanted = " or ".join(str(shape).replace("None", "N") for shape in shapes)
    raise UsageError(f"{what} must have the shape {wanted}, not {array.shape}")


def finite(value: ArrayLike, what: str, *shapes: tuple[int | None, ...]) -> NDArray[np.float64]:
    array = shaped(value, what, np.float64, *shapes)
    if not np.isfinite(array).all():
        raise UsageError(f"{what} must be finite")
    return array


def text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{what} must be a string, not {type(value).__name__}")
    return value


def by_columns(values: ArrayLike) -> NDArray[np.float64]:
    """For a uniform: flat, with matrices from 2x2 to 4x4 turned into GLSL's order."""
    numbers = np.asarray(values, np.float64)
    return (numbers.swapaxes(-1, -2) if numbers.shape[-2:] in {(2, 2), (3, 3), (4, 4)} else numbers).ravel()


def pose_matrix(value: ArrayLike, what: str = "a pose") -> NDArray[np.float64]:
    matrix = finite(value, what, (4, 4))
    x, y, z, w = matrix[3].tolist()
    if abs(x) + abs(y) + abs(z) + abs(w - 1) > 1e-5:
        raise UsageError(f"the last row of {what} must be 0, 0, 0, 1; is it transposed?")
    return matrix


def index_rows(value: ArrayLike, vertex_count: int) -> NDArray[np.uint32]:
    """Points, lines or triangles. Quadrilaterals become two triangles each."""
    given = np.asarray(value)
    if given.size and given.dtype.kind not in "iu":
        raise UsageError(f"faces must be integers, not {given.dtype}")
    rows = shaped(given, "faces", np.int64, (None, 3), (None, 4), (None, 2), (None, 1))
    if rows.size and not 0 <= rows.min() <= rows.max() < vertex_count:
        raise UsageError(f"faces name vertices {rows.min()} to {rows.max()}, but there are {vertex_count}")
    if rows.shape[1] == 4:
        rows = rows[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return np.ascontiguousarray(rows, dtype=np.uint32)


def linear_colors(value: ArrayLike, count: int) -> NDArray[np.float32]:
    """RGBA. Integers are sRGB from 0 to 255, and floats are linear."""
    given = np.asarray(value)
    colors = np.ones((count, 4), np.float32)
    channels = shaped(given, "colors", np.float32, (count, 3), (count, 4))
    colors[:, : channels.shape[1]] = channels
    if given.dtype.kind in "iu":
        if given.size and not 0 <= given.min() <= given.max() <= 255:
            raise UsageError("colors that are integers must be from 0 to 255")
        colors[:, : channels.shape[1]] /= 255
        rgb = colors[:, :3]
        colors[:, :3] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return colors


def rgba_pixels(image: Any) -> NDArray[np.uint8]:
    """From a Pillow image, or from grey, RGB or RGBA values: integers to 255, or floats to 1."""
    if hasattr(image, "convert"):
        # Pillow would clip 16-bit and float greys.
        white = {"I": 65535, "F": 1}.get(image.mode[0])
        image = image.convert("RGBA") if white is None else np.asarray(image) / white
    given = np.asarray(image)
    if given.dtype.kind in "fb":
        given = np.rint(np.nan_to_num(given * 1.0).clip(0, 1) * 255)
    elif given.dtype.kind in "iu" and given.size and not 0 <= given.min() <= given.max() <= 255:
        raise UsageError("an image of integers must have values from 0 to 255")
    values = shaped(given, "an image", np.uint8, (None, None), (None, None, 1), (None, None, 3), (None, None, 4))
    if values.size == 0:
        raise UsageError("an image must not be empty")
    values = np.atleast_3d(values)
    pixels = np.full((*values.shape[:2], 4), 255, np.uint8)
    pixels[..., : max(values.shape[2], 3)] = values
    return pixels
