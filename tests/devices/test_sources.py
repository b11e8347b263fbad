import os
import time
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from threading import Thread

import numpy as np
import pytest

from devices.config import PipeConfig, RealSenseConfig
from devices.sources import SensorFaultError, SourceEndedError
from devices.sources.piped import Piped
from devices.sources.realsense import RealSense
from devices.wire import Camera
from recognition.camera import Intrinsics
from tests.needs import realsense_sdk

PIPE = PipeConfig(width=8, height=6, focal_px=500, depth_scale_mm=0.5)


@pytest.fixture
def state(tmp_path, monkeypatch):
    realsense_sdk()
    monkeypatch.setenv("SENSOR_STATE", str(tmp_path / "state"))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    (tmp_path / "state").write_text("well")
    return tmp_path / "state"


def realsense(serial="", **options):
    return closing(RealSense(RealSenseConfig(serial=serial), "tests.devices.software_realsense", **options))


def test_a_realsense_gives_ten_frames_a_second_in_its_own_calibration(state):
    with realsense() as sensor:
        first, second = sensor.capture(), sensor.capture()
    assert (first.frames_mm.shape, first.intrinsics) == ((10, 48, 64), Intrinsics(630, 601, 31, 23))
    numbers = np.concatenate([first.frames_mm[:, 0, 0], second.frames_mm[:, 0, 0]]).astype(int) - 1000
    assert 0 < numbers[0] < 2000
    assert np.diff(numbers).min() == 3
    assert sensor.camera == Camera(
        feed="realsense", model="RealSense D415", serial="0042", firmware="5.16.0.1", usb="2.1"
    )


@pytest.mark.parametrize(
    ("fault", "cause"), [("unplugged", "no RealSense"), ("frozen", "frozen"), ("hung", "hung"), ("crashed", "crashed")]
)
def test_a_realsense_that_fails_says_how_and_recovers(state, fault, cause):
    with realsense(patience_s=4) as sensor:
        state.write_text(fault)
        with pytest.raises(SensorFaultError, match=cause):
            sensor.capture()
        state.write_text("well")
        assert len(sensor.capture().frames_mm) == 10


def test_padding_at_the_end_of_each_row_is_no_part_of_the_picture(state):
    state.write_text("padded")
    with realsense() as sensor:
        frames_mm = sensor.capture().frames_mm
    assert (frames_mm == frames_mm[:, :1, :1]).all()
    assert frames_mm.min() > 1000


def test_a_realsense_that_keeps_failing_is_reset(state):
    with realsense() as sensor:
        state.write_text("frozen")
        for cause in ("frozen", "frozen", "frozen", "reset"):
            with pytest.raises(SensorFaultError, match=cause):
                sensor.capture()


def test_a_wrong_serial_number_is_answered_with_the_right_one(state):
    with realsense("7") as sensor, pytest.raises(SensorFaultError, match="0042"):
        sensor.capture()


def test_piped_frames_are_current_and_the_end_of_the_pipe_is_final():
    reading, writing = os.pipe()
    written = []

    def produce():
        with suppress(OSError):
            for number in count(1):
                frame = np.full((6, 8), 2 * number, "<u2").tobytes()
                os.write(writing, frame[:7])
                os.write(writing, frame[7:])
                written.append(number)
                time.sleep(0.02)
                if stop:
                    return os.close(writing)
        return None

    stop = []
    source = Piped(PIPE, reading, patience_s=2)
    Thread(target=produce).start()
    time.sleep(0.5)
    stale = written[-1]
    clip = source.capture()
    stop.append(True)
    assert (clip.frames_mm.shape, clip.intrinsics) == ((10, 6, 8), Intrinsics(500, 500, 3.5, 2.5))
    assert stale // 2 < clip.frames_mm[0, 0, 0] < clip.frames_mm[-1, 0, 0] <= written[-1] + 1
    with pytest.raises(SourceEndedError):
        source.capture()
    os.close(reading)


def test_a_silent_pipe_is_a_fault_that_may_pass():
    reading, writing = os.pipe()
    with pytest.raises(SensorFaultError, match="no frame came"):
        Piped(PIPE, reading, patience_s=0.1).capture()
    os.close(writing)
