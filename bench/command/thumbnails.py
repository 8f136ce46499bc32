"""Times a file's way to a 512 px PNG, as a whole process, beside F3D."""

import argparse
import importlib.metadata
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cv2
import trimesh
from process import Command, median_milliseconds

F3D = """
import sys, f3d
f3d.Log.set_verbose_level(f3d.Log.ERROR)
engine = f3d.Engine.create_egl()
engine.window.size = 512, 512
engine.scene.add(sys.argv[1])
engine.window.render_to_image(no_background=True).save(sys.argv[2])
"""


def corpus_models(corpus: Path, folder: Path) -> Iterator[Path]:
    horse = trimesh.load(corpus / "ply/horse.ply")
    for extension in "obj", "stl", "glb":
        horse.export(folder / f"horse.{extension}")
        yield folder / f"horse.{extension}"
    yield corpus / "obj/stanford-bunny.obj"
    yield corpus / "stl/counter.unitsmm.STL"
    yield corpus / "gltf/2CylinderEngine/2CylinderEngine.glb"
    trimesh.load(corpus / "gltf/WaterBottle/WaterBottle.gltf").export(folder / "WaterBottle.glb")
    yield folder / "WaterBottle.glb"
    yield corpus / "gltf/DamagedHelmet/DamagedHelmet.glb"


def with_mesa(prefix: Path | None) -> dict[str, str]:
    environment = dict(os.environ)
    if prefix:
        environment["LD_LIBRARY_PATH"] = str(prefix / "lib")
        environment["__EGL_VENDOR_LIBRARY_DIRS"] = str(prefix / "share/glvnd/egl_vendor.d")
    return environment


def require_model_in(picture: Path) -> None:
    pixels = cv2.imread(str(picture), cv2.IMREAD_UNCHANGED)
    if pixels is None or not 0.01 < (pixels[..., 3] > 0).mean() < 0.99:
        raise SystemExit(f"{picture.name} shows no model")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rastrum", type=Path)
    parser.add_argument("models", type=Path, nargs="*", help="instead of the corpus's")
    parser.add_argument("--corpus", type=Path, default=os.environ.get("RASTRUM_CORPUS"))
    parser.add_argument("--mesa", type=Path, help="the prefix of the Mesa that F3D draws with")
    parser.add_argument("--rounds", type=int, default=15)
    arguments = parser.parse_args()
    if not arguments.models and not arguments.corpus:
        parser.error("give models, or --corpus")

    print(f"| model | Rastrum, ms | F3D {importlib.metadata.version('f3d')}, ms | ratio ", end="")
    print("| Rastrum, peak MB | F3D, peak MB |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        pictures = Path(name, "rastrum.png"), Path(name, "f3d.png")
        for model in arguments.models or corpus_models(arguments.corpus, Path(name)):
            ours = Command([arguments.rastrum, "render", model, "-o", pictures[0]])
            f3d = Command(
                [sys.executable, "-c", F3D, model, pictures[1]], with_mesa(arguments.mesa)
            )
            our_ms, f3d_ms = median_milliseconds([ours, f3d], arguments.rounds)
            for picture in pictures:
                require_model_in(picture)
            print(f"| {model.name} | {our_ms:.1f} | {f3d_ms:.0f} | {f3d_ms / our_ms:.1f} ", end="")
            print(f"| {ours.peak_megabytes():.0f} | {f3d.peak_megabytes():.0f} |", flush=True)


if __name__ == "__main__":
    main()
