"""The one place where these tests meet a real model."""

import csv
import runpy

import numpy as np
import pytest

from healthcare.ingest import recogniser
from healthcare.residents.resting import resting_face_of
from healthcare.site import settings as site_settings
from recognition.classifiers.catalogue import method_named
from recognition.classifiers.method_model import Calibrated, MethodModel
from recognition.faces.resting import RestingFace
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


def test_a_worker_reads_with_the_homes_own_model(ward, bo, real_face_at_rest, settings, monkeypatch, tmp_path):
    calm_mm = RestingFace.from_bytes(ward.recogniser.resting_sample(real_face_at_rest)).face_mm
    clips = np.array([[calm_mm], [calm_mm[::-1]]] * 4) + np.random.default_rng(0).normal(0, 0.3, (8, 1, 64, 64))
    own = MethodModel(Calibrated(method_named("ldpp-dbn").fit(clips, np.array(["content", "sad"] * 4))))
    own.to_file().save(tmp_path / "ours.npz")

    monkeypatch.setenv("MIEN_MODEL", str(tmp_path / "ours.npz"))
    settings.RECOGNITION_MODEL = runpy.run_path(site_settings.__file__)["RECOGNITION_MODEL"]
    ward.recogniser = recogniser.load.__wrapped__()  # As a new worker does, with nothing cached.
    bo.shows(real_face_at_rest, seconds=10)
    assert list(bo.resident.observations.values_list("expression", "model")) == [("content", own.version)]
