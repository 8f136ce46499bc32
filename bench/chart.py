"""Draws the output of `rastrum_bench --json` as an SVG bar chart of the ratios to llvmpipe."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

WIDTH, LEFT, RIGHT, TOP, ROW = 720, 130, 50, 58, 22
INK, BAR, MEAN, GRID = "#1f2328", "#4d8fd1", "#d9822b", "#d8dee4"


def chart(run: dict[str, Any]) -> ElementTree.Element:
    ratios = {row["name"]: row["ratio"] for row in run["workloads"] if not row["extra"]}
    bars = [(name, ratios[name], BAR) for name in sorted(ratios, key=lambda name: -ratios[name])]
    bars.append(("geometric mean", run["ratio"]["geometric_mean"], MEAN))
    bottom = TOP + ROW * len(bars)
    unit = (WIDTH - LEFT - RIGHT) / max(ratios.values())
    svg = ElementTree.Element(
        "svg",
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {WIDTH} {bottom + 28}",
        style=f"font-family: sans-serif; font-size: 13px; fill: {INK}",
    )

    def box(x: float, y: float, width: float, height: float, fill: str) -> None:
        place = {"x": x, "y": y, "width": width, "height": height}
        ElementTree.SubElement(svg, "rect", {k: f"{v:.1f}" for k, v in place.items()}, fill=fill)

    def label(x: float, y: float, text: str, style: str = "text-anchor: start") -> None:
        ElementTree.SubElement(svg, "text", x=f"{x:.1f}", y=f"{y:.1f}", style=style).text = text

    box(0, 0, WIDTH, bottom + 28, "white")
    label(LEFT, 22, "Rastrum's speed as a multiple of llvmpipe's", "font-weight: bold")
    label(LEFT, 42, "{width} x {height}, {threads} threads on each side, {cpu}".format(**run))
    for tick in range(0, int(max(ratios.values())) + 1, 3):
        box(LEFT + tick * unit, TOP - 4, 1, bottom - TOP + 4, GRID)
        label(LEFT + tick * unit, bottom + 16, f"{tick}x", "text-anchor: middle")
    for row, (name, ratio, fill) in enumerate(bars):
        y = TOP + ROW * row
        box(LEFT, y, ratio * unit, ROW - 6, fill)
        label(LEFT - 8, y + 13, name, "text-anchor: end")
        label(LEFT + ratio * unit + 5, y + 13, f"{ratio:.1f}")
    return svg


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="of a run against llvmpipe")
    svg = chart(json.loads(parser.parse_args().run.read_bytes()))
    ElementTree.indent(svg)
    sys.stdout.buffer.write(ElementTree.tostring(svg) + b"\n")


if __name__ == "__main__":
    main()
