"""Textures and glTF's metallic-roughness material."""

from __future__ import annotations

import math
import os
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from . import _checks, _core
from ._checks import Array, ColorLike, Native, PathLike
from ._pickling import build, fields_of

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Wrap: TypeAlias = Literal["repeat", "clamp", "mirror"]
MapLike: TypeAlias = "Texture | PathLike | ArrayLike | None"

_SRGB_MAPS = {"base_color_map", "emissive_map", "specular_color_map", "sheen_color_map"}
_RGB_FACTORS = {"emissive", "specular_color", "sheen_color"}
_UNBOUNDED = {"normal_scale", "clearcoat_normal_scale", "ior", "alpha_cutoff"}


class Texture:
    """An image file or an array of one to four channels. Row 0 is on top, where v is 0.

    Colour maps read it as sRGB and other maps as linear, unless `srgb` says which. `transform` is
    a 2x3 matrix that acts on (u, v, 1).
    """

    def __init__(
        self,
        image: PathLike | ArrayLike,
        *,
        srgb: bool | None = None,
        filter: Literal["linear", "nearest"] = "linear",
        wrap: Wrap = "repeat",
        transform: ArrayLike = ((1, 0, 0), (0, 1, 0)),
    ) -> None:
        if isinstance(image, str | os.PathLike):
            image = _core.load_image(image)
        self._pixels = _checks.frozen(_checks.rgba8("image", image))
        self._srgb = None if srgb is None else bool(srgb)
        self._natives: dict[bool, Native] = {}
        sampler = _core.Sampler()
        sampler.magnify = sampler.minify = _checks.member("filter", filter, _core.Filter)
        sampler.mip = _core.MipFilter.linear if filter == "linear" else _core.MipFilter.none
        sampler.wrap_u = sampler.wrap_v = _checks.member("wrap", wrap, _core.Wrap)
        self._lookup = {
            "sampler": sampler,
            "uv_transform": _checks.finite("transform", transform, (2, 3)).tolist(),
        }

    @property
    def image(self) -> Array:
        """The RGBA bytes, read-only."""
        return self._pixels

    @classmethod
    def _of(cls, native: Native, shared: dict[int, Texture]) -> Texture:
        """From a loaded map. Maps of one image share its pixels, through `shared`."""
        self = object.__new__(cls)
        self._lookup = fields_of(native)
        texture = self._lookup.pop("texture")
        self._srgb = texture.srgb()
        self._pixels, self._natives = texture.pixels(), {texture.srgb(): texture}
        first = shared.setdefault(texture.key(), self)
        self._pixels, self._natives = first._pixels, first._natives
        return self

    def _map(self, is_color: bool) -> Native:
        srgb = is_color if self._srgb is None else self._srgb
        if srgb not in self._natives:
            self._natives[srgb] = _core.make_texture(self._pixels, srgb)
        return build(_core.TextureMap, {"texture": self._natives[srgb], **self._lookup})

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_natives": {}}


class Material:
    """glTF's metallic-roughness material. It never changes; `replace` makes another.

    Colours given as floats are linear; names, hex digits and bytes are sRGB. Each map is a Texture,
    a file or an array, and multiplies its factor. `alpha_mode` is "blend" by default if the base
    colour's alpha is under 1, and else "opaque".

    `more` takes the other fields of the C++ Material by name, such as normal_scale, occlusion_map,
    alpha_cutoff, ior, specular, clearcoat, sheen_color and transmission. All read as attributes.
    """

    def __init__(
        self,
        base_color: ColorLike = "white",
        *,
        metallic: float = 0,
        roughness: float = 0.5,
        emissive: ColorLike = "black",
        base_color_map: MapLike = None,
        metallic_roughness_map: MapLike = None,
        normal_map: MapLike = None,
        emissive_map: MapLike = None,
        alpha_mode: Literal["opaque", "mask", "blend"] | None = None,
        double_sided: bool = True,
        unlit: bool = False,
        **more: object,
    ) -> None:
        given = {name: value for name, value in locals().items() if name not in ("self", "more")}
        defaults = fields_of(_core.Material())
        if unknown := sorted(more.keys() - defaults.keys()):
            raise TypeError(f"Material has no field {unknown[0]!r}")
        fields = {name: _field(name, value) for name, value in (given | more).items()}
        if alpha_mode is None:
            fields["alpha_mode"] = "blend" if fields["base_color"][3] < 1 else "opaque"
        self.__setstate__(
            {k: None if k.endswith("_map") else v for k, v in defaults.items()} | fields
        )

    def replace(self, **changes: object) -> Material:
        """A material that differs in these fields."""
        return Material(**(self._fields | changes))

    @classmethod
    def _of(cls, native: Native, textures: dict[int, Texture]) -> Material:
        fields = fields_of(native)
        for name, value in fields.items():
            if name.endswith("_map"):
                fields[name] = Texture._of(value, textures) if value.texture.key() else None
        self = object.__new__(cls)
        vars(self).update(_fields=fields | {"alpha_mode": native.alpha_mode.name}, _native=native)
        return self

    @classmethod
    def _from_trimesh(cls, material: Native) -> Material:
        pbr = material.to_pbr() if hasattr(material, "to_pbr") else material
        is_gltf = pbr is material
        has_factor = pbr.baseColorFactor is not None and (is_gltf or pbr.baseColorTexture is None)
        fields = {
            "base_color": np.divide(pbr.baseColorFactor, 255) if has_factor else None,
            "metallic": pbr.metallicFactor if pbr.metallicFactor is not None else float(is_gltf),
            "roughness": pbr.roughnessFactor if pbr.roughnessFactor is not None else 1,
            "emissive": pbr.emissiveFactor,
            "base_color_map": pbr.baseColorTexture,
            "metallic_roughness_map": pbr.metallicRoughnessTexture,
            "normal_map": pbr.normalTexture,
            "occlusion_map": pbr.occlusionTexture,
            "emissive_map": pbr.emissiveTexture,
            "alpha_mode": pbr.alphaMode and pbr.alphaMode.lower(),
            "alpha_cutoff": pbr.alphaCutoff,
        }
        return cls(**{name: value for name, value in fields.items() if value is not None})

    def __getstate__(self) -> dict[str, Native]:
        return dict(self._fields)

    def __setstate__(self, fields: dict[str, Native]) -> None:
        maps = {k: v._map(k in _SRGB_MAPS) for k, v in fields.items() if isinstance(v, Texture)}
        mode = {"alpha_mode": _core.AlphaMode[fields["alpha_mode"]]}
        vars(self).update(_fields=fields, _native=build(_core.Material, fields | maps | mode))

    def __getattr__(self, name: str) -> Any:  # noqa: ANN401
        if name not in vars(self).get("_fields", ()):
            raise AttributeError(f"Material has no field {name!r}")
        return self._fields[name]

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a Material never changes; use replace({name}=...)")


def _field(name: str, value: Native) -> Native:
    if name.endswith("_map"):
        if value is None or isinstance(value, Texture):
            return value
        return Texture(
            value if isinstance(value, str | os.PathLike) else _checks.image(name, value)
        )
    if name == "base_color":
        return _checks.linear_color(name, value)
    if name in _RGB_FACTORS:
        return _checks.linear_color(name, value, math.inf)[:3]
    if name == "alpha_mode":
        return value and _checks.member(name, value, _core.AlphaMode).name
    if name in ("double_sided", "unlit"):
        return bool(value)
    if name == "name":
        return str(value)
    return _checks.number(name, value) if name in _UNBOUNDED else _checks.number(name, value, 0, 1)
