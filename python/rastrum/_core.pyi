# The extension is private: the modules around it give the public types.
from typing import Any

class Error(ValueError): ...

version: str

def __getattr__(name: str) -> Any: ...  # noqa: ANN401
