"""What a path tracer's noise costs, from two renders of one view that differ only in their seed."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Picture: TypeAlias = NDArray[np.float32]


@dataclass(frozen=True)
class Pair:
    first: Picture
    second: Picture
    seconds: float  # For one of them, without loading.

    def mean(self) -> Picture:
        return (self.first + self.second) / np.float32(2)

    def cost(self) -> float:
        """Relative variance times seconds. Two costs are in the ratio of the times to equal noise."""
        level = region_means(self.mean(), 8).repeat(8, 0).repeat(8, 1)
        floor = (0.03 * self.mean().mean()) ** 2
        errors = np.sort(((self.first - self.second) ** 2 / 2 / (level**2 + floor)).mean(2), axis=None)
        # The worst pixel in a thousand is left out, or a few fireflies would decide it.
        return float(errors[: errors.size * 999 // 1000].mean()) * self.seconds


def region_means(picture: Picture, side: int) -> Picture:
    height, width, channels = picture.shape
    return np.asarray(picture.reshape(height // side, side, width // side, side, channels).mean((1, 3)))


def render_pair(tondo: Path, scene: Path, samples: int) -> Pair:
    """Unbiased, with a box filter."""
    output = scene.with_suffix(".npy")
    pictures, times = [], []
    for seed in (1, 2):
        terms = f"--mode path --spp {samples} --seed {seed} --denoise off --adaptive off --filter box --exposure 0"
        run = subprocess.run(
            [tondo, "render", scene, "-o", output, "--stats", *terms.split()], capture_output=True, text=True
        )
        if run.returncode != 0:
            raise SystemExit(run.stderr)
        times.append(json.loads(run.stderr.splitlines()[-1])["milliseconds"]["paths"] / 1000)
        pictures.append(np.load(output)[..., :3])
    return Pair(pictures[0], pictures[1], min(times))
