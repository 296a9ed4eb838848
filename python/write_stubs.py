"""Writes the type stubs that come from the built module: its own, and the keywords of the options.

Usage: write_stubs.py MODULE_FILE STUBGEN_FILE
"""

import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

SCALARS = {"on|off": "bool", "N": "int", "NUMBER": "float"}


def load(name: str, path: Path) -> ModuleType:
    """Loads a module without its package, which needs NumPy."""
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def keyword_lines(option: Any) -> str:
    kind = "bool" if option.is_switch else SCALARS.get(option.value_name, "Value")
    return f"    {option.keyword}: {kind} | None\n    {option.help!r}\n"


def main(module_file: Path, stubgen_file: Path) -> None:
    core = load("tondo._core", module_file)
    generator = load("stubgen", stubgen_file).StubGen(core)
    generator.put(core)
    module_file.with_name("_core.pyi").write_text(generator.get().replace("os.PathLike", "os.PathLike[str]"))
    module_file.with_name("_keywords.pyi").write_text(
        "from typing import TypedDict\n\nfrom ._options import Value\n\nclass Keywords(TypedDict, total=False):\n"
        + "".join(keyword_lines(option) for option in core.describe_options())
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
