import json
import shutil

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from recognition import SAMPLES
from recognition.commands import app

CHAIR = SAMPLES / "chair"


def read(*arguments):
    result = CliRunner().invoke(app, ["read", "--json", *map(str, arguments)], catch_exceptions=False)
    return result, [json.loads(line) for line in result.stdout.splitlines()]


def test_a_line_has_the_documented_fields():
    result, [line] = read(CHAIR / "sad", "--resting", CHAIR / "rest")
    assert result.exit_code == 0
    assert " ".join(line) == "source status reason expression probabilities distress eyes faces calibrated model"
    assert line["distress"] > 0.75
    assert (line["source"], line["expression"], line["calibrated"]) == (str(CHAIR / "sad"), "sad", True)
    assert line["faces"][0]["distance_mm"] == pytest.approx(750, abs=10)


def test_a_bad_path_fails_the_command_but_does_not_stop_the_others(tmp_path):
    (tmp_path / "broken.png").write_text("no picture")
    result, lines = read(tmp_path / "absent", CHAIR / "happy", tmp_path / "broken.png")
    assert [line["status"] for line in lines] == ["error", "read", "error"]
    assert "broken.png" in lines[2]["reason"]
    assert result.exit_code == 1


def test_more_than_ten_frames_are_cut_into_clips(tmp_path):
    for number, frame in enumerate([*sorted(CHAIR.glob("happy/*.png")), *sorted(CHAIR.glob("surprise/*.png"))]):
        shutil.copy(frame, tmp_path / f"{number}.png")
    _, lines = read(tmp_path, "--sensor", "kinect2", "--resting", CHAIR / "rest")
    assert [line["expression"] for line in lines] == ["happy", "surprise"]


def test_resting_clips_that_cannot_be_read_are_skipped_with_a_notice(shared_data):
    empty_room = shared_data / "rooms" / "office1.png"
    resting = ("--sensor", "kinect1", "--resting", empty_room)
    result, [line] = read(CHAIR / "happy", *resting, "--resting", "absent", "--resting", CHAIR / "rest")
    assert (result.exit_code, line["calibrated"]) == (0, True)
    assert "office1.png: no face" in result.stderr
    assert "absent" in result.stderr
    result, [line] = read(CHAIR / "happy", *resting)
    assert not line["calibrated"]
    assert "provisional" in result.stderr


def test_real_rooms_are_no_errors(shared_data):
    rooms = [shared_data / "rooms" / f"{name}.png" for name in ("capture0001", "person", "five_people")]
    result, (empty, one, five) = read(*rooms, "--focal-px", 525)
    assert result.exit_code == 0
    assert (empty["status"], empty["faces"], len(one["faces"]), five["status"]) == ("no_face", [], 1, "several_people")


def test_an_empty_path_is_not_the_current_folder(monkeypatch):
    monkeypatch.chdir(CHAIR / "happy")
    assert read("")[1][0]["status"] == "error"


def test_frames_in_another_unit_get_a_hint(tmp_path):
    np.save(tmp_path / "frame.npy", cv2.imread(str(CHAIR / "happy" / "05.png"), cv2.IMREAD_UNCHANGED) * 8)
    result, _ = read(tmp_path, "--sensor", "kinect2")
    assert "--depth-scale-mm" in result.stderr
    assert read(tmp_path, "--sensor", "kinect2", "--depth-scale-mm", 0.125)[1][0]["expression"] == "happy"
