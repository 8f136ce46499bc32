"""Small scenes, and a ray caster in double precision that shares nothing with the renderer."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
import rastrum
from numpy.typing import NDArray

Array = NDArray[Any]

K = np.array([[130.0, 0, 47.3], [0, 124.0, 33.1], [0, 0, 1]])
R = cv2.Rodrigues(np.array([0.3, -0.5, 0.2]))[0]
T = np.array([0.05, -0.02, 3.0])
WIDTH, HEIGHT = 101, 70
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], float)
SQUARE_FACES = np.array([[0, 1, 2], [0, 2, 3]])


def read(path: Path) -> Array:
    return np.asarray(cv2.imread(str(path), cv2.IMREAD_UNCHANGED))


def camera() -> rastrum.Camera:
    return rastrum.Camera.from_opencv(K, R, T, WIDTH, HEIGHT)


def pose(x: float = 0, y: float = 0, z: float = 0, scale: float = 1) -> Array:
    return np.array([[scale, 0, 0, x], [0, scale, 0, y], [0, 0, scale, z], [0, 0, 0, 1]], float)


def soup(count: int = 150) -> tuple[Array, Array]:
    """Triangles that cross one another, listed in no spatial order."""
    random = np.random.default_rng(1)
    corners = random.uniform(-0.7, 0.7, (count, 1, 3)) + random.uniform(-0.3, 0.3, (count, 3, 3))
    return corners.reshape(-1, 3).astype(np.float32), random.permutation(
        np.arange(3 * count).reshape(-1, 3)
    )


def scene_of(*meshes: rastrum.Mesh) -> rastrum.Scene:
    scene = rastrum.Scene()
    for mesh in meshes:
        scene.add(mesh)
    return scene


def rays(k: Array, width: int = WIDTH, height: int = HEIGHT) -> Array:
    u, v = np.meshgrid(np.arange(width), np.arange(height))
    return np.asarray(np.stack([u, v, np.ones_like(u)], -1) @ np.linalg.inv(k).T)


def cast(corners: Array, directions: Array) -> tuple[Array, Array]:
    """The depth and the index of the closest of (N, 3, 3) triangles along rays from the origin."""
    depth = np.full(directions.shape[:2], np.inf)
    face = np.full(directions.shape[:2], -1)
    for index, triangle in enumerate(corners):
        weights = directions @ np.linalg.inv(triangle)
        distance = 1 / weights.sum(-1)
        closer = (weights >= 0).all(-1) & (distance < depth)
        depth[closer], face[closer] = distance[closer], index
    return np.where(face < 0, 0, depth), face
