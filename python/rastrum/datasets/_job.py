"""Runs a dataset's views on any executor, and picks up where a killed run stopped.

Workers only compute: they return each view's files as bytes, and the caller writes them. So they
need no shared disk, and a worker that dies or runs twice leaves nothing behind.
"""

from __future__ import annotations

import functools
import hashlib
import io
import json
import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .. import _checks, _core
from .._camera import Camera
from .._checks import Array, PathLike
from .._core import Error
from .._light import Environment
from .._material import Material, Texture
from .._mesh import Mesh
from .._options import RenderOptions, Settings
from .._scene import Scene

Json: TypeAlias = Any
Progress: TypeAlias = Callable[[int, int], object]

_TASKS_IN_FLIGHT = 128


class View(NamedTuple):
    number: int
    camera: Camera
    poses: dict[int, Array]


class Result(NamedTuple):
    files: dict[str, bytes]
    annotations: Json


Maker: TypeAlias = Callable[[Scene, View, RenderOptions], Result]


def plan_views(
    scene: Scene, cameras: Iterable[Camera], poses: Sequence[Mapping[int, Any]] | None
) -> list[View]:
    cameras = list(cameras)
    if not all(isinstance(camera, Camera) and not camera.is_orthographic for camera in cameras):
        raise Error("cameras must all be perspective Cameras")
    if poses is None:
        poses = [{}] * len(cameras)
    if len(poses) != len(cameras):
        raise Error(f"poses has {len(poses)} entries, but there are {len(cameras)} cameras")
    if unknown := {ident for moved in poses for ident in moved} - set(scene):
        raise Error(f"poses names {min(unknown)}, which is not an instance of the scene")
    return [
        View(i, camera, {int(k): _checks.pose(f"poses[{i}][{k}]", v) for k, v in poses[i].items()})
        for i, camera in enumerate(cameras)
    ]


def run(
    name: str,
    folder: Path,
    outputs: Sequence[str],
    maker: Maker,
    scene: Scene,
    views: list[View],
    options: RenderOptions,
    executor: Executor | None,
    progress: Progress | None,
) -> list[Json]:
    """Makes the views that `folder` lacks, and returns the annotations of all."""
    options = options.copy()
    lighting = options.get("lighting")
    if isinstance(lighting, str | os.PathLike) and lighting not in ("studio", "file"):
        options["lighting"] = Environment(lighting)
    Settings(("color",), False, dict(options))
    decisive = sorted(item for item in options.items() if item[0] not in ("threads", "isa"))
    journal = folder / f".{name}-progress"
    _claim(journal, [folder / output for output in outputs], _digest(maker, scene, views, decisive))

    def record_of(view: View) -> Path:
        return journal / f"{view.number:06d}.json"

    def is_done(view: View) -> bool:
        try:
            sizes = read_json(record_of(view))["sizes"]
            return all((folder / file).stat().st_size == size for file, size in sizes.items())
        except (FileNotFoundError, Error):
            return False

    missing = [view for view in views if not is_done(view)]
    done = len(views) - len(missing)
    for view, (files, notes) in _results((maker, scene, options), missing, executor):
        for file, data in files.items():
            (folder / file).parent.mkdir(exist_ok=True)
            _core.write_file(folder / file, data)
        sizes = {file: len(data) for file, data in files.items()}
        write_json(record_of(view), {"sizes": sizes, "annotations": notes})
        done += 1
        if progress is not None:
            progress(done, len(views))
    for place in (journal, *(folder / output for output in outputs)):
        for leftover in place.glob(".rastrum-*.tmp"):
            leftover.unlink()
    return [read_json(record_of(view))["annotations"] for view in views]


def _claim(journal: Path, outputs: list[Path], digest: str) -> None:
    marker = journal / "job.json"
    if marker.exists() and read_json(marker) == digest:
        return
    for output in outputs:
        if output.is_file() or (output.is_dir() and any(output.iterdir())):
            raise FileExistsError(f"{output} is from another job; remove it or use another folder")
    journal.mkdir(parents=True, exist_ok=True)
    for record in journal.glob("*.json"):
        record.unlink()
    write_json(marker, digest)


def _digest(*values: object) -> str:
    """The same for equal values, whichever process made them and whatever objects they share."""
    known: dict[int, str] = {}

    class Hasher(pickle.Pickler):
        def persistent_id(self, value: object) -> str | None:
            if isinstance(value, np.ndarray):
                return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
            if not isinstance(value, Mesh | Material | Texture):
                return None
            if id(value) not in known:
                known[id(value)] = digest_of(sorted(value.__getstate__().items()))
            return known[id(value)]

    def digest_of(value: object) -> str:
        stream = io.BytesIO()
        hasher = Hasher(stream, 5)
        hasher.fast = True
        hasher.dump(value)
        return hashlib.sha256(stream.getvalue()).hexdigest()

    return digest_of((_core.version, values))


def _results(
    job: tuple[Maker, Scene, RenderOptions], views: list[View], executor: Executor | None
) -> Iterator[tuple[View, Result]]:
    if executor is None:
        yield from _make(*job, views)
        return
    # Each task carries the scene, so a larger one takes more views to pay for it.
    packed = pickle.dumps(job)
    size = min(4 + len(packed) // 2**19, 64)
    limit = max(4, min(_TASKS_IN_FLIGHT, 2**31 // len(packed)))
    waiting = [views[first : first + size] for first in range(0, len(views), size)][::-1]
    running: set[Future[list[tuple[View, Result]]]] = set()
    try:
        while waiting or running:
            while waiting and len(running) < limit:
                running.add(executor.submit(_make_packed, packed, waiting.pop()))
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            for future in finished:
                yield from future.result()
    finally:
        for future in running:
            future.cancel()


def _make(
    maker: Maker, scene: Scene, options: RenderOptions, views: list[View]
) -> Iterator[tuple[View, Result]]:
    posed = scene.copy()
    for view in views:
        for ident, pose in view.poses.items():
            posed.set_pose(ident, pose)
        yield view, maker(posed, view, options)
        for ident in view.poses:
            posed.set_pose(ident, scene[ident].pose)


@functools.lru_cache(maxsize=1)
def _unpack(packed: bytes) -> tuple[Maker, Scene, RenderOptions]:
    maker, scene, options = pickle.loads(packed)
    return maker, scene, options


def _make_packed(packed: bytes, views: list[View]) -> list[tuple[View, Result]]:
    return list(_make(*_unpack(packed), views))


def read_json(path: PathLike) -> Json:
    try:
        return json.loads(Path(path).read_bytes())
    except ValueError as error:
        raise Error(f"{path}: not JSON: {error}") from None


def write_json(path: Path, value: Json) -> None:
    _core.write_file(path, (json.dumps(value, indent=1, allow_nan=False) + "\n").encode())


def image_size(candidates: Iterable[Path], source: Path) -> tuple[int, int]:
    for file in candidates:
        if file.is_file():
            height, width, _ = _core.load_image(file).shape
            return width, height
    raise Error(f"{source}: found no image to take the size from; give size=(width, height)")
