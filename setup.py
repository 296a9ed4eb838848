"""Builds the wheel. The checkout's scripts fetch the compiler and the libraries, so any Linux on x86-64 will do."""

import os
import re
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent
# Otherwise it is for the processor that builds it, which takes a third of the time.
IS_PORTABLE = os.environ.get("TONDO_PORTABLE") == "1"


class BuildWithScripts(build_ext):
    def run(self) -> None:
        folder = Path(self.build_lib, "tondo").resolve()
        folder.mkdir(parents=True, exist_ok=True)
        kind = "portable" if IS_PORTABLE else "native"
        subprocess.run([ROOT / "packaging" / "build-package", folder, sys.executable, kind], check=True)


wheel = {"plat_name": "manylinux_2_28_x86_64"} if IS_PORTABLE else {}
if sys.version_info >= (3, 12):
    wheel["py_limited_api"] = "cp312"
(ROOT / "build" / "wheel").mkdir(parents=True, exist_ok=True)
setup(
    version=re.findall(r"project\(tondo VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    ext_modules=[Extension("tondo._core", [])],
    cmdclass={"build_ext": BuildWithScripts},
    options={"bdist_wheel": wheel, "build": {"build_base": "build/wheel"}, "egg_info": {"egg_base": "build/wheel"}},
)
