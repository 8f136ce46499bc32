"""What the checks of `rastrum explain` and `rastrum view` share."""

import base64
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

Json = Any

COMMAND = os.environ["RASTRUM_COMMAND"]
GLOBE = str(Path(__file__).resolve().parents[2] / "samples" / "globe.glb")
HOSTILE = '</script><img src=x onerror="window.hacked=1"><!--data-->\'\\\x1b[2J\u2028é'


def skip_without(*programs: str) -> None:
    for program in programs:
        if shutil.which(program) is None:
            print(f"Skipped: {program} is not installed")
            sys.exit(77)


def sail() -> str:
    """A slanted triangle with hostile names, which slides along x for two seconds."""
    data = struct.pack("<17f", -1, -1, 1, 2, -2, -1, 0, 4, -5, 0, 2, 0, 0, 0, 1, 0, 0)
    floats = {"bufferView": 0, "componentType": 5126}
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0, "name": HOSTILE}],
            "materials": [{"name": HOSTILE, "doubleSided": True}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "animations": [
                {
                    "samplers": [{"input": 1, "output": 2}],
                    "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
                }
            ],
            "accessors": [
                {**floats, "count": 3, "type": "VEC3"},
                {**floats, "count": 2, "type": "SCALAR", "byteOffset": 36},
                {**floats, "count": 2, "type": "VEC3", "byteOffset": 44},
            ],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "buffers": [
                {
                    "byteLength": len(data),
                    "uri": "data:application/octet-stream;base64,"
                    + base64.b64encode(data).decode(),
                }
            ],
        }
    )


class CommandTest(unittest.TestCase):
    """Runs the command in a new folder that holds sail.gltf."""

    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="rastrum_"))
        self.addCleanup(shutil.rmtree, self.folder, ignore_errors=True)
        (self.folder / "sail.gltf").write_text(sail())

    def attempt(self, *words: str) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run([COMMAND, *words], cwd=self.folder, capture_output=True, check=False)

    def rastrum(self, *words: str) -> bytes:
        result = self.attempt(*words)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def explain(self, x: int, y: int, *words: str) -> Json:
        return json.loads(self.rastrum("explain", *words, f"--pixel={x},{y}", "--json"))
