"""Materials, their textures, and lights. A change to one shows in every scene that has it."""

from __future__ import annotations

import math
import operator
import os
import re
import reprlib
import weakref
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from . import _core
from ._arrays import linear_colors, rgba_pixels, text

if TYPE_CHECKING:
    from ._store import Store


class Texture:
    """An image, and how a material reads it. The coordinates (0, 0) are the image's top left corner.

    `image` is a file, a Pillow image, or an array of grey, RGB or RGBA values: integers to 255, or floats to 1. It is
    copied at 8 bits a channel, and is sRGB where it stands for a colour. `wrap` is repeat, clamp or mirror, and
    `filter` is linear or nearest. Coordinates are scaled, then turned by `rotation` radians, then offset.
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
        """A second name for it changes nothing."""
        self._name: str = vars(self).get("_name", name)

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


_RANGES = {
    **dict.fromkeys(["metallic", "roughness", "glossiness", "occlusion_strength", "alpha", "alpha_cutoff"], (0, 1)),
    **dict.fromkeys(["specular", "specular_strength", "transmission", "diffuse_transmission", "subsurface"], (0, 1)),
    **dict.fromkeys(["clearcoat", "clearcoat_roughness", "sheen_roughness", "iridescence", "anisotropy"], (0, 1)),
    **dict.fromkeys(["normal_scale", "clearcoat_normal_scale", "anisotropy_rotation"], (-math.inf, math.inf)),
    **dict.fromkeys(["displacement_scale", "displacement_level"], (-math.inf, math.inf)),
    **dict.fromkeys(["ior", "iridescence_ior"], (1, 10)),
    **dict.fromkeys(["angle", "inner_angle", "outer_angle"], (0, 90)),
    "dispersion": (0, 20),
}
"""Every other number is at least 0."""


def _numbers(what: str, name: str, value: Any, shape: tuple[int, ...]) -> Any:
    if isinstance(value, str) and re.fullmatch("#[0-9a-fA-F]{6}", value):
        value = linear_colors([list(bytes.fromhex(value[1:]))], 1)[0, :3]
    try:
        numbers = np.asarray(value, np.float64)
    except (TypeError, ValueError):
        numbers = np.array(np.nan)
    if name == "base_color" and numbers.shape == (3,):
        numbers = np.append(numbers, 1)
    if name in {"size", "subsurface_radius"} and numbers.ndim == 0:
        numbers = np.full(shape, numbers)
    if numbers.shape != shape or not np.isfinite(numbers).all():
        wanted = f"{shape[0]} finite numbers" if shape else "a finite number"
        raise _core.UsageError(f"{what} must be {wanted}, not {reprlib.repr(value)}")
    least, most = _RANGES.get(name, (0, math.inf))
    if numbers.min() < least or numbers.max() > most:
        wanted = f"from {least} to {most}" if most < math.inf else f"at least {least}"
        raise _core.UsageError(f"{what} must be {wanted}, not {value!r}")
    return numbers.tolist()


def _assign(owner: Any, name: str, value: Any) -> None:
    """Sets a field, after the checks that let a message name it."""
    kind = type(owner).__name__.lower()
    field = getattr(type(owner), name, None)
    if not isinstance(field, property | _TextureField):
        raise _core.UsageError(f"a {kind} has no field '{name}'")
    before = getattr(owner, name)
    if isinstance(before, float | tuple):
        value = _numbers(f"a {kind}'s {name}", name, value, np.shape(before))
    elif isinstance(before, bool):
        value = bool(operator.index(value.item() if isinstance(value, np.generic) else value))
    elif isinstance(before, str):
        value = text(value, f"a {kind}'s {name}")
    field.__set__(owner, value)


def _implied_by(fields: dict[str, Any]) -> dict[str, Any]:
    """A factor starts at 1 beside its texture, so that the texture counts as it is."""
    mapped = {
        name.removesuffix("_texture")
        for name, value in fields.items()
        if name.endswith("_texture") and value is not None
    }
    if "metallic_roughness" in mapped:
        mapped |= {"metallic", "roughness"}
    colors = mapped & {"base_color", "emission", "sheen_color", "diffuse_transmission_color"}
    fractions = {name for name in mapped - {"specular"} if _RANGES.get(name) == (0, 1)}
    return (
        {"attenuation_distance": 1, "sheen_roughness": 0.5}
        | dict.fromkeys(colors, (1, 1, 1))
        | dict.fromkeys(fractions, 1)
    )


class Material(_core.Material):
    """glTF's material model, with the fields and defaults of docs/scene-files.md. Colours are linear, or "#RRGGBB".

    A texture multiplies the value beside it. Set fields as keywords or as attributes. Only keywords bear on other
    fields' defaults, and `emission_strength` is a keyword alone. `copy.copy` gives one that changes by itself.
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

    specular_texture = specular_strength_texture
    uniforms = _core.Material.reflectance_uniforms

    _textures: dict[str, Texture]
    _stores: weakref.WeakSet[Store]

    def __init__(self, **fields: Any) -> None:
        super().__init__()
        vars(self).update(_textures={}, _stores=weakref.WeakSet())
        strength = _numbers("a material's emission_strength", "", fields.pop("emission_strength", 1), ())
        given = _implied_by(fields) | fields
        # The workflow says what specular means, and a base colour would undo the alpha.
        for name in sorted(given, key=lambda name: {"workflow": 0, "alpha": 2, "alpha_mode": 3}.get(name, 1)):
            setattr(self, name, given[name])
        self.emission = np.multiply(self.emission, strength).tolist()
        if "alpha_mode" not in given:
            self.alpha = self.alpha
        if "thickness" not in given and self.transmission > 0:
            self.thickness = 1
        if "diffuse_transmission_color" not in given:
            self.diffuse_transmission_color = self.base_color[:3]

    @property
    def alpha(self) -> float:
        """That of the base colour. Setting it below 1 makes an opaque material blend."""
        return self.base_color[3]

    @alpha.setter
    def alpha(self, alpha: float) -> None:
        self.base_color = (*self.base_color[:3], alpha)
        if alpha < 1 and self.alpha_mode == "opaque":
            self.alpha_mode = "blend"

    @property
    def unlit(self) -> bool:
        return self.workflow == "unlit"

    @unlit.setter
    def unlit(self, is_unlit: bool) -> None:
        if is_unlit != self.unlit:
            self.workflow = "unlit" if is_unlit else "metallic_roughness"

    @property
    def specular(self) -> Any:
        """The same as `specular_strength`; but in the specular_glossiness workflow, the colour of the reflection."""
        return getattr(self, self._specular_field())

    @specular.setter
    def specular(self, value: Any) -> None:
        setattr(self, self._specular_field(), value)

    def _specular_field(self) -> str:
        return "_glossy_specular" if self.workflow == "specular_glossiness" else "specular_strength"

    @property
    def anisotropy_rotation(self) -> float:
        """In degrees."""
        return math.degrees(self._anisotropy_radians)

    @anisotropy_rotation.setter
    def anisotropy_rotation(self, degrees: float) -> None:
        self._anisotropy_radians = math.radians(degrees % 360)

    def __copy__(self) -> Material:
        copy = Material()
        copy.copy_from(self)
        copy._textures.update(self._textures)
        return copy

    def __setattr__(self, name: str, value: Any) -> None:
        _assign(self, name, value)
        for store in list(self._stores):
            store.refresh_material(self, may_free_images=name.endswith("_texture"))

    def __repr__(self) -> str:
        return f"<tondo.Material {self.name!r}>"


TEXTURE_FIELDS = sorted({field._name for field in vars(Material).values() if isinstance(field, _TextureField)})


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

    def __copy__(self) -> Light:
        copy = Light()
        copy.copy_from(self)
        return copy

    def __repr__(self) -> str:
        return f"<tondo.Light {self.type} {self.name!r}>"
