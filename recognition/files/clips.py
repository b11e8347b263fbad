"""Frames and recordings on disk to clips, and back."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

import cv2
from numpy.typing import NDArray

from recognition.camera import check_camera_options, intrinsics_for
from recognition.clip import FRAMES_PER_CLIP, Clip, Frame
from recognition.errors import InputError
from recognition.files import kinect, realsense
from recognition.files.camera_file import CameraFile
from recognition.files.folders import blaming, frame_files
from recognition.files.frames import SUFFIXES, read_frames
from recognition.files.units import to_millimetres

_RECORDINGS = {suffix: kind.read_recording for kind in (kinect, realsense) for suffix in kind.SUFFIXES}


def read_clips(
    path: Path, *, sensor: str | None = None, focal_px: float | None = None, depth_scale_mm: float | None = None
) -> Iterator[Clip]:
    """The clips in a recording, a file or a folder, read as they are asked for: at least one, or `InputError`.

    A clip ends after ten frames, or where their size changes. The options are for frames that carry no calibration,
    either inside a recording or as a `camera.json` beside them.
    """
    check_camera_options(sensor, focal_px)
    files = _files(path)
    if files == [path] and path.suffix.lower() in _RECORDINGS:
        frames = _recorded(path)
    else:
        frames = _filed(path, files, sensor, focal_px, depth_scale_mm)
    for _, alike in groupby(frames, key=lambda frame: (frame.depth_mm.shape, frame.intrinsics)):
        yield from _in_tens(alike)


def write_clip(clip: Clip, folder: Path) -> None:
    """Write 16-bit PNGs and a `camera.json`, from which `read_clips` gives the same clip back."""
    with blaming(folder):
        folder.mkdir(parents=True, exist_ok=True)
        names = [f"{number:02}.png" for number in range(FRAMES_PER_CLIP)]
        for name, frame in zip(names, clip.frames_mm, strict=False):
            _, png = cv2.imencode(".png", frame, [cv2.IMWRITE_PNG_COMPRESSION, 9])
            (folder / name).write_bytes(png.tobytes())
        for left_from_a_longer_clip in names[len(clip.frames_mm) :]:
            (folder / left_from_a_longer_clip).unlink(missing_ok=True)
        CameraFile(**asdict(clip.intrinsics)).save(folder)


def _files(path: Path) -> list[Path]:
    try:
        return frame_files(path, SUFFIXES)
    except InputError as no_frames:
        try:
            recording = frame_files(path, tuple(_RECORDINGS))[0]
        except InputError:
            raise no_frames from None
        raise InputError(f"{path}: it has no frames. Give each recording in it by name, such as {recording}.") from None


def _in_tens(frames: Iterator[Frame]) -> Iterator[Clip]:
    for first in frames:
        ten = chain(iter([first]), islice(frames, FRAMES_PER_CLIP - 1))
        del first  # Or it would be held beside its copy until the next clip.
        yield Clip.of(ten)


def _recorded(path: Path) -> Iterator[Frame]:
    with blaming(path):
        frames = _RECORDINGS[path.suffix.lower()](path)
        if not (first := next(frames, None)):
            raise InputError("it holds no depth frame.")
        yield first
        yield from frames


def _filed(
    path: Path, files: list[Path], sensor: str | None, focal_px: float | None, depth_scale_mm: float | None
) -> Iterator[Frame]:
    with blaming(path):
        camera = CameraFile.find(path if path.is_dir() else path.parent)
    if camera and depth_scale_mm is None:
        depth_scale_mm = camera.depth_scale_mm

    def calibrated(frame: NDArray[Any]) -> Frame:
        intrinsics = camera.intrinsics if camera else intrinsics_for(frame.shape, sensor, focal_px)
        return Frame(to_millimetres(frame, depth_scale_mm), intrinsics)

    for file in files:
        with blaming(file):
            yield from map(calibrated, read_frames(file))
