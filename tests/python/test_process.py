"""Threads, signals, forks and memory."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from conftest import FRONT, QUICK, SQUARE, SQUARE_UVS, TENTACLE, moved

import tondo

ENDLESS = {"mode": "path", "spp": 1 << 20, "adaptive": False}


def test_renderers_run_on_several_threads():
    scene = tondo.load(TENTACLE)
    shared = tondo.Renderer(scene, **QUICK)
    times = np.linspace(0, 1, 24)
    expected = [shared.render(time=t).color for t in times]
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(lambda t: shared.render(time=t).color, times)), expected)
        assert np.array_equal(
            list(pool.map(lambda t: tondo.Renderer(scene, **QUICK, time=t).render().color, times)), expected
        )


@pytest.mark.parametrize("threads", [1, 2])
def test_python_runs_during_a_render_and_ctrl_c_ends_it(square, threads):
    renderer = tondo.Renderer(square, **QUICK, threads=threads)
    renderer.render(FRONT, mode="path", spp=1, denoise=False)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer needs the GIL to send the signal.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        renderer.render(FRONT, **ENDLESS)
    signal.signal(signal.SIGINT, before)
    assert time.monotonic() - start < 5
    assert renderer.render(FRONT, mode="path", spp=1, denoise=False).color[16, 24, 3] > 0


@pytest.mark.parametrize("options", [{}, ENDLESS])
def test_python_ends_cleanly_while_a_daemon_thread_renders(options):
    script = f"""
import threading, time, tondo
def work():
    while True:
        tondo.render({str(TENTACLE)!r}, "a.png", size=(32, 32), **{options})
threading.Thread(target=work, daemon=True).start()
time.sleep(0.3)
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=9)
    assert (ended.returncode, ended.stderr, os.listdir()) == (0, b"", [] if options else ["a.png"])


def render_in_children(renderer, count, **options):
    """As the workers of a data loader do."""
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    children = [
        context.Process(target=lambda: results.put(renderer.render(FRONT, **options)), daemon=True)
        for _ in range(count)
    ]
    for child in children:
        child.start()
    return [results.get(timeout=60).color for _ in children]


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("options", [{}, {"mode": "path", "spp": 2}])
def test_a_renderer_works_on_both_sides_of_a_fork(square, options):
    renderer = tondo.Renderer(square, size=(200, 200), env=(1, 1, 1), threads=2)
    for _ in range(3):
        expected = renderer.render(FRONT, **options).color
        assert all(np.array_equal(color, expected) for color in render_in_children(renderer, 2, **options))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_in_the_middle_of_another_threads_frame_does_no_harm(square):
    renderer = tondo.Renderer(square, size=(200, 200), env=(1, 1, 1))
    expected, done = renderer.render(FRONT).color, threading.Event()

    def keep_rendering():
        while not done.is_set():
            renderer.render(FRONT)

    thread = threading.Thread(target=keep_rendering)
    thread.start()
    try:
        assert all(np.array_equal(color, expected) for color in render_in_children(renderer, 8))
    finally:
        done.set()
        thread.join()


def growth_in_bytes(step, count):
    for index in range(count // 20):
        step(index)
    before = psutil.Process().memory_info().rss
    for index in range(count):
        step(index)
    return psutil.Process().memory_info().rss - before


def test_memory_is_flat_over_200000_frames(square):
    renderer = tondo.Renderer(square, size=(16, 16), env=(1, 1, 1), ao=False, threads=1, passes=["color", "depth"])
    node, poses = square["square"], [moved(x=x) for x in (0, 0.1, 0.2)]

    def step(index):
        node.pose = poses[index % 3]
        assert renderer.render(FRONT).depth[8, 8] > 0

    assert growth_in_bytes(step, 200_000) < 1 << 20


def test_memory_is_flat_while_objects_come_and_go(square):
    renderer = tondo.Renderer(square, size=(16, 16), env=(1, 1, 1), threads=1)

    def step(index):
        material = tondo.Material(base_color_texture=np.full((32, 32), index % 256))
        node = square.add_mesh(*SQUARE, uvs=SQUARE_UVS, material=material)
        renderer.render(FRONT)
        node.remove()

    assert growth_in_bytes(step, 4000) < 1 << 20


def test_importing_loads_nothing_heavy():
    script = "import sys, tondo; print(*sys.modules, open('/proc/self/maps').read())"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "libtondo" in loaded
    assert not any(
        name in loaded for name in ("libLLVM", "libembree", "libSDL", "libX11", " distributed ", " trimesh ")
    )
