"""Dask, with real worker processes on loopback."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import dask.config
import distributed
import psutil
import pytest
from conftest import EXAMPLES, PROGRAM, QUICK, TENTACLE, contents, run, write_box

import tondo
import tondo.cluster
from tondo._crew import Crew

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


def test_a_local_cluster_listens_on_loopback_alone(client):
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


def test_a_split_frame_with_few_samples_has_the_same_light_paths(client):
    options = TRACED | {"spp": 16, "denoise": False, "adaptive": False}
    tondo.render(TENTACLE, "alone/{pass}.npy", **options)
    tondo.cluster.render(TENTACLE, "shared/{pass}.npy", client=client, **options)
    assert contents("shared") == contents("alone")


@pytest.mark.parametrize("job", [tondo.cluster.batch, tondo.cluster.render])
def test_workers_stop_when_a_run_is_given_up(client, job):
    with pytest.raises(tondo.Error, match="timeout"):
        job(TENTACLE, "out/{model}.png", client=client, mode="path", spp=1 << 20, adaptive=False, timeout=1)
    deadline = time.monotonic() + 20
    while any(client.run(lambda dask_worker: len(dask_worker.active_threads)).values()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert not Path("out/tentacle.png").exists()


def test_only_the_item_that_kills_workers_is_lost_and_slow_runs_are_handed_back():
    def work(item):
        time.sleep(0.8 if 300 <= item < 304 else 0)
        return os._exit(1) if item == 200 else -item

    lost = []
    with dask.config.set({"distributed.scheduler.allowed-failures": 0}):
        cluster = tondo.cluster.local_cluster(1)
    with cluster, distributed.Client(cluster, set_as_default=False) as alone:
        crew = Crew(alone, None, None)
        results = list(crew.results(work, range(400), longest=16, in_order=True, on_lost=lambda *x: lost.append(x[0])))
    assert 200 in lost and len(lost) < 5
    assert results == [(item, -item) for item in range(400) if item not in lost]


def test_ctrl_c_ends_a_local_cluster_quietly():
    command = [PROGRAM, "render", TENTACLE, "--size=32x32", "--frames=100000", "--workers=2", "-o", "out/{frame}.png"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not Path("out/100.png").exists() and process.poll() is None:
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate(timeout=60)[1], process.returncode) == ("tondo: interrupted\n", 130)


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


def test_a_lost_scheduler_is_one_message():
    places = ["--host=127.0.0.1", "--port=0", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    scheduler = subprocess.Popen([sys.executable, "-m", "dask", "scheduler", *places, "--scheduler-file=found.json"])
    try:
        with distributed.Client(scheduler_file="found.json") as client:
            command = subprocess.Popen(
                [PROGRAM, "render", TENTACLE, "--scheduler", client.scheduler.address, "-o", "a.png"],
                stderr=subprocess.PIPE,
                text=True,
            )
            while not client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)):
                assert command.poll() is None
    finally:
        scheduler.kill()
        scheduler.wait()
    waiting, lost = command.communicate(timeout=120)[1].splitlines()
    assert "no workers yet" in waiting
    assert lost.startswith("tondo: the scheduler was lost")
    assert command.returncode == 1


def test_errors_come_back_from_workers(client):
    with pytest.raises(tondo.Error, match="depth_scale|depth-scale"):
        tondo.cluster.render(TENTACLE, "{view}.png", client=client, orbit=9, passes="depth", depth_scale=1e9, **QUICK)
    assert (
        "TONDO_PYTHON"
        in run("render", TENTACLE, "--cluster", "-o", "a.png", status=1, env=os.environ | {"PYTHONPATH": ""}).stderr
    )
