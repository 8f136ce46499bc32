"""Punctual lights and panoramas."""

from __future__ import annotations

import math
import os
from typing import TYPE_CHECKING

import numpy as np

from . import _checks, _core
from ._checks import ColorLike, Native, PathLike
from ._core import Error
from ._pickling import build

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def _direction(value: object) -> list[float]:
    direction = _checks.vector("direction", value)
    if not any(direction):
        raise Error("direction must not be zero")
    return direction


class Light:
    """A light of KHR_lights_punctual, in world space. Make one with a class method."""

    __slots__ = ("_native",)
    _native: Native

    def __init__(self) -> None:
        raise TypeError("use Light.directional, point or spot")

    @classmethod
    def _of(cls, kind: str, color: object, intensity: float, **fields: object) -> Light:
        self = object.__new__(cls)
        self._native = build(_core.Light, fields)
        self._native.type = _core.LightType[kind]
        self._native.color = _checks.linear_color("color", color, math.inf)[:3]
        self._native.intensity = _checks.number("intensity", intensity, 0, 1e38)
        return self

    @classmethod
    def directional(
        cls, direction: ArrayLike, *, color: ColorLike = "white", intensity: float = math.pi
    ) -> Light:
        """Light that travels along `direction`. At pi, a white matte surface facing it is white."""
        return cls._of("directional", color, intensity, direction=_direction(direction))

    @classmethod
    def point(
        cls,
        position: ArrayLike,
        *,
        color: ColorLike = "white",
        intensity: float = 1,
        range: float = math.inf,
    ) -> Light:
        """Light that falls off with the square of the distance, and ends at `range`."""
        return cls._of(
            "point",
            color,
            intensity,
            position=_checks.vector("position", position),
            range=_checks.number("range", range, 0),
        )

    @classmethod
    def spot(
        cls,
        position: ArrayLike,
        direction: ArrayLike,
        *,
        color: ColorLike = "white",
        intensity: float = 1,
        range: float = math.inf,
        inner_angle: float = 0,
        outer_angle: float = 45,
    ) -> Light:
        """A point light that fades between two angles from `direction`, in degrees."""
        outer = _checks.number("outer_angle", outer_angle, 0, 90)
        return cls._of(
            "spot",
            color,
            intensity,
            position=_checks.vector("position", position),
            range=_checks.number("range", range, 0),
            direction=_direction(direction),
            outer_cone_radians=math.radians(outer),
            inner_cone_radians=math.radians(_checks.number("inner_angle", inner_angle, 0, outer)),
        )


class Environment:
    """Light from all around: an equirectangular .hdr or .exr file, or an array of linear radiance.

    Making one filters the panorama, so keep it from picture to picture.
    """

    def __init__(self, panorama: PathLike | ArrayLike) -> None:
        if isinstance(panorama, str | os.PathLike):
            panorama = _core.load_float_image(panorama)
        pixels = _checks.image("panorama", panorama)
        if pixels.dtype.kind != "f":
            pixels = _checks.unit_colors("panorama", pixels)
            _core.decode_colors(pixels.reshape(-1, 4))
        self._pixels = _checks.with_alpha(pixels.astype(np.float32), 1)
        self._native = _core.make_environment(self._pixels)

    def __reduce__(self) -> tuple[type[Environment], tuple[object]]:
        return Environment, (self._pixels,)
