"""The width of this processor's vectors, found without loading numba."""

import os

import numpy as np


def _lanes() -> int:
    if forced := os.environ.get("SQUAREDEAL_LANES"):  # either width gives the same answers on any processor
        return 8 if forced == "8" else 4
    if (features := os.environ.get("NUMBA_CPU_FEATURES")) is not None or "NUMBA_CPU_NAME" in os.environ:
        return 8 if "+avx512f" in (features or "") else 4
    extensions = np.show_config(mode="dicts").get("SIMD Extensions", {})
    present = {*extensions.get("baseline", ()), *extensions.get("found", ())}
    return 8 if present & {"AVX512F", "X86_V4"} else 4


LANES = _lanes()  # doubles in a vector register
REGISTERS = 32 if LANES == 8 else 16
