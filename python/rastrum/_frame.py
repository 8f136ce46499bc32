"""What `render` returns, and image files."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import numpy as np

from . import _checks, _core
from ._checks import Array, PathLike
from ._core import Error

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


class Frame:
    """The outputs that were asked for, as attributes and as `frame[name]`. Row 0 is on top.

    All but the colour describe the one surface at the pixel's centre, and are 0 where there is
    none. The arrays are the caller's to keep and to change.

    Attributes:
        color: (H, W, 4) sRGB with straight alpha.
        depth: (H, W) along the camera's axis, in scene units.
        normal: (H, W, 3) on the side that the camera sees. By default in the camera's frame, with
            OpenCV's axes for `Camera.from_opencv` and OpenGL's for the others.
        instance: (H, W), as `Scene.add` returned it.
        face: (H, W), the row of the mesh's faces; -1 for the background.
        barycentric: (H, W, 3), the weights of that face's vertices.
        uv: (H, W, 2).
        position: (H, W, 3), by default in the world.
    """

    color: NDArray[np.uint8]
    depth: NDArray[np.float32]
    normal: NDArray[np.float32]
    instance: NDArray[np.int32]
    face: NDArray[np.int32]
    barycentric: NDArray[np.float32]
    uv: NDArray[np.float32]
    position: NDArray[np.float32]

    def __init__(self, arrays: dict[str, Array]) -> None:
        self.__dict__ = arrays

    def __getitem__(self, name: str) -> Array:
        return np.asarray(vars(self)[name])

    def __getattr__(self, name: str) -> Array:
        raise AttributeError(f"the frame has no {name!r}; its outputs are {tuple(vars(self))}")

    def save(self, path: PathLike, output: str = "color", *, depth_scale: float = 0.001) -> None:
        """Writes one output, as the command does; the extension decides the format.

        A depth PNG holds depth / depth_scale in 16 bits. A value that does not fit is an error.
        """
        array = self[output] if output in vars(self) else self.__getattr__(output)
        if output == "color":
            save_image(array, path)
        else:
            _core.write_file(path, encode_array(array, _format_of(path), output, depth_scale))

    def _repr_png_(self) -> bytes:
        """For Jupyter: the colour, or else the first output stretched to fill the greys."""
        if "color" in vars(self):
            return encode_array(self.color, "png")
        values = np.nan_to_num(
            np.atleast_3d(next(iter(vars(self).values())))[..., :3].astype(float)
        )
        values = (values - values.min()) / (np.ptp(values) or 1)
        if values.shape[2] == 2:
            values = np.pad(values, ((0, 0), (0, 0), (0, 1)))
        return encode_array(_checks.rgba8("the frame", values), "png")

    def __repr__(self) -> str:
        height, width = next(iter(vars(self).values())).shape[:2]
        return f"<rastrum.Frame {width}x{height} with {', '.join(vars(self))}>"


def _format_of(path: PathLike) -> str:
    return os.fspath(path).rpartition(".")[2].lower()


def encode_array(array: Array, format: str, output: str = "", depth_scale: float = 1) -> bytes:
    coding = _core.PngCoding.__members__.get(output, _core.PngCoding.unsigned)
    values = np.ascontiguousarray(np.atleast_3d(array))
    return bytes(
        _core.encode_array(values, format, coding, _checks.positive("depth_scale", depth_scale))
    )


def save_image(image: ArrayLike, path: PathLike) -> None:
    """Writes grey, RGB or RGBA colours as PNG, JPEG, WebP, EXR or NPY, whole or not at all."""
    pixels, format = _checks.rgba8("image", image), _format_of(path)
    try:
        data = (
            encode_array(pixels, format) if format == "npy" else _core.encode_image(pixels, format)
        )
    except Error as error:
        raise Error(f"{os.fspath(path)}: {error}") from None
    _core.write_file(path, data)


def load_image(path: PathLike) -> NDArray[np.uint8]:
    """Reads an image file as (H, W, 4) RGBA."""
    return np.asarray(_core.load_image(path))
