"""Succeeds if an installed package rasterises, traces and compiles shaders, and has its stubs."""

from pathlib import Path

import numpy as np

import tondo

scene = tondo.Scene()
scene.add_mesh([[-1, -1, -2], [1, -1, -2], [0, 1, -2]], [[0, 1, 2]])
renderer = tondo.Renderer(scene, size=(32, 32), spp=1)
for options in ({}, {"mode": "path"}, {"fragment": "examples/shaders/lit.frag"}):
    frame = renderer.render(tondo.Camera(np.eye(4)), passes=["color", "depth"], **options)
    assert frame.color[16, 16, 3] == 255 and abs(frame.depth[16, 16] - 2) < 1e-3
assert all(Path(tondo.__file__).with_name(name).exists() for name in ("py.typed", "_core.pyi", "_keywords.pyi"))
