"""The calls into Intel's SDK. They can hang, so this module only ever runs in a `Child`.

As a program, it takes a recording and the number of its depth frames, and writes them out.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from recognition.clip import MIN_FRAME_GAP_S
from recognition.files.realsense import HEADER

try:
    import pyrealsense2 as rs
except ImportError as error:
    sys.exit(f"the RealSense SDK does not load ({error}). Install 'mien[realsense]' and the package libusb-1.0-0.")

__all__ = ["depth_profiles", "output", "paced", "rs", "write"]

QUEUE_FRAMES = 128


@contextmanager
def output() -> Iterator[BinaryIO]:
    """Standard output, kept from the SDK's own logging. An error of the SDK ends the program with its message."""
    frames = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    try:
        yield frames
    except RuntimeError as error:
        print("the RealSense SDK says:", *str(error).split(), file=sys.stderr, flush=True)
        os._exit(1)  # An orderly exit would wait for the SDK's threads.


def depth_profiles(sensor: Any) -> list[Any]:
    return [
        profile.as_video_stream_profile()
        for profile in sensor.get_stream_profiles()
        if (profile.stream_type(), profile.format()) == (rs.stream.depth, rs.format.z16)
    ]


def paced(frames: Iterator[Any]) -> Iterator[Any]:
    """About ten a second."""
    kept_ms = None
    for frame in frames:
        if kept_ms is None or abs(frame.get_timestamp() - kept_ms) >= 1000 * MIN_FRAME_GAP_S:
            kept_ms = frame.get_timestamp()
            yield frame


def write(frame: Any, scale_m: float, to: BinaryIO) -> None:
    """This copies the pixels, so the SDK has its buffer back."""
    lens = frame.get_profile().as_video_stream_profile().get_intrinsics()
    scale_mm = round(1000 * scale_m, 6)  # The SDK's 32-bit 0.001 is not quite that.
    to.write(HEADER.pack(lens.width, lens.height, lens.fx, lens.fy, lens.ppx, lens.ppy, scale_mm))
    to.write(memoryview(frame.get_data()).tobytes())  # Rows may be padded in memory, and this leaves that out.
    to.flush()


def _play(path: str, expected_frames: int, to: BinaryIO) -> None:
    device = rs.context().load_device(path)
    playback, sensor = device.as_playback(), device.first_depth_sensor()
    playback.set_real_time(False)  # Now it waits for the queue, and drops nothing.
    # While the SDK waits for room in the queue, its other calls deadlock. So the queue is long enough for `start` to
    # return first, and the status is asked for only when the queue is empty.
    scale_m, queue = sensor.get_depth_scale(), rs.frame_queue(QUEUE_FRAMES, keep_frames=True)
    sensor.open(depth_profiles(sensor)[:1])
    sensor.start(queue)

    def frames() -> Iterator[Any]:
        over, count = False, 0
        while True:
            arrived, frame = queue.try_wait_for_frame(100)
            if arrived:
                count += 1
                yield frame
            elif over:
                if count < expected_frames:
                    raise RuntimeError(
                        f"only {count} of its {expected_frames} depth frames can be read. It is damaged."
                    )
                return
            else:
                over = playback.current_status() == rs.playback_status.stopped

    for frame in paced(frames()):
        write(frame, scale_m, to)


if __name__ == "__main__":
    with output() as pipe:
        _play(sys.argv[1], int(sys.argv[2]), pipe)
    os._exit(0)
