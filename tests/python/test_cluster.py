"""Dask, with real worker processes on loopback."""

import json
import os
import signal
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

import distributed
import psutil
import pytest
from conftest import EXAMPLES, PROGRAM, QUICK, TENTACLE, contents, run, write_box

import tondo
import tondo.cluster

TRACED = {"mode": "path", "size": (64, 136), "spp": 256, "lpe": {"direct": "LDE"}, "threads": 1}


@pytest.fixture(scope="module")
def client():
    with tondo.cluster.local_cluster(2) as cluster, distributed.Client(cluster) as client:
        yield client


@contextmanager
def killing_a_worker(client):
    """Kills one that has finished a task, and is in the middle of another."""
    client.wait_for_workers(2)
    processes, killed, done = client.run(os.getpid), [], threading.Event()
    counts = client.run(lambda dask_worker: dask_worker.state.executed_count)

    def watch():
        while not killed and not done.wait(0.002):
            states = client.run(
                lambda dask_worker: (dask_worker.state.executed_count, dask_worker.state.executing_count)
            )
            killed.extend(
                [address for address, (ended, busy) in states.items() if ended > counts[address] and busy][:1]
            )
        for address in killed:
            os.kill(processes[address], signal.SIGKILL)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
    assert killed


def test_alocal_cluster_listens_on_loopback_alone(client):
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    addresses = {c.laddr.ip for process in processes for c in process.net_connections() if c.status == "LISTEN"}
    assert addresses == {"127.0.0.1"}


def test_one_traced_frame_is_the_same_though_a_worker_dies(client):
    tondo.render(EXAMPLES / "cornell.toml", "alone/{pass}.exr", **TRACED)
    with killing_a_worker(client):
        tondo.cluster.render(EXAMPLES / "cornell.toml", "shared/{pass}.exr", client=client, **TRACED)
    assert contents("shared") == contents("alone")


@pytest.mark.parametrize("name", ["{frame:02}.png", "all.gif"])
def test_an_animation_is_the_same_though_a_worker_dies(client, name):
    options = {"size": (256, 256), "frames": 40, "exposure": "auto", "turntable": True, "threads": 1}
    tondo.render(TENTACLE, f"alone/{name}", transforms="alone/t.json", **options)
    with killing_a_worker(client):
        tondo.cluster.render(TENTACLE, f"shared/{name}", transforms="shared/t.json", client=client, **options)
    assert contents("shared") == contents("alone")


def test_a_batch_is_the_same_though_a_worker_dies(client):
    for index in range(12):
        write_box(f"models/{index}.stl", (1, 2, index + 1))
    Path("models/bad.ply").write_text("ply")
    options = {"size": (128, 128), "random": 3, "normalize": True, "threads": 1}
    with pytest.warns(UserWarning, match=r"bad\.ply"):
        tondo.batch("models", "alone/{model}/{view}.png", **options)
        with killing_a_worker(client):
            summary = tondo.cluster.batch("models", "shared/{model}/{view}.png", client=client, **options)
        assert tondo.batch("models", "shared/{model}/{view}.png", **options).up_to_date == 12
    assert (summary.rendered, summary.failed) == (12, 1) and contents("shared") == contents("alone")


def test_a_model_that_runs_out_of_time_on_a_worker_is_recorded(client):
    write_box("models/box.stl")
    slow = {"mode": "path", "spp": 100_000, "adaptive": False, "model_timeout": 0.05}
    with pytest.warns(UserWarning, match="given up"):
        summary = tondo.cluster.batch("models", "out/{model}.png", client=client, **slow)
    assert (
        json.loads(summary.records.read_text()).items() >= {"status": "timeout", "input": "../models/box.stl"}.items()
    )


def test_the_command_starts_a_cluster_or_uses_a_scheduler(client):
    common = ["render", TENTACLE, "--size", "48x32", "--orbit", 9]
    run(*common, "-o", "alone/{view}.png")
    run(*common, "--workers", 2, "-o", "local/{view}.png")
    run(*common, "--scheduler", client.scheduler.address, "-o", "given/{view}.png")
    assert contents("alone") == contents("local") == contents("given")
    assert (
        "1 rendered"
        in run(
            "batch", TENTACLE, "--scheduler", client.scheduler.address, "--size", "8x8", "-o", "set/{model}.png"
        ).stderr
    )


def test_workers_serve_a_pipe_and_the_output_of_a_scene_file(client):
    common = ["--size", "48x32", "--orbit", 3]
    shared = ["--scheduler", client.scheduler.address]
    command = [PROGRAM, "render", TENTACLE, "--format", "rgba", "-o", "-", *map(str, common)]
    assert subprocess.check_output([*command, *shared]) == subprocess.check_output(command)

    Path("scene.toml").write_text("output = 'out/{view}.png'\n[[shapes]]\ntype = 'sphere'\n")
    run("render", "scene.toml", *common, *shared)
    run("render", "scene.toml", *common, "-o", "alone/{view}.png")
    assert contents("out") == contents("alone")


def test_a_warning_comes_back_from_workers_once(client):
    away = ["--eye", "0,0,9", "--target", "0,0,20", "--size", "48x32", "-o", "a.png"]
    assert run("render", TENTACLE, *away, "--scheduler", client.scheduler.address).stderr.count("is empty") == 1


def test_errors_come_back_from_workers(client):
    with pytest.raises(tondo.Error, match="depth_scale|depth-scale"):
        tondo.cluster.render(TENTACLE, "{view}.png", client=client, orbit=9, passes="depth", depth_scale=1e9, **QUICK)
    assert (
        "TONDO_PYTHON"
        in run("render", TENTACLE, "--cluster", "-o", "a.png", status=1, env=os.environ | {"PYTHONPATH": ""}).stderr
    )
