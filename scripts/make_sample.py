#!/usr/bin/env python3
"""Writes samples/globe.glb: a desk globe of an imaginary planet, in metres."""

import bisect
import itertools
import json
import math
import random
import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

Json = dict[str, object]
Vector = tuple[float, ...]
Profile = Sequence[tuple[float, float]]  # (radius, height), with the outside on its right

MAP_WIDTH, MAP_HEIGHT = 1024, 512
# The map's colours from the deep sea to the peaks, each with the height at which it ends.
BANDS = [
    (-0.9, "1b4f7c"),
    (-0.3, "216192"),
    (0.05, "2b78a6"),
    (0.27, "4a9cc0"),
    (0.38, "86c7d4"),
    (0.48, "f0e2b0"),
    (0.85, "9dbb6a"),
    (1.25, "6f9e58"),
    (1.65, "c9b070"),
    (2.05, "b0834f"),
    (math.inf, "f4efe4"),
]
GLOBE_RADIUS, GLOBE_HEIGHT, TILT_DEGREES = 0.15, 0.265, 23.4


def png_chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def world_map() -> bytes:
    """An indexed PNG. The terrain is a sum of plane waves through the globe, so it has no seam."""
    generator = random.Random(11)
    waves = []
    for step in range(90):
        frequency = 2.4 * 1.042**step
        axis = [generator.random() - 0.5 for _ in range(3)]
        kx, ky, kz = (frequency * part / math.hypot(*axis) for part in axis)
        waves.append((kx, ky, kz, generator.random() * math.tau, frequency**-1.05))

    limits = [limit for limit, _ in BANDS]
    rows = bytearray()
    for row in range(MAP_HEIGHT):
        polar = math.pi * (row + 0.5) / MAP_HEIGHT
        rows.append(0)  # no row filter
        for column in range(MAP_WIDTH):
            around = math.tau * column / MAP_WIDTH
            x, z = math.sin(polar) * math.sin(around), math.sin(polar) * math.cos(around)
            y = math.cos(polar)
            height = sum(a * math.sin(kx * x + ky * y + kz * z + p) for kx, ky, kz, p, a in waves)
            on_grid = column % 64 == 0 or row % 64 == 0
            rows.append(bisect.bisect(limits, height) + len(BANDS) * on_grid)

    colors = b"".join(bytes.fromhex(color) for _, color in BANDS)
    grid_colors = bytes((2 * level + 255) // 3 for level in colors)
    return (
        b"\x89PNG\r\n\x1a\n"
        + png_chunk(b"IHDR", struct.pack(">IIBBBBB", MAP_WIDTH, MAP_HEIGHT, 8, 3, 0, 0, 0))
        + png_chunk(b"PLTE", colors + grid_colors)
        + png_chunk(b"IDAT", zlib.compress(rows, 9))
        + png_chunk(b"IEND", b"")
    )


def arc(radius: float, height: float, size: float, start: int, end: int, steps: int) -> Profile:
    """Part of a circle around (radius, height). Angles are in degrees above the horizontal."""
    angles = (math.radians(start + (end - start) * i / steps) for i in range(steps + 1))
    return [(radius + size * math.cos(a), height + size * math.sin(a)) for a in angles]


@dataclass
class Shape:
    positions: list[Vector] = field(default_factory=list)
    normals: list[Vector] = field(default_factory=list)
    uvs: list[Vector] = field(default_factory=list)
    indices: list[Vector] = field(default_factory=list)


def lathe(profiles: Sequence[Profile], segments: int) -> Shape:
    """Turns profiles about the Y axis. Each is smooth, with a crease where it meets the next."""
    shape = Shape()
    for profile in profiles:
        first, last = len(shape.positions), len(profile) - 1
        for ring, (radius, height) in enumerate(profile):
            before, after = profile[max(ring - 1, 0)], profile[min(ring + 1, last)]
            length = math.dist(before, after)
            out, up = (after[1] - before[1]) / length, (before[0] - after[0]) / length
            for segment in range(segments + 1):
                angle = math.tau * (segment % segments) / segments
                x, z = math.sin(angle), math.cos(angle)
                shape.positions.append((radius * x, height, radius * z))
                shape.normals.append((out * x, up, out * z))
                shape.uvs.append((segment / segments, 1 - ring / last))
        for ring, segment in itertools.product(range(last), range(segments)):
            low = first + ring * (segments + 1) + segment
            high = low + segments + 1
            shape.indices += [(i,) for i in (low, low + 1, high + 1, low, high + 1, high)]
    return shape


class Glb:
    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[Json] = []
        self.accessors: list[Json] = []
        self.meshes: list[Json] = []

    def add_view(self, data: bytes) -> int:
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)})
        self.data += data + bytes(-len(data) % 4)
        return len(self.views) - 1

    def add_accessor(self, values: Sequence[Vector], code: str = "f") -> int:
        layout = struct.Struct(f"<{len(values[0])}{code}")
        data = b"".join(layout.pack(*value) for value in values)
        columns = list(zip(*layout.iter_unpack(data), strict=True))
        self.accessors.append(
            {
                "bufferView": self.add_view(data),
                "componentType": {"f": 5126, "H": 5123}[code],
                "type": {1: "SCALAR", 2: "VEC2", 3: "VEC3"}[len(columns)],
                "count": len(values),
                "min": [min(column) for column in columns],
                "max": [max(column) for column in columns],
            }
        )
        return len(self.accessors) - 1

    def add_mesh(self, shape: Shape, material: int, *, textured: bool = False) -> int:
        arrays = {"POSITION": shape.positions, "NORMAL": shape.normals}
        if textured:
            arrays["TEXCOORD_0"] = shape.uvs
        primitive = {
            "attributes": {name: self.add_accessor(values) for name, values in arrays.items()},
            "indices": self.add_accessor(shape.indices, "H"),
            "material": material,
        }
        self.meshes.append({"primitives": [primitive]})
        return len(self.meshes) - 1

    def to_bytes(self, document: Json) -> bytes:
        parts = {
            "meshes": self.meshes,
            "accessors": self.accessors,
            "bufferViews": self.views,
            "buffers": [{"byteLength": len(self.data)}],
        }
        text = json.dumps({**document, **parts}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def turn(axis: Vector, degrees: float) -> Vector:
    half = math.radians(degrees) / 2
    return (*(part * math.sin(half) for part in axis), math.cos(half))


def material(name: str, metallic: float, roughness: float, **color: object) -> Json:
    factors = {"metallicFactor": metallic, "roughnessFactor": roughness}
    return {"name": name, "pbrMetallicRoughness": {**factors, **color}}


def desk_globe() -> bytes:
    paper, brass, wood = range(3)
    materials = [
        material("paper", 0, 0.38, baseColorTexture={"index": 0}),
        material("brass", 0.75, 0.4, baseColorFactor=[0.95, 0.66, 0.24, 1]),
        material("walnut", 0, 0.32, baseColorFactor=[0.2, 0.07, 0.03, 1]),
    ]
    outer = GLOBE_RADIUS + 0.023
    meridian = [arc(outer - 0.0065, 0, 0.0065, -180, 180, 12)]
    neck = [(0.028, 0.046), (0.023, 0.055)]
    foot = [
        [(0, 0), (0.105, 0)],
        arc(0.105, 0.009, 0.009, -90, 90, 6),
        [(0.105, 0.018), (0.096, 0.018)],
        [*arc(0.086, 0.018, 0.01, 0, 75, 3), (0.06, 0.032), (0.04, 0.038), *neck],
    ]
    stem = [
        arc(0.022, 0.057, 0.005, -90, 90, 4),
        arc(0.022, 0.074, 0.012, 270, 135, 5),
        arc(0.012, 0.09, 0.007, -80, 90, 4),
        [(0.012, 0.097), (0, 0.097)],
    ]
    pin = [[(0.004, GLOBE_RADIUS - 0.002), (0.004, outer)], arc(0, outer + 0.008, 0.01, -90, 90, 8)]

    glb = Glb()
    ball = glb.add_mesh(lathe([arc(0, 0, GLOBE_RADIUS, -90, 90, 36)], 72), paper, textured=True)
    ring = glb.add_mesh(lathe(meridian, 96), brass)
    pivot = glb.add_mesh(lathe(pin, 16), brass)
    nodes = [
        {"name": "foot", "mesh": glb.add_mesh(lathe(foot, 64), wood)},
        {"name": "stem", "mesh": glb.add_mesh(lathe(stem, 32), brass)},
        {
            "name": "axis",
            "translation": [0, GLOBE_HEIGHT, 0],
            "rotation": turn((0, 0, 1), -TILT_DEGREES),
            "children": [3, 4, 5, 6],
        },
        {"name": "globe", "mesh": ball, "rotation": turn((0, 1, 0), 95)},
        {"name": "meridian", "mesh": ring, "rotation": turn((1, 0, 0), 90)},
        {"name": "north pivot", "mesh": pivot},
        {"name": "south pivot", "mesh": pivot, "rotation": turn((0, 0, 1), 180)},
    ]
    return glb.to_bytes(
        {
            "asset": {"version": "2.0", "generator": "Rastrum's scripts/make_sample.py"},
            "scene": 0,
            "scenes": [{"nodes": [0, 1, 2]}],
            "nodes": nodes,
            "materials": materials,
            "textures": [{"source": 0, "sampler": 0}],
            "samplers": [{"magFilter": 9729, "minFilter": 9987, "wrapT": 33071}],
            "images": [{"bufferView": glb.add_view(world_map()), "mimeType": "image/png"}],
        }
    )


if __name__ == "__main__":
    (Path(__file__).resolve().parent.parent / "samples" / "globe.glb").write_bytes(desk_globe())
