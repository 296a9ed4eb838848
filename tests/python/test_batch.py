"""`tondo batch`, through the command line."""

import json
import os
import pty
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
import trimesh
from conftest import PROGRAM, contents, run, write_box
from PIL import Image

import tondo

SMALL = ["--size", "40x24", "--env", "1,1,1"]
OUTPUT = "out/{model}/{view:03}.png"


def batch(*arguments, output=OUTPUT, **keywords):
    return run("batch", *SMALL, *arguments, "-o", output, **keywords).stderr


def records(path="out/records.jsonl"):
    lines = [json.loads(line) for line in Path(path).read_text().splitlines()]
    assert len({line["model"] for line in lines}) == len(lines)
    return {line["model"]: line for line in lines}


def poses(path):
    return np.array([frame["transform_matrix"] for frame in json.loads(Path(path).read_text())["frames"]])


@pytest.fixture
def models():
    for name in ("models/a/chair.stl", "models/b/chair.stl", "models/b/chair.ply", "models/tisch é.glb"):
        write_box(name, (1, 2, len(name)))
    Path("models/notes.md").write_text("no model")
    return ["a/chair", "b/chair.ply", "b/chair.stl", "tisch é"]


def test_folders_patterns_and_files_give_each_model_a_name_of_its_own(models):
    batch("models")
    assert list(records()) == models
    for index, inputs in enumerate([["models/**/*.stl"], ["models/a/chair.stl", "models/b/chair.stl", "./models/a"]]):
        batch(*inputs, output=f"{index}/{{model}}.png")
        assert sorted(map(str, contents(str(index)))) == ["a/chair.png", "b/chair.png"]


def test_a_pattern_in_a_list_may_start_at_the_working_folder(models):
    Path("lists").mkdir()
    Path("lists/a.txt").write_text("models/*/*.stl")
    assert "2 rendered" in batch("lists/a.txt")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_is_read_however_it_was_saved(models, encoding):
    Path("clean.txt").write_text("models/a/chair.stl\nmodels/tisch é.glb\n")
    text = '# chosen\r\n\r\n  .\\a\\chair.stl \t\r\n"models/tisch é.glb"\r\na/chair.stl'
    Path("models/messy.txt").write_bytes(text.encode(encoding))
    batch("clean.txt", output="clean/{model}.png")
    batch("models/messy.txt", output="messy/{model}.png")
    assert contents("clean") == contents("messy") and len(contents("clean")) == 2


def test_transforms_make_a_round_trip_at_a_size_that_is_not_square():
    box = write_box("box.stl")
    common = ["--normalize", "--world-up", "z", "--pass", "color,depth"]
    batch(
        box,
        *common,
        "--sphere",
        5,
        "--depth-scale",
        10000,
        "--save-mesh",
        "out/{model}/mesh.ply",
        output="out/{model}/{view}-{pass}.png",
    )
    run(
        "render",
        box,
        *common,
        "--env",
        "1,1,1",
        "--depth-scale",
        10000,
        "--views",
        "out/box/transforms.json",
        "-o",
        "again/{view}-{pass}.png",
    )
    assert all(Path("out/box", name).read_bytes() == data for name, data in contents("again").items())

    file = json.loads(Path("out/box/transforms.json").read_text())
    mesh = trimesh.load("out/box/mesh.ply")
    assert np.allclose(mesh.bounds, np.array([[-1, -2, -3], [1, 2, 3]]) / 6) and mesh.volume > 0
    assert np.allclose(file["world_from_file"], np.diag([1 / 3, 1 / 3, 1 / 3, 1]))
    assert file["world_from_file"] == records()["box"]["world_from_file"]
    for frame in file["frames"]:
        depth = np.asarray(Image.open(Path("out/box", frame["depth_file_path"]))) / file["depth_scale"]
        rows, columns = np.nonzero(depth)
        assert len(rows) > 20 and rows.min() > 0 and rows.max() < 23
        K, R, t = (np.array(frame["opencv"][key]) for key in "KRt")
        by_opencv = (np.c_[columns, rows, np.ones_like(rows)] @ np.linalg.inv(K).T * depth[rows, columns, None] - t) @ R
        focal = 20 / np.tan(frame["camera_angle_x"] / 2)
        rays = np.c_[(columns + 0.5 - 20) / focal, (12 - rows - 0.5) / focal, -np.ones_like(rows)]
        by_nerf = trimesh.transform_points(rays * depth[rows, columns, None], frame["transform_matrix"])
        assert np.allclose(by_opencv, by_nerf) and np.allclose(
            np.abs(by_nerf / mesh.bounds[1]).max(axis=1), 1, atol=2e-3
        )


def test_the_sphere_is_covered_evenly_within_its_band():
    batch(write_box("box.stl"), "--sphere", 64, "--elevations", "0,90", "--distance", 5, "--size", "4x4")
    eyes = poses("out/box/transforms.json")[:, :3, 3] / 5
    assert np.allclose(np.linalg.norm(eyes, axis=1), 1) and np.allclose(eyes.mean(axis=0), [0, 0.5, 0], atol=0.02)
    assert np.sort(np.linalg.norm(eyes[:, None] - eyes, axis=2))[:, 1].min() > 0.15


def test_shards_split_the_work_and_random_views_follow_the_name_and_the_seed():
    for index in range(7):
        write_box(f"models/{index}.stl")
    batch("models", "--random", 2, output="whole/{model}/{view:03}.png")
    for shard in range(3):
        batch("models", "--random", 2, "--shard", f"{shard}/3", "--workers", shard + 1)
    names = [name for shard in range(3) for name in records(f"out/records-{shard}-of-3.jsonl")]
    assert sorted(names) == list("0123456") and contents("out") == contents("whole")
    first = poses("out/0/transforms.json")
    assert not np.allclose(first, poses("out/1/transforms.json"))
    batch("models/0.stl", "--random", 3)
    assert np.array_equal(first, poses("out/0/transforms.json")[:2])
    batch("models/0.stl", "--random", 2, "--seed", 1)
    assert not np.allclose(first, poses("out/0/transforms.json"))


def test_a_second_run_redoes_only_what_is_missing_or_changed(models):
    Path("models/painted.obj").write_text(
        "mtllib paint.mtl\nusemtl p\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
    )
    assert "5 rendered, 0 up to date" in batch("models")
    for change, redone in [
        (lambda: None, 0),
        (lambda: os.utime("models/a/chair.stl"), 0),
        (lambda: os.remove("out/a/chair/000.png"), 1),
        (lambda: write_box("models/a/chair.stl", (3, 1, 1)), 1),
        (lambda: Path("models/paint.mtl").write_text("newmtl p\nKd 1 0 0\n"), 1),
        (lambda: Path("models/paint.mtl").write_text("newmtl p\nKd 0 1 0\n"), 1),
        (lambda: Path("models/paint.mtl").write_text("newmtl p\nmap_Kd wood.png\n"), 1),
        (lambda: os.mkdir("models/textures") or shutil.copy("out/painted/000.png", "models/textures/Wood.PNG"), 1),
        (lambda: Path("out/painted/000.png").write_bytes(bytes(os.path.getsize("out/painted/000.png"))), 1),
        (lambda: write_box("models/new.stl"), 1),
        (lambda: os.truncate("out/records.jsonl", os.path.getsize("out/records.jsonl") - 30), 1),
    ]:
        change()
        assert f" {redone} rendered" in batch("models", "--threads", 1)
    assert len(records()) == 6
    Path("moved").mkdir()
    for folder in ("models", "out"):
        shutil.copytree(folder, f"moved/{folder}", copy_function=shutil.copy)
    assert " 0 rendered" in batch("models", cwd="moved")
    assert " 6 rendered" in batch("models", "--aa", 1)
    assert " 6 rendered" in batch("models", "--aa", 1, "--redo")


def test_a_file_that_an_option_names_moves_with_the_rest():
    write_box("here/box.stl")
    Image.new("RGB", (8, 4), "white").save("here/sky.png")
    batch("here/box.stl", "--background", "here/sky.png", output="here/out/{model}.png")
    os.rename("here", "there")
    assert " 1 up to date" in batch("box.stl", "--background", "./sky.png", output="out/{model}.png", cwd="there")


def test_an_output_never_replaces_what_another_model_reads():
    for name in ("wood.stl", "a.stl", "a_saved.ply", "plain.stl"):
        write_box(f"set/{name}")
    Path("set/table.obj").write_text("mtllib t.mtl\nusemtl p\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
    Path("set/t.mtl").write_text("newmtl p\nmap_Kd wood.png\n")
    for name in ("wood", "plain"):
        Image.new("RGB", (2, 2), "red").save(f"set/{name}.png")
    before = contents("set")
    message = batch("set", "--save-mesh", "set/{model}_saved.ply", output="set/{model}.png", status=1)
    assert "wood.png, an input of the model 'table'" in message and "3 rendered, 0 up to date, 2 failed" in message
    assert [path.name for path, content in before.items() if contents("set")[path] != content] == ["plain.png"]


@pytest.mark.parametrize("was_an_output", [False, True])
def test_a_texture_is_safe_from_later_views_and_at_the_path_of_an_earlier_output(was_an_output):
    write_box("set/a.stl")
    Path("views.json").write_text(json.dumps([{"eye": [z, 0, 9], "target": [0, 0, 0], "fov": 40} for z in (0, 1)]))
    if was_an_output:
        batch("set", "--views", "views.json", output="set/{model}_{view:02}.png")
    Path("set/table.obj").write_text("mtllib t.mtl\nusemtl p\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
    Path("set/t.mtl").write_text("newmtl p\nmap_Kd a_01.png\n")
    Image.new("RGB", (2, 2), "red").save("set/a_01.png")
    assert "1 failed" in batch("set", "--views", "views.json", output="set/{model}_{view:02}.png", status=1)
    assert Image.open("set/a_01.png").size == (2, 2)


def test_shards_do_not_take_each_others_meshes_for_models(models):
    for shard in ("0/2", "1/2", "0/2", "1/2"):
        batch(".", "--shard", shard, "--save-mesh", "{model}-set/mesh.ply", output="{model}-set/a.png", cwd="models")
    assert len(list(Path("models").rglob("mesh.ply"))) == len(models)


def test_saved_meshes_are_not_taken_for_models(models):
    for _ in range(2):
        batch(".", "--save-mesh", "out/{model}/mesh.ply")
    assert len(records()) == 4


def test_a_namesake_in_a_later_run_replaces_nothing(models):
    batch("models/a")
    before = contents("out")
    assert "--redo" in batch("models/b/chair.stl", status=1)
    assert contents("out") == before


def test_models_that_are_bad_hang_or_are_too_large_are_recorded_and_the_rest_go_on():
    write_box("models/good.stl")
    Path("models/bad.glb").write_bytes(b"glTF" + bytes(40))
    os.mkfifo("models/hangs.stl")
    Path("models/huge.toml").write_text('[[shapes]]\ntype = "sphere"\nsegments = 4000\n')
    messages = batch("models", "gone.stl", "--model-timeout", 5, "--model-memory", 100, status=1)
    found = records()
    assert {name: record["status"] for name, record in found.items()} == {
        "good": "done", "bad": "failed", "gone": "failed", "hangs": "timeout", "huge": "failed"
    }  # fmt: skip
    assert (
        "memory" in found["huge"]["error"]
        and "bad.glb" in messages
        and "1 rendered, 0 up to date, 4 failed" in messages
    )


def start_stuck_batch():
    """Gives the command, and its worker that waits on a pipe."""
    write_box("models/z.stl")
    os.mkfifo("models/a.stl")
    command = subprocess.Popen([PROGRAM, "batch", "models", *SMALL, "--workers", "1", "-o", OUTPUT])
    deadline = time.monotonic() + 60
    while not (children := psutil.Process(command.pid).children()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return command, children[0]


def test_a_crash_is_recorded_and_the_rest_go_on():
    command, worker = start_stuck_batch()
    assert "another batch" in batch("models", status=1)
    worker.send_signal(signal.SIGSEGV)
    assert command.wait(60) == 1
    assert [record["status"] for record in records().values()] == ["crashed", "done"]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_workers_do_not_outlive_the_command(ending):
    command, worker = start_stuck_batch()
    command.send_signal(ending)
    command.wait(60)
    psutil.wait_procs([worker], timeout=2)
    assert not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE


def test_a_terminal_gets_a_progress_bar():
    write_box("models/a.stl")
    os.mkfifo("models/b.stl")
    reader, terminal = pty.openpty()
    subprocess.run(
        [PROGRAM, "batch", "models", *SMALL, "--model-timeout", "3", "-o", OUTPUT], stderr=terminal, check=False
    )
    assert b" 50%" in os.read(reader, 4096)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-o", "out/{view}.png"], 2, "put {model} in its name"),
        (["-o", "out/{model}.png", "--sphere", 2], 2, "put {view} in its name"),
        (["-o", OUTPUT, "--shard", "2/2"], 2, "from 0 to N - 1"),
        (["-o", OUTPUT, "--env", "gone.hdr"], 1, "gone.hdr"),
        (["-o", OUTPUT, "*.nothing"], 1, "no model is there"),
        (["-o", OUTPUT, "--records", "models/notes.md"], 1, "no record of a batch"),
        (["-o", OUTPUT, "--records", "later.jsonl"], 1, "version 2"),
    ],
)
def test_a_mistake_shows_before_anything_is_written(models, arguments, status, message):
    Path("later.jsonl").write_text('{"version": 2}\n')
    before = contents(".")
    assert message in run("batch", "models", *arguments, status=status).stderr
    assert contents(".") == before and not Path("out").exists()


def test_python_runs_the_same_batch(models):
    Path("models/bad.ply").write_text("ply")
    with pytest.warns(UserWarning, match=r"bad\.ply"):
        summary = tondo.batch("models", OUTPUT, size=(40, 24), env=(1, 1, 1))
    assert (summary.rendered, summary.failed) == (4, 1)
    assert "0 rendered, 4 up to date, 1 failed" in batch("models", status=1)
