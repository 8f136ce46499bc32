"""One scene of a BOP dataset. Its cameras are OpenCV's, and its lengths are millimetres."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import numpy as np

from .. import _checks
from .._camera import Camera
from .._checks import Array, PathLike
from .._core import Error
from .._frame import encode_array
from .._options import RenderOptions
from .._render import render
from .._scene import Instance, Scene
from . import _job
from ._job import Json, Progress, Result, View

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_TABLES = ("scene_camera.json", "scene_gt.json", "scene_gt_info.json")


def write_bop(
    scene: Scene,
    cameras: Iterable[Camera],
    folder: PathLike,
    *,
    mm_per_unit: float,
    depth_scale: float = 1.0,
    object_ids: Mapping[int, int] | None = None,
    poses: Sequence[Mapping[int, ArrayLike]] | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Unpack[RenderOptions],
) -> None:
    """Writes rgb, depth, mask, mask_visib and the three scene_*.json files into `folder`.

    Run again after an interruption, it makes only what is missing.

    Args:
        scene: what to draw.
        cameras: one for each image.
        folder: such as dataset/train/000000. Another job's files in it are an error.
        mm_per_unit: 1000 for a scene in metres, 1 for one in millimetres.
        depth_scale: millimetres for each step of the 16-bit depth. Overflow is an error.
        object_ids: the obj_id of each instance to annotate; the rest only occlude. By default all
            are annotated, and meshes are numbered from 1.
        poses: for each camera, the instances that stand elsewhere in that image.
        executor: where to render; here by default.
        progress: called with the number of views that are done, and of all.
        options: those of `render`. The background is black by default.
    """
    if object_ids is None:
        numbers = {
            mesh: n + 1 for n, mesh in enumerate(dict.fromkeys(scene[i].mesh for i in scene))
        }
        object_ids = {ident: numbers[scene[ident].mesh] for ident in scene}
    if unknown := set(object_ids) - set(scene):
        raise Error(f"object_ids names {min(unknown)}, which is not an instance of the scene")
    maker = functools.partial(
        _make_view,
        [
            (int(k), _checks.integer(f"object_ids[{k}]", v, 0))
            for k, v in sorted(object_ids.items())
        ],
        _checks.positive("mm_per_unit", mm_per_unit),
        _checks.positive("depth_scale", depth_scale),
    )
    options.setdefault("background", "black")
    outputs = ("rgb", "depth", "mask", "mask_visib", *_TABLES)
    views = _job.plan_views(scene, cameras, poses)
    records = _job.run(
        "bop", Path(folder), outputs, maker, scene, views, options, executor, progress
    )
    for column, table in enumerate(_TABLES):
        _job.write_json(
            Path(folder) / table, {str(i): row[column] for i, row in enumerate(records)}
        )


def read_bop_cameras(
    path: PathLike, *, mm_per_unit: float = 1, size: tuple[int, int] | None = None
) -> dict[int, Camera]:
    """The camera of each image id, from a scene's folder or its scene_camera.json.

    Images without a world pose get a camera at the origin. `size` is (width, height), and is by
    default that of the scene's images.
    """
    file = Path(path) / _TABLES[0] if Path(path).is_dir() else Path(path)
    entries = _job.read_json(file)
    unit = _checks.positive("mm_per_unit", mm_per_unit)
    images = (sorted(file.parent.glob(f"{kind}/*.[pj]*g")) for kind in ("rgb", "gray", "depth"))
    size = size or _job.image_size(itertools.chain.from_iterable(images), file)
    try:
        return {
            int(image): Camera.from_opencv(
                np.reshape(entry["cam_K"], (3, 3)),
                np.reshape(entry.get("cam_R_w2c", np.eye(3)), (3, 3)),
                np.divide(entry.get("cam_t_w2c", (0, 0, 0)), unit),
                *size,
            )
            for image, entry in entries.items()
        }
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise Error(f"{file}: not a valid scene_camera.json: {error!r}") from None


def _make_view(
    objects: list[tuple[int, int]],
    mm_per_unit: float,
    depth_scale: float,
    scene: Scene,
    view: View,
    options: RenderOptions,
) -> Result:
    camera, stem = view.camera, f"{view.number:06d}"
    frame = render(scene, camera, ("color", "depth", "instance"), **options)
    try:
        depth = encode_array(frame.depth * np.float32(mm_per_unit), "png", "depth", depth_scale)
    except Error as error:
        raise Error(f"image {view.number}: in millimetres, {error}; change depth_scale") from None
    files = {
        f"rgb/{stem}.png": encode_array(frame.color[..., :3], "png"),
        f"depth/{stem}.png": depth,
    }
    poses, infos = [], []
    for number, (ident, obj_id) in enumerate(objects):
        visible = frame.instance == ident
        alone = Scene()
        alone.add(scene[ident].mesh, scene[ident].pose, material=scene[ident].material)
        mask = visible | (render(alone, camera, "face", **options).face >= 0)
        for kind, pixels in ("mask", mask), ("mask_visib", visible):
            files[f"{kind}/{stem}_{number:06d}.png"] = encode_array(
                pixels.view(np.uint8) * np.uint8(255), "png"
            )
        poses.append({"obj_id": obj_id} | _pose(ident, scene[ident], camera, mm_per_unit))

        seen = _points(visible)
        whole = np.hstack([_points(mask), _points_outside(alone, camera, options)])
        infos.append(
            {
                "bbox_obj": _box(whole if seen.size else seen),
                "bbox_visib": _box(seen),
                "px_count_all": whole.shape[1],
                "px_count_valid": int(np.count_nonzero(frame.depth[mask])),
                "px_count_visib": seen.shape[1],
                "visib_fract": seen.shape[1] / max(whole.shape[1], 1),
            }
        )
    lens = {
        "cam_K": camera.K.ravel().tolist(),
        "cam_R_w2c": camera.R.ravel().tolist(),
        "cam_t_w2c": (camera.t * mm_per_unit).tolist(),
        "depth_scale": depth_scale,
    }
    return Result(files, [lens, poses, infos])


def _product(a: Array, b: Array) -> Array:
    """a @ b without BLAS, whose last bits differ between machines."""
    return np.asarray((a[:, :, None] * b).sum(axis=1))


def _pose(ident: int, instance: Instance, camera: Camera, mm_per_unit: float) -> Json:
    """A uniform scale belongs to the model, since BOP's poses are rigid."""
    axes = instance.pose[:3, :3]
    squares = _product(axes.T, axes)
    if np.linalg.det(axes) <= 0 or abs(squares / squares[0, 0] - np.eye(3)).max() > 1e-3:
        raise Error(f"the pose of instance {ident} mirrors or stretches it, which BOP cannot hold")
    to_camera = _product(camera.world_to_camera, instance.pose)
    return {
        "cam_R_m2c": (to_camera[:3, :3] / np.sqrt(squares[0, 0])).ravel().tolist(),
        "cam_t_m2c": (to_camera[:3, 3] * mm_per_unit).tolist(),
    }


def _points(mask: Array) -> Array:
    """The x and y of each pixel that is set, as two rows."""
    return np.array(np.divmod(np.flatnonzero(mask), mask.shape[1])[::-1])


def _points_outside(alone: Scene, camera: Camera, options: RenderOptions) -> Array:
    """The silhouette beyond the image. Like BOP's toolkit, this looks one image further out."""
    size = np.array([camera.width, camera.height])
    low, high = -size, 2 * size
    if (bounds := alone.bounds) is not None:
        corners = np.array([(*corner, 1) for corner in itertools.product(*bounds.T)]).T
        projected = _product(camera.K, _product(camera.world_to_camera[:3], corners))
        if projected[2].min() > 0:
            pixels = projected[:2] / projected[2]
            low, high = (
                np.clip(edge, low, high).astype(int)
                for edge in (pixels.min(1) - 3, pixels.max(1) + 4)
            )
    if (high <= low).any() or ((low >= 0).all() and (high <= size).all()):
        return np.empty((2, 0), int)
    shifted = camera.K
    shifted[:2, 2] -= low
    planes = {"near": camera._shot.camera.near, "far": camera._shot.camera.far}
    window = Camera.from_opencv(shifted, camera.R, camera.t, *(high - low), **planes)
    points = _points(render(alone, window, "face", **options).face >= 0) + low[:, None]
    return np.asarray(points[:, ((points < 0) | (points >= size[:, None])).any(axis=0)])


def _box(points: Array) -> list[int]:
    """As in BOP's toolkit, the size is the distance between the outermost pixels' centres."""
    if not points.size:
        return [-1, -1, -1, -1]
    return [*points.min(axis=1).tolist(), *np.ptp(points, axis=1).tolist()]
