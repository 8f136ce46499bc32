"""Cameras, each with the size of its picture."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from . import _checks, _core
from ._checks import Array, Native
from ._core import Error
from ._pickling import build, fields_of

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._scene import Scene


def _rotation(value: object) -> Array:
    array = _checks.finite("R", value, (3, 3), (3,), (3, 1), (1, 3))
    if array.shape == (3, 3):
        return array
    angle = np.linalg.norm(array)
    cross = np.cross(np.eye(3), array.ravel() / (angle or 1))
    return np.asarray(np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross)


def _planes(near: float | None, far: float | None, orthographic: bool) -> dict[str, Native]:
    if near is not None:
        near = (
            float(_checks.finite("near", near, ()))
            if orthographic
            else _checks.positive("near", near)
        )
    if far is not None:
        far = _checks.number("far", far)
        if far <= (near or 0):
            raise Error("far must be beyond near")
    return {"near": near, "far": far}


class Camera:
    """A lens, a pose and the size of the picture. Make one with a class method; it never changes.

    `near` and `far` only cut the scene off, and are fitted to it unless they are given.
    """

    __slots__ = ("_shot",)
    _shot: Native

    def __init__(self) -> None:
        raise TypeError("use Camera.from_opencv, from_opengl, look_at, orthographic or fit")

    @classmethod
    def _of(cls, native: Native, width: int, height: int, /, **changes: object) -> Camera:
        self = object.__new__(cls)
        camera = build(_core.Camera, fields_of(native) | changes)
        self._shot = build(_core.Shot, {"camera": camera, "width": width, "height": height})
        return self

    @classmethod
    def from_opencv(
        cls,
        K: ArrayLike,  # noqa: N803
        R: ArrayLike,  # noqa: N803
        t: ArrayLike,
        width: int,
        height: int,
        *,
        near: float | None = None,
        far: float | None = None,
    ) -> Camera:
        """A world point p appears at K @ (R @ p + t), with pixel centres at whole numbers.

        K may have skew. R is a rotation matrix, or a rotation vector as cv2.solvePnP gives it.
        """
        size = _checks.size(width, height)
        native = _core.camera_from_opencv(
            _checks.finite("K", K, (3, 3)).tolist(),
            _rotation(R).tolist(),
            _checks.vector("t", t),
            *size,
        )
        return cls._of(native, *size, **_planes(near, far, False))

    @classmethod
    def from_opengl(cls, projection: ArrayLike, view: ArrayLike, width: int, height: int) -> Camera:
        """A world point p has the clip coordinates projection @ view @ p.

        The projection is perspective or orthographic, centred or not, and sets near and far.
        """
        size = _checks.size(width, height)
        matrices = _checks.finite("projection", projection, (4, 4)), _checks.pose("view", view)
        return cls._of(_core.camera_from_opengl(*(m.tolist() for m in matrices), *size), *size)

    @classmethod
    def look_at(
        cls,
        eye: ArrayLike,
        target: ArrayLike = (0, 0, 0),
        up: ArrayLike = (0, 1, 0),
        *,
        width: int = 512,
        height: int = 512,
        fov: float = 30,
        near: float | None = None,
        far: float | None = None,
    ) -> Camera:
        """A perspective camera whose vertical field of view is `fov` degrees."""
        return cls._of(
            _core.Camera(),
            *_checks.size(width, height),
            **_planes(near, far, False),
            vertical_fov_degrees=_checks.number("fov", fov, 0.001, 179.9),
        ).looking_at(eye, target, up)

    @classmethod
    def orthographic(
        cls,
        eye: ArrayLike,
        target: ArrayLike = (0, 0, 0),
        up: ArrayLike = (0, 1, 0),
        *,
        view_height: float,
        width: int = 512,
        height: int = 512,
        near: float | None = None,
        far: float | None = None,
    ) -> Camera:
        """A parallel projection that shows `view_height` scene units from top to bottom."""
        return cls._of(
            _core.Camera(),
            *_checks.size(width, height),
            **_planes(near, far, True),
            orthographic_height=_checks.positive("view_height", view_height),
        ).looking_at(eye, target, up)

    @classmethod
    def fit(
        cls,
        scene: Scene,
        width: int = 512,
        height: int = 512,
        *,
        view: str | None = None,
        azimuth: float | None = None,
        elevation: float | None = None,
        eye: ArrayLike | None = None,
        target: ArrayLike | None = None,
        up: ArrayLike | None = None,
        fov: float | None = None,
        zoom: float = 1,
        orthographic: bool = False,
    ) -> Camera:
        """Frames the scene as the command does; what is not given is chosen to suit it.

        `view` is front, back, left, right, top, bottom or iso. Angles are in degrees.
        """
        width, height = _checks.size(width, height)
        framing = build(
            _core.Framing,
            {
                "eye": None if eye is None else _checks.vector("eye", eye),
                "target": None if target is None else _checks.vector("target", target),
                "up": None if up is None else _checks.vector("up", up),
                "azimuth_degrees": None if azimuth is None else _checks.number("azimuth", azimuth),
                "elevation_degrees": None
                if elevation is None
                else _checks.number("elevation", elevation, -90, 90),
                "vertical_fov_degrees": None
                if fov is None
                else _checks.number("fov", fov, 0.001, 179.9),
                "zoom": _checks.positive("zoom", zoom),
                "orthographic": bool(orthographic),
            },
        )
        if view is not None:
            framing = _core.named_view(view, framing)
        return cls._of(_core.frame_scene(scene._native, width / height, framing), width, height)

    def looking_at(
        self, eye: ArrayLike, target: ArrayLike = (0, 0, 0), up: ArrayLike = (0, 1, 0)
    ) -> Camera:
        """The same lens in another place."""
        points = (
            _checks.vector("eye", eye),
            _checks.vector("target", target),
            _checks.vector("up", up),
        )
        return self._of(
            self._shot.camera, self.width, self.height, camera_to_world=_core.look_at(*points)
        )

    def resized(self, width: int, height: int) -> Camera:
        """With another size of picture. A calibrated camera stretches its view to fit."""
        return self._of(self._shot.camera, *_checks.size(width, height))

    @property
    def width(self) -> int:
        return int(self._shot.width)

    @property
    def height(self) -> int:
        return int(self._shot.height)

    @property
    def is_orthographic(self) -> bool:
        """If so, K maps (x, y, 1) to pixels, with no division by z."""
        return self._shot.camera.orthographic_height is not None

    @property
    def K(self) -> Array:  # noqa: N802
        """The intrinsic matrix in OpenCV's convention, however the camera was made."""
        k = _core.intrinsics_of(self._shot.camera, self.width, self.height)
        return np.array([[k.fx, k.skew, k.cx], [0, k.fy, k.cy], [0, 0, 1]])

    @property
    def world_to_camera(self) -> Array:
        """[R | t] as a 4x4 matrix, with OpenCV's axes: x to the right, y down and z ahead."""
        return np.array(_core.world_to_camera(self._shot.camera, _core.CameraAxes.opencv))

    @property
    def R(self) -> Array:  # noqa: N802
        """The rotation of `world_to_camera`."""
        return self.world_to_camera[:3, :3]

    @property
    def t(self) -> Array:
        """The translation of `world_to_camera`."""
        return self.world_to_camera[:3, 3]

    @property
    def opengl_pose(self) -> Array:
        """Camera to world, with OpenGL's axes: x to the right, y up and z backwards."""
        return np.array(self._shot.camera.camera_to_world)

    def __repr__(self) -> str:
        return f"<rastrum.Camera {self.width}x{self.height} at {self.opengl_pose[:3, 3].tolist()}>"
