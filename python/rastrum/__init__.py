"""Colour, depth, normals and ids from calibrated cameras, on the CPU.

>>> scene = rastrum.Scene()
>>> ident = scene.add(rastrum.Mesh(vertices, faces))
>>> camera = rastrum.Camera.from_opencv(K, R, t, width, height)
>>> frame = rastrum.render(scene, camera, outputs=("color", "depth", "instance"))

`rastrum.datasets` writes BOP and NeRF datasets.
"""

from importlib import import_module
from types import ModuleType

from ._batch import BatchResult, render_batch
from ._camera import Camera
from ._canvas import Canvas, barycentric
from ._core import Error
from ._core import version as __version__
from ._explain import Explanation, explain, report
from ._frame import Frame, load_image, save_image
from ._light import Environment, Light
from ._material import Material, Texture
from ._mesh import Mesh
from ._options import RenderOptions
from ._render import render
from ._scene import Scene, load
from ._views import sample_hemisphere, sample_sphere

__all__ = [
    "BatchResult",
    "Camera",
    "Canvas",
    "Environment",
    "Error",
    "Explanation",
    "Frame",
    "Light",
    "Material",
    "Mesh",
    "RenderOptions",
    "Scene",
    "Texture",
    "__version__",
    "barycentric",
    "explain",
    "load",
    "load_image",
    "render",
    "render_batch",
    "report",
    "sample_hemisphere",
    "sample_sphere",
    "save_image",
]


def __getattr__(name: str) -> ModuleType:
    if name == "datasets":
        return import_module(".datasets", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
