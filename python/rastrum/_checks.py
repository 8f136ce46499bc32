"""Turns arguments into what the extension takes. Every error names the argument."""

from __future__ import annotations

import math
import operator
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from . import _core
from ._core import Error

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = "NDArray[Any]"
ColorLike: TypeAlias = "str | ArrayLike"
PathLike: TypeAlias = str | os.PathLike[str]
Native: TypeAlias = Any  # an object of the extension

MAX_SIDE = 16384


def numbers(name: str, value: object, *shapes: tuple[int, ...]) -> Array:
    """An array of real numbers in one of `shapes`, where -1 stands for any length."""
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise Error(f"{name} must be a rectangular array") from error
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    for shape in shapes:
        if shape == array.shape or (
            len(shape) == array.ndim
            and all(want in (-1, got) for want, got in zip(shape, array.shape, strict=True))
        ):
            return array
    wanted = " or ".join(str(shape).replace("-1", "N") for shape in shapes)
    raise Error(f"{name} must have shape {wanted}, not {array.shape}")


def finite(name: str, value: object, *shapes: tuple[int, ...]) -> Array:
    array = numbers(name, value, *shapes).astype(np.float64)
    if not np.isfinite(array).all():
        raise Error(f"{name} must be finite")
    return array


def vector(name: str, value: object) -> list[float]:
    return [*finite(name, value, (3,), (3, 1), (1, 3)).ravel().tolist()]


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    result = float(numbers(name, value, ()))
    if not low <= result <= high:
        raise Error(f"{name} must be from {low:g} to {high:g}, not {result:g}")
    return result


def positive(name: str, value: object) -> float:
    result = float(finite(name, value, ()))
    if result <= 0:
        raise Error(f"{name} must be positive, not {result:g}")
    return result


def integer(name: str, value: object, low: int, high: int = 2**63 - 1) -> int:
    result = numbers(name, value, ()).item()
    if not (low <= result <= high and result == int(result)):
        raise Error(f"{name} must be a whole number from {low} to {high}, not {result}")
    return operator.index(int(result))


def size(width: object, height: object) -> tuple[int, int]:
    return integer("width", width, 1, MAX_SIDE), integer("height", height, 1, MAX_SIDE)


def pose(name: str, value: object) -> Array:
    """A read-only 4x4 matrix that acts on column vectors."""
    matrix = finite(name, value, (4, 4), (3, 4))
    if len(matrix) == 3:
        matrix = np.vstack([matrix, [0, 0, 0, 1]])
    x, y, z, w = matrix[3].tolist()
    if abs(x) + abs(y) + abs(z) + abs(w - 1) > 1e-5:
        raise Error(f"the last row of {name} must be (0, 0, 0, 1); is it transposed?")
    matrix[3] = 0, 0, 0, 1
    return frozen(matrix)


def frozen(array: Array) -> Array:
    array.flags.writeable = False
    return array


def choice(name: str, value: object, choices: Sequence[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise Error(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def member(name: str, value: object, enum: Native) -> Native:
    return enum[choice(name, value, list(enum.__members__))]


def with_alpha(array: Array, opaque: float) -> Array:
    """A new C-ordered RGBA array from grey, grey and alpha, RGB or RGBA in the last axis."""
    channels = array.shape[-1]
    result = np.full((*array.shape[:-1], 4), opaque, array.dtype)
    result[..., :3] = array[..., : 1 if channels < 3 else 3]
    if channels in (2, 4):
        result[..., 3] = array[..., -1]
    return result


def unit_colors(name: str, array: Array) -> Array:
    """RGBA from 0 to 1. Wide integers are bytes unless all are 0 or 1, as in (1, 0, 0)."""
    largest = array.max(initial=0)
    if array.dtype == np.uint16 and largest > 255:
        full = 65535
    else:
        full = 255 if array.dtype == np.uint8 or (array.dtype.kind in "iu" and largest > 1) else 1
    if not (array.min(initial=0) >= -0.001 and largest <= full + 0.001):
        raise Error(f"{name} must hold floats from 0 to 1 or integers from 0 to 255")
    return with_alpha((array.astype(np.float32) / np.float32(full)).clip(0, 1), 1)


def color(name: str, value: object) -> list[float]:
    if not isinstance(value, str):
        return [*unit_colors(name, numbers(name, value, (3,), (4,))).tolist()]
    try:
        return list(_core.parse_color(value))
    except Error as error:
        raise Error(f"{name} {value!r}: {error}") from None


def linear_color(name: str, value: object, high: float = 1) -> list[float]:
    """Floats are linear already. Names, hex digits and bytes are sRGB."""
    if not isinstance(value, str):
        array = numbers(name, value, (3,), (4,))
        if array.dtype.kind == "f" or (array.dtype != np.uint8 and array.max() <= 1):
            return [number(name, part, 0, high) for part in with_alpha(array, 1)]
    encoded = np.array([color(name, value)], np.float32)
    _core.decode_colors(encoded)
    return [*encoded[0].tolist()]


def image(name: str, value: object) -> Array:
    """As (height, width, channels)."""
    if hasattr(value, "convert"):  # Pillow's images may have a palette
        value = value.convert("RGBA")
    array = numbers(name, value, (-1, -1), *[(-1, -1, channels) for channels in (1, 2, 3, 4)])
    if not all(1 <= side <= MAX_SIDE for side in array.shape):
        raise Error(f"each side of {name} must be from 1 to {MAX_SIDE}, not {array.shape}")
    return np.atleast_3d(array)


def rgba8(name: str, value: object) -> Array:
    array = image(name, value)
    if array.dtype == np.uint8:
        return with_alpha(array, 255)
    return np.asarray(unit_colors(name, array) * 255 + 0.5, np.uint8)
