"""From a scene and cameras to frames."""

from __future__ import annotations

import functools
import time
from collections.abc import Iterable
from typing import Unpack, overload

import numpy as np

from . import _core
from ._camera import Camera
from ._checks import Array, Native
from ._core import Error
from ._frame import Frame
from ._mesh import OUTPUTS
from ._options import RenderOptions, Settings
from ._scene import Scene

# Python hears of Ctrl-C only between calls, so a batch is drawn in parts of about this length.
_SECONDS_PER_PART = 0.05


@overload
def render(
    scene: Scene,
    camera: Camera | None = None,
    outputs: Iterable[str] = ("color",),
    **options: Unpack[RenderOptions],
) -> Frame: ...
@overload
def render(
    scene: Scene,
    camera: Iterable[Camera],
    outputs: Iterable[str] = ("color",),
    **options: Unpack[RenderOptions],
) -> list[Frame]: ...
def render(
    scene: Scene,
    camera: Camera | Iterable[Camera] | None = None,
    outputs: Iterable[str] = ("color",),
    **options: Unpack[RenderOptions],
) -> Frame | list[Frame]:
    """Draws a scene from one camera, or from each of many.

    Args:
        scene: what to draw.
        camera: a Camera gives a Frame, and several give a list. None is `Camera.fit(scene)`.
        outputs: any of color, depth, normal, instance, face, barycentric, uv and position, and the
            names of meshes' attributes. What is left out costs nothing.
        options: see RenderOptions.
    """
    if not isinstance(scene, Scene):
        raise TypeError(f"scene must be a Scene, not {type(scene).__name__}")
    names = (outputs,) if isinstance(outputs, str) else tuple(outputs)
    if not names:
        raise Error("outputs must name at least one output")
    if all(isinstance(value, str | int | float) for value in options.values()) and (
        options.get("lighting", "file") in ("studio", "file")
    ):
        settings = _kept_settings(names, scene._has_added_light, tuple(options.items()))
    else:
        settings = Settings(names, scene._has_added_light, dict(options))
    attributes = [_attribute(scene, name) for name in settings.attributes]
    snapshot = _core.snapshot(scene._native)

    def draw(shots: list[Native]) -> list[Frame]:
        results = snapshot.render(
            shots,
            settings.outputs,
            settings.options,
            settings.threads,
            settings.attributes,
            [arrays for arrays, _ in attributes],
        )
        for index, (_, is_scalar) in enumerate(attributes):
            for result in results if is_scalar else ():
                result[settings.attributes[index]] = result[settings.attributes[index]][..., 0]
        return [Frame(result) for result in results]

    if camera is None or isinstance(camera, Camera):
        return draw([(camera or Camera.fit(scene))._shot])[0]

    cameras = list(camera) if isinstance(camera, Iterable) else [camera]
    if not all(isinstance(each, Camera) for each in cameras):
        raise TypeError("camera must be a Camera, or several of them")
    frames: list[Frame] = []
    step = part = settings.threads or _core.thread_count()
    while len(frames) < len(cameras):
        start = time.perf_counter()
        frames += draw([each._shot for each in cameras[len(frames) : len(frames) + part]])
        is_quick = time.perf_counter() - start < _SECONDS_PER_PART
        part = min(2 * part, 32 * step) if is_quick else max(part // 2, step)
    return frames


@functools.lru_cache(maxsize=64)
def _kept_settings(
    outputs: tuple[str, ...], has_lights: bool, options: tuple[tuple[str, object], ...]
) -> Settings:
    return Settings(outputs, has_lights, dict(options))


def _attribute(scene: Scene, name: str) -> tuple[list[Array], bool]:
    """One (N, C) array for each instance, and whether the attribute has no channel axis."""
    found = [instance and instance.mesh._attributes.get(name) for instance in scene._instances]
    shapes = {array.shape[1:] for array in found if isinstance(array, np.ndarray)}
    if not shapes:
        raise Error(
            f"outputs holds {name!r}, which is no mesh's attribute, nor one of {', '.join(OUTPUTS)}"
        )
    if len(shapes) > 1:
        raise Error(f"outputs holds {name!r}, whose number of channels differs between meshes")
    shape = shapes.pop()
    missing = np.empty((0, *(shape or (1,))), np.float32)
    columns = missing.shape[1]
    return [
        a.reshape(-1, columns) if isinstance(a, np.ndarray) else missing for a in found
    ], not shape
