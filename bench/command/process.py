"""Times whole processes."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Command:
    words: Sequence[str | Path]
    environment: Mapping[str, str] | None = None

    def milliseconds(self) -> float:
        start = time.perf_counter()
        subprocess.run(self.words, env=self.environment, check=True)
        return (time.perf_counter() - start) * 1e3

    def peak_megabytes(self) -> float:
        """Through GNU time, since a child's peak starts at its parent's size."""
        with tempfile.NamedTemporaryFile("r") as report:
            timed = ["time", "--format=%M", f"--output={report.name}", *self.words]
            Command(timed, self.environment).milliseconds()
            return int(report.read()) * 1024 / 1e6


def median_milliseconds(commands: Sequence[Command], rounds: int) -> list[float]:
    """The commands take turns, so that a busy moment hurts them alike. The first round warms up."""
    times = [[command.milliseconds() for command in commands] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*times[1:], strict=True)]
