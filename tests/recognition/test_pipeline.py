import subprocess
import sys
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from benchmarks.readings import on_real_faces
from benchmarks.tally import Tally
from harness import release
from recognition import SAMPLES
from recognition.clip import Clip
from recognition.errors import InputError
from recognition.files.clips import read_clips
from recognition.model_file import SHIPPED, Manifest, ModelFile
from recognition.models import SHIPPED_MODELS
from recognition.pipeline import Reader, Unreadable
from recognition.simulation.samples import SITTERS
from recognition.simulation.sensors import SENSOR_MODELS
from recognition.simulation.studio import Shot, film

SHOT = Shot(sensor=SENSOR_MODELS["d415-vga"], frames=3, clutter=0)


def sample(name, sitter="chair"):
    return next(read_clips(SAMPLES / sitter / name))


@pytest.mark.parametrize(("sitter", "shown"), [(name, each) for name in SITTERS for each in SITTERS[name][2][1:]])
def test_each_sample_is_clearly_read_as_what_it_shows(reader, sitter, shown):
    reading = reader.read(sample(shown, sitter), reader.resting_sample(sample("rest", sitter)))
    assert (reading.status, reading.expression, reading.calibrated) == ("read", shown, True)
    assert reading.probabilities[shown] > 0.65


@pytest.mark.parametrize("name", SHIPPED_MODELS)
def test_each_shipped_model_reads_surprise_and_takes_one_frame_without_a_resting_face(name):
    reader, clip = Reader.load(name), sample("surprise")
    assert reader.read(clip, reader.resting_sample(sample("rest"))).expression == "surprise"
    reading = reader.read(Clip(clip.frames_mm[5:6], clip.intrinsics))
    assert not reading.calibrated
    assert reading.model.startswith(name)
    assert sum(reading.probabilities.values()) == pytest.approx(1, abs=1e-3)


def test_real_faces_are_read_no_worse_than_the_model_card_says(reader, studio):
    tally = Tally()
    tally.add(on_real_faces.read(reader, studio.face_models[0]))
    shares = tally.shares()
    at_least = {"grafted_pain": 0.83, "grafted_crying": 0.9, "grafted_fear": 0.87, "grafted_negative": 0.68}
    at_least |= {"real_frontal_read": 0.85, "real_eyes_right": 0.9, "real_eyes_answered": 0.58}
    at_most = {"real_calm_negative": 0.02, "distress_read_as_happy": 0.03, "grafted_negative:smiles_as_a_control": 0}
    assert {name: shares[name] for name, least in at_least.items() if shares[name] < least} == {}
    assert {name: shares[name] for name, most in at_most.items() if shares[name] > most} == {}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"yaw": 58}, "turned away"),
        ({"sensor": SENSOR_MODELS["kinect2"], "distance_mm": 1900}, "too far"),
    ],
)
def test_a_face_that_is_badly_seen_is_not_read(reader, elder, rng, change, reason):
    reading = reader.read(film(rng, elder, replace(SHOT, act="sad", **change)).clip)
    assert (reading.status, reading.reason, reading.expression, len(reading.faces)) == ("unreadable", reason, None, 1)


def test_a_face_that_is_drowned_in_noise_is_too_far(reader, rng):
    clip = sample("sad")
    frame_mm = clip.frames_mm[5:6]
    noisy_mm = np.where(frame_mm > 0, frame_mm + rng.normal(0, 4, frame_mm.shape), 0).astype(np.uint16)
    assert reader.read(Clip(noisy_mm, clip.intrinsics)).reason == "too far"


def test_a_mouth_under_the_blanket_is_covered(reader):
    clip = sample("sad")
    [face] = reader.read(clip).faces
    frames_mm = clip.frames_mm.copy()
    frames_mm[:, round(face.nose_px[1]) + 8 :] = face.distance_mm - 25
    covered = Clip(frames_mm, clip.intrinsics)
    assert reader.read(covered).reason == "covered"
    with pytest.raises(Unreadable, match="covered"):
        reader.resting_sample(covered)


@pytest.mark.parametrize(("frames_with_a_face", "expression"), [(7, "happy"), (2, None)])
def test_frames_in_which_the_face_is_lost_are_left_out(reader, frames_with_a_face, expression):
    clip = sample("happy")
    clip.frames_mm[frames_with_a_face:] = 700
    assert reader.read(clip).expression == expression


def test_a_resting_face_outlives_a_change_of_sensor(reader, elder, rng):
    resting = reader.resting_sample(film(rng, elder, replace(SHOT, sensor=SENSOR_MODELS["kinect2"], frames=10)).clip)
    readings = [reader.read(film(rng, elder, replace(SHOT, act=act, yaw=15)).clip, resting) for act in ("talk", "sad")]
    assert [reading.expression for reading in readings] == ["neutral", "sad"]


def test_a_calm_face_against_someone_elses_resting_face_is_not_distress(reader):
    calm = [next(read_clips(folder)) for folder in sorted(SAMPLES.glob("*/rest"))]
    readings = [reader.read(one, reader.resting_sample(other)) for one, other in permutations(calm, 2)]
    assert len(readings) == 6
    assert not any(reading.is_negative for reading in readings)


@pytest.mark.parametrize(("name", "version"), [("network", "network-27693a09"), ("ldpp-dbn", "ldpp-dbn-d1a2ecf4")])
def test_a_released_model_file_still_opens_under_its_version(name, version):
    reader = Reader.load(release.source() / f"recognition/shipped/{name}.npz")
    resting = reader.resting_sample(sample("rest"))
    disgust, happy = (reader.read(sample(shown), resting) for shown in ("disgust", "happy"))
    assert (disgust.model, disgust.eyes) == (version, None)
    assert (disgust.is_negative, happy.is_negative) == (True, False)


def test_what_is_no_model_is_refused_by_name(tmp_path):
    (tmp_path / "notes.npz").write_text("hello")
    np.savez(tmp_path / "pickled.npz", manifest=np.array([{}], object))
    ModelFile(Manifest(format=99, kind="network", name="later"), {}).save(tmp_path / "later.npz")
    ModelFile(Manifest(kind="network", name="empty"), {}).save(tmp_path / "empty.npz")
    causes = {
        "netwrok": "There is no model 'netwrok'",
        tmp_path / "notes.npz": "not a Mien model file",
        tmp_path / "pickled.npz": "not a Mien model file",
        tmp_path / "later.npz": "needs a newer Mien",
        tmp_path / "empty.npz": "cannot be used",
        SHIPPED / "finder.npz": "reads no expressions",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            Reader.load(name)


def test_the_shipped_models_stay_under_15_mb():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.glob("*.npz")) < 15e6


def test_reading_imports_nothing_of_training():
    program = (
        "import sys; from recognition.commands import app;"
        f"app(['read', {str(SAMPLES / 'chair/happy')!r}], standalone_mode=False);"
        "print(*{'torch', 'sklearn', 'django', 'recognition.simulation', 'recognition.training'} & sys.modules.keys())"
    )
    reading, imported = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    assert "happy (" in reading
    assert imported == ""


def test_onnx_runtime_is_told_to_send_no_telemetry_before_it_loads():
    program = (
        "import os, sys; os.environ.pop('ORT_DISABLE_TELEMETRY', None);"
        "sys.addaudithook(lambda event, args: event == 'import' and args[0] == 'onnxruntime'"
        " and print(os.environ.get('ORT_DISABLE_TELEMETRY')));"
        "import recognition.pipeline"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "1\n"
