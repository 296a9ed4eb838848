"""An llvmpipe context, its shaders, and the ways to anti-alias in it."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import moderngl
from PIL import Image

SHADERS = Path(__file__).parent / "shaders"
MOST_DEVICES = 32
SHRINK_UNIT = 7  # The binding in shrink.frag.


def open_llvmpipe() -> moderngl.Context:
    """Looks through EGL's devices, among which graphics cards come first."""
    os.environ.update(EGL_PLATFORM="surfaceless", GALLIUM_DRIVER="llvmpipe")
    failures = []
    for device in range(MOST_DEVICES):
        settings: dict[str, Any] = {"backend": "egl", "device_index": device}
        try:
            context = moderngl.create_context(require=420, standalone=True, **settings)
        except Exception as error:  # glcontext raises no narrower kind.
            failures.append(str(error))
            continue
        if "llvmpipe" in context.info["GL_RENDERER"]:
            return context
        context.release()
    raise SystemExit("\n".join(["EGL offers no llvmpipe device.", *failures[:1]]))


def shader_source(*files: str, macros: Iterable[str] = ()) -> str:
    definitions = [f"#define {macro}" for macro in macros]
    return "\n".join(["#version 420", *definitions, *((SHADERS / name).read_text() for name in files)])


class Canvas:
    """Where a frame is drawn, with one sample a pixel, and the memory that it is read back to."""

    name = "1 sample"

    def __init__(self, context: moderngl.Context, size: tuple[int, int]) -> None:
        self.context = context
        self.output = context.simple_framebuffer(size)
        self.target = self.output
        self.pixels = bytearray(4 * size[0] * size[1])

    def resolve(self) -> None:
        """Brings `target` to `output`."""

    def read_back(self) -> None:
        self.resolve()
        self.output.read_into(self.pixels, components=4)

    def picture(self) -> Image.Image:
        premultiplied = Image.frombytes("RGBa", self.output.size, bytes(self.pixels))
        return premultiplied.convert("RGBA").transpose(Image.Transpose.FLIP_TOP_BOTTOM)


class MultisampledCanvas(Canvas):
    name = "4x multisampling"

    def __init__(self, context: moderngl.Context, size: tuple[int, int]) -> None:
        super().__init__(context, size)
        self.target = context.simple_framebuffer(size, samples=4)

    def resolve(self) -> None:
        self.context.copy_framebuffer(self.output, self.target)


class SupersampledCanvas(Canvas):
    name = "2x2 supersampling"

    def __init__(self, context: moderngl.Context, size: tuple[int, int]) -> None:
        super().__init__(context, size)
        doubled = (2 * size[0], 2 * size[1])
        self.large = context.texture(doubled, 4)
        self.target = context.framebuffer(self.large, context.depth_renderbuffer(doubled))
        program = context.program(shader_source("shrink.vert"), shader_source("shrink.frag"))
        self.shrink = context.vertex_array(program, [])

    def resolve(self) -> None:
        self.output.use()
        self.context.enable_only(moderngl.NOTHING)
        self.large.use(SHRINK_UNIT)
        self.shrink.render(vertices=3)
