"""Compiling loops with numba."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[Function], Function]:
    """`njit`, with numba's own cache. With nowhere to write, each process compiles afresh."""

    def compile_lazily(function: Function) -> Any:
        try:
            return njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # numba found no folder for its cache.
            return njit(nogil=True, **options)(function)

    return compile_lazily
