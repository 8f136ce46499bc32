"""Golden images, for pytest or any other test runner."""

from __future__ import annotations

import os
import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from . import _command
from ._checks import PathLike
from ._core import Error
from ._frame import Frame, save_image

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = ["assert_matches_golden"]


def assert_matches_golden(
    image: Frame | ArrayLike | PathLike,
    golden: PathLike,
    *,
    tolerance: int = 0,
    max_differing: int = 0,
    report_to: PathLike | None = None,
) -> None:
    """Fails unless a frame, an array or an image file is the same as `golden`.

    The rules are those of `rastrum compare`. A failure keeps the new picture and one of the
    differences, in `report_to` or else a temporary folder, and its message names them. A golden
    image that is missing fails too, and is never written.
    """
    __tracebackhide__ = True
    golden = Path(golden)
    with tempfile.TemporaryDirectory() as scratch:
        suffix = Path(image).suffix if isinstance(image, str | os.PathLike) else golden.suffix
        actual = Path(scratch, f"{golden.stem}.actual{suffix}")
        if isinstance(image, str | os.PathLike):
            shutil.copyfile(image, actual)
        else:
            save_image(image.color if isinstance(image, Frame) else image, actual)

        problem = "is missing"
        if golden.exists():
            diff = Path(scratch, f"{golden.stem}.diff.png")
            options = {"tolerance": tolerance, "max_differing": max_differing, "diff": diff}
            files = [str(actual), str(golden)]
            answer = _command.run("compare", [*_command.flags(options), "--", *files])
            if not answer.lines:
                raise Error(answer.error)
            if answer.status == 0:
                return
            problem = "differs: " + ", ".join(
                f"{key} {value}" for key, value in answer.lines[0].items() if key != "same"
            )

        folder = Path(tempfile.mkdtemp(prefix="rastrum-") if report_to is None else report_to)
        folder.mkdir(parents=True, exist_ok=True)
        kept = [
            shutil.copyfile(file, folder / file.name) for file in sorted(Path(scratch).iterdir())
        ]
    raise AssertionError(f"{golden} {problem}; see {' and '.join(map(str, kept))}")
