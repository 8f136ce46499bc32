"""The command's batches, spread over an executor."""

import math
import os
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from . import _command
from ._checks import PathLike
from ._core import Error

_MOST_DEFAULT_TASKS = 256


@dataclass(frozen=True)
class BatchResult:
    """What became of one file. The fields are the keys of `rastrum render --json`."""

    input: str
    status: Literal["ok", "skipped", "failed", "planned"]
    outputs: list[str] = field(default_factory=list)
    error: str | None = None
    warnings: list[str] = field(default_factory=list)
    seconds: float = 0


def render_batch(
    inputs: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    executor: Executor | None = None,
    tasks: int | None = None,
    **options: object,
) -> list[BatchResult]:
    """Draws model files and folders as `rastrum render INPUTS -o OUTPUT` does.

    `options` are the command's, as in `size=256, timeout=60, skip_existing=True`. With an
    executor, the files are shared among `tasks` tasks, each on one thread unless `threads` says
    otherwise; its workers must see the same files under the same paths.

    Gives a result for each file, failed or not. Raises `rastrum.Error` before any work if an option
    is wrong or two inputs would share an output.
    """
    if tasks is not None and tasks < 1:
        raise Error("tasks must be at least 1")
    names = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    operands = [f"--output={os.fspath(output)}", "--", *(os.fspath(name) for name in names)]
    words = [*_command.flags(options), *operands]
    folder = str(Path.cwd())
    plan = _command.run("render", ["--dry-run", *words], folder)
    if plan.status != 0:
        raise Error(plan.error)

    if executor is None:
        answers = [_command.run("render", words, folder)]
    elif options.get("shard") is not None:
        raise Error("shard cannot be combined with an executor, which makes its own shards")
    else:
        # Each task starts an interpreter and lists the files, so tasks should not be tiny.
        count = tasks or min(math.isqrt(len(plan.lines)), _MOST_DEFAULT_TASKS)
        shards = (["--threads=1", f"--shard={i}/{count}", *words] for i in range(count))
        futures = [executor.submit(_command.run, "render", shard, folder) for shard in shards]
        try:
            answers = [future.result() for future in futures]
        finally:
            for future in futures:
                future.cancel()
    return _in_order([line["input"] for line in plan.lines], answers)


def _in_order(inputs: list[str], answers: list[_command.Answer]) -> list[BatchResult]:
    """One result for each input, even if its task was killed or could not see the files."""
    results: dict[str, list[BatchResult]] = {}
    for answer in answers:
        for line in answer.lines:
            results.setdefault(line["input"], []).append(BatchResult(**line))
    causes = {answer.error for answer in answers if not answer.error.startswith("rastrum: ")}
    lost = "its task gave no result: " + "; ".join(sorted(causes))
    return [
        results[name].pop(0)
        if results.get(name)
        else BatchResult(name, "failed", error=f"{name}: {lost}")
        for name in inputs
    ]
