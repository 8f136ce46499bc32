"""Looking into the pipeline."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Unpack

from . import _checks, _core
from ._camera import Camera
from ._checks import Native
from ._options import RenderOptions, Settings
from ._scene import Scene


class Record(dict[str, Native]):
    """A JSON object, whose keys are attributes too."""

    def __getattr__(self, name: str) -> Native:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


class Explanation(Record):
    """What `rastrum explain --pixel X,Y --json` gives. It prints as the command's text does."""

    def __init__(self, text: str, as_json: str) -> None:
        super().__init__(json.loads(as_json, object_hook=Record))
        self._text = text

    def __str__(self) -> str:
        return self._text


def explain(
    scene: Scene, camera: Camera | None, pixel: Sequence[int], **options: Unpack[RenderOptions]
) -> Explanation:
    """Tells why a pixel of `render(scene, camera, **options)` has its colour.

    `pixel` is (x, y) from the top left. The result has `color` and `fragments`, each with its
    `outcome`, `barycentric` and more. A fragment's `object` is its instance id less 1.
    """
    x, y = (
        _checks.integer("pixel", value, 0, 1 << 30)
        for value in _checks.numbers("pixel", pixel, (2,))
    )
    return Explanation(*_core.explain_pixel(*_frame(scene, camera, options), x, y))


def report(
    scene: Scene,
    camera: Camera | None = None,
    title: str = "Frame",
    **options: Unpack[RenderOptions],
) -> str:
    """One HTML page that walks the frame through the pipeline's stages."""
    return str(_core.frame_report(*_frame(scene, camera, options), title))


def _frame(scene: Scene, camera: Camera | None, options: RenderOptions) -> tuple[Native, ...]:
    if not isinstance(scene, Scene) or not isinstance(camera, Camera | None):
        raise TypeError("expected a Scene, and then a Camera or None")
    settings = Settings(("color",), scene._has_added_light, dict(options))
    shot = (camera or Camera.fit(scene))._shot
    return _core.snapshot(scene._native), shot, settings.options, settings.threads
