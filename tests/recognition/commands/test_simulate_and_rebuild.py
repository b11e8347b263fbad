import csv

import numpy as np
import pytest
from typer.testing import CliRunner

from recognition import SAMPLES
from recognition.commands import app
from recognition.faces.finder import Finder
from recognition.files.clips import read_clips
from recognition.pipeline import Reader
from recognition.reading import EXPRESSIONS
from recognition.training.rehearsal import Rehearsal


@pytest.fixture
def run(face_model):
    def run(*arguments, face_model=face_model):
        arguments = [*map(str, arguments), "--no-anny", "--face-model", str(face_model)]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    return run


def test_simulated_clips_are_listed_readable_and_repeatable(run, reader, tmp_path):
    for folder, more in {"one": ("--act", "talk"), "two": ()}.items():
        run("simulate", tmp_path / folder, "--people", 1, "--act", "happy", *more, "--strength", 1, 1)
    rows = list(csv.DictReader((tmp_path / "one" / "clips.csv").read_text().splitlines()))
    assert [(row["act"], row["expression"]) for row in rows] == [("happy", "happy"), ("talk", "neutral")]
    one, two = (next(read_clips(tmp_path / folder / rows[0]["path"])) for folder in ("one", "two"))
    assert (one.frames_mm == two.frames_mm).all()
    assert reader.read(one).expression == "happy"


def test_simulate_says_what_is_wrong(run, tmp_path):
    (tmp_path / "mine.txt").touch()
    assert "is not empty" in run("simulate", tmp_path).stderr
    assert "There is no act 'glum'" in run("simulate", tmp_path / "new", "--act", "glum").stderr
    assert "clone of github.com/ICT-VGL" in run("simulate", tmp_path / "new", face_model=tmp_path).stderr


def test_the_network_rebuilds_to_the_same_model_from_the_same_seed(run, tmp_path):
    for name in ("a.npz", "b.npz"):
        run("rebuild", "network", "--effort", 0.001, "--out", tmp_path / name)
    first, second = (
        Reader.load(tmp_path / name).read(next(read_clips(SAMPLES / "chair/sad"))) for name in ("a.npz", "b.npz")
    )
    assert first == second
    assert tuple(first.probabilities) == EXPRESSIONS


def test_the_rehearsal_rebuilds_to_the_faces_that_ship(run, tmp_path):
    """Its first person is from ICT-FaceKit, with or without Anny."""
    run("rebuild", "rehearsal", "--effort", 0.001, "--out", tmp_path / "rehearsal.npz")
    checks = Rehearsal.load(tmp_path / "rehearsal.npz").check, Rehearsal.load().check
    rebuilt, shipped = (faces[faces.people == "0"] for faces in checks)
    assert rebuilt.expressions.tolist() == shipped.expressions.tolist() != []
    assert np.nanmean(abs(rebuilt.faces - shipped.faces)) < 0.3


def test_the_finder_rebuilds_to_a_file_that_loads(run, finder, tmp_path):
    run("rebuild", "finder", "--effort", 0.001, "--out", tmp_path / "finder.npz")
    assert Finder.load(tmp_path / "finder.npz").average_face.face_mm[30, 31] == pytest.approx(0, abs=4)
