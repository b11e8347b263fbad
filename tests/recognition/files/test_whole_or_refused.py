"""A file that is cut or damaged at random gives all its frames, or an error."""

import random
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing, suppress
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile

from recognition.errors import InputError
from recognition.files.clips import read_clips
from recognition.files.colour import read_colour_clips
from tests.needs import ffmpeg, realsense_sdk
from tests.recognition.files.recordings import long_kinect_recording

STACK = np.random.default_rng(0).integers(500, 4000, (12, 6, 8), dtype=np.uint16)


def written(write, **options):
    write(file := BytesIO(), STACK, **options)
    return file.getvalue()


FRAMES = {
    "a.png": cv2.imencode(".png", STACK[0])[1].tobytes(),
    "binary.pgm": cv2.imencode(".pgm", STACK[0])[1].tobytes(),
    "text.pgm": cv2.imencode(".pgm", STACK[0], [cv2.IMWRITE_PXM_BINARY, 0])[1].tobytes(),
    "a.npy": written(np.save),
    "plain.tif": written(tifffile.imwrite),
    "big-deflated.tif": written(tifffile.imwrite, bigtiff=True, compression="zlib", byteorder=">"),
    "imagej.tif": written(tifffile.imwrite, imagej=True),
    "lzw.tif": cv2.imencodemulti(".tif", list(STACK))[1].tobytes(),
}


def depth(path):
    return [frame for clip in read_clips(path, focal_px=500) for frame in clip.frames_mm]


def colour(path):
    return [frame for clip in read_colour_clips(path) for frame in clip]


def cut(data, rng):
    return data[: rng.choice([rng.randrange(len(data)), len(data) - rng.randint(1, 1 + len(data) // 20)])]


def damaged(data, rng):
    at = rng.randrange(len(data))
    return data[:at] + bytes([data[at] ^ rng.randint(1, 255)]) + data[at + 1 :]


def assert_whole_or_refused(path, read, rounds):
    """A cut must leave each frame as it was. Without a checksum, damage can change a pixel, but must lose no frame."""
    data, whole, rng = path.read_bytes(), read(path), random.Random(0)
    for harm in Counter(rounds).elements():
        path.write_bytes(harm(data, rng))
        with suppress(InputError):
            frames = read(path)
            assert len(frames) == len(whole)
            assert harm is damaged or np.array_equal(frames, whole)
    path.write_bytes(data)


@pytest.mark.parametrize("name", FRAMES)
def test_frames(tmp_path, name):
    (tmp_path / name).write_bytes(FRAMES[name])
    assert_whole_or_refused(tmp_path / name, depth, {cut: 40, damaged: 40})


def test_a_kinect_recording(shared_data, tmp_path):
    ffmpeg()
    path = long_kinect_recording(shared_data, tmp_path)
    assert_whole_or_refused(path, depth, {cut: 30, damaged: 30})


def test_a_realsense_bag(shared_data, tmp_path):
    realsense_sdk()
    path = shutil.copyfile(shared_data / "realsense-bag/single_depth_color_640x480.bag", tmp_path / "a.bag")
    assert_whole_or_refused(path, depth, {cut: 30, damaged: 2})


def test_a_realsense_database(tmp_path):
    """Its bytes differ from run to run, so the damage is at a chosen place."""
    realsense_sdk()
    path, record = tmp_path / "a.db3", "import sys, tests.devices.software_realsense as s; s.record(sys.argv[1], 15)"
    subprocess.run([sys.executable, "-c", record, path], cwd=Path(__file__).parents[3], check=True)
    assert_whole_or_refused(path, depth, {cut: 30})
    with closing(sqlite3.connect(path)) as database, database:
        frames = "SELECT messages.id FROM messages JOIN topics ON topics.id = topic_id WHERE name LIKE '%/image/data%'"
        database.execute(f"UPDATE messages SET data = substr(data, 1, 60) WHERE id = ({frames} LIMIT 1 OFFSET 8)")
    with pytest.raises(InputError, match="of its 15 depth frames"):
        depth(path)


@pytest.mark.parametrize(("name", "codec"), [("a.avi", "MJPG"), ("a.mkv", "FFV1"), ("a.mp4", "mp4v")])
def test_a_video(tmp_path, name, codec):
    video = cv2.VideoWriter(str(tmp_path / name), cv2.VideoWriter.fourcc(*codec), 10, (32, 32))
    for frame in np.random.default_rng(0).integers(0, 255, (12, 32, 32, 3), np.uint8):
        video.write(frame)
    video.release()
    assert_whole_or_refused(tmp_path / name, colour, {cut: 30, damaged: 30 if name == "a.mkv" else 120})
    if name == "a.avi":  # Its decoder passes over a chunk whose name is damaged.
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes().replace(b"\xff\xd900dc", b"\xff\xd9??dc", 1))
        with pytest.raises(InputError, match="cannot be decoded"):
            colour(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "making", "trimming", "frames"),
    [
        ("a.avi", "-vf select=not(mod(n\\,3)) -fps_mode passthrough -c:v mjpeg", "", 10),
        ("a.mp4", "-c:v libx264 -g 12", "-ss 0.55", 24),
        ("a.mp4", "-c:v libx264 -x264-params open-gop=1:keyint=10:b-adapt=0:scenecut=0", "-ss 1", 20),
    ],
)
def test_a_whole_video_may_show_fewer_frames_than_it_counts(tmp_path, name, making, trimming, frames):
    ffmpeg()
    for options in (
        f"-f lavfi -i testsrc=s=32x32:r=10:d=3 {making} all-{name}",
        f"{trimming} -i all-{name} -c copy {name}",
    ):
        subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *options.split()], cwd=tmp_path, check=True)
    assert len(colour(tmp_path / name)) == frames
