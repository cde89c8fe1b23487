"""What this processor's vectors can do, found without loading numba."""

import os
import platform

import numpy as np

_NUMPY_NAMES = {"avx512f": {"AVX512F", "X86_V4"}, "fma": {"FMA3", "X86_V3"}}


def _has(feature: str) -> bool:
    """Whether the processor has a feature. numba's settings override the real processor."""
    if (features := os.environ.get("NUMBA_CPU_FEATURES")) is not None or "NUMBA_CPU_NAME" in os.environ:
        return f"+{feature}" in (features or "").split(",")
    if platform.machine().lower() in ("arm64", "aarch64"):
        return feature == "fma"
    extensions = np.show_config(mode="dicts").get("SIMD Extensions", {})
    return bool(_NUMPY_NAMES[feature] & {*extensions.get("baseline", ()), *extensions.get("found", ())})


def _lanes() -> int:
    if forced := os.environ.get("SQUAREDEAL_LANES"):  # either width gives the same answers on any processor
        return 8 if forced == "8" else 4
    return 8 if _has("avx512f") else 4


LANES = _lanes()  # doubles in a vector register
REGISTERS = 32 if LANES == 8 else 16
HAS_COMPRESS = LANES == 8 and _has("avx512f")  # one instruction that packs chosen lanes together
HAS_FMA = _has("fma")  # a fused multiply-add
