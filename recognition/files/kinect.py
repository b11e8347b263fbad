"""The depth track of an Azure Kinect recording, through the system's ffmpeg. OpenCV would give the colour track."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from recognition.camera import Intrinsics
from recognition.clip import MIN_FRAME_GAP_S, Frame
from recognition.errors import InputError
from recognition.files.containers import check_whole
from recognition.files.pipes import Child

SUFFIXES = (".mkv",)
PATIENCE_S = 30

# By frame size: the side of the whole sensor in that mode's pixels, and the frame's left and top on it.
# From mode_specific_calibration.c in Microsoft's Azure Kinect Sensor SDK.
_MODES = {
    (320, 288): (512, 96, 90),
    (640, 576): (1024, 192, 180),
    (512, 512): (512, 0, 0),
    (1024, 1024): (1024, 0, 0),
}


@dataclass(frozen=True)
class _Track:
    index: int
    size: tuple[int, int]
    intrinsics: Intrinsics
    distortion: tuple[float, ...]
    """In OpenCV's order."""


def read_recording(path: Path) -> Iterator[Frame]:
    """About ten frames a second, with the lens's strong distortion taken out."""
    if not (shutil.which("ffmpeg") and shutil.which("ffprobe")):
        raise InputError("reading an Azure Kinect recording needs ffmpeg. Install the system's package of that name.")
    source = ("-v", "error", "-f", "matroska", "-i", f"file:{path}")
    check_whole(path)
    track = _depth_track(source)
    lens, (width, height) = track.intrinsics, track.size
    matrix = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
    maps = cv2.initUndistortRectifyMap(matrix, np.array(track.distortion), np.eye(3), matrix, track.size, cv2.CV_32FC1)
    pace = f"select='isnan(prev_selected_t)+gte(abs(t-prev_selected_t),{MIN_FRAME_GAP_S})'"
    output = ("-map", f"0:{track.index}", "-vf", pace, "-fps_mode", "passthrough", "-pix_fmt", "gray16le")
    command = ("ffmpeg", "-nostdin", "-xerror", *source, *output, "-f", "rawvideo", "-")
    with closing(Child("ffmpeg", command, PATIENCE_S)) as ffmpeg, suppress(EOFError):
        while True:
            depth_mm = np.frombuffer(ffmpeg.read(2 * width * height), "<u2").reshape(height, width)
            # The nearest pixel, since a blend across an edge would be a surface that is not there.
            yield Frame(np.asarray(cv2.remap(depth_mm, *maps, cv2.INTER_NEAREST), np.uint16), lens)


def _depth_track(source: tuple[str, ...]) -> _Track:
    command = ("ffprobe", *source, "-show_streams", "-show_data", "-of", "json")
    try:
        streams = json.loads(subprocess.run(command, capture_output=True, check=True, timeout=PATIENCE_S).stdout)
    except (subprocess.SubprocessError, ValueError) as error:
        raise InputError("it is damaged, or no Matroska file. Copy it again.") from error
    tags = ((stream.get("tags", {}), stream) for stream in streams["streams"])
    named = {tag.get("title") or tag.get("filename"): stream for tag, stream in tags}
    if "DEPTH" not in named or named["DEPTH"].get("pix_fmt") not in ("gray16be", "gray16le"):
        raise InputError("it has no 16-bit DEPTH track. Record with k4arecorder, and do not convert the file.")
    try:
        size = named["DEPTH"]["width"], named["DEPTH"]["height"]
        side, left, top = _MODES[size]
        cameras = json.loads(_from_hex_dump(named["calibration.json"]["extradata"]))["CalibrationInformation"][
            "Cameras"
        ]
        [depth] = (camera for camera in cameras if camera["Purpose"] == "CALIBRATION_CameraPurposeDepth")
        cx, cy, fx, fy, k1, k2, k3, k4, k5, k6, _, _, p2, p1 = map(float, depth["Intrinsics"]["ModelParameters"])
    except (KeyError, TypeError, ValueError) as error:
        raise InputError("its calibration.json is missing, or does not describe its depth track.") from error
    intrinsics = Intrinsics(fx * side, fy * side, cx * side - 0.5, cy * side - 0.5).cropped(left, top)
    return _Track(named["DEPTH"]["index"], size, intrinsics.checked(), (k1, k2, p1, p2, k3, k4, k5, k6))


def _from_hex_dump(dump: str) -> bytes:
    """Each line is an offset of 10 characters, 40 of hexadecimal, and the same again as text."""
    return b"".join(bytes.fromhex(line[10:50]) for line in dump.splitlines()).rstrip(b"\0")
