"""What a render gives."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from . import _core, _options
from ._options import FilePath

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Keywords

Sample = TypeVar("Sample", bound=np.generic)
LIGHT_PATH = "lpe:"


class MissingPassError(_core.UsageError, AttributeError):
    """So that `hasattr` tells whether a frame has a pass."""


class _Pass(Generic[Sample]):
    def __init__(self, meaning: str) -> None:
        self.__doc__ = meaning

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, passes: None, owner: type) -> _Pass[Sample]: ...
    @overload
    def __get__(self, passes: _Passes, owner: type) -> NDArray[Sample]: ...
    def __get__(self, passes: _Passes | None, owner: type) -> _Pass[Sample] | NDArray[Sample]:
        return self if passes is None else passes._array(self._name)


class _Passes:
    color = _Pass[np.uint8]("(H, W, 4): tone-mapped sRGB with straight alpha.")
    linear = _Pass[np.float32]("(H, W, 4): the colour pass as linear, exposed, premultiplied light.")
    depth = _Pass[np.float32]("(H, W): along the view axis, in world units; 0 where nothing is hit.")
    distance = _Pass[np.float32]("(H, W): along the ray.")
    normal = _Pass[np.float32]("(H, W, 3): the shading normal, in the world.")
    camera_normal = _Pass[np.float32]("(H, W, 3): the same with +X right, +Y up and +Z towards the viewer.")
    position = _Pass[np.float32]("(H, W, 3): in the world.")
    albedo = _Pass[np.float32]("(H, W, 3): the linear base colour.")
    uv = _Pass[np.float32]("(H, W, 3): the first UV set, and zeros.")
    id = _Pass[np.uint32]("(H, W): the `Node.id` of what is seen, or 0.")
    luminance = _Pass[np.float32]("(H, W): CIE Y.")
    chromaticity = _Pass[np.float32]("(H, W, 3): CIE x, y and z.")
    bright = _Pass[np.float32]("(H, W, 4): the light above the bloom's threshold.")
    roughness = _Pass[np.float32]("(H, W)")
    metallic = _Pass[np.float32]("(H, W)")
    emission = _Pass[np.float32]("(H, W, 3)")
    occlusion = _Pass[np.float32]("(H, W): the share of the sky that is open.")

    def _array(self, name: str) -> NDArray[Any]:
        raise NotImplementedError


def state_of(frame: _core.Frame) -> dict[str, Any]:
    """All that a frame holds, in a form that can be pickled."""
    arrays = {name: frame.array(name) for name in frame.names()}
    mesh = {name: getattr(frame.mesh, name) for name in ("positions", "indices", "normals", "colors")}
    return {"arrays": arrays, "svg": frame.svg, "mesh": mesh}


def frame_from(state: dict[str, Any]) -> _core.Frame:
    frame = _core.Frame()
    for name, array in state["arrays"].items():
        frame.set_array(name, array)
    for name, array in state["mesh"].items():
        setattr(frame.mesh, name, array)
    frame.svg = state["svg"]
    return frame


class Frame(_Passes):
    """The passes of one view. Each is a NumPy array on the frame's own memory, which no later render touches.

    `frame["depth"]` is `frame.depth`, and also gives light-path passes. A notebook shows the frame as a picture.
    """

    def __init__(self, native: _core.Frame, options: _core.Options) -> None:
        """Frames come from a `Renderer`."""
        self._native, self._options = native, options

    def _array(self, name: str) -> NDArray[Any]:
        array = self._native.array(name)
        if array is None:
            wanted = "color" if name == "linear" else name.removeprefix(LIGHT_PATH)
            raise MissingPassError(f"the frame has no {wanted} pass, only {', '.join(self.passes)}: name it in passes")
        return array

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._array(LIGHT_PATH + name if LIGHT_PATH + name in self._native.names() else name)

    def __contains__(self, name: str) -> bool:
        return name in self._native.names() or name in self.passes

    @property
    def passes(self) -> list[str]:
        """The names of those that it has."""
        names = self._native.names()
        return [name.removeprefix(LIGHT_PATH) for name in names if name != "linear"]

    @property
    def svg(self) -> str:
        """The figure of the vector mode."""
        if not self._native.svg:
            raise MissingPassError("only the vector mode makes SVG")
        return self._native.svg

    @property
    def mesh(self) -> tuple[NDArray[np.float32], NDArray[np.uint32], NDArray[np.float32]]:
        """The solution of the radiosity mode: vertices in the world, triangles, and linear RGBA at each vertex."""
        mesh = self._native.mesh
        if mesh.vertex_count == 0:
            raise MissingPassError("only the radiosity mode makes a mesh")
        return mesh.positions, mesh.indices, mesh.colors

    def save(self, path: FilePath, which: str | Iterable[str] = "color", **options: Unpack[Keywords]) -> None:
        """Writes a pass in the format that the extension names, whole or not at all; or a list of them as one EXR file.

        Options such as `quality` and `depth_scale` replace the renderer's.
        """
        with _options.in_keywords():
            if isinstance(which, str):
                self._native.save(os.fspath(path), which, _options.configured(self._options, _options.spelt(options)))
            elif os.fspath(path).lower().endswith(".exr"):
                self._native.save_layers(path, list(which))
            else:
                raise _core.UsageError(f"{os.fspath(path)}: only EXR holds several passes")

    def preview(self, which: str | None = None) -> NDArray[np.uint8]:
        """Any pass, by default the first, as RGBA to look at: depths are stretched, and each id has a colour."""
        return self._native.preview(which or self.passes[0], self._options)

    def _repr_png_(self) -> bytes:
        import tempfile

        picture = _core.Frame()
        picture.set_array("color", self.preview())
        with tempfile.TemporaryDirectory() as folder:
            picture.save(os.path.join(folder, "frame.png"), "color", _core.Options())
            with open(os.path.join(folder, "frame.png"), "rb") as file:
                return file.read()

    def _repr_svg_(self) -> str | None:
        return self._native.svg or None

    def __getstate__(self) -> tuple[dict[str, Any], _options.Spelt]:
        return state_of(self._native), self._options.spelt()

    def __setstate__(self, state: tuple[dict[str, Any], _options.Spelt]) -> None:
        self._native, self._options = frame_from(state[0]), _options.configured(_core.Options(), state[1])

    def __repr__(self) -> str:
        return f"<tondo.Frame {'x'.join(map(str, self._options.size))}: {', '.join(self.passes)}>"


class Frames(_Passes, Sequence[Frame]):
    """The frames of several cameras. A pass of the whole is a new array, with the cameras along its first axis."""

    def __init__(self, frames: list[Frame]) -> None:
        self._frames = frames

    def _array(self, name: str) -> NDArray[Any]:
        return np.stack([frame._array(name) for frame in self._frames])

    @overload
    def __getitem__(self, index: int) -> Frame: ...
    @overload
    def __getitem__(self, index: slice) -> Frames: ...
    @overload
    def __getitem__(self, index: str) -> NDArray[Any]: ...
    def __getitem__(self, index: int | slice | str) -> Frame | Frames | NDArray[Any]:
        if isinstance(index, str):
            return np.stack([frame[index] for frame in self._frames])
        return Frames(self._frames[index]) if isinstance(index, slice) else self._frames[index]

    def __len__(self) -> int:
        return len(self._frames)

    def _repr_html_(self) -> str:
        import base64

        pictures = (frame._repr_png_() for frame in self._frames)
        return "".join(f'<img src="data:image/png;base64,{base64.b64encode(png).decode()}">' for png in pictures)

    def __repr__(self) -> str:
        return f"<tondo.Frames of {len(self)}>"
