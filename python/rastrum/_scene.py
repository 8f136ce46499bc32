"""Meshes placed in the world."""

from __future__ import annotations

import operator
import warnings
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from . import _checks, _core
from ._camera import Camera
from ._checks import Array, Native, PathLike
from ._core import Error
from ._light import Light
from ._material import Material, Texture
from ._mesh import Mesh
from ._pickling import fields_of

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_IDENTITY = _checks.frozen(np.eye(4))


class Instance(NamedTuple):
    """One placement of a mesh. `pose` takes its vertices into the world."""

    mesh: Mesh
    pose: Array
    material: Material | None
    name: str


class Scene:
    """Instances of meshes, and lights. `scene[ident]` is an Instance; iterating gives the ids.

    A change costs no work on the meshes that it leaves alone. Any number of threads may render a
    scene while one changes it; each picture shows it as it was when that call began.
    """

    def __init__(self) -> None:
        self._native = _core.Scene()
        self._instances: list[Instance | None] = []
        # The number of each material in the native scene, and how many instances use it.
        self._slots: dict[Material, tuple[int, int]] = {}
        self._free_slots: list[int] = []
        self._has_added_light = False

    def add(
        self,
        mesh: Mesh | object,
        pose: ArrayLike | None = None,
        *,
        material: Material | None = None,
        name: str = "",
    ) -> int:
        """Places a Mesh or a trimesh mesh, and returns its value in `Frame.instance`.

        `pose` is a 4x4 or 3x4 matrix from the mesh to the world. Instances of a Mesh share it.
        """
        if not isinstance(mesh, Mesh):
            if not hasattr(mesh, "visual"):
                raise TypeError(f"mesh must be a Mesh or a trimesh mesh, not {type(mesh).__name__}")
            mesh = Mesh.from_trimesh(mesh)
        matrix = _IDENTITY if pose is None else _checks.pose("pose", pose)
        self._put(len(self._instances) + 1, Instance(mesh, matrix, material or mesh.material, name))
        return len(self._instances)

    def remove(self, ident: int) -> None:
        """Takes an instance away. The others keep their ids."""
        self[ident]
        self._put(ident, None)

    def set_pose(self, ident: int, pose: ArrayLike) -> None:
        """Moves an instance."""
        self._put(ident, self[ident]._replace(pose=_checks.pose("pose", pose)))

    def set_vertices(
        self, ident: int, vertices: ArrayLike, normals: ArrayLike | None = None
    ) -> None:
        """Deforms one instance, as `Mesh.with_vertices` does."""
        instance = self[ident]
        self._put(ident, instance._replace(mesh=instance.mesh.with_vertices(vertices, normals)))

    def set_material(self, ident: int, material: Material | None) -> None:
        """Gives an instance another material, or with None that of bare geometry."""
        self._put(ident, self[ident]._replace(material=material))

    def add_light(self, light: Light) -> None:
        """From now on the scene's own lights, not the studio's, are the default."""
        if not isinstance(light, Light):
            raise TypeError(f"light must be a Light, not {type(light).__name__}")
        self._native.lights = [*self._native.lights, light._native]
        self._has_added_light = True

    def clear_lights(self) -> None:
        """Removes every light, and makes the studio the default again."""
        self._native.lights = []
        self._has_added_light = False

    @property
    def bounds(self) -> Array | None:
        """The lowest and the highest corner, or None if there is nothing to draw."""
        corners = self._native.bounds()
        return np.array(corners) if corners else None

    @property
    def up(self) -> Array:
        """What `Camera.fit`, panoramas and the floor's shadow take for up."""
        return _checks.frozen(np.array(self._native.up))

    @up.setter
    def up(self, value: ArrayLike) -> None:
        self._native.up = _checks.vector("up", value)

    @property
    def cameras(self) -> list[Camera]:
        """Those of the model file, 512 pixels high; see `Camera.resized`."""
        return [
            Camera._of(
                camera, min(max(round(512 * (camera.aspect or 1)), 1), _checks.MAX_SIDE), 512
            )
            for camera in self._native.cameras
        ]

    @property
    def animations(self) -> list[tuple[str, float]]:
        """The name and the length in seconds of each. A pickle keeps only the current pose."""
        return list(self._native.animations())

    def at(self, time: float, animation: int | str = 0) -> Scene:
        """A new scene: the model's own objects, `time` seconds into an animation."""
        names = [name for name, _ in self.animations]
        if animation in names:
            animation = names.index(str(animation))
        if not isinstance(animation, int) or not 0 <= animation < len(names):
            raise Error(f"animation {animation!r} is not among the scene's: {names}")
        return self._of(self._native.posed(animation, _checks.number("time", time)))

    def copy(self) -> Scene:
        """A scene that shares the meshes and materials, and can be changed on its own."""
        other = Scene()
        other._native = _core.Scene(self._native)
        other._instances, other._slots = self._instances.copy(), self._slots.copy()
        other._free_slots, other._has_added_light = self._free_slots.copy(), self._has_added_light
        return other

    def __getitem__(self, ident: int) -> Instance:
        index = operator.index(ident) - 1
        instance = self._instances[index] if 0 <= index < len(self._instances) else None
        if instance is None:
            raise KeyError(f"ident {ident} is not an instance of this scene")
        return instance

    def __iter__(self) -> Iterator[int]:
        return (i + 1 for i, instance in enumerate(self._instances) if instance is not None)

    def __len__(self) -> int:
        return sum(instance is not None for instance in self._instances)

    def __repr__(self) -> str:
        return f"<rastrum.Scene of {len(self)} instances>"

    def _put(self, ident: int, instance: Instance | None) -> None:
        mesh, pose, material, _ = instance or (Mesh(np.empty((0, 3))), _IDENTITY, None, "")
        if not isinstance(material, Material | None):
            raise TypeError(f"material must be a Material, not {type(material).__name__}")
        if mesh._origin is not None:
            pose = pose.copy()
            pose[:3, 3] += (pose[:3, :3] * mesh._origin).sum(axis=1)
        slot = -1 if material is None else self._hold(material)
        self._native.put_object(ident - 1, mesh._native, pose.tolist(), slot)
        if ident > len(self._instances):
            self._instances.append(None)
        old, self._instances[ident - 1] = self._instances[ident - 1], instance
        if old and old.material:
            self._release(old.material)

    def _hold(self, material: Material) -> int:
        slot, users = self._slots.get(material, (0, 0))
        if users == 0:
            slot = self._free_slots.pop() if self._free_slots else len(self._slots)
            self._native.put_material(slot, material._native)
        self._slots[material] = slot, users + 1
        return slot

    def _release(self, material: Material) -> None:
        slot, users = self._slots.pop(material)
        if users > 1:
            self._slots[material] = slot, users - 1
        else:
            self._free_slots.append(slot)

    @classmethod
    def _of(cls, native: Native) -> Scene:
        self = cls()
        self._native = native
        textures: dict[int, Texture] = {}
        materials = [Material._of(material, textures) for material in native.materials]
        # Animations may need any of these again, so the file counts as a user.
        users = [1] * len(materials)
        meshes: dict[int, Mesh] = {}
        for placed in native.objects:
            mesh = meshes.setdefault(placed.mesh.key(), Mesh._of(placed.mesh))
            material = None
            if placed.material is not None:
                material = materials[placed.material]
                users[placed.material] += 1
            self._instances.append(
                Instance(mesh, _checks.frozen(np.array(placed.pose)), material, placed.name)
            )
        self._slots = {material: (slot, users[slot]) for slot, material in enumerate(materials)}
        return self

    def __getstate__(self) -> dict[str, Native]:
        parts = {name: getattr(self._native, name) for name in ("lights", "cameras", "up")}
        return {"instances": self._instances, "parts": parts, "lit": self._has_added_light}

    def __setstate__(self, state: dict[str, Native]) -> None:
        Scene.__init__(self)
        for index, instance in enumerate(state["instances"]):
            self._put(index + 1, instance)
        for name, value in state["parts"].items():
            setattr(self._native, name, value)
        self._has_added_light = state["lit"]


def load(
    path: PathLike,
    *,
    format: str = "",
    variant: str = "",
    asset_root: PathLike = "",
    limits: Mapping[str, int] | None = None,
) -> Scene:
    """Reads a model file. What does not stop the load, such as a missing texture, is a warning.

    `format` is an extension that overrides the file's. Side files are read only from the model's
    folder and `asset_root`. `limits` may set primitives, objects, texture_pixels, unpacked_bytes
    and nesting. `variant` names one of a glTF file's material variants.
    """
    options = _core.LoadOptions()
    options.variant = variant
    options.format, options.asset_root = format.removeprefix("."), asset_root
    for name, limit in (limits or {}).items():
        _checks.choice("each key of limits", name, list(fields_of(options.limits)))
        setattr(options.limits, name, _checks.integer(f"limits[{name!r}]", limit, 1))
    native, messages = _core.load(path, options)
    for message in messages:
        warnings.warn(message, stacklevel=2)
    return Scene._of(native)
