"""The options of `render`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypedDict

from . import _checks, _core
from ._checks import ColorLike, Native, PathLike
from ._light import Environment
from ._mesh import OUTPUTS

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class RenderOptions(TypedDict, total=False):
    """Keywords of `render`. They are the command's options, with the same values and defaults."""

    background: ColorLike  # or "environment"
    samples: Literal[1, 4, 8]
    supersample: int
    shading: str  # such as "pbr", "flat", "unlit" or "wireframe"
    edges: bool | Literal["none", "feature", "all", "wireframe"]
    color: ColorLike
    lighting: Literal["studio", "file"] | PathLike | Environment
    shadows: bool
    ambient_occlusion: bool
    up: ArrayLike
    exposure: float
    tonemap: Literal["neutral", "none"]
    anisotropy: int
    point_size: float
    line_width: float
    normal_space: Literal["camera", "world"]
    position_space: Literal["world", "camera"]
    isa: str
    threads: int


_WHOLE_RANGES = {"samples": (1, 8), "supersample": (1, 8), "anisotropy": (1, 16)}


class Settings:
    """Outputs and options, checked and as the extension takes them."""

    def __init__(
        self, outputs: tuple[str, ...], has_lights: bool, options: dict[str, Native]
    ) -> None:
        self.outputs = _core.Outputs()
        self.options = _core.RenderOptions()
        self.threads = 0
        self.attributes = [name for name in outputs if name not in OUTPUTS]
        for name in OUTPUTS:
            setattr(self.outputs, name, name in outputs)
        if has_lights:
            self.options.lighting = _core.LightSource.scene
        for name, value in options.items():
            if name not in RenderOptions.__annotations__:
                raise TypeError(f"render has no option {name!r}")
            if value is not None:
                self._set(name, value)

    def _set(self, name: str, value: Native) -> None:
        options = self.options
        match name:
            case "background" if isinstance(value, str) and value == "environment":
                options.show_environment = True
            case "background" | "color":
                setattr(options, name, _checks.color(name, value))
            case "samples" | "supersample" | "anisotropy":
                setattr(options, name, _checks.integer(name, value, *_WHOLE_RANGES[name]))
            case "shading":
                try:
                    options.use_shading(str(value))
                except _core.Error as error:
                    raise _core.Error(f"shading {value!r}: {error}") from None
            case "edges":
                value = {True: "feature", False: "none"}.get(value, value)
                options.edges = _checks.member(name, value, _core.Edges)
            case "lighting" if isinstance(value, str) and value in ("studio", "file"):
                options.lighting = _core.LightSource["scene" if value == "file" else value]
            case "lighting":
                panorama = value if isinstance(value, Environment) else Environment(value)
                options.environment = panorama._native
            case "shadows" | "ambient_occlusion":
                setattr(options, name, bool(value))
            case "up":
                options.up = _checks.vector(name, value)
            case "exposure" | "point_size" | "line_width":
                setattr(options, name, _checks.positive(name, value))
            case "tonemap":
                options.tone_map = _checks.member(name, value, _core.ToneMap)
            case "normal_space" | "position_space":
                setattr(self.outputs, name, _checks.member(name, value, _core.Space))
            case "isa":
                options.use_isa(str(value))
            case "threads":
                self.threads = _checks.integer(name, value, 0, 256)
