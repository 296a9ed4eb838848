"""Building scenes, and changing them between frames."""

import numpy as np
import pytest
import trimesh
from conftest import EXAMPLES, FRONT, QUICK, SQUARE, SQUARE_UVS, TENTACLE, moved
from PIL import Image

import tondo

QUADRANTS = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 255]]], np.uint8).repeat(8, 0).repeat(8, 1)
PASSES = ["color", "normal", "id"]


def albedo_of(scene):
    return tondo.Renderer(scene, **QUICK).render(FRONT, passes="albedo").albedo


def changes(scene):
    """Makes one change for each step."""
    node = scene["square"]
    node.pose = moved(x=0.5)
    yield
    node.vertices = node.vertices * (1, 0.5, 1)
    yield
    node.material.base_color = (1, 0.2, 0.1)
    yield
    node.material.base_color_texture = QUADRANTS
    yield
    node.material.roughness = 0.05
    yield
    node.material.base_color_texture = QUADRANTS[::-1]
    yield
    node.material.normal_texture = EXAMPLES / "assets/brick-normals.png"
    yield
    node.material.displacement_texture = QUADRANTS
    yield
    node.material.displacement_texture = None
    yield
    ball = scene.add_shape("sphere", radius=0.4, pose=moved(z=1))
    yield
    ball.material = tondo.Material(base_color=(0, 1, 0, 0.5), alpha_mode="blend")
    yield
    lamp = scene.add_light(tondo.Light("point", intensity=20), pose=moved(1, 1, 3))
    yield
    lamp.light.color = (0, 0, 1)
    yield
    lamp.pose = moved(-1, 1, 3)
    yield
    ball.visible = False
    yield
    ball.visible = True
    yield
    scene.add_model(TENTACLE, pose=moved(x=-1))
    yield
    node.parts[0].colors = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [9, 9, 9]]
    yield
    node.remove()
    yield
    scene.add_mesh(*SQUARE, uvs=SQUARE_UVS, material=tondo.Material(base_color_texture=QUADRANTS), pose=moved(z=-1))
    yield
    lamp.remove()
    yield


@pytest.mark.parametrize(
    "more", [{}, {"mode": "path", "spp": 2, "denoise": False}, {"shading": "clay", "ground": True}]
)
def test_a_renderer_that_follows_changes_gives_what_a_new_one_does(square, more):
    options = {"size": (48, 32), "exposure": 0, "tessellation": 500, "passes": PASSES, **more}
    renderer, neglected = tondo.Renderer(square, **options), tondo.Renderer(square, **options)
    before = renderer.render(FRONT)
    for step, _ in enumerate(changes(square)):
        frame, fresh = renderer.render(FRONT), tondo.Renderer(square, **options).render(FRONT)
        assert all(np.array_equal(frame[name], fresh[name]) for name in PASSES), step
        assert "shading" in more or not np.array_equal(frame.linear, before.linear), step
        before = frame
    assert np.array_equal(neglected.render(FRONT).linear, before.linear)


def test_poses_are_in_the_world_and_children_follow():
    scene = tondo.Scene()
    arm = scene.add_node(pose=moved(x=1, scale=2))
    hand = scene.add_mesh(*SQUARE, parent=arm, pose=moved(z=0.5))
    assert np.allclose(hand.pose, moved(x=1, z=1, scale=2)) and arm.children == [hand] and hand.parent == arm
    hand.pose = moved(z=2)
    assert np.allclose(scene.bounds(), [[-1, -1, 2], [1, 1, 2]])
    arm.pose = moved(x=1, z=-1, scale=2)
    assert tondo.Renderer(scene, **QUICK).render(FRONT, passes="depth").depth[16, 24] == pytest.approx(3)
    with pytest.raises(ValueError, match="read-only"):
        hand.pose[0, 3] = 1


def test_ids_stay_while_other_nodes_come_and_go(square):
    other = square.add_instance(square["square"], pose=moved(z=1), name="other")
    renderer = tondo.Renderer(square, **QUICK, passes="id")
    square["square"].remove()
    assert renderer.render(FRONT).id[16, 24] == other.id == 2 and renderer.object_names == {2: "other"}
    other.id = 70000
    assert renderer.render(FRONT).id[16, 24] == 70000
    other.remove()
    square.add_mesh(*SQUARE)
    with pytest.raises(tondo.UsageError, match="removed"):
        other.pose = np.eye(4)


def test_an_added_model_is_one_object_with_an_id_that_was_never_used(square):
    square["square"].remove()
    model = square.add_model(EXAMPLES / "gallery.toml", normalize=True, name="gallery")
    renderer = tondo.Renderer(square, **QUICK)
    assert model.id == 2 and renderer.object_names == {2: "gallery"}
    assert renderer.masks()[model.id].visible.sum() > 100
    assert square.add_shape("box", id=7).id == 7
    unnamed = square.add_model(TENTACLE)
    assert renderer.object_names[unnamed.id].lower() == "tentacle"


def test_an_instance_of_a_group_is_like_the_model_added_again():
    frames = []
    for is_instance in (False, True):
        scene = tondo.Scene()
        first = scene.add_model(EXAMPLES / "cornell.toml", normalize=True, pose=moved(x=-0.6))
        if is_instance:
            scene.add_instance(first, pose=moved(x=0.6))
        else:
            scene.add_model(EXAMPLES / "cornell.toml", normalize=True, pose=moved(x=0.6))
        frames.append(tondo.Renderer(scene, **QUICK).render(FRONT, passes=PASSES))
    assert all(np.array_equal(frames[0][name], frames[1][name]) for name in PASSES) and frames[1].id.max() == 2


def test_models_that_come_and_go_leave_nothing_behind():
    scene, placed, sizes = tondo.Scene(), [], []
    renderer, native = tondo.Renderer(scene, **QUICK, time=0.4), scene._store.native
    files = [TENTACLE, EXAMPLES / "assets/brick-ball.toml", TENTACLE]
    for step in range(18):
        placed.append(scene.add_model(files[step % 3], pose=moved(x=step % 2)))
        if step > 0:
            renderer.render(FRONT)
            placed.pop(0).remove()
        alone = tondo.Scene()
        alone.add_model(files[step % 3], pose=moved(x=step % 2))
        fresh = tondo.Renderer(alone, **QUICK, time=0.4)
        assert np.array_equal(renderer.render(FRONT).color, fresh.render(FRONT).color), step
        assert renderer.duration == fresh.duration
        sizes.append((native.node_count, native.mesh_count, native.material_count, native.image_count))
    assert sizes[-1] == sizes[8]


def test_a_light_that_is_off_leaves_the_scene_dark(square):
    lamp = square.add_light(tondo.Light(intensity=20), pose=moved(z=2))
    renderer = tondo.Renderer(square, size=(48, 32))
    lit = renderer.render(FRONT).linear[16, 24, 0]
    lamp.visible = False
    assert renderer.render(FRONT).linear[16, 24, 0] == 0
    lamp.visible = True
    for intensity in (0, 2):
        lamp.light.intensity = intensity
        assert renderer.render(FRONT).linear[16, 24, 0] == pytest.approx(lit * intensity / 20)
    lamp.remove()
    assert renderer.render(FRONT).linear[16, 24, 0] > 0.2


def test_the_exposure_is_set_by_the_first_view_with_light_and_outlasts_a_call(square):
    lamp = square.add_light(tondo.Light(intensity=2000), pose=moved(z=2))
    renderer = tondo.Renderer(square, size=(48, 32))
    renderer.render(tondo.Camera.look_at((0, 0, 4), (0, 0, 9)))
    assert np.array_equal(renderer.render(FRONT).color, tondo.Renderer(square, size=(48, 32)).render(FRONT).color)
    lamp.light.intensity = 200
    dimmed = renderer.render(FRONT).color
    for once in ({"shadows": False}, {"sun": (0, 0, 1)}, {"env": "studio"}, {"exposure": 1}, {"shading": "unlit"}):
        renderer.render(FRONT, **once)
        assert np.array_equal(renderer.render(FRONT).color, dimmed), once


def test_new_vertices_get_new_normals():
    scene = tondo.Scene()
    node = scene.add_mesh(*SQUARE, smooth=True)
    node.vertices = SQUARE[0] + SQUARE[0][:, :1] * (0, 0, -1)
    normal = tondo.Renderer(scene, **QUICK).render(FRONT, passes="normal").normal[16, 24]
    assert normal == pytest.approx([0.5**0.5, 0, 0.5**0.5], abs=1e-3)


def test_points_lines_and_quadrilaterals_are_drawn():
    for faces, least, most in ((None, 4, 30), ([[0, 2]], 15, 50), ([[0, 1, 2, 3]], 400, 600)):
        scene = tondo.Scene()
        scene.add_mesh(SQUARE[0], faces)
        assert least <= np.count_nonzero(tondo.Renderer(scene, **QUICK).render(FRONT, passes="id").id) <= most


def test_a_textured_trimesh_looks_as_its_own_export_does():
    material = trimesh.visual.material.PBRMaterial(
        baseColorTexture=Image.fromarray(QUADRANTS), baseColorFactor=[200, 255, 255, 255]
    )
    mesh = trimesh.Trimesh(
        *SQUARE, visual=trimesh.visual.TextureVisuals(uv=SQUARE[0][:, :2] / 2 + 0.5, material=material)
    )
    group = trimesh.Scene()
    for x in (-1.1, 1.1):
        group.add_geometry(mesh, transform=moved(x=x))
    group.export("group.glb")
    scene = tondo.Scene()
    scene.add_trimesh(group)
    assert np.allclose(albedo_of(scene), albedo_of(tondo.load("group.glb")), atol=1e-2)
    assert albedo_of(scene)[10, 6] == pytest.approx([200 / 255, 0, 0], abs=1e-2)


def test_the_colours_of_a_trimesh_are_srgb():
    for visual in ({"face_colors": [[188, 0, 255]] * 2}, {"vertex_colors": [[188, 0, 255]] * 4}):
        scene = tondo.Scene()
        scene.add_trimesh(trimesh.Trimesh(*SQUARE, **visual))
        assert albedo_of(scene)[16, 24] == pytest.approx([0.503, 0, 1], abs=5e-3)


def test_a_trimesh_keeps_its_lines_its_alpha_and_the_colours_under_its_texture():
    scene = tondo.Scene()
    lines = scene.add_trimesh(trimesh.Scene(trimesh.load_path(SQUARE[0]))).children[0].parts[0]
    assert np.array_equal(lines.vertices[lines.faces], np.stack([SQUARE[0][:-1], SQUARE[0][1:]], axis=1))
    assert scene.add_trimesh(trimesh.Trimesh(*SQUARE, face_colors=[255, 0, 0, 60])).material.alpha_mode == "blend"
    assert scene.add_trimesh(trimesh.Trimesh(*SQUARE, face_colors=[255, 0, 0, 0])).material.alpha_mode == "opaque"
    textured = trimesh.Trimesh(*SQUARE, visual=trimesh.visual.TextureVisuals(uv=SQUARE_UVS))
    textured.visual.vertex_attributes["color"] = np.full((4, 4), 51, np.uint8)
    assert scene.add_trimesh(textured).parts[0].colors == pytest.approx(0.2)


def test_shapes_come_from_formulas():
    scene = tondo.Scene()
    scene.add_shape("implicit", formula="x*x + y*y + z*z - 0.25")
    assert tondo.Renderer(scene, **QUICK).render(FRONT, passes="depth").depth[16, 24] == pytest.approx(3.5, abs=0.02)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda s: s.add_mesh(np.zeros((4, 2)), SQUARE[1]), r"vertices must have the shape \(N, 3\)"),
        (lambda s: s.add_mesh(SQUARE[0], [[0, 1, 4]]), "but there are 4"),
        (lambda s: s.add_mesh(SQUARE[0], [[0, 1, -1]]), "vertices -1 to 1"),
        (lambda s: s.add_mesh(SQUARE[0], [[0, 1, 2.5]]), "integers"),
        (lambda s: s.add_mesh(*SQUARE, pose=np.full((4, 4), np.nan)), "finite"),
        (lambda s: s.add_mesh(*SQUARE, parent=tondo.Scene().add_node()), "another scene"),
        (lambda s: s.add_shape("sphere", radios=1), "radius"),
        (lambda s: setattr(s["square"], "vertices", np.zeros((5, 3))), r"\(4, 3\)"),
        (lambda s: setattr(s["square"].material, "roughnes", 1), "no field 'roughnes'"),
        (lambda s: setattr(s["square"].material, "emission", (1, 2)), "3 finite numbers"),
        (lambda s: setattr(s["square"].material, "roughness", 5), "from 0 to 1"),
        (lambda s: s.add_mesh(*SQUARE, colors=np.full((4, 3), 30000)), "to 255"),
        (lambda s: s.add_model(TENTACLE, time=1), "time is an option of the Renderer"),
        (lambda s: tondo.Renderer(s).render(FRONT, fov=10), "fov would do nothing"),
        (lambda s: tondo.Renderer(s, env=np.ones((256, 512, 3))), "path of a file"),
        (lambda s: tondo.Light(intensity=-1), "at least 0"),
        (lambda s: tondo.Light("lamp"), r"directional\|point"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(square, mistake, message):
    renderer = tondo.Renderer(square, **QUICK)
    before = renderer.render(FRONT).color
    with pytest.raises(tondo.UsageError, match=message):
        mistake(square)
    assert np.array_equal(renderer.render(FRONT).color, before) and len(square.nodes) == 1


def test_a_renderer_recovers_from_a_texture_that_cannot_be_decoded(square, tmp_path):
    renderer = tondo.Renderer(square, **QUICK)
    (tmp_path / "bad.png").write_bytes(b"no picture")
    square["square"].material.base_color_texture = "bad.png"
    with pytest.raises(tondo.Error, match=r"bad\.png"):
        renderer.render(FRONT)
    square["square"].material.base_color_texture = None
    assert renderer.render(FRONT).color[16, 24, 3] == 255
