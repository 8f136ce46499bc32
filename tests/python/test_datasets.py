"""Datasets, read back as their own tools read them."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import Executor
from pathlib import Path

import numpy as np
import pytest
import rastrum
import trimesh
from distributed import Client, LocalCluster
from rastrum import Camera, Mesh, datasets
from rastrum.datasets._job import Progress
from shapes import SQUARE, SQUARE_FACES, Array, camera, pose, rays, read, scene_of


def contents(folder: Path) -> dict[Path, bytes]:
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def write_boxes(
    folder: Path, executor: Executor | None = None, progress: Progress | None = None
) -> None:
    scene = rastrum.Scene()
    box = Mesh.from_trimesh(trimesh.creation.box())
    scene.add(box)
    scene.add(box, pose(x=1, scale=0.5), material=rastrum.Material("red"))
    cameras = rastrum.sample_hemisphere(64, (2, 4), lens=camera(), seed=3)
    poses = [{2: pose(y=1)} if i % 3 else {} for i in range(64)]
    datasets.write_bop(
        scene, cameras, folder, mm_per_unit=1000, poses=poses, executor=executor, progress=progress
    )


@pytest.fixture(scope="module")
def serial(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("serial")
    write_boxes(folder)
    return folder


def test_bop_depth_lies_on_the_models(serial: Path) -> None:
    lenses, poses = (json.loads((serial / f"scene_{n}.json").read_text()) for n in ("camera", "gt"))
    cameras = datasets.read_bop_cameras(serial, mm_per_unit=1000)
    for image in 1, 2:
        k = np.reshape(lenses[str(image)]["cam_K"], (3, 3))
        points = rays(k) * read(serial / f"depth/{image:06d}.png")[..., None]
        for number, truth in enumerate(poses[str(image)]):
            visible = read(serial / f"mask_visib/{image:06d}_{number:06d}.png") == 255
            local = (points[visible] - truth["cam_t_m2c"]) @ np.reshape(truth["cam_R_m2c"], (3, 3))
            assert truth["obj_id"] == 1 and (number == 1 or visible.any())
            assert np.allclose(abs(local).max(1), 500, rtol=0, atol=0.6)
        assert np.allclose(cameras[image].t * 1000, poses[str(image)][0]["cam_t_m2c"])
        assert np.allclose(cameras[image].K, k) and cameras[image].width == camera().width


def test_bop_counts_hidden_and_cut_off_pixels(tmp_path: Path) -> None:
    square, scene = Mesh(SQUARE, SQUARE_FACES), rastrum.Scene()
    scene.add(square, pose(x=-4, z=10, scale=2))  # columns -1 to 2, and rows 3 to 6
    scene.add(square, pose(x=-1, z=5, scale=0.5))  # columns 2 and 3, and rows 4 and 5
    lens = Camera.from_opencv(
        np.array([[10, 0, 4.5], [0, 10, 4.5], [0, 0, 1]]), np.eye(3), [0, 0, 0], 10, 10
    )
    datasets.write_bop(scene, [lens], tmp_path, mm_per_unit=1, object_ids={1: 7})
    assert json.loads((tmp_path / "scene_gt_info.json").read_text())["0"] == [
        {
            "bbox_obj": [-1, 3, 3, 3],
            "bbox_visib": [0, 3, 2, 3],
            "px_count_all": 16,
            "px_count_valid": 12,
            "px_count_visib": 10,
            "visib_fract": 0.625,
        }
    ]
    with pytest.raises(FileExistsError, match="another job"):
        datasets.write_bop(scene, [lens], tmp_path, mm_per_unit=2)
    with pytest.raises(ValueError, match=r"overflows.*depth_scale"):
        datasets.write_bop(scene, [lens], tmp_path / "far", mm_per_unit=1000, depth_scale=0.1)


def test_nerf_rays_pass_through_pixel_centres(tmp_path: Path) -> None:
    scene = scene_of(Mesh(SQUARE * 0.6, SQUARE_FACES))
    datasets.write_nerf(scene, [camera()], tmp_path, samples=1)
    table = json.loads((tmp_path / "transforms.json").read_text())
    to_world = np.array(table["frames"][0]["transform_matrix"])
    u, v = np.meshgrid(np.arange(table["w"]) + 0.5, np.arange(table["h"]) + 0.5)
    local = [(u - table["cx"]) / table["fl_x"], (table["cy"] - v) / table["fl_y"], -np.ones_like(u)]
    directions = np.stack(local, -1) @ to_world[:3, :3].T
    hits = to_world[:3, 3] - directions * to_world[2, 3] / directions[..., 2:]
    alpha = read(tmp_path / table["frames"][0]["file_path"])[..., 3]
    assert alpha.any() and ((abs(hits).max(-1) < 0.6) != (alpha > 0)).sum() <= 1
    (back,) = datasets.read_nerf_cameras(tmp_path)
    assert np.allclose(back.K, camera().K) and np.allclose(
        back.world_to_camera, camera().world_to_camera
    )


def test_nerf_synthetic_scenes_need_only_an_angle(tmp_path: Path) -> None:
    cameras = rastrum.sample_sphere(2, 4, lens=Camera.look_at((0, 0, 1), width=20, height=10))
    datasets.write_nerf(scene_of(Mesh(SQUARE, SQUARE_FACES)), cameras, tmp_path, split="train")
    file = tmp_path / "transforms_train.json"
    table = {key: json.loads(file.read_text())[key] for key in ("camera_angle_x", "frames")}
    file.write_text(json.dumps(table))
    assert np.allclose(datasets.read_nerf_cameras(file)[1].K, cameras[1].K)
    file.write_text(json.dumps(table | {"k1": 0.1}))
    with pytest.raises(ValueError, match="distortion"):
        datasets.read_nerf_cameras(file)


def test_samplers_are_seeded_and_uniform() -> None:
    def eyes(cameras: list[Camera]) -> Array:
        return np.array([each.opengl_pose[:3, 3] for each in cameras])

    upper = eyes(rastrum.sample_hemisphere(400, 2, seed=1))
    assert np.allclose(np.linalg.norm(upper, axis=1), 2) and upper[:, 2].min() >= 0
    assert np.allclose(upper.mean(0), (0, 0, 1), atol=0.15)
    assert np.array_equal(upper[:5], eyes(rastrum.sample_hemisphere(5, 2, seed=1)))
    assert np.allclose(eyes(rastrum.sample_sphere(400, 2)).mean(0), 0, atol=0.15)


def test_a_killed_job_resumes(serial: Path, tmp_path: Path) -> None:
    script = (
        "import os, sys, test_datasets; test_datasets.write_boxes(sys.argv[1], None,"
        " lambda done, _: done == 20 and os.kill(os.getpid(), 9))"
    )
    killed = subprocess.run(
        [sys.executable, "-Bc", script, tmp_path], cwd=Path(__file__).parent, check=False
    )
    assert killed.returncode == -signal.SIGKILL
    (tmp_path / "rgb/000003.png").write_bytes(b"cut")
    made: list[int] = []
    write_boxes(tmp_path, progress=lambda done, _: made.append(done))
    assert len(made) == 45 and contents(tmp_path) == contents(serial)


def test_a_dask_cluster_survives_losing_a_worker(serial: Path, tmp_path: Path) -> None:
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        ) as cluster,
        Client(cluster) as client,
    ):
        # The victim dies as it starts on its third task, so work is certain to be lost.
        def doom() -> None:
            from rastrum.datasets import _job

            unpack, tasks = _job._unpack, iter(range(3))
            vars(_job)["_unpack"] = lambda packed: (
                (next(tasks) == 2 and os._exit(9)) or unpack(packed)
            )

        address, victim = next(iter(client.run(os.getpid).items()))
        client.run(doom, workers=[address])
        write_boxes(tmp_path, client.get_executor())
        assert victim not in client.run(os.getpid).values()
    assert contents(tmp_path) == contents(serial)
