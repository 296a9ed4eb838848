"""Makes an installed tondo self-contained and relocatable.

It copies the libraries that tondo needs from the environment that runs this script into PREFIX/lib/tondo, with their
licences, and points every program and library there.
"""

import argparse
import json
import os
import re
import shutil
import struct
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

ENVIRONMENT = Path(sys.prefix)
# One process must have one unwinder, and any system's is new enough.
FROM_THE_SYSTEM = {"libgcc_s.so.1"}
# The denoiser loads its device by name, from its own folder.
PLUG_INS = "libOpenImageDenoise_device_cpu.so.*"


def patchelf(*arguments: str | Path) -> list[str]:
    return subprocess.run(["patchelf", *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout.split()


def is_binary(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def in_environment(names: Iterable[str]) -> set[str]:
    return {name for name in names if (ENVIRONMENT / "lib" / name).exists()} - FROM_THE_SYSTEM


def libraries_for(binaries: list[Path]) -> set[str]:
    """Tondo loads some only when they are used, so any library whose name its own files hold is taken."""
    named = {
        name.decode() for file in binaries for name in re.findall(rb"lib[\w+-]+\.so[.\d]*(?=\0)", file.read_bytes())
    }
    found = in_environment(named) | {path.name for path in (ENVIRONMENT / "lib").glob(PLUG_INS)}
    unread = list(found)
    while unread:
        needed = in_environment(patchelf("--print-needed", ENVIRONMENT / "lib" / unread.pop())) - found
        found |= needed
        unread += needed
    return found


def copy_licences(libraries: set[str], folder: Path) -> None:
    lines = []
    for record in sorted((ENVIRONMENT / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text())
        if not any(f"lib/{name}" in package["files"] for name in libraries):
            continue
        lines.append(f"{package['name']} {package['version']}: {package['license']}\n")
        texts = Path(package["extracted_package_dir"], "info", "licenses")
        if texts.is_dir():
            shutil.copytree(texts, folder / package["name"], dirs_exist_ok=True)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "README").write_text("The libraries in lib/tondo are conda-forge's builds of:\n\n" + "".join(lines))


def unshare_symbols(library: Path) -> None:
    """Makes a library's unique symbols weak.

    The loader merges unique symbols across a whole process, and two copies of libstdc++ that share the numbers of their
    locale facets crash.
    """
    dynamic_symbols, unique, weak = 11, 10, 2
    data = bytearray(library.read_bytes())
    (first_section,) = struct.unpack_from("<Q", data, 0x28)
    section_bytes, sections = struct.unpack_from("<HH", data, 0x3A)
    for index in range(sections):
        _, kind, _, _, start, size, _, _, _, step = struct.unpack_from(
            "<IIQQQQIIQQ", data, first_section + index * section_bytes
        )
        for info in range(start + 4, start + size, step) if kind == dynamic_symbols else ():
            if data[info] >> 4 == unique:
                data[info] = weak << 4 | data[info] & 15
    library.write_bytes(data)


def make_private(binaries: list[Path], folder: Path) -> None:
    """Renames the libraries that are linked to, or the loader would take an older namesake that Python has."""
    needs = {file: [name for name in patchelf("--print-needed", file) if (folder / name).exists()] for file in binaries}
    renamed = {name: name.replace(".so", "-tondo.so", 1) for names in needs.values() for name in names}
    for file, names in needs.items():
        if names:
            patchelf(*[word for name in names for word in ("--replace-needed", name, renamed[name])], file)
    for old, new in renamed.items():
        patchelf("--set-soname", new, folder / old)
        if old.startswith("libstdc++"):
            unshare_symbols(folder / old)
        (folder / old).rename(folder / new)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path)
    parser.add_argument("--module", type=Path, help="a Python module that links to it, in whose process it is a guest")
    arguments = parser.parse_args()
    prefix, folder = arguments.prefix, arguments.prefix / "lib" / "tondo"

    candidates = [
        *prefix.glob("bin/tondo*"),
        *prefix.glob("lib/libtondo*"),
        *prefix.glob("lib/glibc-hwcaps/*/libtondo*"),
    ]
    own = [path for path in candidates if is_binary(path)] + ([arguments.module] if arguments.module else [])
    libraries = libraries_for(own)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name in libraries:
        subprocess.run(
            ["x86_64-conda-linux-gnu-strip", "--strip-unneeded", "-o", folder / name, ENVIRONMENT / "lib" / name],
            check=True,
        )
        if patchelf("--print-rpath", folder / name) not in (["$ORIGIN/"], ["$ORIGIN/."]):
            patchelf("--set-rpath", "$ORIGIN", folder / name)
    for file in own:
        places = [file.parent if file.name.startswith("libtondo") else folder.parent, folder]
        patchelf(
            "--force-rpath", "--set-rpath", ":".join(f"$ORIGIN/{os.path.relpath(p, file.parent)}" for p in places), file
        )
    if arguments.module:
        make_private(own + [folder / name for name in libraries], folder)
    copy_licences(libraries, prefix / "share" / "doc" / "tondo" / "licenses")


if __name__ == "__main__":
    main()
