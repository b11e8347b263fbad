import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from recognition.errors import InputError
from recognition.files.clips import read_clips
from tests.needs import ffmpeg, realsense_sdk
from tests.recognition.files.recordings import long_kinect_recording

BAG, MKV = "realsense-bag/single_depth_color_640x480.bag", "azure-kinect-mkv/recording.mkv"


@pytest.mark.parametrize(
    ("name", "needs", "shape", "lens"),
    [
        (BAG, realsense_sdk, (2, 480, 640), (390.4, 331.4, 242.2)),
        (MKV, ffmpeg, (1, 576, 640), (504.6, 332.8, 348.8)),
    ],
)
def test_a_recording_gives_millimetres_and_its_own_calibration(shared_data, tmp_path, name, needs, shape, lens):
    needs()
    path = shutil.copy(shared_data / name, tmp_path / f"-Værelse 1:2{name[-4:].upper()}")
    [clip] = read_clips(path, sensor="kinect2")
    assert clip.frames_mm.shape == shape
    assert (clip.intrinsics.fx, clip.intrinsics.cx, clip.intrinsics.cy) == pytest.approx(lens, abs=0.1)
    assert 1400 < np.median(clip.frames_mm[clip.frames_mm > 0]) < 1550


@pytest.mark.parametrize("kept_bytes", [0, 3000])
@pytest.mark.parametrize(("name", "needs"), [(BAG, realsense_sdk), (MKV, ffmpeg)])
def test_a_recording_that_is_cut_short_is_refused_by_name(shared_data, tmp_path, name, needs, kept_bytes):
    needs()
    path = tmp_path / f"short{name[-4:]}"
    path.write_bytes((shared_data / name).read_bytes()[:kept_bytes])
    with pytest.raises(InputError, match=f"{path.name}: (it|the RealSense SDK)"):
        list(read_clips(path))


def test_without_ffmpeg_the_error_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "a.mkv").touch()
    with pytest.raises(InputError, match="needs ffmpeg"):
        list(read_clips(tmp_path / "a.mkv"))


def test_a_long_kinect_recording_is_thinned_to_ten_frames_a_second(shared_data, tmp_path):
    ffmpeg()
    clips = list(read_clips(long_kinect_recording(shared_data, tmp_path)))
    assert [clip.frames_mm[:, 144, 160].tolist() for clip in clips] == [
        list(range(1000, 1030, 3)),
        list(range(1030, 1045, 3)),
    ]
    assert clips[0].intrinsics.fx == pytest.approx(252.3, abs=0.1)


def test_what_the_sdk_records_today_is_read_in_its_own_depth_scale(tmp_path):
    realsense_sdk()
    record = "import sys; from tests.devices.software_realsense import record; record(sys.argv[1], frames=45)"
    subprocess.run([sys.executable, "-c", record, tmp_path / "a.db3"], cwd=Path(__file__).parents[3], check=True)
    depths_mm = np.concatenate([clip.frames_mm[:, 0, 0] for clip in read_clips(tmp_path / "a.db3")])
    assert depths_mm.tolist() == list(range(1000, 1045, 3))
