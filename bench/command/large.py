"""Times one surface at 2 and at 20 million triangles, to show that time and memory are linear."""

import argparse
import json
import math
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from process import Command, median_milliseconds


def write_torus(path: Path, triangles: int, shuffled: bool) -> None:
    """A bumpy torus, as binary PLY or STL."""
    side = round(math.sqrt(triangles / 2))
    u, v = np.meshgrid(*[np.linspace(0, math.tau, side, endpoint=False)] * 2, indexing="ij")
    tube = 0.4 + 0.02 * np.sin(40 * u) * np.sin(16 * v)
    ring = 1 + tube * np.cos(v)
    points = np.stack([ring * np.cos(u), ring * np.sin(u), tube * np.sin(v)], -1, dtype="<f4")
    a = np.arange(side * side, dtype="<i4").reshape(side, side)
    b, c, d = np.roll(a, -1, 0), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 1)
    faces = np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)
    if shuffled:
        faces = faces[np.random.default_rng(1).permutation(len(faces))]

    with path.open("wb") as file:
        if path.suffix == ".stl":
            file.write(bytes(80) + len(faces).to_bytes(4, "little"))
            records = np.zeros(len(faces), "3<f4, (3, 3)<f4, <u2")
            records["f1"] = points.reshape(-1, 3)[faces]
        else:
            file.write(
                f"ply\nformat binary_little_endian 1.0\nelement vertex {side * side}\n"
                "property float x\nproperty float y\nproperty float z\n"
                f"element face {len(faces)}\nproperty list uchar int vertex_indices\n"
                "end_header\n".encode()
            )
            points.tofile(file)
            records = np.zeros(len(faces), "u1, 3<i4")
            records["f0"], records["f1"] = 3, faces
        records.tofile(file)


def measure(rastrum: Path, model: Path) -> list[float]:
    size = "--size=1920x1080"
    render = Command([rastrum, "render", model, size, "-o", model.with_suffix(".png")])
    (whole_ms,) = median_milliseconds([render], 5)
    frames = json.loads(subprocess.check_output([rastrum, "bench", model, size, "--json"]))
    return [whole_ms, frames["frame_ms"][0], render.peak_megabytes()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rastrum", type=Path)
    rastrum = parser.parse_args().rastrum
    print("| file | process, ms | one frame, ms | peak MB |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for name in "ordered.ply", "ordered.stl", "shuffled.ply":
            model = Path(folder, name)
            figures = []
            for triangles in 2_000_000, 20_000_000:
                write_torus(model, triangles, shuffled=model.stem == "shuffled")
                figures.append(measure(rastrum, model))
            model.unlink()
            cells = (f"{a:.0f} to {b:.0f} ({b / a:.1f}x)" for a, b in zip(*figures, strict=True))
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
