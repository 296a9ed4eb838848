"""Help, completion, and flags beside a scene file."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import EXAMPLES, PROGRAM, TENTACLE, contents, run

import tondo


def test_help_has_each_option_under_its_topic():
    whole = run("batch", "--help").stdout
    for group in {option.group for option in tondo.describe_options()}:
        text = run("help", group.lower().replace(" ", "-")).stdout
        assert text in whole and "  $ tondo " in text
        assert all(option.flag in text for option in tondo.describe_options() if option.group == group)
    assert "--shard" not in run("render", "--help").stdout


def test_the_examples_in_the_help_work():
    Path("models").mkdir()
    for name in ("chair.glb", "models/chair.glb"):
        shutil.copy(TENTACLE, name)
    shutil.copy(EXAMPLES / "shaders/blur.frag", ".")
    examples = re.findall(r"^  \$ tondo (.*)", run("batch", "--help").stdout, re.MULTILINE)
    assert len(examples) > 10
    for example in examples:
        run(*shlex.split(example), "--size", "16x16", "--spp", 1)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("ba", ["bake", "batch"]),
        ("render a.glb --sun-i", ["--sun-intensity"]),
        ("batch --mode ra", ["radiosity", "raster"]),
        ("render --mode = pa", ["path"]),
        ("view --pass color,de", ["color,depth"]),
        ("diff --th", ["--threshold"]),
        ("help cam", ["camera"]),
        ("render --ground ch", []),
    ],
)
def test_bash_completes(line, expected):
    script = f"""source <(tondo completion bash); COMP_WORDS=(tondo {line}); COMP_CWORD={len(line.split())}
                 _tondo; echo "${{COMPREPLY[@]}}" """
    environment = os.environ | {"PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"}
    completed = subprocess.run(["bash", "-c", script], env=environment, capture_output=True, text=True, check=True)
    assert sorted(completed.stdout.split()) == expected


def test_a_value_is_completed_in_the_word_of_its_flag():
    assert run("__complete", "render", "--mode=p").stdout.split() == ["--mode=path", "--mode=photon"]


def test_orthographic_cameras_are_read_back_from_transforms():
    common = ["render", TENTACLE, "--size", "48x32"]
    run(*common, "--ortho", 3, "--orbit", 2, "--transforms", "t.json", "-o", "first/{view}.png")
    run(*common, "--views", "t.json", "-o", "second/{view}.png")
    assert contents("first") == contents("second")


def test_the_command_needs_no_display_library():
    loaded = run("render", TENTACLE, "--size", "8x8", "-o", "a.png", env=os.environ | {"LD_DEBUG": "files"}).stderr
    assert "libtondo" in loaded and not re.search("libSDL|libX11|libwayland|libE?GL", loaded)


def test_a_flag_may_name_a_pass_that_the_scene_file_declares():
    Path("scene.toml").write_text("mode = 'path'\nlpe = ['direct=LDE']\n[[shapes]]\ntype = 'sphere'\n")
    run("render", "scene.toml", "--pass", "direct", "--size", "8x8", "-o", "direct.png")
    assert "unknown pass" in run("render", "scene.toml", "--pass", "other", "-o", "a.png", status=2).stderr


def test_a_scene_files_palette_lies_beside_it():
    run("render", TENTACLE, "--size", "8x8", "-o", "folder/colours.png")
    Path("folder/scene.toml").write_text("palette = 'colours.png'\n[[shapes]]\ntype = 'sphere'\n")
    run("render", "folder/scene.toml", "--size", "8x8", "-o", "a.png")
    assert b"PLTE" in Path("a.png").read_bytes()
