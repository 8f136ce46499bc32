"""BOP and NeRF datasets: writing them, and reading their cameras."""

from ._bop import read_bop_cameras, write_bop
from ._nerf import read_nerf_cameras, write_nerf

__all__ = ["read_bop_cameras", "read_nerf_cameras", "write_bop", "write_nerf"]
