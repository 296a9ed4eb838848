"""What tondo's pipeline and llvmpipe are both given to draw."""

from dataclasses import replace
from typing import Any

import numpy as np

import props
from steps import OVER, Clear, Draw, Sampler, Steps, Target, Texture, Vertices

SIZE = (322, 243)  # No multiple of a block or a tile.
TARGET = props.canvas(SIZE)
UNIFORMS = props.scene_uniforms(SIZE)
TORUS = props.torus()
PICTURE = {"base_color_texture": Sampler(props.picture(), "repeat", has_levels=True)}


def draw(program: str, vertices: Vertices = TORUS, **settings: Any) -> Draw:  # noqa: ANN401
    uniforms = UNIFORMS | settings.pop("uniforms", {})
    return Draw(settings.pop("target", TARGET), program, vertices, uniforms, **settings)


def screen(fragment: str, **settings: Any) -> Draw:  # noqa: ANN401
    return draw(f"screen.vert {fragment}", Vertices(), **settings)


def textured(sampler: Sampler) -> list[Draw]:
    return [draw("surface.vert textured.frag", props.floor(6), samplers={"picture": sampler})]


def painted(primitives: str, count: int, fragment: str = "paint.frag", **settings: Any) -> Draw:  # noqa: ANN401
    return draw(f"plain.vert {fragment}", props.confetti(count), primitives=primitives, **settings)


def skinning() -> list[Draw]:
    place = TORUS.attributes[2][:, :1] * 8
    joints = (place.astype(np.int32) + np.arange(4, dtype=np.int32)) % 8
    weights = np.hstack([1 - place % 1, place % 1, 0 * place, 0 * place])
    matrices = np.tile(np.eye(4), (8, 1, 1))
    matrices[:, :3] += np.random.default_rng(1).uniform(-0.12, 0.12, (8, 3, 4))
    vertices = replace(TORUS, attributes={**TORUS.attributes, 5: joints, 6: weights.astype(np.float32)})
    return [draw("skin.vert lit.frag", vertices, uniforms={"joint_matrices": matrices}, samplers=PICTURE)]


def instancing() -> list[Draw]:
    placements = np.tile(np.diag([0.12, 0.2, 0.12, 1]), (64, 1, 1))
    placements[:, 3, [0, 2]] = (props.uv_grid(7, 7).reshape(-1, 2) - 0.5) * 2.6
    per_instance = {4: props.confetti(64).attributes[4], 8: placements.astype(np.float32)}
    vertices = replace(props.torus(10, 6), per_instance=per_instance)
    return [draw("instances.vert tint.frag", vertices, samplers={"heights": Sampler(props.picture(8, "rgba32f"))})]


def lights() -> list[Draw]:
    lamps = {"position": [2, 2, 1], "reach": 6, "color": [1, 0.5, 0.2], "is_on": 1}
    uniforms = {f"lamps[{index}].{name}": value for index in range(2) for name, value in lamps.items()}
    block = np.random.default_rng(2).uniform(0.1, 0.5, 44).astype(np.float32)
    block[0], block[28:32], block[36:40] = 2, [-2, 1, 1, 7], [0, -1, 3, 5]
    block.view(np.int32)[[35, 43]] = 1
    return [draw("surface.vert lights.frag", uniforms=uniforms | {"lamps[1].is_on": 0}, blocks={"Room": block})]


def sky(cube: Texture) -> list[Draw]:
    samplers = {"sky": Sampler(cube)}
    corners = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]], np.float32) * 9
    around = Vertices({0: corners}, np.array([0, 1, 2, 0, 1, 3, 0, 2, 3, 1, 2, 3]))
    return [
        draw("surface.vert mirror.frag", samplers=samplers),
        draw("sky.vert sky.frag", around, samplers=samplers, depth_test="lequal"),
    ]


def layered() -> Steps:
    target = Target([Texture((32, 32), is_cube=True)])
    return [Clear(target), draw("screen.vert layers.geom tint.frag", Vertices(), target=target), *sky(target.colors[0])]


def shadows() -> Steps:
    depths = Texture((256, 256), "depth32f")
    from_light = props.scene_uniforms(depths.size, (-2.0, 4.0, 1.0))
    to_unit_cube = np.array([[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1], [0, 0, 0, 2]]) / 2
    uniforms = {"map_from_world": to_unit_cube @ from_light["projection"] @ from_light["view"]}
    samplers = {"shadow_map": Sampler(depths, border=(1, 1, 1, 1), compares=True)}
    lit = [
        draw("surface.vert shadow.frag", mesh, uniforms=uniforms, samplers=samplers) for mesh in (TORUS, props.floor(4))
    ]
    target = Target([], depths)
    return [Clear(target), draw("surface.vert nothing.frag", target=target, uniforms=from_light), *lit]


def deferred() -> Steps:
    formats = {"albedo": "srgb8_alpha8", "normal": "rgba32f", "cell": "rgba32i", "depth": "depth32f"}
    textures = {name: Texture(SIZE, texture_format) for name, texture_format in formats.items()}
    target = Target(list(textures.values())[:3], textures["depth"])
    samplers = {name: Sampler(texture, is_linear=False) for name, texture in textures.items()}
    surfaces = draw("surface.vert gbuffer.frag", target=target)
    return [Clear(target, (0, 0, 0, 0)), surfaces, screen("deferred.frag", samplers=samplers)]


def bloom() -> Steps:
    scene = props.canvas(SIZE, "rgba32f")
    first, second = (Target([Texture(size, "rgba32f")]) for size in (SIZE, (SIZE[0] // 2, SIZE[1] // 2)))
    original, from_first, from_second = (Sampler(target.colors[0]) for target in (scene, first, second))
    return [
        Clear(scene),
        draw("surface.vert lit.frag", target=scene, samplers=PICTURE, uniforms={"base_color": [3, 3, 3, 1]}),
        screen("bright.frag", target=first, samplers={"linear": original}),
        screen("blur.frag", target=second, samplers={"color": from_first}, uniforms={"pass_index": 0}),
        screen("blur.frag", target=first, samplers={"color": from_second}, uniforms={"pass_index": 1}),
        screen("glow.frag", samplers={"original": original, "blurred": from_first}),
    ]


def stencil() -> Steps:
    target = replace(TARGET, stencil=Texture(SIZE, "stencil8"))
    return [
        Clear(target),
        painted("triangles", 30, target=target, stencil=("always", "keep", "incr", "invert", 0)),
        painted("points", 200, "sprite.frag", target=target, stencil=("gequal", "decr_wrap", "zero", "replace", 2)),
        screen("integers.frag", target=target, depth_test="always", stencil=("less", "keep", "keep", "keep", 2)),
    ]


def scenes() -> dict[str, Steps]:
    cube = Texture((32, 32), faces=[(props.waves(32, face) * 255).astype(np.uint8) for face in range(6)], is_cube=True)
    base = np.eye(4) * 1.5 + np.random.default_rng(3).uniform(-0.3, 0.3, (4, 4))
    coarse = props.torus(12, 6)
    unblocked = {"depth_test": "always"}
    work: dict[str, Steps] = {
        "lit": [draw("surface.vert lit.frag", samplers=PICTURE, culls=True)],
        "skinning": skinning(),
        "subdivision": [draw("patch.vert subdivide.geom lit.frag", coarse, samplers=PICTURE)],
        "normals": [draw("patch.vert normals.geom tint.frag", coarse, uniforms={"normal_length": 0.25})],
        "stars": [painted("points", 90, "stars.geom shade.frag")],
        "instancing": instancing(),
        "lights": lights(),
        "derivatives": [draw("surface.vert derivatives.frag", coarse)],
        "cutout": [draw("surface.vert cutout.frag", samplers={"picture": Sampler(props.picture())}, blend=OVER)],
        "functions": [screen("functions.frag")],
        "integers": [screen("integers.frag", uniforms={"seed": 4000000000})],
        "matrices": [screen("matrices.frag", uniforms={"base": base, "tall": base[:3, :2]})],
        "control": [screen("control.frag", uniforms={"rounds": 9})],
        "fractal": [screen("fractal.frag", uniforms={"constant": [-0.4, 0.3]})],
        "march": [screen("march.frag")],
        "strip": [painted("triangle_strip", 20, "interpolation.frag")],
        "fan": [painted("triangle_fan", 12, "interpolation.frag", culls=True)],
        "lines": [painted("lines", 160), painted("line_strip", 9), painted("line_loop", 7)],
        "sprites": [painted("points", 300, "sprite.frag")],
        "blending": [painted("triangles", 45, blend=OVER, **unblocked)],
        "equations": [
            painted("triangles", 12 + 3 * index, blend=("dst_color", "one_minus_src_color", equation), **unblocked)
            for index, equation in enumerate(["max", "func_add", "func_subtract", "func_reverse_subtract", "min"])
        ],
        "viewports": [
            painted("triangles", 60, viewport=(-40, 30, 250, 170)),
            screen("functions.frag", scissor=(150, 11, 101, 90)),
        ],
        "stencil": stencil(),
        "trilinear": textured(Sampler(props.picture(), "repeat", has_levels=True)),
        "mirrored-srgb": textured(Sampler(props.picture(64, "srgb8_alpha8"), "mirrored_repeat")),
        "float-border": textured(Sampler(props.picture(64, "rgba32f"), border=(1, 0.5, 0, 1))),
        "nearest": textured(Sampler(props.picture(16, "rgba32f"), "mirrored_repeat", is_linear=False)),
        "lookups": [screen("lookups.frag", samplers={"picture": PICTURE["base_color_texture"]})],
        "sky": sky(cube),
        "layers": layered(),
        "shadows": shadows(),
        "deferred": deferred(),
        "bloom": bloom(),
    }
    return {name: [Clear(TARGET), *steps] for name, steps in work.items()}
