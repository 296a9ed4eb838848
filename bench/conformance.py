"""Draws the same scenes, from the same GLSL, in tondo's pipeline and in llvmpipe, and compares the pictures."""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image

from commands import CHECKOUT
from opengl import open_llvmpipe
from scenes import scenes
from steps import agreement
from steps_llvmpipe import run_in_llvmpipe
from steps_tondo import run_in_tondo

LEAST_AGREEMENT = 0.995
MOST_BACKGROUND = 0.95  # Two empty pictures would agree too.


def main() -> None:
    all_scenes = scenes()
    parser = argparse.ArgumentParser("bench/run conformance", description=__doc__)
    parser.add_argument("scenes", nargs="*", choices=all_scenes, metavar="SCENE", help="without any: all")
    parser.add_argument("--pictures", type=Path, default=CHECKOUT / "build/bench/conformance", metavar="FOLDER")
    arguments = parser.parse_args()
    arguments.pictures.mkdir(parents=True, exist_ok=True)

    context = open_llvmpipe()
    failures = []
    for name in arguments.scenes or all_scenes:
        ours, theirs = run_in_tondo(all_scenes[name]), run_in_llvmpipe(context, all_scenes[name])
        difference = np.clip(np.abs(ours.pixels.astype(int) - theirs.pixels).max(axis=-1) * 40, 0, 255)
        panels = [ours.pixels[..., :3], theirs.pixels[..., :3], np.dstack([difference] * 3)]
        Image.fromarray(np.hstack(panels).astype(np.uint8)).save(arguments.pictures / f"{name}.png")
        share = agreement(ours, theirs)
        is_blank = np.mean(np.all(theirs.pixels == theirs.pixels[0, 0], axis=-1)) > MOST_BACKGROUND
        print(f"{name:<15}{share:8.3%} of the pixels within 2 levels{', but blank' if is_blank else ''}", flush=True)
        if share < LEAST_AGREEMENT or is_blank:
            failures.append(name)
    if failures:
        raise SystemExit(f"These differ: {', '.join(failures)}. See {arguments.pictures}: tondo, llvmpipe, difference.")


if __name__ == "__main__":
    main()
