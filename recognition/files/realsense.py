"""Depth frames from a child process that runs the RealSense SDK."""

import struct
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import numpy as np

from recognition.camera import Intrinsics, check_size
from recognition.clip import Frame
from recognition.files.pipes import Child
from recognition.files.units import to_millimetres

SUFFIXES = (".bag", ".db3")
PATIENCE_S = 15

HEADER = struct.Struct("=2I5d")
"""Before each frame's 16-bit pixels: width, height, fx, fy, cx, cy, and the millimetres in one unit."""
CAMERA_BYTES = 1024
"""A live sensor's driver first describes the device in JSON, padded to this length."""


def start(module: str, *arguments: str, patience_s: float = PATIENCE_S) -> Child:
    return Child("the RealSense SDK", [sys.executable, "-P", "-m", module, *arguments], patience_s)


def next_frame(sdk: Child) -> Frame:
    width, height, *lens, scale_mm = HEADER.unpack(sdk.read(HEADER.size))
    check_size(width, height)
    units = np.frombuffer(sdk.read(2 * width * height), np.uint16).reshape(height, width)
    return Frame(to_millimetres(units, scale_mm), Intrinsics(*lens).checked())


def read_recording(path: Path) -> Iterator[Frame]:
    from recognition.files.realsense_index import depth_frames_in  # Here, so that a live sensor never loads SQLite.

    expected = str(depth_frames_in(path))
    with closing(start("recognition.files.realsense_sdk", str(path), expected)) as sdk, suppress(EOFError):
        while True:
            yield next_frame(sdk)
