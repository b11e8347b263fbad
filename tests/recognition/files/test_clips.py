import json
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from recognition.camera import Intrinsics, UnknownCameraError
from recognition.clip import Clip
from recognition.errors import InputError
from recognition.files.clips import read_clips, write_clip

DEPTH = np.random.default_rng(0).integers(500, 4000, (12, 16), dtype=np.uint16)
CAMERA = {"fx": 600, "fy": 601, "cx": -20.5, "cy": 33}


def picture(suffix, array, *options):
    return cv2.imencode(suffix, array, options)[1].tobytes()


def written(write, array, **options):
    file = BytesIO()
    write(file, array, **options)
    return file.getvalue()


def read(path, **options):
    return list(read_clips(path, **{"focal_px": 500} | options))


SAME_DEPTH = {
    "a.png": picture(".png", DEPTH),
    "ÉTÉ 深度.PNG": picture(".png", DEPTH),
    "binary.pgm": picture(".pgm", DEPTH),
    "text.pgm": picture(".pgm", DEPTH, cv2.IMWRITE_PXM_BINARY, 0),
    "twelve-bit.pgm": b"P5\n# by a sensor\n16 12\n4095\n" + DEPTH.astype(">u2").tobytes(),
    "lzw.tif": picture(".tif", DEPTH),
    "big-endian.tiff": written(tifffile.imwrite, DEPTH, byteorder=">"),
    "metres.tiff": written(tifffile.imwrite, DEPTH / 1000),
    "a.npy": written(np.save, DEPTH),
    "big-endian.npy": written(np.save, DEPTH.astype(">u2")),
    "fortran.npy": written(np.save, np.asfortranarray(DEPTH)),
    "int64.npy": written(np.save, DEPTH.astype(np.int64)),
    "metres.npy": written(np.save, (DEPTH / 1000).astype(np.float32)),
    "float-millimetres.npy": written(np.save, DEPTH.astype(np.float32)),
    "one-channel.npy": written(np.save, DEPTH[..., None]),
}

REFUSED = {
    "grey.png": (picture(".png", (DEPTH // 16).astype(np.uint8)), "8-bit"),
    "colour.png": (picture(".png", np.dstack([DEPTH] * 3)), "colour"),
    "colour.npy": (written(np.save, np.dstack([DEPTH] * 3)), "colour"),
    "photo.jpg": (b"\xff\xd8", "not a kind of file"),
    "photo.png": (b"\xff\xd8", "not a PNG"),
    "empty.png": (b"", "empty"),
    "cut.png": (picture(".png", DEPTH)[:100], "cut short"),
    "cut.tif": (picture(".tif", DEPTH)[:100], "cut short"),
    "half-floats.tif": (written(tifffile.imwrite, DEPTH.astype(np.float16)), "kind of TIFF.*32-bit floats"),
    "cut.npy": (written(np.save, DEPTH)[:200], "not a whole"),
    "pickle.npy": (written(np.save, np.array([{}])), "of numbers"),
    "text.npy": (written(np.save, DEPTH.astype(str)), "must be numbers"),
    "row.npy": (written(np.save, DEPTH[0]), r"shape is \(16,\)"),
    "wide.png": (picture(".png", np.zeros((1, 3000), np.uint16)), "3000x1.*limit"),
    "two.pgm": (picture(".pgm", DEPTH) * 2, "one frame in each"),
    "two.npy": (written(np.save, DEPTH) * 2, "one numpy.save"),
    "first-page-only.tif": (written(tifffile.imwrite, np.stack([DEPTH] * 5), truncate=True), "cut short"),
    "vast.pgm": (b"P5 30000 30000 65535 ", "limit"),
}


def test_a_tiff_whose_pages_link_in_a_circle_is_refused(tmp_path):
    data = bytearray(picture(".tif", DEPTH))
    with tifffile.TiffFile(BytesIO(data)) as tiff:
        link = tiff.pages.next_page_offset
    data[link : link + 4] = data[4:8]
    (tmp_path / "a.tif").write_bytes(data)
    with pytest.raises(InputError, match="damaged"):
        read(tmp_path)


@pytest.mark.parametrize("name", SAME_DEPTH)
def test_every_format_gives_the_same_millimetres(tmp_path, name):
    (tmp_path / name).write_bytes(SAME_DEPTH[name])
    [clip] = read(tmp_path / name)
    np.testing.assert_array_equal(clip.frames_mm, DEPTH[None], strict=True)


@pytest.mark.parametrize("name", REFUSED)
def test_what_is_not_depth_is_refused_with_its_name_and_the_cause(tmp_path, name):
    contents, cause = REFUSED[name]
    (tmp_path / name).write_bytes(contents)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(tmp_path / name)


def test_a_missing_path_and_a_folder_without_frames_are_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read(tmp_path / "absent")
    with pytest.raises(InputError, match="no frames"):
        read(tmp_path)


def test_a_folder_of_recordings_is_refused_with_the_name_to_give(tmp_path):
    (tmp_path / "night.MKV").touch()
    with pytest.raises(InputError, match=r"Give each recording in it by name, such as .*night\.MKV"):
        read(tmp_path)


def test_no_frame_is_held_once_it_is_in_its_clip(tmp_path):
    np.save(tmp_path / "long.npy", [DEPTH] * 25)
    for _ in read_clips(tmp_path, focal_px=600):
        assert str(tmp_path) not in Path("/proc/self/maps").read_text()


def test_what_is_no_distance_becomes_a_hole(tmp_path):
    np.save(tmp_path / "a.npy", [[0.9, 1.0, np.nan, np.inf, -1.0, 70.0]])
    assert read(tmp_path)[0].frames_mm.tolist() == [[[900, 1000, 0, 0, 0, 0]]]


def test_a_stated_depth_scale_is_applied(tmp_path):
    np.save(tmp_path / "a.npy", DEPTH * 5)
    assert (read(tmp_path, depth_scale_mm=0.2)[0].frames_mm == DEPTH).all()
    with pytest.raises(InputError, match="depth scale"):
        read(tmp_path, depth_scale_mm=0)


def test_a_folder_is_read_in_counting_order_and_cut_into_tens(tmp_path):
    for number in range(1, 24):
        (tmp_path / f"frame{number}.png").write_bytes(picture(".png", np.full_like(DEPTH, number)))
    for stray in (".DS_Store", "._frame1.png", "Thumbs.db", "notes.txt"):
        (tmp_path / stray).write_text("stray")
    numbers = [clip.frames_mm[:, 0, 0].tolist() for clip in read(tmp_path)]
    assert numbers == [list(range(1, 11)), list(range(11, 21)), [21, 22, 23]]


@pytest.mark.parametrize(("name", "write"), [("a.npy", np.save), ("a.tif", tifffile.imwrite)])
def test_one_file_may_hold_many_frames(tmp_path, name, write):
    stack = np.stack([DEPTH + number for number in range(12)])
    write(tmp_path / name, stack)
    first, second = read(tmp_path / name)
    assert (first.frames_mm == stack[:10]).all()
    assert (second.frames_mm == stack[10:]).all()


def test_a_change_of_size_starts_a_new_clip(tmp_path):
    for number, frame in enumerate([DEPTH, DEPTH, DEPTH[:8]]):
        np.save(tmp_path / f"{number}.npy", frame)
    assert [clip.frames_mm.shape for clip in read(tmp_path)] == [(2, 12, 16), (1, 8, 16)]


def test_clips_before_a_damaged_frame_are_still_given(tmp_path):
    np.save(tmp_path / "1.npy", np.stack([DEPTH] * 10))
    (tmp_path / "2.png").write_text("damaged")
    clips = read_clips(tmp_path, focal_px=500)
    assert len(next(clips).frames_mm) == 10
    with pytest.raises(InputError, match=r"2\.png"):
        next(clips)


def test_frames_take_the_camera_file_beside_them(tmp_path):
    np.save(tmp_path / "a.npy", DEPTH * 4)
    (tmp_path / "camera.json").write_text(json.dumps(CAMERA | {"depth_scale_mm": 0.25}), encoding="utf-8-sig")
    for [clip] in (read(tmp_path), read(tmp_path / "a.npy")):
        assert clip.intrinsics == Intrinsics(**CAMERA)
        assert (clip.frames_mm == DEPTH).all()


@pytest.mark.parametrize(("options", "cause"), [({"sensor": "webcam"}, "unknown"), ({"focal_px": -3}, "in pixels")])
def test_a_wrong_option_is_refused_even_beside_a_camera_file(tmp_path, options, cause):
    write_clip(Clip(DEPTH[None], Intrinsics(**CAMERA)), tmp_path)
    with pytest.raises(InputError, match=cause):
        next(read_clips(tmp_path, **options))


def test_a_wrong_camera_file_names_its_field(tmp_path):
    np.save(tmp_path / "a.npy", DEPTH)
    (tmp_path / "camera.json").write_text(json.dumps(CAMERA | {"fy": 1.9}))
    with pytest.raises(InputError, match=r"camera\.json, fy"):
        read(tmp_path)


@given(frames=arrays(np.uint16, st.tuples(st.integers(1, 10), st.integers(1, 6), st.integers(1, 6))))
def test_a_written_clip_reads_back_the_same_whatever_was_there(tmp_path_factory, frames):
    folder = tmp_path_factory.getbasetemp() / "rewritten"
    write_clip(Clip(frames, Intrinsics(**CAMERA)), folder)
    [clip] = read_clips(folder)
    np.testing.assert_array_equal(clip.frames_mm, frames, strict=True)
    assert clip.intrinsics == Intrinsics(**CAMERA)


def test_real_frames_are_read_without_a_word_on_their_sensor_only_if_their_size_tells_it(shared_data):
    [kinect] = read_clips(shared_data / "kinect2-pgm")
    assert (kinect.frames_mm.shape, kinect.intrinsics.fx) == ((6, 424, 512), 365)
    with pytest.raises(UnknownCameraError, match=r"person\.png: A 640x480 frame"):
        next(read_clips(shared_data / "rooms" / "person.png"))
