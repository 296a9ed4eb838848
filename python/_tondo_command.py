"""The wheel's `tondo` command. It stands outside the package so that it need not wait for NumPy."""

import os
import sys


def main() -> None:
    os.environ.setdefault("TONDO_PYTHON", sys.executable)
    program = os.path.join(os.path.dirname(__file__), "tondo", "_native", "bin", "tondo")
    os.execv(program, ["tondo", *sys.argv[1:]])
