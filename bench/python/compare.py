"""Times the Python package beside pyrender on llvmpipe. scripts/bench-python runs it."""

import os
import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np
import rastrum
import trimesh

WIDTH, HEIGHT, FOCAL = 640, 480, 600
VIEWS = 8
OUTPUTS = ("color", "depth", "instance")


def best_seconds(jobs: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """The jobs take turns, so that a busy moment hurts them alike."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            best[name] = min(best[name], time.perf_counter() - start)
    return best


def compare_views() -> None:
    os.environ.update(
        PYOPENGL_PLATFORM="egl", EGL_PLATFORM="surfaceless", LIBGL_ALWAYS_SOFTWARE="1"
    )
    import pyrender

    ball = trimesh.creation.icosphere(5, 0.45)
    ours, theirs = rastrum.Scene(), pyrender.Scene(ambient_light=[0.3] * 3)
    our_ball, their_ball = (
        rastrum.Mesh.from_trimesh(ball, smooth=True),
        pyrender.Mesh.from_trimesh(ball),
    )
    mask_colors = {}
    for x, y in (-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5):
        pose = trimesh.transformations.translation_matrix((x, y, 0))
        mask_colors[theirs.add(their_ball, pose=pose)] = (ours.add(our_ball, pose), 0, 0)
    theirs.add(pyrender.DirectionalLight(intensity=3))
    k = np.array([[FOCAL, 0, (WIDTH - 1) / 2], [0, FOCAL, (HEIGHT - 1) / 2], [0, 0, 1]])
    lens = rastrum.Camera.from_opencv(k, np.eye(3), np.zeros(3), WIDTH, HEIGHT)
    cameras = rastrum.sample_hemisphere(VIEWS, 2.8, lens=lens)
    eye = theirs.add(pyrender.IntrinsicsCamera(FOCAL, FOCAL, WIDTH / 2, HEIGHT / 2))
    renderer = pyrender.OffscreenRenderer(WIDTH, HEIGHT)

    def with_pyrender() -> object:
        for camera in cameras:
            theirs.set_pose(eye, camera.opengl_pose)
            renderer.render(theirs)
            mask, _ = renderer.render(theirs, pyrender.RenderFlags.SEG, mask_colors)
        return mask[..., 0]

    def with_rastrum() -> object:
        for camera in cameras:
            frame = rastrum.render(ours, camera, OUTPUTS)
        return frame.instance

    agreement = np.mean(np.asarray(with_pyrender()) == with_rastrum())
    print(f"Colour, depth and mask of {4 * len(ball.faces):,} triangles at {WIDTH}x{HEIGHT}")
    print(f"  the masks agree on {agreement:.2%} of the pixels")
    best = best_seconds(
        {
            "pyrender": with_pyrender,
            "rastrum, a call for each view": with_rastrum,
            "rastrum, one call": lambda: rastrum.render(ours, cameras, OUTPUTS),
        },
        6,
    )
    for name, seconds in best.items():
        print(f"  {name:32}{VIEWS / seconds:8.1f} views/s {best['pyrender'] / seconds:6.1f}x")


def time_small_calls() -> None:
    scene = rastrum.Scene()
    ident = scene.add(trimesh.creation.icosphere(2))
    camera, pose = rastrum.Camera.fit(scene, 64, 64), np.eye(4)

    def move_and_render() -> None:
        pose[0, 3] = 0.01 - pose[0, 3]
        scene.set_pose(ident, pose)
        rastrum.render(scene, camera, OUTPUTS)

    print("One call at 64x64 on 320 triangles")
    for name, job in {
        "depth": lambda: rastrum.render(scene, camera, "depth"),
        "colour": lambda: rastrum.render(scene, camera),
        "colour, depth and mask": lambda: rastrum.render(scene, camera, OUTPUTS),
        "the same, after moving": move_and_render,
    }.items():
        print(f"  {name:32}{best_seconds({name: job}, 3000)[name] * 1e3:8.3f} ms")


def time_import() -> None:
    script = "import numpy, timeit; print(timeit.timeit('import rastrum', number=1))"
    seconds = min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(7))
    print(f"import rastrum adds {seconds * 1e3:.1f} ms to NumPy's")


if __name__ == "__main__":
    time_small_calls()
    time_import()
    compare_views()
