"""Runs steps in tondo, by writing a script for replay.cpp."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import steps
from commands import CHECKOUT
from steps import Array, Clear, Draw, Outcome, Steps, Texture

REPLAY = CHECKOUT / "build/release/bin/tondo_replay"
NUMBER_TYPES = ["float32", "int8", "uint8", "int16", "uint16", "int32", "uint32"]
Line = tuple[object, ...]


class Script:
    def __init__(self, folder: Path, textures: list[Texture]) -> None:
        self.folder = folder
        self.textures = textures
        self.files = 0

    def file(self, content: Array | bytes) -> int:
        self.files += 1
        (self.folder / str(self.files)).write_bytes(content if isinstance(content, bytes) else content.tobytes())
        return self.files

    def number(self, texture: Texture | None) -> int:
        return self.textures.index(texture) if texture else -1

    def inputs(self, draw: Draw) -> Iterator[Line]:
        yield "program", len(draw.shaders()), *(self.file(path.read_bytes()) for path in draw.shaders())
        for location, values, divisor in draw.vertices.with_divisors():
            kind = NUMBER_TYPES.index(values.dtype.name)
            yield "attribute", location, values[0].size, kind, int(values.itemsize == 1), divisor, self.file(values)
        if draw.vertices.indices is not None:
            yield "indices", self.file(draw.vertices.indices.astype(np.uint32))
        for name, values in draw.declared_uniforms().items():
            yield "uniform", name, *values
        for name, values in draw.blocks.items():
            yield "block", name, self.file(values)
        for name, sampler in draw.samplers.items():
            wrap, linear = steps.WRAPS.index(sampler.wrap), int(sampler.is_linear)
            filters = linear, linear, (1 + linear) * sampler.has_levels
            yield "sampler", name, self.number(sampler.texture), wrap, wrap, *filters, *(sampler.border or ())

    @staticmethod
    def state(draw: Draw) -> Iterator[Line]:
        if draw.blend:
            yield "blend", *map(steps.BLEND_FACTORS.index, draw.blend[:2]), steps.BLEND_EQUATIONS.index(draw.blend[2])
        if draw.stencil:
            actions = map(steps.STENCIL_ACTIONS.index, draw.stencil[1:4])
            yield "stencil", steps.COMPARISONS.index(draw.stencil[0]), *actions, draw.stencil[4]
        for name, rectangle in [("viewport", draw.viewport), ("scissor", draw.scissor)]:
            if rectangle:
                yield name, *rectangle
        amount = steps.PRIMITIVES.index(draw.primitives), draw.vertices.count(), draw.vertices.instances()
        yield "draw", *amount, int(draw.culls), steps.COMPARISONS.index(draw.depth_test), int(draw.writes_depth)

    def lines(self, work: Steps) -> Iterator[Line]:
        for texture in self.textures:
            yield "texture", *texture.size, steps.FORMATS.index(texture.format), int(texture.is_cube)
            for face, pixels in enumerate(texture.faces):
                rows = pixels if texture.is_cube else pixels[::-1]
                yield "bytes" if pixels.itemsize == 1 else "floats", face, self.file(rows)
        for step in work:
            colors = [self.number(color) for color in step.target.colors]
            yield "target", self.number(step.target.depth), self.number(step.target.stencil), len(colors), *colors
            if isinstance(step, Clear):
                yield "clear", *step.color
            else:
                yield from self.inputs(step)
                yield from self.state(step)
        yield "read", self.number(work[-1].target.colors[0])


def run_in_tondo(work: Steps, laps: int = 1) -> Outcome:
    """Compiles afresh, in a new process and without the cache."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        script = "\n".join(" ".join(map(str, line)) for line in Script(folder, steps.textures_of(work)).lines(work))
        environment = {**os.environ, "TONDO_CACHE": ""}
        command = [str(REPLAY), str(laps)]
        done = subprocess.run(command, input=script, cwd=folder, env=environment, text=True, capture_output=True)
        if done.returncode != 0:
            raise SystemExit(f"{REPLAY} ended with status {done.returncode}: {done.stderr}")
        compile_milliseconds, milliseconds = map(float, done.stdout.split())
        width, height = work[-1].target.colors[0].size
        pixels = np.fromfile(folder / "result", np.uint8).reshape(height, width, 4)
        return Outcome(pixels, milliseconds, compile_milliseconds)
