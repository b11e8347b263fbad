import cv2
import numpy as np
import pytest
from PIL import Image

from recognition.errors import InputError
from recognition.files.colour import read_colour_clips


def test_a_video_is_cut_into_clips_of_rgb_frames(tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "red.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (32, 16))
    for _ in range(23):
        video.write(np.full((16, 32, 3), (0, 0, 200), np.uint8))
    video.release()
    clips = list(read_colour_clips(tmp_path / "red.avi"))
    assert [len(clip) for clip in clips] == [10, 10, 3]
    assert clips[0][0][0, 0] == pytest.approx((200, 0, 0), abs=5)


def test_a_phones_photo_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (40, 20), "red").save(tmp_path / "Zoë.JPG", exif=exif)
    [[photo]] = read_colour_clips(tmp_path / "Zoë.JPG")
    assert photo.shape == (40, 20, 3)
    assert photo[0, 0] == pytest.approx((255, 0, 0), abs=5)


@pytest.mark.parametrize("mode", ["L", "RGBA", "P"])
def test_any_photo_becomes_rgb(tmp_path, mode):
    Image.new("RGB", (8, 8), "white").convert(mode).save(tmp_path / "1.png")
    [[photo]] = read_colour_clips(tmp_path)
    assert photo.tolist() == np.full((8, 8, 3), 255).tolist()


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("empty.jpg", b"", "damaged"),
        ("text.mp4", b"not a video", "damaged"),
        ("notes.txt", b"", "only photos and videos"),
        ("depth.png", cv2.imencode(".png", np.ones((4, 4), np.uint16))[1].tobytes(), "Use a depth model"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, contents, cause):
    (tmp_path / name).write_bytes(contents)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        list(read_colour_clips(tmp_path / name))
