"""OpenGL 3.3's pipeline on the processor, with GLSL shaders and no global state. See docs/shaders.md.

    program = gl.Program(vertex_text, fragment_text)
    program["tint"] = (1, 0.5, 0)
    target = gl.Framebuffer.of_size((640, 480))
    context = gl.Context()
    context.clear(target)
    context.draw(target, program, gl.VertexArray({"position": vertices}, faces))
    pixels = target.colors[0].read()

Choices are strings, and a wrong one raises an error that lists them. Use an object from one thread at a time.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import by_columns, shaped
from ._lock import ForkSafeLock
from ._options import FilePath

__all__ = ["Blend", "Buffer", "Context", "Framebuffer", "Program", "Sampler", "Stencil", "Texture", "VertexArray"]

_Struct = TypeVar("_Struct")


def _filled(struct: _Struct, fields: Mapping[str, object]) -> _Struct:
    for name, value in fields.items():
        if value is not None:
            setattr(struct, name, value)
    return struct


def _for_shaders(values: ArrayLike) -> NDArray[Any]:
    """Numbers of 64 bits become those of 32, and truth values bytes."""
    array = np.asarray(values)
    narrowed = {"float64": "float32", "float16": "float32", "int64": "int32", "uint64": "uint32", "bool": "uint8"}
    return np.ascontiguousarray(array, narrowed.get(array.dtype.name, array.dtype.name))


class Buffer:
    """A copy of an array that can be rewritten between draws: vertices, or a uniform block in the std140 layout."""

    def __init__(self, values: ArrayLike) -> None:
        array = _for_shaders(values)
        self._shape, self._dtype = array.shape, array.dtype
        self._native = _core.GlBuffer(array.reshape(-1).view(np.uint8))

    def write(self, values: ArrayLike, first: int = 0) -> None:
        """Replaces rows, from that one on."""
        rows = np.ascontiguousarray(values, self._dtype)
        if rows.shape[1:] != self._shape[1:] or first < 0:
            raise _core.UsageError(f"rows of the shape {rows.shape[1:]} from {first} on do not fit {self._shape}")
        self._native.write(first * rows[:1].nbytes, rows.reshape(-1).view(np.uint8))


class VertexArray:
    """The inputs of a vertex shader, by name or by location. Each is (N,) or (N, 1 to 4), or (N, 4, 4) for a matrix.

    Those of `per_instance` move on with each instance. The integers of those in `normalized` stand for fractions.
    """

    def __init__(
        self,
        attributes: Mapping[Any, ArrayLike | Buffer],
        indices: ArrayLike | None = None,
        *,
        per_instance: Mapping[Any, ArrayLike | Buffer] | None = None,
        normalized: Sequence[str | int] = (),
    ) -> None:
        self._native = _core.GlVertexArray(
            [
                attribute
                for divisor, inputs in enumerate([attributes, per_instance or {}])
                for key, values in inputs.items()
                for attribute in _attributes(key, values, {"divisor": divisor, "is_normalized": key in normalized})
            ]
        )
        if indices is not None:
            self._native.indices = Buffer(np.asarray(indices).astype(np.uint32))._native


def _attributes(
    key: str | int, values: ArrayLike | Buffer, fields: Mapping[str, object]
) -> Iterator[_core.GlAttribute]:
    """A matrix takes a location for each column."""
    columns: list[ArrayLike | Buffer] = [values]
    if not isinstance(values, Buffer) and np.ndim(values) == 3:
        if isinstance(key, str):
            raise _core.UsageError(f"{key}: give a matrix by its location")
        columns = list(np.moveaxis(np.asarray(values), 2, 0))
    for offset, column in enumerate(columns):
        buffer = column if isinstance(column, Buffer) else Buffer(column)
        if len(buffer._shape) not in (1, 2):
            raise _core.UsageError(f"attribute {key} must have the shape (N,) or (N, 1 to 4), not {buffer._shape}")
        place = {"name": key} if isinstance(key, str) else {"location": key + offset}
        layout = {"buffer": buffer._native, "type": buffer._dtype.name, "components": (*buffer._shape, 1)[1]}
        yield _filled(_core.GlAttribute(), {**place, **layout, **fields})


class Texture:
    """Texels to sample or to draw to. Arrays have their top row first, though (0, 0) is at the bottom left.

    The formats are rgba8, srgb8_alpha8, r32f, rgba32f, rgba32i, depth32f and stencil8.
    """

    def __init__(self, size: tuple[int, int], format: str = "rgba8", *, cube: bool = False) -> None:
        """Starts as zeros. A cube's faces are +X, -X, +Y, -Y, +Z and -Z."""
        if cube and size[0] != size[1]:
            raise _core.UsageError("the faces of a cube are square")
        self.size, self.format = size, format
        self._native = _core.GlTexture.cube(size[0], format) if cube else _core.GlTexture(size, format)

    @classmethod
    def of(cls, pixels: ArrayLike, format: str | None = None) -> Texture:
        """From (H, W) or (H, W, 1 to 4) values; by default rgba8 if they are bytes, and else rgba32f."""
        array = np.asarray(pixels)
        if array.ndim not in (2, 3):
            raise _core.UsageError(f"an image is height by width, or that by channels, not {array.shape}")
        texture = cls((array.shape[1], array.shape[0]), format or ("rgba8" if array.dtype == np.uint8 else "rgba32f"))
        texture.write(array)
        return texture

    def write(self, pixels: ArrayLike, face: int = 0) -> None:
        array = np.asarray(pixels)
        if array.dtype == np.uint8:
            self._native.write_bytes(np.ascontiguousarray(array), face)
        else:
            self._native.write_floats(shaped(array, "an image", np.float32, (None, None), (None, None, None)), face)

    def read(self, face: int = 0) -> NDArray[Any]:
        """Bytes (H, W, 4) for the formats of 8 bits, and else floats: (H, W) if there is one channel."""
        return self._native.read_bytes(face) if self.format.endswith("8") else self._native.read_floats(face)


class Sampler(NamedTuple):
    """How a texture is read."""

    wrap_u: str = "repeat"
    wrap_v: str = "repeat"
    magnify: str = "linear"
    minify: str = "linear"
    mip: str = "linear"
    border: Sequence[float] | None = None
    """What lies beyond an edge that clamps."""
    compare: str = "less_equal"
    """For a shadow sampler."""


class Framebuffer:
    """Textures of one size to draw to: colours by the location of their outputs. `face` picks one face of cubes."""

    def __init__(
        self,
        colors: Sequence[Texture] = (),
        depth: Texture | None = None,
        stencil: Texture | None = None,
        face: int | None = None,
    ) -> None:
        self.colors, self.depth, self.stencil = tuple(colors), depth, stencil
        fields = {"depth": depth and depth._native, "stencil": stencil and stencil._native, "face": face}
        self._native = _filled(_core.GlFramebuffer([color._native for color in colors]), fields)

    @classmethod
    def of_size(
        cls, size: tuple[int, int], colors: Sequence[str] = ("rgba8",), *, stencil: bool = False
    ) -> Framebuffer:
        """With new textures of these formats, and one for depth."""
        textures = [Texture(size, format) for format in colors]
        return cls(textures, Texture(size, "depth32f"), Texture(size, "stencil8") if stencil else None)


def _source(shader: FilePath, stage: str) -> _core.ShaderSource:
    if isinstance(shader, str):
        return _core.ShaderSource(shader, f"the {stage} shader")
    with open(shader, encoding="utf-8-sig") as file:
        return _core.ShaderSource(file.read(), os.fspath(shader))


class Program:
    """Linked shaders, each given as GLSL text or as a `pathlib.Path`, and the values of their uniforms."""

    def __init__(self, vertex: FilePath, fragment: FilePath, geometry: FilePath | None = None) -> None:
        first, last = _source(vertex, "vertex"), _source(fragment, "fragment")
        if geometry is None:
            self._native = _core.GlProgram(first, last)
        else:
            self._native = _core.GlProgram(first, _source(geometry, "geometry"), last)

    def __contains__(self, name: str) -> bool:
        return self._native.has_uniform(name)

    def __setitem__(self, name: str, value: ArrayLike | Texture | Buffer) -> None:
        """Sets a uniform, a sampler or a block.

        An array whose last two sides are equal, and from 2 to 4, is a matrix as NumPy writes it, or several of them.
        Give an array of vectors with such a shape flat.
        """
        if isinstance(value, Texture):
            self.bind(name, value)
        elif isinstance(value, Buffer):
            self._native.bind_block(name, value._native)
        else:
            self._native.set(name, by_columns(value))

    def bind(self, name: str, texture: Texture, sampler: Sampler | None = None) -> None:
        self._native.bind(name, texture._native, _filled(_core.GlSampler(), (sampler or Sampler())._asdict()))


class Stencil(NamedTuple):
    """A stencil test, and what is done to the stencil after it."""

    compare: str = "always"
    reference: int = 0
    read_mask: int = 255
    write_mask: int = 255
    on_fail: str = "keep"
    on_depth_fail: str = "keep"
    on_pass: str = "keep"


class Blend(NamedTuple):
    """Each rule is the source's factor, the target's, and the equation. The default lays straight alpha over."""

    color: tuple[str, str, str] = ("source_alpha", "one_minus_source_alpha", "add")
    alpha: tuple[str, str, str] = ("one", "one_minus_source_alpha", "add")
    constant: Sequence[float] = (0, 0, 0, 0)


def _blend(blend: Blend) -> _core.GlBlend:
    color, alpha = (
        _filled(_core.GlBlendRule(), dict(zip(("source", "target", "equation"), rule, strict=True)))
        for rule in (blend.color, blend.alpha)
    )
    return _core.GlBlend(color, alpha, blend.constant)


class Context:
    """Runs draws, and keeps their working memory. 0 threads is one for each processor."""

    def __init__(self, threads: int = 0) -> None:
        self._native = _core.GlContext(threads)
        self._lock = ForkSafeLock()

    def clear(
        self,
        target: Framebuffer,
        color: Sequence[float] | None = (0, 0, 0, 0),
        depth: float | None = 1,
        stencil: int | None = 0,
    ) -> None:
        """None leaves that part as it is."""
        with self._lock:
            self._native.clear(target._native, color, depth, stencil)

    def draw(
        self,
        target: Framebuffer,
        program: Program,
        vertices: VertexArray,
        primitives: str = "triangles",
        *,
        first: int = 0,
        count: int | None = None,
        instances: int = 1,
        viewport: tuple[int, int, int, int] | None = None,
        scissor: tuple[int, int, int, int] | None = None,
        cull: str = "nothing",
        front_is_clockwise: bool = False,
        point_size: float = 1,
        line_width: float = 1,
        depth_test: str = "less",
        writes_depth: bool = True,
        stencil: Stencil | None = None,
        back_stencil: Stencil | None = None,
        blend: Blend | None = None,
        writes_channel: Sequence[bool] = (True, True, True, True),
    ) -> None:
        """Draws, and returns when that is done. A rectangle is x, y, width and height, from the bottom left."""
        fields = {
            "primitives": primitives,
            "first": first,
            "count": count,
            "instances": instances,
            "viewport": viewport and _core.GlRectangle(*viewport[:2], viewport[2:]),
            "scissor": scissor and _core.GlRectangle(*scissor[:2], scissor[2:]),
            "cull": cull,
            "front_is_clockwise": front_is_clockwise,
            "point_size": point_size,
            "line_width": line_width,
            "depth_test": depth_test,
            "writes_depth": writes_depth,
            "stencil": stencil and _filled(_core.GlStencil(), stencil._asdict()),
            "back_stencil": back_stencil and _filled(_core.GlStencil(), back_stencil._asdict()),
            "blend": blend and _blend(blend),
            "writes_channel": writes_channel,
        }
        with self._lock:
            self._native.draw(target._native, program._native, vertices._native, _filled(_core.GlDraw(), fields))
