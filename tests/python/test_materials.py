"""Materials and lights, as objects."""

import copy
import json
from pathlib import Path

import numpy as np
import pytest
from conftest import EXAMPLES, FRONT, QUICK, SQUARE, SQUARE_UVS
from PIL import Image

import tondo
from tondo._materials import TEXTURE_FIELDS

PICTURE = str(EXAMPLES / "assets/brick-normals.png")
NUMBERS = [name for name in dir(tondo.Material()) if isinstance(getattr(tondo.Material(), name), float | tuple)]


def albedo_with(material):
    scene = tondo.Scene()
    scene.add_mesh(*SQUARE, uvs=SQUARE_UVS, material=material)
    return tondo.Renderer(scene, **QUICK).render(FRONT, passes="albedo").albedo[16, 24]


def from_scene_file(keys):
    table = "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    Path("scene.toml").write_text(f'[materials.m]\n{table}[[shapes]]\ntype = "box"\nmaterial = "m"\n')
    return tondo.load("scene.toml").materials[0]


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"transmission": 1, "attenuation_color": "#80c0ff"},
        {"alpha": 0.2, "base_color": "#ff8000", "unlit": True},
        {"alpha": 0.2, "alpha_mode": "mask", "specular": 0, "subsurface_radius": 0.3, "anisotropy_rotation": 30},
        {"emission": [1, 0.5, 0], "emission_strength": 4, "double_sided": False},
        *[
            {name.replace("specular_strength", "specular"): PICTURE}
            for name in TEXTURE_FIELDS
            if "glossiness" not in name
        ],
    ],
    ids=lambda keys: " ".join(keys),
)
def test_keywords_mean_what_the_keys_of_a_scene_file_do(keys):
    made, read = tondo.Material(**keys), from_scene_file(keys)
    for name in NUMBERS:
        assert getattr(made, name) == pytest.approx(getattr(read, name), abs=1e-5), name
    for name in ("alpha_mode", "workflow", "double_sided"):
        assert getattr(made, name) == getattr(read, name), name
    assert made._textures.keys() == read._textures.keys()


def test_a_material_is_shared_between_scenes_and_a_copy_is_not():
    material = tondo.load(EXAMPLES / "assets/brick-ball.toml").materials[0]
    material.base_color = (0.4, 0.5, 0.6)
    scenes, other = [tondo.Scene(), tondo.Scene()], copy.copy(material)
    for scene in scenes:
        scene.add_mesh(*SQUARE, uvs=SQUARE_UVS, material=material)
    material.base_color = (0.1, 0.2, 0.3)
    for scene in scenes:
        albedo = tondo.Renderer(scene, **QUICK).render(FRONT, passes="albedo").albedo
        assert albedo[16, 24] == pytest.approx([0.1, 0.2, 0.3])
    assert other.displacement_texture is not None and albedo_with(other) == pytest.approx([0.4, 0.5, 0.6])


def test_a_pillow_image_of_16_bits_is_read_as_its_file_is():
    Image.fromarray(np.full((4, 4), 20000, np.uint16)).save("grey.png")
    opened, named = (tondo.Material(base_color_texture=image) for image in (Image.open("grey.png"), "grey.png"))
    assert albedo_with(opened) == pytest.approx(albedo_with(named), abs=2e-3) and albedo_with(opened)[0] < 0.1
