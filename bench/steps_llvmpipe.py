"""Runs steps in llvmpipe. moderngl holds programs and buffers; the state that it lacks is set through ctypes."""

import ctypes
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import moderngl
import numpy as np

import steps
from steps import Clear, Draw, Outcome, Sampler, Steps, Target, Texture

GL = ctypes.CDLL("libOpenGL.so.0")
TEXTURE_2D, CUBE_MAP, FIRST_FACE, FRAMEBUFFER, FIRST_COLOR = 0x0DE1, 0x8513, 0x8515, 0x8D40, 0x8CE0
RGBA, BYTE, FLOAT, NEVER, NEAREST = 0x1908, 0x1401, 0x1406, 0x0200, 0x2600
LAYOUTS = {  # The internal format, and the format and type of the pixels.
    "rgba8": (0x8058, RGBA, BYTE),
    "srgb8_alpha8": (0x8C43, RGBA, BYTE),
    "r32f": (0x822E, 0x1903, FLOAT),
    "rgba32f": (0x8814, RGBA, FLOAT),
    "rgba32i": (0x8D82, 0x8D99, 0x1404),
    "depth32f": (0x8CAC, 0x1902, FLOAT),
    "stencil8": (0x8CAD, 0x84F9, 0x8DAD),  # With the depth, as OpenGL wants it.
}
ENUMS = {
    **{name: NEVER + index for index, name in enumerate(steps.COMPARISONS)},
    **dict(zip(steps.PRIMITIVES, [0, 1, 3, 2, 4, 5, 6], strict=True)),
    **dict(zip(steps.STENCIL_ACTIONS, [0x1E00, 0, 0x1E01, 0x1E02, 0x8507, 0x1E03, 0x8508, 0x150A], strict=True)),
    **dict(zip(steps.BLEND_FACTORS, [0, 1, 0x300, 0x301, 0x302, 0x303, 0x306], strict=True)),
    **dict(zip(steps.BLEND_EQUATIONS, [0x8006, 0x800A, 0x800B, 0x8007, 0x8008], strict=True)),
    **dict(zip(steps.WRAPS, [0x2901, 0x812F, 0x8370], strict=True)),
}
DEPTH_TEST, CULL_FACE, BLEND, STENCIL_TEST, SCISSOR_TEST, CLIP_DISTANCE = 0xB71, 0xB44, 0xBE2, 0xB90, 0xC11, 0x3000
ALWAYS_ON = [DEPTH_TEST, 0x8642, 0x884F, 0x8DB9]  # gl_PointSize, seamless cubes and sRGB targets.
Action = Callable[[], None]


def generate(function: Callable[..., None]) -> int:
    name = ctypes.c_uint()
    function(1, ctypes.byref(name))
    return name.value


def switch(capability: int, is_on: object) -> None:
    (GL.glEnable if is_on else GL.glDisable)(capability)


def floats(values: tuple[float, ...]) -> ctypes.Array[ctypes.c_float]:
    return (ctypes.c_float * len(values))(*values)


def kind_of(texture: Texture) -> int:
    return CUBE_MAP if texture.is_cube else TEXTURE_2D


def make_texture(texture: Texture) -> int:
    name = generate(GL.glGenTextures)
    GL.glBindTexture(kind_of(texture), name)
    internal, layout, number = LAYOUTS[texture.format]
    for face in range(6 if texture.is_cube else 1):
        pixels = texture.faces[face].tobytes() if texture.faces else None
        place = FIRST_FACE + face if texture.is_cube else TEXTURE_2D
        GL.glTexImage2D(place, 0, internal, *texture.size, 0, layout, number, pixels)
    if texture.faces:
        GL.glGenerateMipmap(kind_of(texture))
    return name


def make_sampler(sampler: Sampler) -> int:
    name = generate(GL.glGenSamplers)
    magnify = NEAREST + sampler.is_linear
    minify = 0x2700 + 3 * sampler.is_linear if sampler.has_levels else magnify
    wrap = 0x812D if sampler.border else ENUMS[sampler.wrap]
    settings = {0x2800: magnify, 0x2801: minify, 0x2802: wrap, 0x2803: wrap, 0x884C: 0x884E * sampler.compares}
    for setting, value in settings.items():
        GL.glSamplerParameteri(name, setting, value)
    GL.glSamplerParameterfv(name, 0x1004, floats(sampler.border or (0, 0, 0, 0)))
    return name


class Player:
    def __init__(self, context: moderngl.Context, work: Steps) -> None:
        self.context = context
        self.textures = {texture: make_texture(texture) for texture in steps.textures_of(work)}
        self.framebuffers = {step.target: self.make_framebuffer(step.target) for step in work}
        self.actions = [partial(self.clear, s) if isinstance(s, Clear) else self.prepare(s) for s in work]

    def make_framebuffer(self, target: Target) -> int:
        name = generate(GL.glGenFramebuffers)
        GL.glBindFramebuffer(FRAMEBUFFER, name)
        places = [FIRST_COLOR + index for index in range(len(target.colors))]
        depth = (0x821A, target.stencil) if target.stencil else (0x8D00, target.depth)
        for place, texture in [*zip(places, target.colors, strict=True), depth]:
            GL.glFramebufferTexture(FRAMEBUFFER, place, self.textures[texture] if texture else 0, 0)
        GL.glDrawBuffers(len(places), (ctypes.c_uint * len(places))(*places))
        return name

    def clear(self, step: Clear) -> None:
        GL.glBindFramebuffer(FRAMEBUFFER, self.framebuffers[step.target])
        GL.glDisable(SCISSOR_TEST)
        GL.glDepthMask(1)
        GL.glClearColor(*map(ctypes.c_float, step.color))
        GL.glClear(0x4500)

    def make_vertex_array(self, draw: Draw, program: moderngl.Program) -> moderngl.VertexArray:
        inputs = {m.location: name for name in program if isinstance(m := program[name], moderngl.Attribute)}
        kinds = {"float32": "f", "uint8": "f1", "int32": "i"}
        content = [
            (
                self.context.buffer(values.tobytes()),
                f"{values[0].size}{kinds[values.dtype.name]}/{'vi'[divisor]}",
                inputs[at],
            )
            for at, values, divisor in draw.vertices.with_divisors()
            if at in inputs
        ]
        indices = draw.vertices.indices
        index_buffer = None if indices is None else self.context.buffer(indices.astype(np.uint32).tobytes())
        return self.context.vertex_array(program, content, index_buffer)

    def prepare(self, draw: Draw) -> Action:
        vertex, *geometry, fragment = [path.read_text() for path in draw.shaders()]
        program: Any = self.context.program(vertex, fragment, geometry[0] if geometry else None)
        for name, values in draw.declared_uniforms().items():
            if (uniform := program.get(name, None)) is not None:
                words = values.astype(np.float32 if uniform.fmt.endswith("f") else np.uint32)
                uniform.write(np.resize(words, uniform.array_length * uniform.dimension).tobytes())
        for index, name in [*enumerate(draw.samplers), *enumerate(draw.blocks)]:
            program[name].value = index
        samplers = [(sampler.texture, make_sampler(sampler)) for sampler in draw.samplers.values()]
        blocks = [self.context.buffer(values.tobytes()) for values in draw.blocks.values()]
        array = self.make_vertex_array(draw, program)

        def action() -> None:
            self.set_state(draw)
            switch(CLIP_DISTANCE, "gl_ClipDistance" in vertex)
            for unit, (texture, sampler) in enumerate(samplers):
                GL.glActiveTexture(0x84C0 + unit)
                GL.glBindTexture(kind_of(texture), self.textures[texture])
                GL.glBindSampler(unit, sampler)
            for binding, block in enumerate(blocks):
                block.bind_to_uniform_block(binding)
            array.render(ENUMS[draw.primitives], draw.vertices.count(), instances=draw.vertices.instances())

        return action

    def set_state(self, draw: Draw) -> None:
        target = draw.target
        whole = (0, 0, *(target.depth or target.colors[0]).size)
        GL.glBindFramebuffer(FRAMEBUFFER, self.framebuffers[target])
        GL.glViewport(*(draw.viewport or whole))
        GL.glScissor(*(draw.scissor or whole))
        GL.glDepthFunc(ENUMS[draw.depth_test])
        GL.glDepthMask(draw.writes_depth)
        wishes = {CULL_FACE: draw.culls, BLEND: draw.blend, STENCIL_TEST: draw.stencil, SCISSOR_TEST: draw.scissor}
        for capability, wish in wishes.items():
            switch(capability, wish)
        if draw.blend:
            GL.glBlendFunc(ENUMS[draw.blend[0]], ENUMS[draw.blend[1]])
            GL.glBlendEquation(ENUMS[draw.blend[2]])
        if draw.stencil:
            GL.glStencilFunc(ENUMS[draw.stencil[0]], draw.stencil[4], 255)
            GL.glStencilOp(*(ENUMS[action] for action in draw.stencil[1:4]))


def run_in_llvmpipe(context: moderngl.Context, work: Steps, laps: int = 1) -> Outcome:
    for capability in ALWAYS_ON:
        GL.glEnable(capability)
    player = Player(context, work)
    width, height = work[-1].target.colors[0].size
    pixels = np.zeros((height, width, 4), np.uint8)

    def lap() -> float:
        start = time.perf_counter()
        for action in player.actions:
            action()
        GL.glReadPixels(0, 0, width, height, RGBA, BYTE, ctypes.c_void_p(pixels.ctypes.data))
        return (time.perf_counter() - start) * 1000

    milliseconds = min(lap() for _ in range(laps))
    if context.error != "GL_NO_ERROR":
        raise SystemExit("OpenGL refused one of the steps.")
    return Outcome(pixels[::-1], milliseconds)
