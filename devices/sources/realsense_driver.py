"""The child process of `RealSense`. It answers each line of input with a clip, and streams depth only meanwhile."""

import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, BinaryIO

from recognition.clip import FRAMES_PER_CLIP
from recognition.files.realsense import CAMERA_BYTES
from recognition.files.realsense_sdk import depth_profiles, output, paced, rs, write

WIDEST_PX = 1280
SLOWEST_FPS, BEST_FPS = 15, 30
SETTLING_FRAMES = 3
"""Of the ten a second, these are passed over while the exposure adapts."""
FRAME_TIMEOUT_MS = 4000


def serve(devices: Sequence[Any], task: str, serial: str, to: BinaryIO) -> None:
    device = _chosen(devices, serial)
    if task == "reset":
        device.hardware_reset()
        sys.exit("it kept failing, and is being reset.")
    to.write(json.dumps(_camera(device)).encode().ljust(CAMERA_BYTES))
    to.flush()
    sensor = device.first_depth_sensor()
    profile = _best(depth_profiles(sensor))
    for _ in sys.stdin:
        scale_m, queue = sensor.get_depth_scale(), rs.frame_queue(4)
        sensor.open(profile)
        sensor.start(queue)
        for frame in islice(paced(_frames(queue)), SETTLING_FRAMES, SETTLING_FRAMES + FRAMES_PER_CLIP):
            write(frame, scale_m, to)
        sensor.stop()
        sensor.close()


def _chosen(devices: Sequence[Any], serial: str) -> Any:
    # One that waits for new firmware has no serial number, and asking for it would hide the others.
    number = rs.camera_info.serial_number
    found = {device.get_info(number): device for device in devices if device.supports(number)}
    if not found:
        sys.exit("no RealSense is plugged in, or this user may not open it.")
    if serial in found or (not serial and len(found) == 1):
        return found[serial or next(iter(found))]
    sys.exit(f"pair again with --serial and one of the RealSenses that are plugged in: {', '.join(sorted(found))}.")


def _camera(device: Any) -> dict[str, str]:
    """The fields of a `wire.Camera`."""
    info = rs.camera_info
    wanted = {
        "model": info.name,
        "serial": info.serial_number,
        "firmware": info.firmware_version,
        "usb": info.usb_type_descriptor,
    }
    found = {name: device.get_info(key) for name, key in wanted.items() if device.supports(key)}
    return {"feed": "realsense"} | {name: re.sub("[^ -~]", "", text)[:60] for name, text in found.items()}


def _best(profiles: list[Any]) -> Any:
    """The most pixels on a face, at a rate that fills a clip in about a second."""
    usable = [each for each in profiles if each.width() <= WIDEST_PX and each.fps() >= SLOWEST_FPS]
    if not usable:
        sys.exit(f"it offers no depth at {SLOWEST_FPS} frames a second. Use a USB 3 port and cable.")
    return max(usable, key=lambda each: (each.width() * each.height(), -abs(each.fps() - BEST_FPS)))


def _frames(queue: Any) -> Iterator[Any]:
    while True:
        yield queue.wait_for_frame(FRAME_TIMEOUT_MS)


if __name__ == "__main__":
    with output() as pipe:
        serve(rs.context().query_devices(int(rs.product_line.DEPTH)), sys.argv[1], sys.argv[2], pipe)
    os._exit(0)
