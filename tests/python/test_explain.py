"""`explain` and `report`, against what `render` gives."""

import numpy as np
import pytest
import rastrum
from shapes import camera, scene_of, soup


def test_explain_agrees_with_render() -> None:
    scene, view = scene_of(rastrum.Mesh(*soup())), camera()
    frame = rastrum.render(scene, view, ("color", "instance", "face", "barycentric", "depth"))
    covered = np.argwhere(frame.instance)
    assert len(covered) > 100
    for y, x in covered[:: len(covered) // 20]:
        why = rastrum.explain(scene, view, (x, y))
        (seen,) = (each for each in why.fragments if each.outcome == "visible")
        assert why["color"] == frame.color[y, x].tolist()
        assert (seen.object + 1, seen.primitive) == (frame.instance[y, x], frame.face[y, x])
        # Ground truth casts rays at the vertices as they are, and the pipeline snaps them.
        assert seen.barycentric == pytest.approx(frame.barycentric[y, x], abs=0.02)
        assert seen.distance == pytest.approx(frame.depth[y, x], rel=0.01)
        assert f"Triangle {seen.primitive}: visible" in str(why)


@pytest.mark.parametrize("pixel", [(-1, 0), (0, 10_000), (1.5, 2), (1, 2, 3)])
def test_a_bad_pixel_is_named(pixel: tuple[int, ...]) -> None:
    with pytest.raises(rastrum.Error, match="pixel"):
        rastrum.explain(scene_of(rastrum.Mesh(*soup())), camera(), pixel)


def test_report_has_every_picture() -> None:
    page = rastrum.report(scene_of(rastrum.Mesh(*soup())), camera(), title="</script>")
    assert (page.count("data:image/png"), page.count("</script>")) == (11, 2)
