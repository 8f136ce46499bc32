"""Geometry from arrays."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from . import _checks, _core
from ._checks import Array, Native
from ._core import Error
from ._material import Material

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

OUTPUTS = ("color", "depth", "normal", "instance", "face", "barycentric", "uv", "position")

_TOPOLOGY_OF_CORNERS = {1: 0, 2: 1, 3: 4}
_PARTS = ("topology", "indices", "vertices", "normals", "colors", "uv", "uv1", "tangents")


def _rows(name: str, value: object, count: int, columns: int) -> Array:
    if value is None:
        return np.empty((0, columns), np.float32)
    return np.ascontiguousarray(_checks.numbers(name, value, (count, columns)), np.float32)


def _indices(faces: object, count: int) -> Array:
    array = _checks.numbers("faces", faces, (-1, 3), (-1, 2))
    if array.dtype.kind == "f" and (array != np.floor(array)).any():
        raise Error("faces must hold whole numbers")
    for index in (array.min().item(), array.max().item()) if array.size else ():
        if not 0 <= index < count:
            raise Error(f"faces holds the index {index}, but there are {count} vertices")
    return np.ascontiguousarray(array, np.uint32)


def _localized(vertices: Array) -> tuple[Array, Array | None]:
    """Single precision cannot hold map coordinates, so those get an origin of their own."""
    origin = None
    if vertices.dtype != np.float32 and len(vertices):
        sample = vertices[:: len(vertices) // 256 + 1].astype(np.float64)
        if np.isfinite(sample).all() and abs(sample[0]).max() > 64 * np.ptp(sample, axis=0).max():
            origin = sample[0]
            vertices = vertices - origin
    return np.ascontiguousarray(vertices, np.float32), origin


class Mesh:
    """Triangles, lines or points. The arrays are copied, and the mesh never changes.

    Args:
        vertices: (N, 3).
        faces: (M, 3) for triangles, (M, 2) for lines, or None for points.
        normals: (N, 3). Without them, each face is flat.
        colors: (N, 3) or (N, 4) in sRGB, as floats from 0 to 1 or integers from 0 to 255.
        uv: (N, 2), where (0, 0) is a texture's top left corner.
        attributes: (N,) or (N, C) arrays, each of which `render` can output under its name.
        material: what instances get unless `Scene.add` is given another.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        uv: ArrayLike | None = None,
        attributes: Mapping[str, ArrayLike] | None = None,
        material: Material | None = None,
    ) -> None:
        positions, self._origin = _localized(_checks.numbers("vertices", vertices, (-1, 3)))
        count = len(positions)
        self.material = material
        self._attributes: dict[str, Array] = {}
        for name, values in (attributes or {}).items():
            array = _checks.numbers(f"attributes[{name!r}]", values, (count,), (count, -1))
            if name in OUTPUTS or 0 in array.shape[1:]:
                raise Error(f"attributes[{name!r}] needs a channel, and a name that no output has")
            self._attributes[name] = np.array(array, np.float32, order="C")
        if colors is not None:
            colors = _checks.unit_colors(
                "colors", _checks.numbers("colors", colors, (count, 3), (count, 4))
            )
            _core.decode_colors(colors)

        indices = np.empty((0, 1), np.uint32) if faces is None else _indices(faces, count)
        arrays = [
            positions,
            _rows("normals", normals, count, 3),
            _rows("colors", colors, count, 4),
            _rows("uv", uv, count, 2),
            _rows("uv1", None, 0, 2),
            _rows("tangents", None, 0, 4),
        ]
        if faces is not None and not indices.size:
            # To the core, no indices would mean 0, 1, 2... One index makes no primitive.
            topology, indices = 4, np.zeros(min(count, 1), np.uint32)
        else:
            topology = _TOPOLOGY_OF_CORNERS[indices.shape[1]]
        self._native = _core.make_mesh(topology, indices.ravel(), *arrays)

    @classmethod
    def from_trimesh(cls, mesh: Native, *, smooth: bool = False) -> Mesh:
        """From a Trimesh or PointCloud, with its colours or material. Faces keep their order.

        `smooth` uses its vertex normals. Its uv is turned over, since trimesh has v = 0 below.
        """
        visual = mesh.visual
        faces: Native = getattr(mesh, "faces", None)
        arrays = {"vertices": mesh.vertices, "normals": mesh.vertex_normals if smooth else None}
        material = None
        if visual.kind == "face":
            arrays = {k: None if v is None else v[faces.ravel()] for k, v in arrays.items()}
            arrays["colors"] = np.repeat(visual.face_colors, 3, axis=0)
            faces = np.arange(faces.size).reshape(-1, 3)
        elif visual.kind == "texture":
            material = Material._from_trimesh(visual.material)
            if visual.uv is not None:
                arrays["uv"] = visual.uv * (1, -1) + (0, 1)
        elif visual.kind == "vertex" and len(visual.vertex_colors):
            arrays["colors"] = visual.vertex_colors
        return cls(faces=faces, material=material, **arrays)

    def with_vertices(self, vertices: ArrayLike, normals: ArrayLike | None = None) -> Mesh:
        """The same mesh in another shape. Its old normals no longer hold, and are dropped."""
        parts = dict(zip(_PARTS, self._native.parts(), strict=True))
        count = len(parts["vertices"])
        parts["vertices"], origin = _localized(_checks.numbers("vertices", vertices, (count, 3)))
        parts["normals"] = _rows("normals", normals, count, 3)
        parts["tangents"] = parts["tangents"][:0]
        mesh = self._of(_core.make_mesh(*parts.values()))
        mesh._origin, mesh._attributes, mesh.material = origin, self._attributes, self.material
        return mesh

    @property
    def vertices(self) -> Array:
        """(N, 3), read-only."""
        local: Array = self._native.parts()[_PARTS.index("vertices")]
        return local if self._origin is None else _checks.frozen(local + self._origin)

    @property
    def faces(self) -> Array:
        """(M, 3), or (M, 2) for lines and (M, 1) for points. `Frame.face` indexes its rows."""
        return np.asarray(self._native.faces())

    @classmethod
    def _of(cls, native: Native) -> Mesh:
        self = object.__new__(cls)
        self._native, self._origin, self._attributes, self.material = native, None, {}, None
        return self

    def __getstate__(self) -> dict[str, Native]:
        return vars(self) | {"_native": self._native.parts()}

    def __setstate__(self, state: dict[str, Native]) -> None:
        vars(self).update(state, _native=_core.make_mesh(*state["_native"]))

    def __repr__(self) -> str:
        return f"<rastrum.Mesh of {len(self.vertices)} vertices>"
