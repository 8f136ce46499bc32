"""The `rastrum` command. It loads the extension alone, since NumPy would double its start-up."""

import os
import signal
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType


def _load_core() -> ModuleType:
    package = find_spec("rastrum")
    assert package is not None
    spec = PathFinder.find_spec("rastrum._core", package.submodule_search_locations)
    assert spec is not None and spec.loader is not None
    core = module_from_spec(spec)
    spec.loader.exec_module(core)
    return core


def main() -> int:
    core = sys.modules.get("rastrum._core") or _load_core()
    # Undo what Python does to signals as it starts.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return int(core.run_command([os.fsencode(word) for word in sys.argv]))
