"""The real driver, with the SDK's software device in place of one on USB. The file in SENSOR_STATE says how it acts."""

import os
import signal
import sys
import time
from itertools import count
from pathlib import Path
from threading import Thread

import numpy as np

from devices.sources.realsense_driver import serve
from recognition.files.realsense_sdk import output, rs

UNIT_M = 0.00025
MODES = [(32, 24, 30), (64, 48, 90), (64, 48, 30), (128, 96, 6)]


def plug_in():
    device = rs.software_device()
    device.register_info(rs.camera_info.serial_number, "0042")
    device.register_info(rs.camera_info.name, "RealSense D415")
    device.register_info(rs.camera_info.firmware_version, "5.16.0.1")
    device.register_info(rs.camera_info.usb_type_descriptor, "2.1")
    sensor = device.add_sensor("Stereo Module")
    sensor.add_read_only_option(rs.option.depth_units, UNIT_M)
    for uid, (width, height, fps) in enumerate(MODES):
        lens, stream = rs.intrinsics(), rs.video_stream()
        lens.width, lens.height, lens.fx, lens.fy, lens.ppx, lens.ppy = width, height, 600 + fps, 601, 31, 23
        stream.type, stream.fmt, stream.uid, stream.intrinsics = rs.stream.depth, rs.format.z16, uid, lens
        stream.width, stream.height, stream.fps, stream.bpp = width, height, fps, 2
        sensor.add_video_stream(stream)
    return device, sensor


def emit(sensor, state):
    """Frame n is 1000 + n mm away, unless the sensor is frozen."""
    for number in count():
        time.sleep(0.004)
        if state.read_text() == "hung":
            os.kill(os.getpid(), signal.SIGSTOP)
        if state.read_text() == "crashed":
            os.kill(os.getpid(), signal.SIGKILL)
        show(
            sensor, number, 1000 + (0 if state.read_text() == "frozen" else number), 8 * (state.read_text() == "padded")
        )


def show(sensor, number, depth_mm, padding_px=0):
    for active in sensor.get_active_streams():
        profile, frame = active.as_video_stream_profile(), rs.software_video_frame()
        pixels = np.full((profile.height(), profile.width()), 4 * depth_mm, np.uint16)
        pixels = np.pad(pixels, [(0, 0), (0, padding_px)])
        frame.bpp, frame.stride, frame.profile, frame.depth_units = 2, pixels.strides[0], profile, UNIT_M
        frame.frame_number, frame.timestamp = number, number * 1000 / 30
        frame.pixels = pixels
        sensor.on_video_frame(frame)


def record(path, frames):
    device, sensor = plug_in()
    recorder = rs.recorder(path, device)
    sensor.open(sensor.get_stream_profiles()[0])
    sensor.start(lambda frame: None)
    for number in range(frames):
        show(sensor, number, 1000 + number)
        time.sleep(0.01)
    sensor.stop()
    sensor.close()
    del recorder


if __name__ == "__main__":
    state = Path(os.environ["SENSOR_STATE"])
    device, sensor = plug_in()
    Thread(target=emit, args=[sensor, state], daemon=True).start()
    with output() as pipe:
        serve([] if state.read_text() == "unplugged" else [rs.software_device(), device], *sys.argv[1:], pipe)
