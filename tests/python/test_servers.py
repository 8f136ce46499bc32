"""Golden images and batches."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import rastrum
from rastrum.testing import assert_matches_golden


@pytest.fixture
def models(tmp_path: Path) -> Path:
    folder = tmp_path / "models"
    (folder / "deep").mkdir(parents=True)
    for height in range(1, 9):
        text = f"v 0 0 0\nv 2 0 0\nv 0 {height} 0\nf 1 2 3\n"
        (folder / f"deep/é{height}.obj").write_text(text)
    (folder / "broken.stl").touch()
    return folder


def pictures(folder: Path) -> dict[Path, bytes]:
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.png")}


def test_golden_images(tmp_path: Path) -> None:
    golden, report = tmp_path / "golden.png", tmp_path / "report"
    image = np.full((4, 6, 3), 100, np.uint8)
    with pytest.raises(AssertionError, match="is missing"):
        assert_matches_golden(image, golden, report_to=report)
    (report / "golden.actual.png").rename(golden)
    assert_matches_golden(image, golden)
    assert_matches_golden(golden, golden)

    image[1, 2, 0] = 103
    assert_matches_golden(image, golden, tolerance=3)
    assert_matches_golden(image, golden, max_differing=1)
    with pytest.raises(AssertionError, match="differing_pixels 1, max_difference 3"):
        assert_matches_golden(image, golden, tolerance=2, report_to=report)
    assert rastrum.load_image(report / "golden.diff.png")[1, 2].tolist() == [255, 0, 0, 255]
    with pytest.raises(rastrum.Error, match="tolerance"):
        assert_matches_golden(image, golden, tolerance=-1)


def test_a_batch_is_the_same_on_an_executor(models: Path, tmp_path: Path) -> None:
    alone = rastrum.render_batch(models, tmp_path / "a/{path}.png", size=(24, 16), ortho=True)
    with ThreadPoolExecutor(2) as executor:
        shared = rastrum.render_batch(
            [models], tmp_path / "b/{path}.png", executor=executor, size=(24, 16), ortho=True
        )
    assert [result.status for result in shared] == ["failed"] + ["ok"] * 8
    assert [(r.input, r.error) for r in shared] == [(r.input, r.error) for r in alone]
    assert len(pictures(tmp_path / "b")) == 8
    assert pictures(tmp_path / "b") == pictures(tmp_path / "a")
    assert rastrum.load_image(shared[1].outputs[0]).shape == (16, 24, 4)


def test_a_batch_runs_on_dask(models: Path, tmp_path: Path) -> None:
    distributed = pytest.importorskip("distributed")
    cluster = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    with distributed.Client(host="127.0.0.1", **cluster) as client:
        for status in ("ok", "skipped"):
            results = rastrum.render_batch(
                models / "deep",
                tmp_path / "{name}.png",
                executor=client.get_executor(pure=False),
                size=16,
                skip_existing=True,
            )
            assert [result.status for result in results] == [status] * 8


def test_a_batch_refuses_before_any_work(models: Path, tmp_path: Path) -> None:
    with pytest.raises(rastrum.Error, match="would both be written"):
        rastrum.render_batch(models, tmp_path / "one.png")
    with pytest.raises(rastrum.Error, match="--size"):
        rastrum.render_batch(models, tmp_path / "{path}.png", size=0)
    assert pictures(tmp_path) == {}
