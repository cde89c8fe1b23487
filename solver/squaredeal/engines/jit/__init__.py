"""How kernels are marked, compiled and cached, and the machine operations that they may use.

Only `compiler` and `intrinsics` import numba, and nothing imports them until a kernel must be compiled.
"""
