#!/usr/bin/env python3
"""Runs the code samples of the README and docs/ against an installed Rastrum.

A page's samples run in order, in a new folder that holds a stand-in for each model that they name:

    sh      the commands that start with `rastrum`, `build/rastrum` or `scripts/run`, but for
            `view`, which needs a display; a pipe to the next line ends in `wc`
    cpp     as a program if it has main(), otherwise as the body of a function that sees
            tests/manual/given.h; built with the manual's own find_package() sample
    python  as one script a page, after tests/manual/given.py, if --python names an interpreter

A line `<!-- not run: REASON -->` before a sample leaves it out. The lessons quote programs of their
own, which tests/lessons checks.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GIVEN = ROOT / "tests/manual"
STAND_INS = {
    ".glb": GIVEN / "stand_in.gltf",
    ".gltf": GIVEN / "stand_in.gltf",
    ".hdr": GIVEN / "stand_in.hdr",
    ".obj": ROOT / "fuzz/seeds/obj/tetrahedron.obj",
    ".ply": ROOT / "fuzz/seeds/ply/text.ply",
    ".stl": ROOT / "fuzz/seeds/stl/text.stl",
}
FENCE = re.compile(r"^(<!-- not run: .*? -->\n+)?```(\w*)\n((?s:.*?))^```$", re.MULTILINE)
COMMAND = re.compile(r"^(?:build/rastrum|scripts/run|rastrum) (?!view )(.*)", re.MULTILINE)
INCLUDE = re.compile(r"^#include .*$", re.MULTILINE)
FILE_NAME = re.compile(r"(?<![\w/.{}*-])\w[\w/-]*\.\w+")


@dataclass(frozen=True)
class Sample:
    page: Path
    line: int
    language: str
    code: str


def read_samples(page: Path) -> list[Sample]:
    text = page.read_text(encoding="utf-8")
    return [
        Sample(page, text.count("\n", 0, match.start(3)) + 1, match[2], match[3])
        for match in FENCE.finditer(text)
        if not match[1]
    ]


def build_cpp(samples: list[Sample], prefix: Path, folder: Path) -> Path:
    """Builds one program, which runs the C++ sample whose index is its argument."""
    includes = [f'#include "{GIVEN / "given.h"}"']
    functions = []
    calls = []
    for index, sample in enumerate(samples):
        if sample.language != "cpp":
            continue
        includes += INCLUDE.findall(sample.code)
        code = f'\n#line {sample.line} "{sample.page}"\n{INCLUDE.sub("", sample.code)}'
        if "int main()" in code:
            code = code.replace("int main()", "void Run()")
        else:
            code = f"using namespace given; void Run() {{{code}}}"
        functions.append(f"namespace sample{index} {{ {code} }}")
        calls.append(f"if (std::atoi(argv[1]) == {index}) sample{index}::Run();")
    source = [*includes, *functions, "int main(int, char** argv) {", *calls, "}"]
    (folder / "main.cpp").write_text("\n".join(source), encoding="utf-8")

    recipe = next(s.code for s in samples if s.language == "cmake" and "find_package" in s.code)
    (folder / "CMakeLists.txt").write_text(recipe, encoding="utf-8")
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", "--log-level=WARNING"]
    subprocess.run(["cmake", "-S", folder, "-B", folder / "build", *options], check=True)
    subprocess.run(["cmake", "--build", folder / "build"], check=True)
    return folder / "build/app"


def place_stand_ins(samples: list[Sample], folder: Path) -> None:
    shutil.copytree(ROOT / "samples", folder / "samples")
    shutil.copytree(ROOT / "tests/formats/quirks/stl", folder / "models")
    (folder / "models/truncated.stl").unlink()
    for name in FILE_NAME.findall("\n".join(sample.code for sample in samples)):
        path = folder / name
        if path.suffix in STAND_INS and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(STAND_INS[path.suffix], path)


def commands_of(
    samples: list[Sample], page: Path, app: Path, python: str | None
) -> list[list[str]]:
    commands = []
    for index, sample in enumerate(samples):
        if sample.page == page and sample.language == "cpp":
            commands.append([str(app), str(index)])
        if sample.page == page and sample.language == "sh":
            lines = COMMAND.findall(sample.code.replace("\\\n", " ").replace("|\n", "| wc -c\n"))
            commands += [["bash", "-o", "pipefail", "-c", f"rastrum {line}"] for line in lines]
    script = "\n".join(s.code for s in samples if s.page == page and s.language == "python")
    if script and python:
        given = (GIVEN / "given.py").read_text(encoding="utf-8")
        commands.append([python, "-c", f"import rastrum\n{given}\n{script}"])
    return commands


def main() -> int:
    parser = argparse.ArgumentParser(description="Runs the code samples of the manual.")
    parser.add_argument("prefix", type=Path, help="where Rastrum is installed")
    parser.add_argument("--python", help="an interpreter that can import rastrum")
    arguments = parser.parse_args()
    prefix = arguments.prefix.resolve()
    os.environ["PATH"] = f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"

    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    # The lessons quote parts of programs, which tests/lessons runs whole.
    pages = [page for page in pages if page.parent != ROOT / "docs/lessons"]
    samples = [sample for page in pages for sample in read_samples(page)]
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        app = build_cpp(samples, prefix, Path(scratch))
        for page in pages:
            folder = Path(tempfile.mkdtemp(dir=scratch))
            place_stand_ins([sample for sample in samples if sample.page == page], folder)
            commands = commands_of(samples, page, app, arguments.python)
            print(f"{page.relative_to(ROOT)}: {len(commands)} to run", flush=True)
            for command in commands:
                result = subprocess.run(command, cwd=folder, capture_output=True, check=False)
                if result.returncode != 0:
                    failures += 1
                    print(f"FAILED: {command[-1]}\n{result.stderr.decode(errors='replace')}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
