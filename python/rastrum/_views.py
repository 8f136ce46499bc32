"""Seeded cameras around a point."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from . import _checks
from ._camera import Camera
from ._core import Error

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def sample_sphere(
    count: int,
    radius: float | tuple[float, float],
    *,
    lens: Camera | None = None,
    target: ArrayLike = (0, 0, 0),
    up: ArrayLike = (0, 0, 1),
    seed: int = 0,
) -> list[Camera]:
    """Upright cameras that look at `target` from directions drawn uniformly from all around.

    `radius` is a distance or a range of them. Each camera is `lens` in another place. A seed gives
    the same cameras on every machine, and a larger count only adds to them.
    """
    return _sample(count, radius, lens, target, up, seed, above=False)


def sample_hemisphere(
    count: int,
    radius: float | tuple[float, float],
    *,
    lens: Camera | None = None,
    target: ArrayLike = (0, 0, 0),
    up: ArrayLike = (0, 0, 1),
    seed: int = 0,
) -> list[Camera]:
    """As `sample_sphere`, on the side that `up` points to."""
    return _sample(count, radius, lens, target, up, seed, above=True)


def _sample(
    count: int,
    radius: object,
    lens: Camera | None,
    target: object,
    up: object,
    seed: int,
    above: bool,
) -> list[Camera]:
    from random import Random  # only here, since it is slow to import

    count = _checks.integer("count", count, 0)
    low, high = np.broadcast_to(_checks.finite("radius", radius, (), (2,)), 2).tolist()
    if not 0 < low <= high:
        raise Error("radius must be positive, or a pair (smallest, largest)")
    center, top = _checks.vector("target", target), _checks.vector("up", up)
    lens = lens or Camera.look_at((0, 0, 1))
    draw = Random(_checks.integer("seed", seed, 0)).random
    cameras: list[Camera] = []
    while len(cameras) < count:
        # Points of a ball need no sine or cosine, whose last bits differ between machines.
        x, y, z = (2 * draw() - 1 for _ in range(3))
        length = math.sqrt(x * x + y * y + z * z)
        if not 0.01 < length <= 1:
            continue
        scale = (low + (high - low) * draw()) / length
        if above and x * top[0] + y * top[1] + z * top[2] < 0:
            scale = -scale
        cameras.append(lens.looking_at(np.array([x, y, z]) * scale + center, center, top))
    return cameras
