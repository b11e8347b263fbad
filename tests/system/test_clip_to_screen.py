"""The whole path in real processes: agent, web server, broker, worker and database, on both back ends."""

import csv
from collections import Counter
from contextlib import ExitStack, contextmanager

import pytest

from harness import data, grafts
from harness.database import queries, seed
from harness.installation import eventually, installed
from harness.staff import signed_in
from recognition import SAMPLES
from recognition.files.clips import write_clip
from recognition.pipeline import Reader
from recognition.simulation import acts
from recognition.simulation.studio import Studio
from tests import needs


@contextmanager
def home_on(database):
    with ExitStack() as stack:
        back_end = {}
        if database == "postgresql":
            back_end["DATABASE_URL"] = stack.enter_context(needs.postgresql()).url
            back_end["REDIS_URL"] = stack.enter_context(needs.redis()).url
        mien = stack.enter_context(installed(**back_end))
        mien.call(seed.open_home)
        assert (mien.folder / "mien.sqlite3").exists() == (database == "sqlite")
        yield mien


@pytest.fixture(scope="module")
def mien():
    with home_on("sqlite") as mien:
        yield mien


@pytest.fixture
def clinician(mien):
    with signed_in(mien.address, "clinician", seed.PASSWORD) as staff:
        yield staff


def replay(mien, resident, paths, *options):
    """Returns once every clip has been read and deleted."""
    sent = mien.replay(resident.token, paths, *options)
    eventually(lambda: mien.call(queries.nothing_waits), "the worker to read every clip")
    eventually(lambda: not any(mien.folder.glob("clips/*")), "the clips to be deleted")
    return sent


def test_minutes_of_distress_raise_one_alert_and_calm_raises_none(mien, clinician):
    calm_and_sad(mien, clinician)


def test_they_do_on_postgresql_and_redis_too():
    with home_on("postgresql") as mien, signed_in(mien.address, "clinician", seed.PASSWORD) as clinician:
        calm_and_sad(mien, clinician)


def calm_and_sad(mien, clinician):
    for name, face, expression in (("Calm Clara", "glasses", "neutral"), ("Sad Samuel", "chair", "sad")):
        resident = mien.call(seed.move_in, name, face=face)
        assert replay(mien, resident, [SAMPLES / face / expression] * 36) == {"face": 36}
        assert [row["expression"] for row in clinician.export(resident.id)] == [expression] * 36
    with signed_in(mien.address, "caregiver", seed.PASSWORD) as caregiver:
        assert caregiver.alerted() == ["Sad Samuel"]


@pytest.fixture(scope="module")
def bent(shared_data, tmp_path_factory):
    """By act: a real person's resting face, and a folder with another picture of them, bent into that act.

    The model misses some such pictures, as its card says. These are ones that it reads.
    """
    reader, pictures = Reader.load(), data.real_faces()
    [ict] = Studio.open(data.FACE_MODEL, anny=False).face_models
    made = {}
    for act, person in zip(("pain", "cry", "fear", "rest"), sorted({each.person for each in pictures}), strict=False):
        at_rest = {each.pose: each for each in pictures if (each.person, each.shown) == (person, "rest")}
        resting = data.resting_face(reader, (at_rest[pose].clip for pose in grafts.RESTING_POSES))
        write_clip(grafts.grafted(at_rest[1], ict, acts.typical(act)), folder := tmp_path_factory.mktemp(act))
        made[act] = resting.to_bytes(), folder
    return made


@pytest.mark.parametrize(("act", "alerts"), [("pain", True), ("cry", True), ("fear", True), ("rest", False)])
def test_a_real_face_bent_into_distress_raises_an_alert(mien, clinician, bent, act, alerts):
    resting, folder = bent[act]
    resident = mien.call(seed.move_in, name := f"Real {act}", face=resting)
    assert replay(mien, resident, [folder] * 36) == {"face": 36}

    assert {float(row["distress"]) > 0.7 for row in clinician.export(resident.id)} == {alerts}
    with signed_in(mien.address, "caregiver", seed.PASSWORD) as caregiver:
        assert (name in caregiver.alerted()) == alerts


def test_real_faces_reach_the_timeline_and_the_export(mien, clinician, shared_data):
    with (shared_data / "real-faces" / "labels.csv").open() as file:
        frontal = [row for row in csv.DictReader(file) if row["pose"] in ("3", "4") and row["shown"] == "rest"]
    resident = mien.call(seed.move_in, "Real Rita")

    sent = replay(mien, resident, [shared_data / "real-faces" / row["file"] for row in frontal], "--sensor=kinect2")

    rows = clinician.export(resident.id)
    read = [row for row in rows if row["status"] == "read"]
    assert sum(sent.values()) == len(rows) == len(frontal)
    assert len(read) > len(frontal) / 2
    assert {row["provisional"] for row in read} == {"true"}
    assert "Provisional" in clinician.charted(resident.id)


def test_real_company_sends_no_clip_and_the_timeline_says_why(mien, clinician, shared_data):
    resident = mien.call(seed.move_in, "Visited Victor")
    scenes = [shared_data / "rooms" / f"{name}.png" for name in ("office1", "five_people", "person")]

    assert replay(mien, resident, scenes, "--sensor=kinect1") == {"nobody": 1, "several_people": 2}
    assert Counter(row["status"] for row in clinician.export(resident.id)) == {"no_face": 1, "several_people": 2}
    assert {"Not in view", "Someone else there"} <= clinician.charted(resident.id)


def test_without_consent_nothing_is_captured(mien, clinician):
    resident = mien.call(seed.move_in, "Private Pia", consents=False)
    with pytest.raises(RuntimeError, match="does not permit capture"):
        mien.replay(resident.token, [SAMPLES / "chair" / "sad"])
    assert clinician.export(resident.id) == []


def test_an_agent_with_a_wrong_token_says_so(mien):
    with pytest.raises(RuntimeError, match="Check the sensor's token"):
        mien.replay("not-a-token", [SAMPLES / "chair" / "sad"])
