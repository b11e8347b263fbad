"""Photos and videos to clips of RGB frames."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from recognition.arrays import Rgb
from recognition.clip import FRAMES_PER_CLIP
from recognition.errors import InputError
from recognition.files.containers import check_whole
from recognition.files.folders import blaming, frame_files
from recognition.files.frame_counts import frames_stated

PHOTOS = (".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff", ".pgm", ".ppm")
VIDEOS = (".mp4", ".avi", ".mov", ".mkv", ".webm", ".mpg", ".wmv")


def read_colour_clips(path: Path) -> Iterator[list[Rgb]]:
    """A photo, a video or a folder of frames, ten frames at a time. There is at least one, or `InputError`."""
    frames = (frame for file in frame_files(path, PHOTOS) for frame in _frames(file))
    while clip := list(islice(frames, FRAMES_PER_CLIP)):
        yield clip


def write_colour_clip(frames: Sequence[Rgb], folder: Path) -> None:
    with blaming(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for number, frame in enumerate(frames):
            _, png = cv2.imencode(".png", cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))
            (folder / f"{number:02}.png").write_bytes(png.tobytes())


def _frames(file: Path) -> Iterator[Rgb]:
    with blaming(file):
        if file.suffix.lower() in PHOTOS:
            yield _photo(file)
        elif file.suffix.lower() in VIDEOS:
            yield from _video(file)
        else:
            raise InputError(f"a colour or grey model reads only photos and videos ({', '.join(PHOTOS + VIDEOS)}).")


def _photo(file: Path) -> Rgb:
    try:
        # Unlike IMREAD_UNCHANGED, these flags turn a phone's photo upright.
        photo = cv2.imdecode(np.fromfile(file, np.uint8), cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH)
    except cv2.error:
        photo = None
    if photo is None:
        raise InputError("it is damaged, or not a picture. Copy or export it again.")
    if photo.dtype != np.uint8:
        raise InputError("it has more than 8 bits, like a depth frame. Use a depth model, or export an 8-bit photo.")
    return np.asarray(cv2.cvtColor(photo, cv2.COLOR_GRAY2RGB if photo.ndim == 2 else cv2.COLOR_BGR2RGB), np.uint8)


def _video(file: Path) -> Iterator[Rgb]:
    check_whole(file)
    capture = cv2.VideoCapture(str(file.resolve()), cv2.CAP_FFMPEG)
    try:
        decoded, frame = capture.read()
        if not decoded:
            raise InputError("it is damaged, or not a video that OpenCV can decode. Export it again as H.264 in MP4.")
        count, stated = 0, frames_stated(file)
        while decoded:
            count += 1
            yield np.asarray(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB), np.uint8)
            decoded, frame = capture.read()
        if count < stated or any(capture.grab() for _ in range(FRAMES_PER_CLIP)):  # Then that was not the end.
            raise InputError("it is damaged: a frame in it cannot be decoded. Copy or export it again.")
    finally:
        capture.release()
