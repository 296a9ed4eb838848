"""A forward renderer in OpenGL that does tondo's job, written to be quick on llvmpipe."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import moderngl
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image
from trimesh.visual.material import PBRMaterial

import lighting
from geometry import Floats, Sphere, View, frustum_planes
from model import Part
from opengl import Canvas, shader_source

GL_RGBA8, GL_SRGB8_ALPHA8 = 0x8058, 0x8C43

# Each map's macro, its name in trimesh and its format, in the order of the bindings in material.glsl.
MAPS = [
    ("BASE_COLOR_MAP", "baseColorTexture", GL_SRGB8_ALPHA8),
    ("METALLIC_ROUGHNESS_MAP", "metallicRoughnessTexture", GL_RGBA8),
    ("NORMAL_MAP", "normalTexture", GL_RGBA8),
    ("OCCLUSION_MAP", "occlusionTexture", GL_RGBA8),
    ("EMISSION_MAP", "emissiveTexture", GL_SRGB8_ALPHA8),
]
SKY_UNIT, SHADOW_UNIT = 5, 6  # The bindings in shade.frag.
SKY_SIDE, SHADOW_SIDE = 128, 2048


def packed(values: ArrayLike) -> bytes:
    return bytes(np.asarray(values, np.float32).data)


def uniform_block(material: PBRMaterial) -> bytes:
    """The `Material` block of material.glsl. trimesh has None for a factor that glTF leaves at its default."""
    base_color = np.ones(4) if material.baseColorFactor is None else material.baseColorFactor / 255
    emission = np.zeros(3) if material.emissiveFactor is None else material.emissiveFactor
    factors = [(material.alphaCutoff, 0.5), (material.metallicFactor, 1), (material.roughnessFactor, 1)]
    padding = [0, 0]
    return packed(
        [*base_color, *emission, *(default if value is None else value for value, default in factors), *padding]
    )


@dataclass(frozen=True)
class Draw:
    shaded: moderngl.VertexArray
    depth_only: moderngl.VertexArray
    material: moderngl.Buffer
    textures: dict[int, moderngl.Texture]  # By unit.
    state: int
    bounds: Sphere

    @property
    def is_opaque(self) -> bool:
        return not self.state & moderngl.BLEND

    def submit(self, vertices: moderngl.VertexArray) -> None:
        vertices.ctx.enable_only(self.state)
        self.material.bind_to_uniform_block(0)
        for unit, texture in self.textures.items():
            texture.use(unit)
        vertices.render()


class Renderer:
    def __init__(self, context: moderngl.Context, parts: list[Part], bounds: Sphere) -> None:
        self.context = context
        self.bounds = bounds
        self.programs: dict[tuple[str, ...], moderngl.Program] = {}
        self.textures: dict[tuple[int, int], moderngl.Texture] = {}
        self.draws = [self.upload(part) for part in parts]
        self.centers = np.array([[*draw.bounds.center, 1] for draw in self.draws])
        self.radii = np.array([draw.bounds.radius for draw in self.draws])
        context.depth_func = "<="
        context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        self.set_up_sky()
        self.set_up_sun()

    def render(self, canvas: Canvas, view: View, depth_prepass: bool) -> None:
        width, height = canvas.target.size
        clip_from_world = view.clip_from_world(width / height, self.bounds)
        self.set_uniforms(clip_from_world=clip_from_world.T, eye=view.eye)
        visible = self.visible_front_to_back(clip_from_world)
        opaque = [draw for draw in visible if draw.is_opaque]
        blended = [draw for draw in reversed(visible) if not draw.is_opaque]

        canvas.target.use()
        canvas.target.clear()
        if depth_prepass:
            canvas.target.color_mask = (False, False, False, False)
            self.draw_depth(opaque)
            canvas.target.color_mask = (True, True, True, True)
        self.draw_shaded(opaque)
        canvas.target.depth_mask = False
        self.draw_shaded(blended)
        canvas.target.depth_mask = True
        canvas.read_back()

    def visible_front_to_back(self, clip_from_world: Floats) -> list[Draw]:
        in_frustum = (frustum_planes(clip_from_world) @ self.centers.T).min(axis=0) > -self.radii
        return [self.draws[index] for index in np.argsort(self.centers @ clip_from_world[3]) if in_frustum[index]]

    @staticmethod
    def draw_depth(draws: Iterable[Draw]) -> None:
        for draw in draws:
            draw.submit(draw.depth_only)

    @staticmethod
    def draw_shaded(draws: Iterable[Draw]) -> None:
        for draw in draws:
            draw.submit(draw.shaded)

    def set_uniforms(self, **values: ArrayLike) -> None:
        for program in self.programs.values():
            for name, value in values.items():
                if isinstance(uniform := program.get(name, None), moderngl.Uniform):
                    uniform.write(packed(value))

    def set_up_sky(self) -> None:
        faces = np.pad(lighting.sky_cube(SKY_SIDE), [(0, 0), (0, 0), (0, 0), (0, 1)])
        sky = self.context.texture_cube((SKY_SIDE, SKY_SIDE), 4, faces.astype(np.float16).tobytes(), dtype="f2")
        sky.build_mipmaps()
        sky.use(SKY_UNIT)
        self.set_uniforms(
            sky_at_horizon=lighting.SKY_AT_HORIZON, sky_gradient=lighting.SKY_GRADIENT, sky_levels=math.log2(SKY_SIDE)
        )

    def set_up_sun(self) -> None:
        """Draws the shadow map, once for all frames."""
        matrix = lighting.sun_clip_from_world(self.bounds).T
        self.set_uniforms(
            clip_from_world=matrix, sun_clip_from_world=matrix, to_sun=lighting.TO_SUN, shadow_texel=1 / SHADOW_SIDE
        )
        shadow_map = self.context.depth_texture((SHADOW_SIDE, SHADOW_SIDE))
        shadow_map.filter = moderngl.LINEAR, moderngl.LINEAR
        shadow_map.compare_func = "<="
        target = self.context.framebuffer(depth_attachment=shadow_map)
        target.use()
        target.clear()
        self.draw_depth(draw for draw in self.draws if draw.is_opaque)
        shadow_map.use(SHADOW_UNIT)

    def upload(self, part: Part) -> Draw:
        material = part.material
        macros = [f"HAS_{name.upper()}" for name in part.attributes] + [f"ALPHA_{material.alphaMode or 'OPAQUE'}"]
        textures = {}
        for unit, (macro, name, texel_format) in enumerate(MAPS):
            if "uv" in part.attributes and (image := getattr(material, name)) is not None:
                macros.append(macro)
                textures[unit] = self.texture(image, texel_format)

        indices = self.context.buffer(part.triangles.astype(np.uint32).tobytes())
        arrays = [
            (self.context.buffer(packed(values)), f"{values.shape[1]}f", name)
            for name, values in part.attributes.items()
        ]

        def vertex_array(fragment_shader: str) -> moderngl.VertexArray:
            program = self.program(fragment_shader, macros)
            return self.context.vertex_array(program, [array for array in arrays if array[2] in program], indices)

        state = moderngl.DEPTH_TEST
        state |= 0 if material.doubleSided else moderngl.CULL_FACE
        state |= moderngl.BLEND if material.alphaMode == "BLEND" else 0
        block = self.context.buffer(uniform_block(material))
        bounds = Sphere.around(part.attributes["position"])
        return Draw(vertex_array("shade.frag"), vertex_array("depth.frag"), block, textures, state, bounds)

    def program(self, fragment_shader: str, macros: list[str]) -> moderngl.Program:
        key = (fragment_shader, *macros)
        if key not in self.programs:
            self.programs[key] = self.context.program(
                shader_source("surface.vert", macros=macros),
                shader_source("material.glsl", fragment_shader, macros=macros),
            )
        return self.programs[key]

    def texture(self, image: Image.Image, texel_format: int) -> moderngl.Texture:
        key = (id(image), texel_format)
        if key not in self.textures:
            bottom_up = image.convert("RGBA").tobytes("raw", "RGBA", 0, -1)
            self.textures[key] = self.context.texture(image.size, 4, bottom_up, internal_format=texel_format)
            self.textures[key].build_mipmaps()
        return self.textures[key]
