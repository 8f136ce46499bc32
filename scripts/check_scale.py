#!/usr/bin/env python3
"""Checks a large batch, a killed and resumed one, and the memory of the largest picture."""

import argparse
import itertools
import json
import math
import random
import shutil
import struct
import subprocess
import tempfile
import time
from pathlib import Path

SAMPLE = Path(__file__).resolve().parent.parent / "samples/globe.glb"
FILES = 2000
SIDE = 16384


def require(holds: bool, claim: str) -> None:
    print("ok    " if holds else "FAILED", claim, flush=True)
    if not holds:
        raise SystemExit(1)


def crown(extension: str, rng: random.Random) -> bytes:
    """A fan of triangles with a ragged rim."""
    count = rng.randrange(8, 2000)
    angles = [math.tau * i / count for i in range(count)]
    points = [(0.0, 1.0, 0.0), *((math.cos(a), rng.random() / 4, math.sin(a)) for a in angles)]
    faces = [(0, i + 1, i) for i in range(1, count)]
    if extension == "stl":
        facets = (struct.pack("<12x9f2x", *points[a], *points[b], *points[c]) for a, b, c in faces)
        return struct.pack("<80xI", len(faces)) + b"".join(facets)
    if extension == "obj":
        lines = [f"v {x} {y} {z}" for x, y, z in points]
        lines += [f"f {a + 1} {b + 1} {c + 1}" for a, b, c in faces]
    else:
        lines = ["OFF", f"{len(points)} {len(faces)} 0", *(f"{x} {y} {z}" for x, y, z in points)]
        lines += [f"3 {a} {b} {c}" for a, b, c in faces]
    return "\n".join(lines).encode()


def write_models(folder: Path) -> set[str]:
    """Returns the broken ones."""
    rng = random.Random(1)
    sample = SAMPLE.read_bytes()
    broken = set()
    for index in range(FILES):
        extension = rng.choice(["stl", "obj", "off"] * 10 + ["glb"])
        contents = sample if extension == "glb" else crown(extension, rng)
        if index % 10 == 9:
            extension, contents = rng.choice(
                [
                    ("stl", b""),
                    ("glb", sample[: rng.randrange(len(sample))]),
                    ("obj", b"v 0 0 0\nf 1 2 3\n"),
                    ("ply", rng.randbytes(999)),
                    ("3mf", b"PK\3\4" + rng.randbytes(999)),
                    ("fbx", b"Kaydara FBX Binary  \0" + rng.randbytes(999)),
                ]
            )
        path = folder / f"{index // 200}/{index}.{extension}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)
        if index % 10 == 9:
            broken.add(str(path))
    return broken


def measure(command: list[str]) -> tuple[subprocess.CompletedProcess[str], int]:
    """Also gives the peak resident bytes of the command's largest process."""
    timed = ["/usr/bin/time", "--format=%M", *command]
    result = subprocess.run(timed, capture_output=True, text=True, check=False)
    return result, int(result.stderr.split()[-1]) * 1024


def contents_of(folder: Path) -> dict[Path, bytes]:
    return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def check_batch(render: list[str], folder: Path) -> None:
    models, thumbs = folder / "models", folder / "thumbs"
    broken = write_models(models)
    output = ["-o", f"{thumbs}/{{path}}.png", "--json"]
    # A worker's heap takes some hundreds of files to settle, so the whole is held against a half.
    _, half_peak = measure([*render, *(str(models / str(part)) for part in range(5)), *output])
    shutil.rmtree(thumbs)
    start = time.monotonic()
    result, peak = measure([*render, str(models), *output])
    seconds = time.monotonic() - start
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    require(result.returncode == 1 and len(lines) == FILES, f"{FILES} files in {seconds:.1f} s")
    failed = {line["input"] for line in lines if line["status"] == "failed"}
    require(failed == broken, f"exactly the {len(broken)} broken files are reported")
    require(peak < 1.2 * half_peak, f"peak {peak >> 20} MiB; {half_peak >> 20} MiB for half")

    def matches(model: str, picture: str) -> bool:
        single = subprocess.run([*render, model, "-o", "-"], capture_output=True, check=True)
        return single.stdout == Path(picture).read_bytes()

    same = sum(matches(line["input"], line["outputs"][0]) for line in lines if line["outputs"])
    require(same == FILES - len(broken), f"{same} pictures are the bytes of their single render")

    whole = contents_of(thumbs)
    shutil.rmtree(thumbs)
    resume = [*render, str(models), *output, "--skip-existing"]
    for _ in range(20):
        with subprocess.Popen(resume, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
            drawn = (line for line in run.stdout or () if b'"ok"' in line)
            list(itertools.islice(drawn, 40))
            run.kill()
    left = {name: data for name, data in contents_of(thumbs).items() if name.suffix == ".png"}
    require(left.items() <= whole.items(), f"20 killed runs leave {len(left)} pictures, all whole")
    measure(resume)
    require(contents_of(thumbs) == whole, "resuming gives the same tree, with nothing else in it")


def check_largest_picture(rastrum: str, folder: Path) -> None:
    for name in ("huge.png", "huge.jpg"):
        output = ["-o", str(folder / name), "--size", str(SIDE)]
        result, peak = measure([rastrum, "render", str(SAMPLE), *output])
        ratio = peak / (4 * SIDE * SIDE)
        require(result.returncode == 0 and ratio < 1.5, f"{name} peaks at {ratio:.2f}x its pixels")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rastrum", help="the command, such as build/rastrum")
    rastrum = parser.parse_args().rastrum
    with tempfile.TemporaryDirectory() as scratch:
        check_batch([rastrum, "render", "--size", "256"], Path(scratch))
        check_largest_picture(rastrum, Path(scratch))


if __name__ == "__main__":
    main()
