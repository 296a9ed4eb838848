"""Materials, their textures, and lights. A change to one shows in every scene that has it."""

from __future__ import annotations

import os
import weakref
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from . import _core
from ._arrays import rgba_pixels

if TYPE_CHECKING:
    from ._store import Store


class Texture:
    """An image, and how a material reads it. The coordinates (0, 0) are the image's top left corner.

    `image` is a file, a Pillow image, or an array of grey, RGB or RGBA values: integers to 255, or floats to 1. It is
    copied. `wrap` is repeat, clamp or mirror, and `filter` is linear or nearest. Coordinates are scaled, then turned by
    `rotation` radians, then offset.
    """

    __slots__ = ("_image", "_reading")

    def __init__(
        self,
        image: Any,
        *,
        wrap: str = "repeat",
        filter: str = "linear",
        scale: Sequence[float] = (1, 1),
        rotation: float = 0,
        offset: Sequence[float] = (0, 0),
        uv_set: int = 0,
    ) -> None:
        if isinstance(image, str | os.PathLike):
            try:
                with open(image, "rb") as file:
                    self._image = _core.TextureImage.from_file_bytes(os.fspath(image), file.read())
            except OSError as error:
                raise _core.Error(f"{os.fspath(image)}: cannot read: {error.strerror}") from error
        else:
            self._image = _core.TextureImage.from_pixels(rgba_pixels(image))
        reading = self._reading = _core.Texture()
        reading.sampler.wrap_u = reading.sampler.wrap_v = wrap
        reading.sampler.magnify = filter
        reading.scale, reading.rotation, reading.offset, reading.uv_set = scale, rotation, offset, uv_set

    @classmethod
    def _of(cls, image: _core.TextureImage, reading: _core.Texture) -> Texture:
        texture = cls.__new__(cls)
        texture._image, texture._reading = image, _core.Texture(reading)
        return texture


class _TextureField:
    """Takes a `Texture`, whatever one can be made from, or None."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, material: None, owner: type) -> _TextureField: ...
    @overload
    def __get__(self, material: Material, owner: type) -> Texture | None: ...
    def __get__(self, material: Material | None, owner: type) -> _TextureField | Texture | None:
        return self if material is None else material._textures.get(self._name)

    def __set__(self, material: Material, value: Any) -> None:
        if value is None:
            material._textures.pop(self._name, None)
        else:
            material._textures[self._name] = value if isinstance(value, Texture) else Texture(value)


def _assign(owner: Any, name: str, value: Any) -> None:
    """Sets a field, after the checks that let a message name it."""
    kind = type(owner).__name__.lower()
    field = getattr(type(owner), name, None)
    if not isinstance(field, property | _TextureField):
        raise _core.UsageError(f"a {kind} has no field '{name}'")
    before = getattr(owner, name)
    if isinstance(before, float | tuple):
        try:
            numbers = np.asarray(value, np.float64)
        except (TypeError, ValueError):
            numbers = np.array(np.nan)
        if name == "base_color" and numbers.shape == (3,):
            numbers = np.append(numbers, 1)
        if numbers.shape != np.shape(before) or not np.isfinite(numbers).all():
            wanted = f"{len(before)} finite numbers" if isinstance(before, tuple) else "a finite number"
            raise _core.UsageError(f"a {kind}'s {name} must be {wanted}, not {value!r}")
        value = numbers.tolist()
    field.__set__(owner, value)


class Material(_core.Material):
    """glTF's material model, with the fields of docs/scene-files.md. Colours are linear.

    A texture multiplies the value beside it. It starts as a light grey plastic, or as white if it is given a base
    colour texture. Set its fields as keywords or as attributes.
    """

    base_color_texture = _TextureField()
    metallic_roughness_texture = _TextureField()
    specular_glossiness_texture = _TextureField()
    normal_texture = _TextureField()
    occlusion_texture = _TextureField()
    emission_texture = _TextureField()
    specular_strength_texture = _TextureField()
    specular_color_texture = _TextureField()
    transmission_texture = _TextureField()
    thickness_texture = _TextureField()
    diffuse_transmission_texture = _TextureField()
    diffuse_transmission_color_texture = _TextureField()
    clearcoat_texture = _TextureField()
    clearcoat_roughness_texture = _TextureField()
    clearcoat_normal_texture = _TextureField()
    sheen_color_texture = _TextureField()
    sheen_roughness_texture = _TextureField()
    iridescence_texture = _TextureField()
    iridescence_thickness_texture = _TextureField()
    anisotropy_texture = _TextureField()
    displacement_texture = _TextureField()

    _textures: dict[str, Texture]
    _stores: weakref.WeakSet[Store]

    def __init__(self, **fields: Any) -> None:
        super().__init__()
        vars(self).update(_textures={}, _stores=weakref.WeakSet())
        if fields.get("base_color_texture") is not None:
            self.base_color = (1, 1, 1, 1)
        if fields.get("metallic_roughness_texture") is not None:
            self.metallic = self.roughness = 1
        if fields.get("emission_texture") is not None:
            self.emission = (1, 1, 1)
        for name, value in fields.items():
            setattr(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        _assign(self, name, value)
        for store in list(self._stores):
            store.refresh_material(self, may_free_images=name.endswith("_texture"))

    def __repr__(self) -> str:
        return f"<tondo.Material {self.name!r}>"


TEXTURE_FIELDS = [name for name, field in vars(Material).items() if isinstance(field, _TextureField)]


class Light(_core.Light):
    """A directional, point, spot or area light. It shines down its node's -Z, and the camera does not see it."""

    _stores: weakref.WeakSet[Store]

    def __init__(self, type: str = "point", **fields: Any) -> None:
        super().__init__()
        vars(self).update(_stores=weakref.WeakSet())
        for name, value in {"type": type, **fields}.items():
            setattr(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        _assign(self, name, value)
        for store in list(self._stores):
            store.refresh_light(self)

    def __repr__(self) -> str:
        return f"<tondo.Light {self.type} {self.name!r}>"
