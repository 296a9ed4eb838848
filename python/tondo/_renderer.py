"""Draws a scene, again and again."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from . import _core, _options
from ._camera import Camera
from ._frame import Frame, Frames
from ._lock import ForkSafeLock
from ._scene import Scene

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Keywords


class Masks(NamedTuple):
    """Where one object is in a picture, as (H, W) arrays."""

    visible: NDArray[np.bool_]
    whole: NDArray[np.bool_]
    """With the parts that other objects hide."""


class Renderer:
    """Draws one scene, follows changes to it, and keeps what it has prepared from frame to frame.

    Its options start as the scene's. Those given to one call hold for that call alone. Threads may share a renderer,
    and then take turns; with one each, they run at once.
    """

    def __init__(self, scene: Scene, **options: Unpack[Keywords]) -> None:  # type: ignore[misc]
        if not isinstance(scene, Scene):
            raise TypeError(f"expected a tondo.Scene, as from tondo.load(), not {type(scene).__name__}")
        self._scene = scene
        self._lock = ForkSafeLock()
        self._values: _options.Spelt = {}
        self._options = scene._options
        self._last_call: tuple[_options.Spelt, _core.Options] = ({}, self._options)
        self._native: _core.Renderer | None = None
        self._in_force = self._options
        self._revision = 0
        self.configure(**options)

    @property
    def scene(self) -> Scene:
        return self._scene

    def configure(self, **options: Unpack[Keywords]) -> None:
        """Changes options for good. None puts one back as the scene has it."""
        with self._lock:
            values = _options.spelt(options, self._values)
            _options.refuse_idle(values, is_loading=False)
            configured = _options.configured(self._scene._options, values)
            self._ready(configured)
            self._values, self._options, self._last_call = values, configured, ({}, configured)

    def _options_with(self, keywords: Mapping[str, object]) -> _core.Options:
        """Parsing costs more than a small frame does, so it is done only when the keywords change."""
        given = {keyword: "" if value is None else _options.spell(value) for keyword, value in keywords.items()}
        if given != self._last_call[0]:
            values = _options.spelt(keywords, self._values)
            _options.refuse_idle(values, is_loading=False)
            self._last_call = given, _options.configured(self._scene._options, values)
        return self._last_call[1]

    def _ready(self, options: _core.Options) -> _core.Renderer:
        """The core's renderer, up to date. One that fails on the way is dropped, and the next call starts afresh."""
        store = self._scene._store
        if self._lock.was_torn:
            _abandoned.append(self._native)
            self._native, self._lock.was_torn = None, False
        if self._native is not None and self._revision == store.revision and self._in_force is options:
            return self._native
        native, self._native = self._native, None
        with store.lock:
            if native is not None and self._revision != store.revision:
                native.update(store.native, *store.changes_since(self._revision))
            if native is None or self._in_force is not options:
                with _options.in_keywords():
                    if native is None:
                        native = _core.Renderer(store.native, options)
                    else:
                        native.set_options(store.native, options)
            self._native, self._revision, self._in_force = native, store.revision, options
        return native

    def cameras(self, **options: Unpack[Keywords]) -> list[Camera]:
        """The views that the options ask for, such as `orbit=12` or `camera="all"`; else one that frames the scene."""
        with self._lock:
            native = self._ready(self._options_with(options))
            with _options.in_keywords():
                return [Camera._of(camera) for camera in native.cameras()]

    @overload
    def render(self, camera: Camera | None = None, **options: Unpack[Keywords]) -> Frame: ...  # type: ignore[misc]
    @overload
    def render(self, camera: Iterable[Camera], **options: Unpack[Keywords]) -> Frames: ...  # type: ignore[misc]
    def render(self, camera: Camera | Iterable[Camera] | str | int | None = None, **options: object) -> Frame | Frames:
        """Renders the `passes`, by default the colour, from a camera or from each of several.

        Without a camera, it takes the first of `cameras()`. Ctrl-C ends a slow render with `KeyboardInterrupt`.
        """
        if isinstance(camera, str | int):
            camera, options["camera"] = None, camera
        with self._lock:
            chosen = self._options_with(options)
            if camera is not None:
                _options.refuse_beside_camera(options)
            native = self._ready(chosen)
            if camera is None or isinstance(camera, Camera):
                return Frame(native.render(native.cameras()[0] if camera is None else camera._native), chosen)
            views = [_native_of(view) for view in camera]
            native.expect(views)
            return Frames([Frame(native.render(view), chosen) for view in views])

    def masks(self, camera: Camera | None = None, ids: Iterable[int] | None = None) -> dict[int, Masks]:
        """The visible and the whole mask of each object, or of those with these `ids`, by `Node.id`."""
        with self._lock:
            given = self._scene._options.spelt() | self._values
            # Shaders refuse to go without the colour.
            passes = "color,id" if given.keys() & {"vertex", "geometry", "fragment", "post"} else "id"
            native = self._ready(self._options_with({"passes": passes, "lpe": None}))
            view = native.cameras()[0] if camera is None else _native_of(camera)
            seen = Frame(native.render(view), self._in_force).id
            wanted = native.object_names() if ids is None else ids
            visible = {id: seen == id for id in wanted}
            # Rays see a little more of an exact shape than its triangles cover.
            return {id: Masks(mask, native.whole_mask(view, id).view(np.bool_) | mask) for id, mask in visible.items()}

    @property
    def object_names(self) -> dict[int, str]:
        """The name of each value of the id pass."""
        with self._lock:
            return self._ready(self._in_force).object_names()

    @property
    def duration(self) -> float:
        """Of the scene's animation, in seconds. The option `time` poses it."""
        with self._lock:
            return self._ready(self._in_force).duration()

    @property
    def stats(self) -> dict[str, Mapping[str, float]]:
        """Totals so far: `milliseconds` by stage, and `counts`."""
        with self._lock:
            stats = self._ready(self._in_force).stats()
        return {"milliseconds": stats.milliseconds, "counts": stats.counts}


def _native_of(camera: Camera) -> _core.Camera:
    if not isinstance(camera, Camera):
        raise TypeError(f"expected a tondo.Camera, not {type(camera).__name__}")
    return camera._native


_abandoned: list[_core.Renderer | None] = []
"""Those that a fork caught in the middle of a frame, which are not fit even to be freed."""
