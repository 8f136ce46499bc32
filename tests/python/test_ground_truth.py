"""The outputs against analytic values, OpenCV and an independent ray caster."""

import subprocess
import sys
from typing import Any

import cv2
import numpy as np
import pytest
import rastrum
from rastrum import Camera, Material, Mesh, render
from shapes import (
    HEIGHT,
    SQUARE,
    SQUARE_FACES,
    WIDTH,
    K,
    R,
    T,
    camera,
    cast,
    pose,
    rays,
    scene_of,
    soup,
)

ALL = ("color", "depth", "normal", "instance", "face", "barycentric", "uv", "position")


@pytest.mark.parametrize("unit", [1, 1000])
@pytest.mark.parametrize("extent", [2, 4096])
@pytest.mark.parametrize("planes", [{}, {"near": 1e-6, "far": 1e9}])
def test_a_tilted_plane_is_within_ten_microns(
    unit: int, extent: int, planes: dict[str, float]
) -> None:
    slope = np.array([0.75, -0.5, 0])
    vertices = SQUARE * extent
    vertices[:, 2] = 1 + vertices @ slope
    skewed = K + np.array([[0, 9, 0], [0, 0, 0], [0, 0, 0]])
    lens = Camera.from_opencv(skewed, np.eye(3), np.zeros(3), WIDTH, HEIGHT, **planes)
    frame = render(scene_of(Mesh(vertices * unit, SQUARE_FACES)), lens, ("depth", "normal"))
    assert abs(frame.depth / unit - 1 / (1 - rays(skewed) @ slope)).max() < 1e-5
    assert np.allclose(frame.normal, np.array([0.75, -0.5, -1]) / np.sqrt(1.8125), atol=1e-5)


def test_orthographic_depth_ignores_distant_planes() -> None:
    tilted = SQUARE * 4
    tilted[:, 2] = tilted[:, 0] / 2
    scene = scene_of(Mesh(tilted - (0, 0, 0.001), SQUARE_FACES), Mesh(tilted, SQUARE_FACES))
    lens = Camera.orthographic((0, 0, 5), view_height=2, width=40, height=20, near=0, far=1e9)
    frame = render(scene, lens, ("depth", "instance", "normal"))
    assert np.allclose(frame.depth, 5 - (np.arange(40) - 19.5) / 20, rtol=0, atol=1e-5)
    assert (frame.instance == 2).all()
    assert np.allclose(frame.normal, np.array([-1, 0, 2]) / np.sqrt(5), atol=1e-6)


def test_points_land_where_opencv_projects_them() -> None:
    points = np.random.default_rng(0).uniform(-0.4, 0.4, (20, 3))
    frame = render(scene_of(Mesh(points)), camera(), ("face", "depth"), point_size=1)
    x, y = (
        np.rint(cv2.projectPoints(points, cv2.Rodrigues(R)[0], T, K, None)[0][:, 0]).astype(int).T
    )
    assert frame.face[y, x].tolist() == list(range(20))
    assert np.allclose(frame.depth[y, x], (points @ R.T + T)[:, 2])


def test_every_output_agrees_with_a_ray_caster() -> None:
    vertices, faces = soup()
    extra = np.hstack([vertices, -vertices])
    mesh = Mesh(
        vertices, faces, uv=vertices[:, :2], attributes={"extra": extra, "x": vertices[:, 0]}
    )
    frame = render(scene_of(mesh), camera(), (*ALL, "extra", "x"), normal_space="world")
    depth, face = cast((vertices @ R.T + T)[faces], rays(K))
    same = frame.face == face
    assert same.mean() > 0.997 and (face >= 0).mean() > 0.3
    assert abs(frame.depth - depth)[same].max() < 2e-5

    seen = frame.face >= 0
    assert ((frame.depth > 0) == seen).all() and ((frame.instance == 1) == seen).all()
    assert not any(frame[name][~seen].any() for name in ("normal", "uv", "position", "extra"))
    hit = seen & same
    corners = vertices[faces[frame.face[hit]]]
    point = (frame.barycentric[hit][:, :, None] * corners).sum(1)
    assert np.allclose(point, frame.position[hit], atol=1e-4)
    assert np.allclose(frame.uv[hit], point[:, :2], atol=1e-5)
    assert np.allclose(frame["x"][hit], point[:, 0], atol=1e-5)
    assert np.allclose(frame["extra"][hit], np.hstack([point, -point]), atol=1e-5)
    assert abs(((corners[:, 1] - corners[:, 0]) * frame.normal[hit]).sum(1)).max() < 1e-5
    pixels = cv2.projectPoints(frame.position[hit].astype(float), R, T, K, None)[0][:, 0]
    assert abs(pixels - np.argwhere(hit)[:, ::-1]).max() < 1e-3


@pytest.mark.parametrize(
    "options",
    [
        {"samples": 1},
        {"samples": 8},
        {"supersample": 2},
        {"threads": 1},
        {"edges": "wireframe"},
        {"color": "#ff000080"},
        {"shadows": True, "ambient_occlusion": True, "background": "environment"},
    ],
)
def test_how_colour_is_drawn_changes_nothing_else(options: dict[str, Any]) -> None:
    scene = scene_of(Mesh(*soup()))
    frame = render(scene, camera(), ALL, **options)
    assert np.array_equal(frame.color, render(scene, camera(), **options).color)
    for name in ALL[1:]:
        assert np.array_equal(frame[name], render(scene, camera(), name)[name]), name


@pytest.mark.parametrize(
    ("material", "expected"),
    [(Material((1.0, 0, 0, 0.2)), 2), (Material(transmission=1), 2), (Material((1.0, 0, 0, 0)), 1)],
)
def test_transparent_surfaces_count_unless_invisible(material: Material, expected: int) -> None:
    scene = scene_of(Mesh(SQUARE, SQUARE_FACES))
    scene.add(scene[1].mesh, pose(z=1), material=material)
    frame = render(scene, Camera.look_at((0, 0, 3), width=8, height=8), ALL)
    assert (frame.instance == expected).all() and np.allclose(frame.depth, 4 - expected)


def test_slivers_seen_edge_on_stay_within_their_triangles() -> None:
    random = np.random.default_rng(2)
    directions = rays(K).reshape(-1, 1, 3)[::7] + random.uniform(-4e-5, 4e-5, (1010, 3, 3))
    corners = (directions * random.uniform(1, 2, (1010, 3, 1))).reshape(-1, 3)
    scene = scene_of(Mesh(corners, np.arange(3030).reshape(-1, 3)))
    frame = render(scene, Camera.from_opencv(K, np.eye(3), np.zeros(3), WIDTH, HEIGHT), ALL)
    seen = frame.face >= 0
    assert seen.sum() > 50
    assert abs(frame.depth[seen] - 1.5).max() < 0.51
    assert frame.barycentric.min() >= 0 and np.allclose(frame.barycentric[seen].sum(1), 1)


def test_lines_and_vertex_normals_are_interpolated() -> None:
    line = Mesh([[-1, 0.01, 0], [1, 0.01, 1]], [[0, 1]], normals=[[0, 0, 2], [0, 0, 2]])
    lens = Camera.orthographic((0, 0, 3), view_height=1, width=10, height=10)
    frame = render(scene_of(line), lens, ALL)
    assert np.allclose(frame.depth[4], 2.5 - (np.arange(10) - 4.5) / 20)
    assert np.allclose(frame.normal[4], (0, 0, 1))


def test_an_opengl_frustum_matches_its_calibration() -> None:
    projection = np.array(
        [[2.6, 0, 0.1, 0], [0, 3.5, -0.2, 0], [0, 0, -1.02, -0.202], [0, 0, -1, 0]]
    )
    view = np.diag([1, -1, -1, 1]) @ camera().world_to_camera
    frame = render(
        scene_of(Mesh(*soup())), Camera.from_opengl(projection, view, WIDTH, HEIGHT), ALL
    )
    seen = frame.face >= 0
    clip = np.insert(frame.position[seen], 3, 1, axis=1) @ (projection @ view).T
    pixels = (clip[:, :2] / clip[:, 3:] * (1, -1) + 1) * (WIDTH / 2, HEIGHT / 2) - 0.5
    assert abs(pixels - np.argwhere(seen)[:, ::-1]).max() < 1e-3
    assert frame.normal[seen][:, 2].mean() > 0.5


def test_map_coordinates_keep_their_precision() -> None:
    origin = np.array([500_000.123, 5_400_000.456, 310.789])
    scene = rastrum.Scene()
    scene.add(Mesh(SQUARE * 0.7 + origin, SQUARE_FACES))
    far = render(scene, Camera.from_opencv(K, R, T - R @ origin, WIDTH, HEIGHT), "depth")
    near = render(scene_of(Mesh(SQUARE * 0.7, SQUARE_FACES)), camera(), "depth")
    assert np.allclose(far.depth, near.depth, rtol=0, atol=1e-5)


@pytest.mark.parametrize("isa", ["sse4", "avx2"])
def test_instruction_sets_give_the_same_bytes(isa: str) -> None:
    vertices, faces = soup()
    scene = scene_of(Mesh(vertices * 9, faces, normals=vertices, uv=vertices[:, :2]))
    if isa not in subprocess.check_output([sys.executable, "-Bm", "rastrum", "version"], text=True):
        pytest.skip(f"this build or CPU lacks {isa}")
    frame, fastest = render(scene, camera(), ALL, isa=isa), render(scene, camera(), ALL)
    assert all(frame[name].tobytes() == fastest[name].tobytes() for name in ALL)
