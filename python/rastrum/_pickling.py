"""Lets the extension's plain structs be pickled and copied, field by field."""

import copyreg

from . import _core
from ._checks import Native


def fields_of(struct: Native) -> dict[str, Native]:
    members = vars(type(struct)).items()
    return {name: getattr(struct, name) for name, field in members if isinstance(field, property)}


def build(kind: type, fields: dict[str, Native]) -> Native:
    struct = kind()
    for name, value in fields.items():
        if value is not None:
            setattr(struct, name, value)
    return struct


def _reduce(struct: Native) -> Native:
    return build, (type(struct), fields_of(struct))


for _kind in _core.Camera, _core.Intrinsics, _core.Light, _core.Sampler, _core.Shot:
    copyreg.pickle(_kind, _reduce)
