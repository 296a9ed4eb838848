"""What the tests share. `scripts/test` runs them, or `scripts/env pytest`."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import trimesh

import tondo

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
TENTACLE = EXAMPLES / "assets" / "tentacle.glb"
PROGRAM = os.environ.get("TONDO_EXECUTABLE", str(ROOT / "build/release/bin/tondo"))

# At z = 0, two units across, facing +Z.
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], float), np.array([[0, 1, 2], [0, 2, 3]])
SQUARE_UVS = [[0, 1], [1, 1], [1, 0], [0, 0]]
FRONT = tondo.Camera.look_at((0, 0, 4), (0, 0, 0))
QUICK = {"size": (48, 32), "env": (1, 1, 1)}


def moved(x=0.0, y=0.0, z=0.0, scale=1.0):
    pose = np.diag([scale, scale, scale, 1.0])
    pose[:3, 3] = x, y, z
    return pose


def run(*arguments, status=0, **keywords):
    result = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, timeout=200, **keywords)
    assert result.returncode == status, result.stderr
    return result


def write_box(path, extents=(1, 2, 3)):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    trimesh.creation.box(extents).export(path)
    return Path(path)


def contents(folder):
    """The bytes of each file but the records, which hold times."""
    files = [path for path in Path(folder).rglob("*") if path.is_file() and path.suffix != ".jsonl"]
    assert files
    return {path.relative_to(folder): path.read_bytes() for path in files}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TONDO_CACHE", "")


@pytest.fixture
def square():
    scene = tondo.Scene()
    scene.add_mesh(*SQUARE, uvs=SQUARE_UVS, name="square")
    return scene
