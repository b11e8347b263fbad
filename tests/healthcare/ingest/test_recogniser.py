"""The one place where these tests meet the shipped model."""

import csv

import pytest

from healthcare.ingest import recogniser
from healthcare.residents.resting import resting_face_of
from recognition.files.clips import read_clips
from tests.healthcare.story import clip_of


@pytest.fixture
def bo(ward):
    ward.recogniser = recogniser.load()
    return ward.admit("Bo Dahl", resting_face=False)


@pytest.fixture
def real_face_at_rest(shared_data):
    folder = shared_data / "real-faces"
    with (folder / "labels.csv").open() as labels:
        frontal = next(row for row in csv.DictReader(labels) if (row["pose"], row["shown"]) == ("4", "rest"))
    [clip] = read_clips(folder / frontal["file"], sensor="kinect2")
    return clip


def test_a_resting_face_taken_with_the_button_is_what_later_clips_are_read_against(ward, bo, real_face_at_rest):
    ward.caregiver.post("resting-face-begin", bo.pk)
    bo.shows(real_face_at_rest, seconds=80)
    assert "It worked" in ward.caregiver.sees("resting-face", bo.pk)
    calibrated = bo.resident.observations.order_by("slot").values_list("calibrated", flat=True)
    assert list(calibrated) == [False] * 6 + [True] * 2


def test_clips_without_a_face_make_no_resting_face(ward, bo):
    ward.caregiver.post("resting-face-begin", bo.pk)
    bo.shows(clip_of("neutral"), seconds=80)
    assert (resting_face_of(bo.pk), set(bo.observed())) == (None, {"no_face"})
