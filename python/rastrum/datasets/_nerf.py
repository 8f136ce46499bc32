"""NeRF's transforms.json. Poses have OpenGL's axes, and pixel centres lie at +0.5."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable
from concurrent.futures import Executor
from pathlib import Path
from typing import Unpack

import numpy as np

from .. import _checks
from .._camera import Camera
from .._checks import PathLike
from .._core import Error
from .._frame import encode_array
from .._options import RenderOptions
from .._render import render
from .._scene import Scene
from . import _job
from ._job import Json, Progress, Result, View

_DISTORTION = ("k1", "k2", "k3", "k4", "p1", "p2")


def write_nerf(
    scene: Scene,
    cameras: Iterable[Camera],
    folder: PathLike,
    *,
    split: str | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Unpack[RenderOptions],
) -> None:
    """Writes transforms.json and images/, as nerfstudio and Instant NGP read them.

    With a `split` of train, val or test, it writes transforms_SPLIT.json and SPLIT/, as in NeRF's
    synthetic scenes; their cameras must share one centred lens. The rest is as in `write_bop`.
    """
    views = _job.plan_views(scene, cameras, None)
    lenses = [_lens(view.camera) for view in views]
    shared = lenses[0] if lenses and all(lens == lenses[0] for lens in lenses) else {}
    if split is not None:
        _checks.choice("split", split, ("train", "val", "test"))
        if views and "camera_angle_x" not in shared:
            raise Error(
                "with a split, cameras must share one K with fx = fy, centred at (size - 1) / 2"
            )
    images, table = split or "images", f"transforms_{split}.json" if split else "transforms.json"
    maker = functools.partial(_make_view, images)
    files = _job.run(
        f"nerf-{images}",
        Path(folder),
        (images, table),
        maker,
        scene,
        views,
        options,
        executor,
        progress,
    )
    frames = [
        {
            "file_path": "./" + file.removesuffix(".png") if split else file,
            "transform_matrix": view.camera.opengl_pose.tolist(),
        }
        | ({} if shared else lens)
        for view, lens, file in zip(views, lenses, files, strict=True)
    ]
    _job.write_json(Path(folder) / table, {"camera_model": "OPENCV", **shared, "frames": frames})


def read_nerf_cameras(
    path: PathLike, *, size: tuple[int, int] | None = None, ignore_distortion: bool = False
) -> list[Camera]:
    """The camera of each frame, from a transforms file or the folder of transforms.json.

    The cameras are as `Camera.from_opencv` makes them. If the file states no size, it is `size`,
    as (width, height), or else that of the first image. Lens distortion is an error unless ignored.
    """
    file = Path(path) / "transforms.json" if Path(path).is_dir() else Path(path)
    table = _job.read_json(file)
    try:
        frames = [table | frame for frame in table["frames"]]
        if size is None and not all("w" in frame and "h" in frame for frame in frames):
            names = (str(frame.get("file_path")).replace("\\", "/") for frame in frames)
            size = _job.image_size(
                (file.parent / (n + end) for n in names for end in ("", ".png")), file
            )
        return [_camera(frame, size or (0, 0), ignore_distortion) for frame in frames]
    except (KeyError, TypeError, ZeroDivisionError) as error:
        raise Error(f"{file}: not a valid transforms file: {error!r}") from None
    except ValueError as error:
        raise Error(f"{file}: {str(error).removeprefix(f'{file}: ')}") from None


def _make_view(images: str, scene: Scene, view: View, options: RenderOptions) -> Result:
    file = f"{images}/{view.number:06d}.png"
    return Result({file: encode_array(render(scene, view.camera, **options).color, "png")}, file)


def _lens(camera: Camera) -> dict[str, float]:
    (fx, skew, cx), (_, fy, cy), _ = camera.K.tolist()
    if skew != 0:
        raise Error("cameras must have no skew, which transforms.json cannot hold")
    width, height = camera.width, camera.height
    lens = {"w": width, "h": height, "fl_x": fx, "fl_y": fy, "cx": cx + 0.5, "cy": cy + 0.5}
    # Readers that know only this angle would get any other lens wrong.
    if np.allclose([fy, cx + 0.5, cy + 0.5], [fx, width / 2, height / 2], rtol=1e-9, atol=0):
        lens["camera_angle_x"] = 2 * math.atan(width / 2 / fx)
    return lens


def _camera(frame: Json, size: tuple[int, int], ignore_distortion: bool) -> Camera:
    is_pinhole = frame.get("camera_model", "OPENCV") in ("OPENCV", "PINHOLE", "SIMPLE_PINHOLE")
    if not ignore_distortion and (
        not is_pinhole or any(map(frame.get, (*_DISTORTION, "is_fisheye")))
    ):
        raise Error("the lens has distortion; ignore_distortion=True reads it as a pinhole")
    width, height = frame.get("w", size[0]), frame.get("h", size[1])

    def focal_length(axis: str, side: float) -> float:
        angle = frame.get(f"camera_angle_{axis}")
        return float(frame.get(f"fl_{axis}") or (side / 2 / math.tan(angle / 2) if angle else 0))

    fx, fy = focal_length("x", width), focal_length("y", height)
    if not fx and not fy:
        raise Error("there is neither fl_x nor camera_angle_x")
    cx, cy = frame.get("cx", width / 2) - 0.5, frame.get("cy", height / 2) - 0.5
    pose = _checks.pose("transform_matrix", frame["transform_matrix"]) * (1, -1, -1, 1)
    # Some exporters leave the camera object's scale in its axes.
    pose[:3, :3] /= np.linalg.norm(pose[:3, :3], axis=0)
    to_camera = np.linalg.inv(pose)
    intrinsics = np.array([[fx or fy, 0, cx], [0, fy or fx, cy], [0, 0, 1]])
    return Camera.from_opencv(intrinsics, to_camera[:3, :3], to_camera[:3, 3], width, height)
