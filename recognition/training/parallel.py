"""Simulating many examples on every core, with the same result on any number of them."""

import multiprocessing
import os
from collections.abc import Callable
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.random import Generator
from threadpoolctl import threadpool_limits

from recognition.progress import track

T = TypeVar("T")
_inherited: list[Callable[[int], Any]] = []


def simulate(make: Callable[[Generator, int], T], count: int, seed: int, description: str) -> list[T]:
    """`make(rng, number)` for each number below `count`, each with a generator of its own."""
    # Forked workers inherit the job, and with it the face models, which are too large to send for each example.
    _inherited[:] = [lambda number: make(np.random.default_rng([seed, number]), number)]
    workers = int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)
    with multiprocessing.get_context("fork").Pool(workers, _keep_to_one_thread) as pool:
        results = pool.imap(_run, range(count), chunksize=4)
        return list(track(results, description, count))


def _keep_to_one_thread() -> None:
    threadpool_limits(1)
    cv2.setNumThreads(0)


def _run(number: int) -> Any:
    return _inherited[0](number)
