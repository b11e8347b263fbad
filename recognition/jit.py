"""Compiling loops with numba."""

from collections.abc import Callable
from typing import Any

from numba import njit


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`njit`, with numba's own cache. With nowhere to write, each process compiles afresh."""

    def compile_lazily(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # numba found no folder for its cache.
            return njit(nogil=True, **options)(function)

    return compile_lazily
