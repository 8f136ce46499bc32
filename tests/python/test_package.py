"""The package as its users meet it."""

import multiprocessing
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import pytest
import rastrum
import trimesh
from rastrum import Camera, Canvas, Light, Material, Mesh, Texture, render
from shapes import SQUARE, SQUARE_FACES, Array, K, R, T, camera, pose, read, scene_of, soup

GLOBE = Path(__file__).parents[2] / "samples" / "globe.glb"
FRONT = Camera.orthographic((0, 0, 3), view_height=2, width=2, height=2)


def command(folder: Path, *words: object) -> subprocess.CompletedProcess[str]:
    line = [sys.executable, "-B", "-m", "rastrum", "render", str(GLOBE), *map(str, words)]
    return subprocess.run(line, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("dtype", ["f2", ">f8", "i1", "u2", "i8"])
def test_any_dtype_and_stride(dtype: str) -> None:
    def odd(array: Array) -> Array:
        return np.asfortranarray(np.repeat(array, 2, 0).astype(dtype))[::2]

    frames = [
        render(scene_of(Mesh(f(SQUARE + 1), f(SQUARE_FACES))), camera()) for f in (odd, np.array)
    ]
    assert frames[0].color.any() and np.array_equal(frames[0].color, frames[1].color)


@pytest.mark.parametrize(
    ("message", "call"),
    [
        ("vertices must have shape", lambda: Mesh(SQUARE[:, :2], SQUARE_FACES)),
        ("faces holds the index 4", lambda: Mesh(SQUARE, SQUARE_FACES + 1)),
        ("faces holds the index -1", lambda: Mesh(SQUARE, SQUARE_FACES - 1)),
        ("normals must have shape", lambda: Mesh(SQUARE, normals=SQUARE[:3])),
        ("K is singular", lambda: Camera.from_opencv(K * (0, 1, 1), R, T, 4, 4)),
        ("K must be .* transposed", lambda: Camera.from_opencv(K.T, R, T, 4, 4)),
        ("R must be a rotation", lambda: Camera.from_opencv(K, -R, T, 4, 4)),
        ("t must be finite", lambda: Camera.from_opencv(K, R, T * np.nan, 4, 4)),
        ("width", lambda: Camera.from_opencv(K, R, T, 0, 4)),
        ("pose", lambda: rastrum.Scene().add(Mesh(SQUARE), pose(x=1).T)),
        ("outputs holds 'deep'", lambda: render(rastrum.Scene(), camera(), "deep")),
        ("shading", lambda: render(rastrum.Scene(), camera(), shading="toon")),
        ("roughness", lambda: Material(roughness=2)),
        ("missing.obj", lambda: rastrum.load("missing.obj")),
    ],
)
def test_errors_name_the_argument(message: str, call: Callable[[], object]) -> None:
    with pytest.raises(ValueError, match=message):
        call()


def test_edits_give_what_a_new_scene_gives() -> None:
    vertices, faces = soup()
    scene = scene_of(Mesh(vertices, faces), Mesh(SQUARE, SQUARE_FACES), Mesh(vertices, faces))
    before = render(scene, camera())
    scene.set_pose(1, pose(x=0.4, z=9))
    scene.remove(2)
    scene.set_vertices(3, vertices / 2)
    for color in "red", "blue", "green":
        scene.set_material(3, Material(color))
    fresh = rastrum.Scene()
    fresh.add(Mesh(vertices, faces), pose(x=0.4, z=9))
    fresh.add(Mesh(SQUARE, np.empty((0, 3))))
    fresh.add(Mesh(vertices / 2, faces), material=Material("green"))
    frames = [render(each, camera(), ("color", "instance")) for each in (scene, fresh)]
    assert (
        np.array_equal(frames[0].color, frames[1].color) and (frames[0].color != before.color).any()
    )
    assert np.array_equal(frames[0].instance, frames[1].instance) and list(scene) == [1, 3]
    assert np.array_equal(np.asarray(scene.bounds), np.asarray(fresh.bounds))


def test_textures_colours_and_lights_from_arrays() -> None:
    image = np.arange(12, dtype=np.uint8).reshape(2, 2, 3) * 20
    material = Material(base_color_map=Texture(image, filter="nearest"), unlit=True)
    mesh = Mesh(SQUARE, SQUARE_FACES, uv=SQUARE[:, :2] * (0.5, -0.5) + 0.5, material=material)
    assert np.array_equal(render(scene_of(mesh), FRONT).color[..., :3], image)

    painted = trimesh.Trimesh(SQUARE, SQUARE_FACES, face_colors=[[200, 30, 90], [10, 20, 250]])
    scene = rastrum.Scene()
    scene.add(painted)
    assert render(scene, FRONT, shading="unlit").color[1, 1].tolist() == [200, 30, 90, 255]
    scene.add_light(Light.directional((0, 0, -1), color="red"))
    red, green, _, _ = render(scene, FRONT, tonemap="none").color[1, 1]
    assert red > 150 and green == 0


def test_batches_threads_forks_and_pickles_agree() -> None:
    scene = rastrum.load(GLOBE)
    scene.add_light(Light.point((1, 2, 3), intensity=30))
    cameras = [Camera.fit(scene, 40 + i, 30, azimuth=40 * i) for i in range(7)]
    expected = [render(scene, each).color for each in cameras]
    assert all(image[..., :3].any() for image in expected)
    results = [render(scene, iter(cameras)), render(*pickle.loads(pickle.dumps((scene, cameras))))]
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as forks:
        results.append(list(forks.map(render, [scene] * 7, cameras)))
    with ThreadPoolExecutor(4) as threads:
        results.append(list(threads.map(render, [scene] * 7, cameras)))
    for frames in results:
        assert all(np.array_equal(a.color, b) for a, b in zip(frames, expected, strict=True))


def test_ctrl_c_stops_a_batch() -> None:
    script = (
        "import rastrum, signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "scene = rastrum.load(sys.argv[1]); cameras = [rastrum.Camera.fit(scene, 16, 16)] * 10**6;"
        "print(flush=True); rastrum.render(scene, cameras, supersample=8)"
    )
    with subprocess.Popen([sys.executable, "-Bc", script, GLOBE], stdout=subprocess.PIPE) as child:
        try:
            assert child.stdout and child.stdout.readline()
            time.sleep(1)
            child.send_signal(signal.SIGINT)
            assert child.wait(10) == -signal.SIGINT
        finally:
            child.kill()


def test_frames_hold_only_what_was_asked_and_display() -> None:
    frame = render(scene_of(Mesh(*soup())), camera(), "depth")
    assert not frame.depth.flags.owndata and frame.depth.flags.writeable
    with pytest.raises(AttributeError, match="outputs are"):
        _ = frame.color
    shown = cv2.imdecode(np.frombuffer(frame._repr_png_(), np.uint8), cv2.IMREAD_GRAYSCALE)
    assert np.array_equal(np.asarray(shown) > 0, frame.depth > 0)


def test_canvas() -> None:
    canvas = Canvas(8, 8, "black")
    canvas.draw_triangle([(0, 0), (8, 0), (0, 8)], ["red", "lime", "blue"])
    canvas.draw_line([(0, 7), (7, 7)], (1, 1, 1))
    canvas.draw_pixel([(7, 6), (6, 6)], [(255, 128, 0), (0, 0, 255)])
    weights = rastrum.barycentric((0, 0), (8, 0), (0, 8), (1.5, 2.5))
    assert np.allclose(canvas.pixels[2, 1, :3], np.multiply(weights, 255), atol=1)
    assert (canvas.pixels[7] == 255).all() and canvas.pixels[6, 7].tolist() == [255, 128, 0, 255]


def test_the_command_writes_the_same_ground_truth(tmp_path: Path) -> None:
    names = ("depth", "normal", "instance", "face")
    scene = rastrum.load(GLOBE)
    frame = render(scene, Camera.fit(scene, 64, 48), ("color", *names))
    for extension, picture in ("npy", ["-o", "color.png"]), ("png", []), ("exr", []):
        flags = [word for name in names for word in (f"--{name}", f"{name}.{extension}")]
        assert command(tmp_path, "--size", "64x48", *flags, *picture).returncode == 0
    assert np.array_equal(rastrum.load_image(tmp_path / "color.png"), frame.color)
    for name in names:
        assert np.array_equal(np.load(tmp_path / f"{name}.npy"), frame[name])
    png = {name: read(tmp_path / f"{name}.png") for name in names}
    assert abs(png["depth"] * 0.001 - frame.depth).max() < 0.000501
    assert np.array_equal(png["instance"], frame.instance)
    assert np.array_equal(png["face"] @ (1, 256, 65536) - 1, frame.face)
    assert abs(png["normal"][..., ::-1] / 127.5 - 1 - frame.normal)[frame.face >= 0].max() < 0.004


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-o a.png --depth d.png --depth-scale 1e-9", "overflows"),
        ("-o a.png --depth a.png", "a name of its own"),
        ("--depth d.npy --turntable 2", "a name of its own"),
        ("--face f.jpg", "npy, exr, png"),
    ],
)
def test_the_command_leaves_nothing_on_failure(tmp_path: Path, flags: str, message: str) -> None:
    result = command(tmp_path, "--size", 16, *flags.split())
    assert result.returncode != 0 and message in result.stderr
    assert not list(tmp_path.iterdir())
