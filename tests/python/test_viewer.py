"""`tondo view`, in a real window under Xvfb."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM, TENTACLE, run, write_box
from PIL import Image, ImageGrab

SIZE = (160, 120)


@pytest.fixture(scope="module")
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "640x480x24"],
        stdout=subprocess.PIPE,
        text=True,
    )
    yield ":" + server.stdout.readline().strip()
    server.terminate()
    server.wait()


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.03)
    return result


class Viewer:
    def __init__(self, display, arguments):
        self.display, self.arguments, self.environment = (
            display,
            list(map(str, arguments)),
            os.environ | {"DISPLAY": display},
        )
        with open("messages", "w") as messages:
            self.process = subprocess.Popen(
                [PROGRAM, "view", "--size", "{}x{}".format(*SIZE), *self.arguments],
                env=self.environment,
                stdout=subprocess.PIPE,
                stderr=messages,
                text=True,
            )

    def find_window(self):
        self.window = eventually(lambda: self.do("search --onlyvisible --name raster|traced"))
        eventually(lambda: self.do(f"windowfocus {self.window} getwindowfocus -f") == self.window)
        self.do(f"windowmove {self.window} 0 0 mousemove 80 60")

    def do(self, actions):
        return subprocess.run(
            ["xdotool", *actions.split()], env=self.environment, capture_output=True, text=True, timeout=60
        ).stdout.strip()

    def title(self):
        return self.do(f"getwindowname {self.window}")

    def screen(self, size=SIZE):
        return np.asarray(ImageGrab.grab((0, 0, *size), xdisplay=self.display))

    def flags(self):
        self.do("key c")
        words = self.process.stdout.readline().split()
        return dict(zip(words[::2], words[1::2], strict=True))

    def shows_what_its_flags_render(self):
        flags = self.flags()
        run("render", *self.arguments, *[f"{flag}={value}" for flag, value in flags.items()], "-o", "expected.png")
        expected = Image.open("expected.png").convert("RGBA")
        solid = np.asarray(expected)[..., 3] == 255
        assert solid.sum() > 100
        eventually(lambda: np.array_equal(self.screen(expected.size)[solid], np.asarray(expected)[solid, :3]))
        return flags


@contextmanager
def viewing(display, *arguments):
    viewer = Viewer(display, arguments)
    try:
        viewer.find_window()
        yield viewer
        viewer.do("key q")
        assert viewer.process.wait(60) == 0
    finally:
        viewer.process.kill()
        viewer.process.wait()


def eye_and_target(flags):
    return [np.array(flags[name].split(","), float) for name in ("--eye", "--target")]


def test_the_mouse_orbits_pans_and_zooms(display):
    with viewing(display, write_box("box.stl")) as viewer:
        eye, target = eye_and_target(viewer.shows_what_its_flags_render())
        distance = np.linalg.norm(eye - target)

        viewer.do("mousedown 1 mousemove 60 60 mouseup 1")
        turned, same_target = eye_and_target(viewer.shows_what_its_flags_render())
        azimuths = [np.degrees(np.arctan2(*(point - target)[[0, 2]])) for point in (eye, turned)]
        assert azimuths[1] - azimuths[0] == pytest.approx(30, abs=0.01) and np.allclose(same_target, target)

        viewer.do("mousedown 3 mousemove 60 70 mouseup 3")
        panned, new_target = eye_and_target(viewer.shows_what_its_flags_render())
        assert new_target[1] > target[1] and np.allclose(panned - turned, new_target - target, atol=1e-3)

        viewer.do(f"click 4 windowsize {viewer.window} 200 90")
        eventually(lambda: viewer.flags()["--size"] == "200x90")
        nearer, _ = eye_and_target(viewer.shows_what_its_flags_render())
        assert np.linalg.norm(nearer - new_target) == pytest.approx(0.9 * distance, rel=1e-3)


def test_keys_trace_paths_choose_passes_and_save(display):
    with viewing(display, write_box("box.stl"), "--spp", 32, "--denoise", "off", "-o", "saved.png") as viewer:
        viewer.do("key r")
        eventually(lambda: "traced, 32 spp" in viewer.title())
        assert viewer.flags()["--mode"] == "path"
        viewer.do("key s")
        eventually(Path("saved.png").exists)
        viewer.arguments[-2:] = []
        viewer.shows_what_its_flags_render()
        assert Path("saved.png").read_bytes() == Path("expected.png").read_bytes()
        viewer.do("key r p p")
        assert viewer.shows_what_its_flags_render()["--pass"] == "normal"


def test_the_flags_undo_what_a_scene_file_sets(display):
    Path("scene.toml").write_text('mode = "path"\npass = "normal"\n[[shapes]]\ntype = "sphere"\n')
    with viewing(display, "scene.toml") as viewer:
        assert viewer.flags().items() >= {"--mode": "path", "--spp": "1024", "--pass": "normal"}.items()
        viewer.do("key r")
        eventually(lambda: viewer.do("key p") or viewer.flags()["--pass"] == "color")
        assert viewer.shows_what_its_flags_render()["--mode"] == "raster"


def test_a_metered_exposure_is_among_the_flags(display):
    lamp = "[[lights]]\nposition = [2, 1, 2]\nintensity = 900\n"
    Path("scene.toml").write_text(f'[[shapes]]\ntype = "sphere"\n{lamp}')
    with viewing(display, "scene.toml") as viewer:
        viewer.shows_what_its_flags_render()
        viewer.do("mousedown 1 mousemove 130 60 mouseup 1")
        assert float(viewer.shows_what_its_flags_render()["--exposure"]) < -5


def test_saves_are_numbered_and_spare_the_inputs(display):
    Image.new("RGB", (4, 4), "red").save("1.png")
    with viewing(display, write_box("box.stl"), "--background", "1.png", "-o", "{view}.png") as viewer:
        viewer.do("key s s")
        eventually(lambda: "1.png: it is an input" in Path("messages").read_text())
    assert Image.open("0.png").size == SIZE and Image.open("1.png").size == (4, 4)


def test_a_view_from_above_turns_about_the_worlds_up(display):
    with viewing(display, write_box("box.stl"), "--elevation", 90) as viewer:
        assert viewer.flags()["--up"] != "0,1,0"
        viewer.do("mousedown 1 mousemove 80 40 mouseup 1")
        assert viewer.flags()["--up"] == "0,1,0"


def test_an_animation_plays_and_steps(display):
    with viewing(display, TENTACLE) as viewer:
        viewer.do("key space")
        eventually(lambda: len({viewer.flags().get("--time") for _ in range(3)}) == 3)
        viewer.do("key space")
        paused = float(viewer.shows_what_its_flags_render()["--time"])
        viewer.do("key period comma")
        assert float(viewer.flags()["--time"]) == pytest.approx(paused, abs=1e-5)


def test_it_reloads_and_outlasts_a_bad_file(display):
    shader, scene = Path("paint.frag"), Path("scene.toml")
    shader.write_text("out vec4 color; void main() { color = vec4(1, 0, 0, 1); }")
    scene.write_text('[[models]]\nfile = "box.stl"\n')
    write_box("box.stl")
    with viewing(display, scene, "--fragment", shader) as viewer:
        eventually(lambda: viewer.screen()[60, 80].tolist() == [255, 0, 0])
        shader.write_text("nonsense")
        eventually(lambda: "paint.frag" in Path("messages").read_text())
        shader.write_text("out vec4 color; void main() { color = vec4(0, 1, 0, 1); }")
        eventually(lambda: viewer.screen()[60, 80].tolist() == [0, 255, 0])
        write_box("box.stl", (2, 1, 1))
        viewer.shows_what_its_flags_render()
        scene.write_text('camera = "nope"\n[[shapes]]\ntype = "sphere"\n')
        eventually(lambda: "nope" in Path("messages").read_text())
        viewer.do("key f p")
        eventually(lambda: "depth" in viewer.title())
        viewer.do("key shift+p")
        scene.write_text('[[models]]\nfile = "later.stl"\n')
        eventually(lambda: "later.stl" in Path("messages").read_text())
        write_box("later.stl", (1, 1, 3))
        viewer.shows_what_its_flags_render()


def test_the_window_has_the_size_given_and_idle_flags_are_named(display):
    with viewing(display, TENTACLE, "--size", "1024x1024", "--save-mesh", "mesh.ply", "--workers", 2) as viewer:
        assert "1024x1024" in viewer.do(f"getwindowgeometry {viewer.window}")
    assert Path("messages").read_text().splitlines() == [
        f"tondo: warning: {flag} does nothing in the viewer" for flag in ("--save-mesh", "--workers")
    ]


def test_without_a_display_it_says_so():
    environment = {
        name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "XDG_RUNTIME_DIR"
    }
    assert "cannot open a window" in run("view", TENTACLE, status=1, env=environment).stderr
