"""Drawing in screen coordinates."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Literal

import numpy as np

from . import _checks, _core
from ._checks import ColorLike, Native, PathLike
from ._core import Error
from ._frame import encode_array, save_image

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


def barycentric(p1: ArrayLike, p2: ArrayLike, p3: ArrayLike, p: ArrayLike) -> tuple[float, ...]:
    """The weights (u, v, w) for which p = u * p1 + v * p2 + w * p3."""
    points = {"p1": p1, "p2": p2, "p3": p3, "p": p}
    return tuple(
        _core.barycentric(*(_checks.finite(*item, (2,)).tolist() for item in points.items()))
    )


class Canvas:
    """A picture to draw on. x runs right and y down; pixel (x, y) has its centre at +0.5.

    Each method draws one shape or an array of them, in order. `colors` is one colour, or an array
    that broadcasts to one for each vertex. Colours are stored as given, and blended by their alpha.
    """

    def __init__(self, width: int, height: int, background: ColorLike = "transparent") -> None:
        self._native = _core.Canvas(
            *_checks.size(width, height), _checks.color("background", background)
        )
        self._lock = threading.Lock()

    def clear(self, background: ColorLike = "transparent") -> None:
        """Fills the canvas with one colour."""
        with self._lock:
            self._native.clear(_checks.color("background", background))

    def draw_pixel(self, points: ArrayLike, colors: ColorLike) -> None:
        """The pixels that (2,) or (N, 2) points lie in."""
        self._draw(points, (), colors, _core.Fill.solid)

    def draw_line(self, points: ArrayLike, colors: ColorLike) -> None:
        """Lines of one pixel between (2, 2) or (N, 2, 2) ends, both included."""
        self._draw(points, (2,), colors, _core.Fill.solid)

    def draw_triangle(
        self,
        points: ArrayLike,
        colors: ColorLike,
        fill: Literal["solid", "wireframe", "points"] = "solid",
    ) -> None:
        """Triangles of (3, 2) or (N, 3, 2) corners, in either winding."""
        self._draw(points, (3,), colors, _checks.member("fill", fill, _core.Fill))

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """(H, W, 4) RGBA, as drawn so far."""
        with self._lock:
            return np.asarray(self._native.pixels())

    def save(self, path: PathLike) -> None:
        """Writes an image file; the extension decides the format."""
        save_image(self.pixels, path)

    def _repr_png_(self) -> bytes:
        return encode_array(self.pixels, "png")

    def _draw(self, points: object, corners: tuple[int, ...], colors: object, fill: Native) -> None:
        places = _checks.numbers("points", points, (*corners, 2), (-1, *corners, 2))
        if isinstance(colors, str):
            colors = _checks.color("colors", colors)
        elif isinstance(colors, list | tuple) and any(isinstance(each, str) for each in colors):
            colors = [_checks.color("colors", each) for each in colors]
        shapes = [(*[-1] * axes, channels) for axes in range(places.ndim) for channels in (3, 4)]
        rgba = _checks.unit_colors("colors", _checks.numbers("colors", colors, *shapes))
        vertices = np.empty((*places.shape[:-1], 6), np.float32)
        vertices[..., :2] = places
        try:
            vertices[..., 2:] = rgba
        except ValueError:
            raise Error(
                f"colors of shape {rgba.shape} do not suit points of {places.shape}"
            ) from None
        with self._lock:
            self._native.draw(vertices.reshape(-1, *(corners or (1,)), 6), fill)
