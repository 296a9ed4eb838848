"""Runs every `tondo` command that the manual shows, at a small size, with stand-ins for the files that it names."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import trimesh

CHECKOUT = Path(__file__).resolve().parent.parent
# These need a person or a cluster. The tests start their own window and scheduler.
LEFT_OUT = re.compile(r"tondo view|--scheduler|tondo completion")
PRELUDE = """set -euo pipefail
tondo() {
    local small=()
    if [[ $1 == render || $1 == batch ]]; then
        small=(--spp 2 --patches 500)
        [[ " $* " == *" rgba "* ]] || small+=(--size 48x32)
    fi
    "$TONDO" "$@" "${small[@]}"
}
"""


def commands_of(page: Path) -> list[str]:
    """Each block of shell that runs tondo is one, as is each command in a table."""
    text = page.read_text()
    blocks = [
        "\n".join(
            line
            for line in block.replace("\\\n", " ").replace("|\n", "| ").splitlines()
            if re.match("tondo |cd ", line) and not LEFT_OUT.search(line)
        )
        for block in re.findall(r"^```sh\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    ]
    in_tables = re.findall(r"\| `(tondo (?:render|bake) [^`]*examples/[^`]*)`", text)
    return [command for command in blocks + in_tables if "tondo " in command]


def furnish(folder: Path) -> None:
    shutil.copytree(CHECKOUT / "examples", folder / "examples")
    (folder / "models").mkdir()
    figure = (CHECKOUT / "examples/assets/tentacle.glb").read_bytes().replace(b'"wave"', b'"walk"')
    for place in (folder, folder / "examples/shaders"):
        for name in ("chair", "fox", "hall", "model", "robot", "room", "walk"):
            (place / f"{name}.glb").write_bytes(figure)
    (folder / "models/chair.glb").write_bytes(figure)
    (folder / "models.txt").write_text("models/chair.glb\n")
    shutil.make_archive(str(folder / "upload"), "zip", folder / "models")
    trimesh.creation.box().export(folder / "part.stl")
    header = "".join(f"property float {name}\n" for name in ("x", "y", "z", "intensity"))
    (folder / "scan.ply").write_text(
        f"ply\nformat ascii 1.0\nelement vertex 2\n{header}end_header\n0 0 0 9\n1 1 1 200\n"
    )


def main() -> None:
    build = CHECKOUT / "build/release"
    environment = os.environ | {
        "TONDO": str(build / "bin/tondo"),
        "TONDO_DEVICE_MODULE": str(build / "lib/libhost_device.so"),
        "SLURM_ARRAY_TASK_ID": "0",
    }
    commands = [
        (page, command)
        for page in [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
        for command in commands_of(page)
    ]
    failures = 0
    for page, command in commands:
        with tempfile.TemporaryDirectory() as folder:
            furnish(Path(folder))
            run = subprocess.run(
                ["bash", "-c", PRELUDE + command],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
            )
        if run.returncode != 0:
            failures += 1
            print(f"{page.name}:\n{command}\n{run.stderr.decode(errors='replace')}")
    print(f"manual: {len(commands)} blocks of commands, {failures} failed")
    sys.exit(1 if failures or not commands else 0)


if __name__ == "__main__":
    main()
