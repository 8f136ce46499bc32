"""Runs the command in a new process, since one that has threads is not safe to fork."""

import json
import subprocess
import sys
from dataclasses import dataclass
from typing import Any

# The words come through a pipe, as a command line holds only so many file names.
_SCRIPT = """
import json, sys
sys.argv, sys.path[:] = json.load(sys.stdin)
from _rastrum_command import main
sys.exit(main())
"""


@dataclass(frozen=True)
class Answer:
    status: int
    lines: list[dict[str, Any]]  # the JSON that it printed
    error: str  # why it stopped early, if it did


def flags(options: dict[str, object]) -> list[str]:
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif isinstance(value, tuple | list):
            words.append(flag + "=" + ("x" if name == "size" else ",").join(map(str, value)))
        elif value is not None and value is not False:
            words.append(f"{flag}={value}")
    return words


def run(subcommand: str, words: list[str], folder: str | None = None) -> Answer:
    request = json.dumps([["rastrum", subcommand, "--json", *words], sys.path]).encode()
    command = [sys.executable, "-P", "-c", _SCRIPT]
    done = subprocess.run(command, input=request, cwd=folder, capture_output=True, check=False)
    last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    error = f"ended by signal {-done.returncode}" if done.returncode < 0 else last
    whole_lines = done.stdout.split(b"\n")[:-1]
    lines = [json.loads(line) for line in whole_lines]
    return Answer(done.returncode, lines, error.removeprefix("rastrum: error: "))
