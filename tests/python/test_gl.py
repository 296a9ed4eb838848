"""The programmable pipeline."""

import numpy as np
import pytest
from conftest import SQUARE, moved

import tondo
from tondo import gl

VERTEX = """
in vec3 position;
uniform mat4 clip_from_world = mat4(1);
out vec2 uv;
void main() { uv = position.xy / 2 + 0.5; gl_Position = clip_from_world * vec4(position, 1); }
"""
TINT = "uniform vec4 tint; out vec4 color; void main() { color = tint; }"


def drawn(program, vertices=None, target=None, **state):
    target = target or gl.Framebuffer.of_size((48, 32))
    context = gl.Context()
    context.clear(target)
    context.draw(target, program, vertices or gl.VertexArray({"position": SQUARE[0]}, SQUARE[1]), **state)
    return target.colors[0].read()


def test_it_covers_what_the_renderer_does(square):
    camera = tondo.Camera.look_at((1, 2, 4), (0.3, 0, 0))
    program = gl.Program(VERTEX, TINT)
    program["clip_from_world"] = camera.projection_matrix((48, 32), 0.1, 10) @ np.linalg.inv(camera.pose)
    program["tint"] = (1, 0, 0, 1)
    ids = tondo.Renderer(square, size=(48, 32)).render(camera, passes="id").id
    assert np.count_nonzero((drawn(program)[..., 0] == 255) != (ids > 0)) <= 1 < np.count_nonzero(ids)


def test_a_texture_comes_back_as_it_went_in():
    pixels = np.random.default_rng(0).random((32, 48, 4), np.float32)
    program = gl.Program(
        VERTEX, "uniform sampler2D image; in vec2 uv; out vec4 c; void main() { c = texture(image, uv); }"
    )
    program.bind("image", gl.Texture.of(pixels), gl.Sampler(magnify="nearest", minify="nearest", mip="off"))
    assert np.array_equal(drawn(program, target=gl.Framebuffer.of_size((48, 32), ["rgba32f"])), pixels)


def test_instances_take_matrices_and_blend():
    source = (
        "in vec3 position; layout(location = 4) in mat4 place; void main() { gl_Position = place * vec4(position, 1); }"
    )
    program = gl.Program(source, TINT)
    program["tint"] = (0.2, 0, 0, 1)
    vertices = gl.VertexArray({"position": SQUARE[0]}, SQUARE[1], per_instance={4: [moved(), moved(x=1)]})
    added = gl.Blend(color=("one", "one", "add"))
    assert drawn(program, vertices, instances=2, blend=added, depth_test="always")[16, [10, 40], 0].tolist() == [
        51,
        102,
    ]


def test_a_stencil_keeps_a_draw_inside_an_earlier_one():
    program, target, context = gl.Program(VERTEX, TINT), gl.Framebuffer.of_size((48, 32), stencil=True), gl.Context()
    program["tint"] = (1, 1, 1, 1)
    positions = gl.Buffer(SQUARE[0] / 2)
    vertices = gl.VertexArray({"position": positions}, SQUARE[1])
    context.clear(target)
    context.draw(
        target,
        program,
        vertices,
        stencil=gl.Stencil(reference=1, on_pass="replace"),
        writes_channel=[False] * 4,
        writes_depth=False,
    )
    positions.write(SQUARE[0])
    context.draw(target, program, vertices, stencil=gl.Stencil("equal", 1), scissor=(0, 0, 24, 32))
    assert np.count_nonzero(target.colors[0].read()[..., 0]) == 12 * 16


def test_mistakes_are_explained():
    with pytest.raises(tondo.Error, match="the fragment shader"):
        gl.Program(VERTEX, "void main() { nonsense; }")
    with pytest.raises(tondo.UsageError, match=r"cull: expected nothing\|back\|front"):
        drawn(gl.Program(VERTEX, TINT), cull="sides")
    with pytest.raises(tondo.Error, match="tinted"):
        gl.Program(VERTEX, TINT)["tinted"] = 1
