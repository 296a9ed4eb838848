"""Cameras, passes, options and frames."""

import gc
import io
import pickle
from pathlib import Path

import numpy as np
import pytest
from conftest import EXAMPLES, FRONT, QUICK, SQUARE, TENTACLE, moved, run
from PIL import Image

import tondo

OPTIONS = {option.keyword: option for option in tondo.describe_options()}


def test_a_frame_is_what_the_command_writes():
    run("render", TENTACLE, "--size", "48x32", "--sun", "1,2,3", "--time", "0.4", "--ao", "off", "-o", "command.png")
    frame = tondo.Renderer(tondo.load(TENTACLE), size=(48, 32), sun=(1, 2, 3), ao=False).render(time=0.4)
    assert np.array_equal(frame.color, Image.open("command.png"))
    assert frame.linear.dtype == np.float32 and frame.linear.shape == (32, 48, 4)


def test_a_scene_file_gives_its_options_and_camera():
    run("render", EXAMPLES / "looks/toon.toml", "--size", "48x32", "-o", "command.png")
    frame = tondo.Renderer(tondo.load(EXAMPLES / "looks/toon.toml"), size=(48, 32)).render()
    assert np.array_equal(frame.color, Image.open("command.png"))


@pytest.mark.parametrize("name", OPTIONS["passes"].value_name.split("|"))
def test_every_pass_is_an_array_and_shows_in_a_notebook(square, name):
    frame = tondo.Renderer(square, **QUICK).render(FRONT, passes=name)
    assert getattr(frame, name).shape[:2] == (32, 48) and name in frame.passes
    assert Image.open(io.BytesIO(frame._repr_png_())).size == (48, 32)


@pytest.mark.parametrize("mode", OPTIONS["mode"].value_name.split("|"))
def test_every_mode_sees_the_square(square, mode):
    renderer = tondo.Renderer(square, **QUICK, denoise=False, spp=64, patches=100)
    frame = renderer.render(FRONT, mode=mode, passes=["color", "depth"])
    assert frame.depth[16, 24] == pytest.approx(4, abs=1e-4)
    assert frame.linear[16, 24] == pytest.approx([0.8, 0.8, 0.8, 1], abs=0.15) and frame.color[0, 0, 3] == 0
    if mode == "vector":
        assert "<svg" in frame.svg
    if mode == "radiosity":
        vertices, faces, colors = frame.mesh
        assert faces.max() == len(vertices) - 1 == len(colors) - 1


def test_light_path_passes_come_by_name(square):
    renderer = tondo.Renderer(
        square, **QUICK, mode="path", denoise=False, spp=4, lpe={"all": "L(D|S)*E", "far": "LDDDE"}
    )
    frame = renderer.render(FRONT)
    assert frame["all"][16, 24] == pytest.approx(frame.linear[16, 24], rel=1e-4)
    assert not frame["far"][..., :3].any()


def test_arrays_are_no_copies_and_outlive_everything(square):
    renderer = tondo.Renderer(square, **QUICK)
    frame = renderer.render(FRONT)
    assert np.shares_memory(frame.color, frame.color)
    color, before = frame.color, frame.color.copy()
    del frame
    square["square"].pose = moved(x=9)
    for _ in range(4):
        assert not renderer.render(FRONT).color.any()
    del renderer
    gc.collect()
    assert np.array_equal(color, before) and before.any()


def test_an_opencv_camera_puts_each_point_where_its_matrices_say(square):
    K = np.array([[70, 0, 20.25], [0, 55, 18.5], [0, 0, 1]])
    _, R, t = tondo.Camera.look_at((1, 2, 4), (0.2, 0, 0), up=(0.3, 1, 0)).to_opencv((48, 32))
    camera = tondo.Camera.from_opencv(K, R, t)
    frame = tondo.Renderer(square, **QUICK).render(camera, passes=["position", "depth", "camera_normal"])
    rows, columns = np.nonzero(frame.depth)
    seen = (frame.position[rows, columns] @ R.T + t) @ K.T
    assert len(rows) > 200
    assert np.allclose(seen[:, :2] / seen[:, 2:], np.c_[columns, rows], atol=0.01)
    assert np.allclose(seen[:, 2], frame.depth[rows, columns], atol=1e-4)
    assert np.allclose(frame.camera_normal[rows, columns], camera.pose[2, :3], atol=1e-4)
    assert all(np.allclose(a, b) for a, b in zip(camera.to_opencv((48, 32)), (K, R, t), strict=True))


def test_a_batch_of_cameras_gives_each_as_it_is_alone(square):
    renderer = tondo.Renderer(square, **QUICK)
    cameras = renderer.cameras(sphere=5)
    frames = renderer.render(cameras, passes=["color", "depth"])
    assert frames.depth.shape == (5, 32, 48) and frames._repr_html_().count("<img") == 5
    for camera, color in zip(cameras, frames.color, strict=True):
        assert np.array_equal(tondo.Renderer(square, **QUICK).render(tondo.Camera(camera.pose)).color, color)


def test_a_whole_mask_is_the_object_without_what_hides_it(square):
    renderer = tondo.Renderer(square, **QUICK)
    alone = renderer.render(FRONT, passes="id").id > 0
    cover = square.add_mesh(*SQUARE, pose=moved(x=1, z=1, scale=0.7))
    masks = renderer.masks(FRONT)
    behind, front = masks[square["square"].id], masks[cover.id]
    assert np.array_equal(behind.whole, alone) and np.array_equal(front.whole, front.visible)
    assert np.array_equal(behind.visible, alone & ~front.whole) and behind.visible.sum() < alone.sum()


def test_a_whole_mask_holds_all_that_rays_see_of_an_exact_shape():
    scene = tondo.Scene()
    ball = scene.add_shape("sphere")
    visible, whole = tondo.Renderer(scene, size=(400, 300), mode="path").masks()[ball.id]
    assert visible.any() and whole[visible].all()


def test_frames_tell_which_passes_they_have(square):
    frames = tondo.Renderer(square, **QUICK).render([FRONT, FRONT], passes={"id", "depth"})
    assert "depth" in frames[0] and "color" not in frames[0] and not hasattr(frames[0], "color")
    assert np.array_equal(frames["depth"], frames.depth) and "square" in square and "circle" not in square


def test_a_matrix_reaches_a_shader_as_numpy_writes_it(square):
    Path("m.frag").write_text("uniform mat2 m; out vec4 c; void main() { c = vec4(m * vec2(0, 1), 0, 1); }")
    frame = tondo.Renderer(square, **QUICK).render(FRONT, post="m.frag", uniform={"m": np.array([[0, 1], [0, 0]])})
    assert frame.color[16, 24].tolist() == [255, 0, 0, 255]


CHANGES = [
    {"size": (20, 30)}, {"sun": (1, 1, 1)}, {"env": "studio"}, {"env_intensity": 2}, {"shading": "clay"},
    {"shading": "toon", "toon_steps": 2}, {"ground": True}, {"background": "#336699"}, {"aa": 1}, {"time": 0.5},
    {"exposure": "auto"}, {"bloom": 2, "bloom_threshold": 0.1}, {"color_by": "y"}, {"palette": 4}, {"normals": "flat"},
    {"mode": "path", "spp": 2, "denoise": False}, {"time": 0.3, "shutter": 0.2, "subframes": 2},
    {"background": EXAMPLES / "assets/bricks.png"},
    {"post": [EXAMPLES / "shaders/blur.frag"], "uniform": {"radius": 3}},
]  # fmt: skip


def test_options_for_one_call_give_what_a_new_renderer_does():
    scene = tondo.load(TENTACLE)
    renderer = tondo.Renderer(scene, **QUICK)
    plain = renderer.render().color
    for change in CHANGES:
        changed = renderer.render(**change).color
        assert np.array_equal(changed, tondo.Renderer(scene, **QUICK | change).render().color), change
        assert not np.array_equal(changed, plain), change
    assert np.array_equal(renderer.render().color, plain)


def test_configure_lasts_and_none_undoes_it(square):
    renderer = tondo.Renderer(square, **QUICK, azimuth=10)
    renderer.configure(size=(8, 6), eye=(0, 0, 5))
    assert renderer.render().color.shape == (6, 8, 4) and renderer.cameras()[0].pose[2, 3] == 5
    renderer.configure(size=None)
    assert renderer.render(passes="id").id.shape == (1024, 1024)


def test_frames_are_saved_and_pickled(square):
    frame = tondo.Renderer(square, **QUICK, depth_scale=100).render(FRONT, passes=["color", "depth"])
    copy = pickle.loads(pickle.dumps(frame))
    copy.save("depth.png", "depth")
    copy.save("both.exr", ["color", "depth"])
    copy.save("color.jpg")
    assert np.array_equal(copy.linear, frame.linear) and np.asarray(Image.open("depth.png"))[16, 24] == 400
    assert Image.open("color.jpg").getpixel((0, 0)) == (255, 255, 255)
    assert repr(pickle.loads(pickle.dumps(FRONT))) == repr(FRONT)


def test_render_does_what_the_command_does():
    written = tondo.render(TENTACLE, "python/{view}.png", orbit=2, transforms="python/t.json", **QUICK)
    run("render", TENTACLE, "-o", "command/{view}.png", "--orbit", 2, "--size", "48x32", "--env", "1,1,1")
    assert [path.name for path in written] == ["0.png", "1.png", "t.json"]
    assert np.array_equal(Image.open("python/1.png"), Image.open("command/1.png"))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda r: r.render(sun_intesity=1), "did you mean 'sun_intensity'"),
        (lambda r: r.render(sun_intensity=-1), "^sun_intensity: -1 is out of range"),
        (lambda r: r.render(passes=["dept"]), "^passes: .*'depth'"),
        (lambda r: r.render(fov=30, ortho=2), "contradict"),
        (lambda r: r.render(aperture=1), "^aperture needs rays"),
        (lambda r: r.render(normalize=True), "option of tondo.load"),
        (lambda r: r.render(shard="0/2"), "option of tondo.render"),
        (lambda r: r.render().depth, "no depth pass"),
        (lambda r: r.render().save("a.unknown"), "unknown format"),
        (lambda r: tondo.Camera(moved(x=1).T), "transposed"),
        (lambda r: tondo.Camera(np.diag([1, 1, -1, 1])), "mirrors"),
        (lambda r: tondo.Camera.look_at((0, 0, 0), (0, 0, 0)), "same point"),
        (lambda r: tondo.Camera.from_opencv(np.ones((3, 3)), np.eye(3), (0, 0, 0)), "K must be"),
    ],
)
def test_a_mistake_is_explained_and_does_no_harm(square, mistake, message):
    renderer = tondo.Renderer(square, **QUICK)
    with pytest.raises(tondo.UsageError, match=message):
        mistake(renderer)
    assert renderer.render(FRONT).color[16, 24, 3] == 255


def test_bad_files_raise_errors():
    with pytest.raises(tondo.Error, match=r"gone\.glb"):
        tondo.load("gone.glb")
    with open("odd.obj", "w") as file:
        file.write("mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    with pytest.warns(UserWarning, match=r"gone\.mtl"):
        tondo.load("odd.obj")
    with pytest.raises(tondo.Error, match=r"gone\.mtl"):
        tondo.load("odd.obj", strict=True)


def test_colours_by_height_follow_the_time_of_the_call():
    scene = tondo.load(TENTACLE)
    later = tondo.Renderer(scene, color_by="y", **QUICK).render(time=0.7)
    assert np.array_equal(later.color, tondo.Renderer(scene, color_by="y", time=0.7, **QUICK).render().color)


def test_masks_work_beside_a_shader(square):
    Path("blur.frag").write_text("in vec2 uv; uniform sampler2D color; out vec4 c; void main() { c = vec4(uv, 0, 1); }")
    plain, shaded = (tondo.Renderer(square, **QUICK, **more).masks(FRONT) for more in ({}, {"post": "blur.frag"}))
    assert np.array_equal(shaded[1].visible, plain[1].visible) and plain[1].visible.any()


def test_a_bias_blurs_a_post_shaders_picture(square):
    def read_with(call):
        Path("a.frag").write_text(f"in vec2 uv; uniform sampler2D color; out vec4 c; void main() {{ c = {call}; }}")
        return tondo.Renderer(square, post="a.frag", **QUICK).render(FRONT).color.astype(int)

    blurred = read_with("textureLod(color, uv, 3.0)")
    assert abs(read_with("texture(color, uv, 3.0)") - blurred).max() <= 2
    assert abs(read_with("texture(color, uv)") - blurred).max() > 50
