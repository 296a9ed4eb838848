"""Keywords as the settings that the core parses. All that it knows of them comes from the core's table."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import by_columns

FilePath: TypeAlias = str | os.PathLike[str]
Value: TypeAlias = "FilePath | bool | float | NDArray[Any] | Sequence[Value] | Set[str] | Mapping[str, Value]"
Spelt: TypeAlias = dict[str, str]
"""Values as on the command line, by the names of their options."""

BY_KEYWORD = {option.keyword: option for option in _core.describe_options()}
BY_NAME = {option.name: option for option in BY_KEYWORD.values()}


def spell(value: object) -> str:
    """The value as it would be typed after its flag."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, os.PathLike):
        # A path must not be taken for a word such as studio.
        return os.path.join(".", value) if "." not in os.fspath(value) else str(os.fspath(value))
    if isinstance(value, Mapping):
        return ",".join(f"{name}={spell(_flat(item))}" for name, item in value.items())
    if isinstance(value, Set):
        return ",".join(sorted(map(spell, value)))
    if isinstance(value, list | tuple):
        return ",".join(map(spell, value))
    if hasattr(value, "convert") or getattr(value, "ndim", 0) > 2:
        raise _core.UsageError("an option takes a picture as the path of a file, not as pixels")
    if hasattr(value, "tolist"):
        return spell(value.tolist())
    return str(value)


def _flat(value: Any) -> object:
    """An array of matrices, in the order of a uniform."""
    return by_columns(value) if getattr(value, "ndim", 0) > 1 else value


def spelt(keywords: Mapping[str, object], earlier: Spelt | None = None) -> Spelt:
    """`earlier`, with the keywords in place of whatever they contradict. None takes an option away."""
    result = dict(earlier or {})
    options = [_option_for(keyword) for keyword in keywords]
    for option, value in zip(options, keywords.values(), strict=True):
        for name in [option.name] if value is None else [option.name, *option.excludes]:
            result.pop(name, None)
    return result | {
        o.name: spell(value) for o, value in zip(options, keywords.values(), strict=True) if value is not None
    }


def _option_for(keyword: str) -> _core.OptionInfo:
    if keyword in BY_KEYWORD:
        return BY_KEYWORD[keyword]
    import difflib

    advice = "".join(f"; did you mean '{near}'?" for near in difflib.get_close_matches(keyword, BY_KEYWORD, n=1))
    raise _core.UsageError(f"unknown option '{keyword}'{advice}")


def settings(values: Spelt, folder: str = "") -> list[_core.Setting]:
    """Relative paths of inputs start at `folder`."""
    return [_core.Setting(name, value, folder) for name, value in values.items()]


def configured(options: _core.Options, values: Spelt) -> _core.Options:
    with in_keywords():
        return options.configured(settings(values))


@contextmanager
def in_keywords() -> Iterator[None]:
    """Makes the message of a `UsageError` name keywords instead of flags."""
    try:
        yield
    except _core.UsageError as error:
        keywords = {option.flag: option.keyword for option in BY_NAME.values()}
        error.args = (re.sub(r"(?<!\S)--[a-z-]+", lambda flag: keywords.get(flag[0], flag[0]), str(error)),)
        raise


def refuse_idle(names: Iterable[str], *, is_loading: bool) -> None:
    """Raises `UsageError` for an option that would do nothing where it is given."""
    for option in map(BY_NAME.__getitem__, names):
        is_for_jobs = option.name in {"frames", "fps", "turntable", "id_names", "stats", "timeout"}
        if is_for_jobs or option.group in {"Batch", "Workers"} or option.value_name == "PATH":
            raise _core.UsageError(f"{option.keyword} is an option of tondo.render() and tondo.batch()")
        if not is_loading and is_for_reading(option.name) and option.name != "max_pixels":
            raise _core.UsageError(f"{option.keyword} is an option of tondo.load()")


def is_for_reading(name: str) -> bool:
    return BY_NAME[name].group in {"Input", "Safety"} and name not in {"time", "tessellation"}


def refuse_beside_camera(keywords: Mapping[str, object]) -> None:
    """Raises `UsageError` for an option that says what a `Camera` does already."""
    for keyword, value in keywords.items():
        if (
            value is not None
            and BY_KEYWORD[keyword].group == "Camera"
            and keyword not in {"aperture", "focus", "shutter"}
        ):
            raise _core.UsageError(f"{keyword} would do nothing, since the Camera has its own place and lens")


def paths(inputs: FilePath | Iterable[FilePath]) -> list[str]:
    return [os.fspath(path) for path in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)]
