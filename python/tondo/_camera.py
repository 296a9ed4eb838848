"""Cameras, in the conventions of OpenGL and of OpenCV."""

from __future__ import annotations

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import finite, pose_matrix

Projection: TypeAlias = _core.Perspective | _core.Orthographic | _core.Intrinsics


def _projection(fov: float | None, ortho: float | None, intrinsics: ArrayLike | None) -> Projection:
    if sum(choice is not None for choice in (fov, ortho, intrinsics)) > 1:
        raise _core.UsageError("give only one of fov, ortho and intrinsics")
    if intrinsics is not None:
        return _pinhole(intrinsics)
    if ortho is not None:
        if not 0 < ortho < math.inf:
            raise _core.UsageError(f"ortho must be above 0, not {ortho}")
        return _core.Orthographic(ortho)
    if fov is not None and not 0 < fov < 180:
        raise _core.UsageError(f"fov must be above 0 and below 180 degrees, not {fov}")
    return _core.Perspective(40 if fov is None else fov)


def _pinhole(intrinsics: ArrayLike) -> _core.Intrinsics:
    values = finite(intrinsics, "the intrinsics", (3, 3), (4,))
    if values.ndim == 2:
        (fx, skew, cx), (below, fy, cy), last = values.tolist()
        if skew != 0 or below != 0 or last != [0, 0, 1]:
            raise _core.UsageError("K must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]")
    else:
        fx, fy, cx, cy = values.tolist()
    if fx <= 0 or fy <= 0:
        raise _core.UsageError("the focal lengths must be above 0")
    return _core.Intrinsics(fx, fy, cx, cy)


def _check_turns(matrix: NDArray[np.float64], what: str) -> None:
    (a, b, c), (d, e, f), (g, h, i) = matrix[:3, :3].tolist()
    if not a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) > 0:
        raise _core.UsageError(f"{what} flattens or mirrors, so it is no camera's")


class Camera:
    """A view. It looks down its -Z with +Y up the picture, clips nothing in front of it, and never changes.

    Its lens is one of `fov`, the vertical field of view in degrees (40 by default); `ortho`, the height of an
    orthographic view; and `intrinsics`, as OpenCV's K or as (fx, fy, cx, cy).
    """

    __slots__ = ("_native",)
    _native: _core.Camera

    def __init__(
        self,
        pose: ArrayLike,
        *,
        fov: float | None = None,
        ortho: float | None = None,
        intrinsics: ArrayLike | None = None,
    ) -> None:
        """`pose` is a 4x4 matrix from the camera to the world."""
        matrix = pose_matrix(pose)
        _check_turns(matrix, "the pose")
        self._native = _core.Camera(matrix, _projection(fov, ortho, intrinsics), [])

    @classmethod
    def _of(cls, native: _core.Camera) -> Camera:
        camera = cls.__new__(cls)
        camera._native = native
        return camera

    @classmethod
    def look_at(
        cls,
        eye: ArrayLike,
        target: ArrayLike,
        up: ArrayLike = (0, 1, 0),
        *,
        fov: float | None = None,
        ortho: float | None = None,
        intrinsics: ArrayLike | None = None,
    ) -> Camera:
        """A camera at `eye` that looks at `target`. It knows no scene, so give `up` where that is not +Y."""
        start, end = finite(eye, "eye", (3,)).tolist(), finite(target, "target", (3,)).tolist()
        if start == end:
            raise _core.UsageError("eye and target are the same point")
        return cls._of(
            _core.Camera.look_at(start, end, _projection(fov, ortho, intrinsics), finite(up, "up", (3,)).tolist())
        )

    @classmethod
    def from_opencv(cls, K: ArrayLike, R: ArrayLike, t: ArrayLike) -> Camera:
        """A camera that sees the world point X at the pixel K (R X + t). The centre of the top left pixel is (0, 0)."""
        extrinsics = np.eye(4)
        extrinsics[:3, :3] = finite(R, "R", (3, 3))
        extrinsics[:3, 3] = finite(t, "t", (3,), (3, 1), (1, 3)).ravel()
        _check_turns(extrinsics, "R")
        return cls._of(_core.Camera.from_opencv(_pinhole(K), extrinsics))

    @property
    def pose(self) -> NDArray[np.float64]:
        """The 4x4 matrix from the camera to the world."""
        return self._native.pose

    def to_opencv(self, size: tuple[int, int]) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
        """K, R and t, for a picture of this width and height."""
        fx, fy, cx, cy = self._native.pinhole(size).values
        extrinsics = self._native.opencv_from_world()
        return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]]), extrinsics[:3, :3], extrinsics[:3, 3]

    def projection_matrix(self, size: tuple[int, int], near: float, far: float) -> NDArray[np.float64]:
        """OpenGL's 4x4 matrix from the camera to clip space, for `tondo.gl`."""
        return np.reshape(_core.projection_matrix(self._native.projection, size, near, far), (4, 4)).T

    def _lens(self) -> dict[str, Any]:
        lens = self._native.projection
        if isinstance(lens, _core.Intrinsics):
            return {"intrinsics": lens.values}
        return {"fov": lens.fov} if isinstance(lens, _core.Perspective) else {"ortho": lens.height}

    def __getstate__(self) -> tuple[Any, ...]:
        return self.pose, self._lens(), self._native.motion

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        pose, lens, motion = state
        self._native = _core.Camera(pose, _projection(*map(lens.get, ("fov", "ortho", "intrinsics"))), motion)

    def __repr__(self) -> str:
        [(kind, value)] = self._lens().items()
        return f"Camera({self.pose.round(6).tolist()}, {kind}={value})"
