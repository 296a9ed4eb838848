"""Clears and draws as plain data, which both tondo and llvmpipe can run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from commands import CHECKOUT

Array: TypeAlias = NDArray[Any]
Rectangle = tuple[int, int, int, int]

# In the order of tondo's enumerations. In upper case, most are OpenGL's names.
FORMATS = ["rgba8", "srgb8_alpha8", "r32f", "rgba32f", "rgba32i", "depth32f", "stencil8"]
PRIMITIVES = ["points", "lines", "line_strip", "line_loop", "triangles", "triangle_strip", "triangle_fan"]
COMPARISONS = ["never", "less", "equal", "lequal", "greater", "notequal", "gequal", "always"]
STENCIL_ACTIONS = ["keep", "zero", "replace", "incr", "incr_wrap", "decr", "decr_wrap", "invert"]
BLEND_FACTORS = ["zero", "one", "src_color", "one_minus_src_color", "src_alpha", "one_minus_src_alpha", "dst_color"]
BLEND_EQUATIONS = ["func_add", "func_subtract", "func_reverse_subtract", "min", "max"]
WRAPS = ["repeat", "clamp_to_edge", "mirrored_repeat"]
OVER = ("src_alpha", "one_minus_src_alpha", "func_add")


@dataclass(frozen=True, eq=False)
class Texture:
    size: tuple[int, int]
    format: str = "rgba8"
    faces: Sequence[Array] = ()  # Each with its row at v = 0 first.
    is_cube: bool = False


@dataclass(frozen=True)
class Sampler:
    texture: Texture
    wrap: str = "clamp_to_edge"
    is_linear: bool = True
    has_levels: bool = False
    border: tuple[float, float, float, float] | None = None
    compares: bool = False


@dataclass(frozen=True, eq=False)
class Target:
    colors: Sequence[Texture]
    depth: Texture | None = None
    stencil: Texture | None = None


@dataclass(frozen=True)
class Vertices:
    attributes: Mapping[int, Array] = field(default_factory=dict)  # By location. Bytes are fractions of 255.
    indices: Array | None = None
    per_instance: Mapping[int, Array] = field(default_factory=dict)

    def count(self) -> int:
        """Three where there is nothing but gl_VertexID."""
        return len(self.attributes.get(0, range(3))) if self.indices is None else self.indices.size

    def instances(self) -> int:
        return min(map(len, self.per_instance.values()), default=1)

    def with_divisors(self) -> list[tuple[int, Array, int]]:
        groups = enumerate([self.attributes, self.per_instance])
        return [(location, values, divisor) for divisor, group in groups for location, values in group.items()]


@dataclass(frozen=True)
class Clear:
    target: Target
    color: tuple[float, float, float, float] = (0.1, 0.1, 0.15, 1)


@dataclass(frozen=True)
class Draw:
    target: Target
    program: str  # The names of its shaders' files, in the order of the stages.
    vertices: Vertices = Vertices()
    uniforms: Mapping[str, ArrayLike] = field(default_factory=dict)  # Those that it lacks are passed over.
    samplers: Mapping[str, Sampler] = field(default_factory=dict)
    blocks: Mapping[str, Array] = field(default_factory=dict)
    primitives: str = "triangles"
    culls: bool = False
    depth_test: str = "less"
    writes_depth: bool = True
    blend: tuple[str, str, str] | None = None
    stencil: tuple[str, str, str, str, int] | None = None  # The test, the three actions and the reference.
    viewport: Rectangle | None = None
    scissor: Rectangle | None = None

    def shaders(self) -> list[Path]:
        folders = [CHECKOUT / "bench/programs", CHECKOUT / "examples/shaders"]
        return [next(f / name for f in folders if (f / name).exists()) for name in self.program.split()]

    def declared_uniforms(self) -> dict[str, Array]:
        """As flat lists, with matrices column by column."""
        lines = [
            line for path in self.shaders() for line in path.read_text().splitlines() if line.startswith("uniform")
        ]
        words = "".join(letter if letter.isidentifier() else " " for letter in " ".join(lines)).split()
        declared = {name: np.asarray(value) for name, value in self.uniforms.items() if name.split("[")[0] in words}
        return {name: (value.swapaxes(-1, -2) if value.ndim > 1 else value).ravel() for name, value in declared.items()}


Steps = Sequence[Clear | Draw]  # The picture is the first colour of the last step's target.


@dataclass(frozen=True)
class Outcome:
    pixels: Array  # RGBA bytes, from the top.
    milliseconds: float  # Of the fastest lap, with reading the picture.
    compile_milliseconds: float = 0


def textures_of(steps: Steps) -> list[Texture]:
    found = [texture for s in steps for texture in [*s.target.colors, s.target.depth, s.target.stencil] if texture]
    found += [sampler.texture for s in steps if isinstance(s, Draw) for sampler in s.samplers.values()]
    return list(dict.fromkeys(found))


def agreement(first: Outcome, second: Outcome, levels: int = 2) -> float:
    """The share of the pixels whose four channels are all within so many levels."""
    return float(np.mean(np.abs(first.pixels.astype(int) - second.pixels).max(axis=-1) <= levels))
