import pytest

from devices.wire import Sight
from healthcare.residents.models import Calibration, EarlierRestingFace, Sample
from healthcare.residents.queries import resting_face_changes
from healthcare.residents.resting import resting_face_of
from healthcare.workflows.services import discharge, withdraw_consent
from healthcare.workflows.tasks import delete_expired
from tests.healthcare.story import local, text_of

A_CALM_MINUTE = b" ".join([b"neutral"] * 6)


@pytest.fixture
def bo(ward):
    bo = ward.admit("Bo Dahl", resting_face=False)
    bo.shows("neutral", seconds=10)
    return bo


def press_calm_right_now(ward, person):
    return text_of(ward.caregiver.post("resting-face-begin", person.pk))


def retake(ward, person, look):
    ward.caregiver.post("resting-face-begin", person.pk, confirmed="")
    person.shows(look, seconds=70)


def test_until_it_is_taken_readings_are_provisional_raise_no_alert_and_teach_nothing(ward, bo):
    bo.shows("sad", minutes=6)
    assert (bo.open_alert(), resting_face_of(bo.pk)) == (None, None)
    assert not bo.resident.observations.filter(calibrated=True).exists()
    assert "Bo Dahl Room 1 · Garden Needs a resting face" in ward.caregiver.sees("ward")


def test_one_button_gathers_a_minute_after_the_caregiver_has_been_seen_to_leave(ward, bo):
    assert "Step out of the sensor's view now" in press_calm_right_now(ward, bo)
    bo.shows(Sight.SEVERAL_PEOPLE, seconds=150)
    bo.shows("neutral", seconds=50)
    assert "5 of 6 clips" in ward.caregiver.sees("resting-face", bo.pk)
    assert "Taking the resting face" in ward.caregiver.sees("ward")
    bo.shows("neutral", seconds=10)
    assert "It worked" in ward.caregiver.sees("resting-face", bo.pk)
    assert (resting_face_of(bo.pk), Sample.objects.count()) == (A_CALM_MINUTE, 0)
    bo.shows("sad", minutes=5)
    assert bo.open_alert()


def test_clips_from_before_the_caregiver_could_step_out_are_not_used(ward, bo):
    press_calm_right_now(ward, bo)
    bo.shows("happy", seconds=10)
    bo.shows("neutral", seconds=30)
    bo.agent.sends("sad", minutes=20)
    bo.shows("neutral", seconds=30)
    assert resting_face_of(bo.pk) == A_CALM_MINUTE


def test_a_burst_of_clips_is_not_a_minute(ward, bo):
    press_calm_right_now(ward, bo)
    ward.wait(seconds=20)
    for _ in range(6):
        bo.agent.sends("neutral")
    ward.work()
    assert resting_face_of(bo.pk) is None


@pytest.mark.parametrize(
    ("look", "advice"),
    [(Sight.SEVERAL_PEOPLE, "Someone else was in view"), (Sight.NOBODY, "Nobody"), ("turned away", "turned away")],
)
def test_a_failure_says_why_and_keeps_the_earlier_face(ward, ada, look, advice):
    press_calm_right_now(ward, ada)
    ada.shows("neutral", seconds=30)
    ada.shows(look, seconds=30)
    ward.wait(minutes=5)
    ward.sweep()
    page = ward.caregiver.sees("resting-face", ada.pk)
    assert "It did not work" in page
    assert advice in page
    assert (resting_face_of(ada.pk), Sample.objects.count()) == (b"at rest", 0)


def test_a_failure_is_shown_and_can_be_retried_even_if_no_sweep_runs(ward, bo):
    press_calm_right_now(ward, bo)
    ward.wait(minutes=6)
    assert "Too few clips were read" in ward.caregiver.sees("resting-face", bo.pk)
    bo.shows("neutral", seconds=10)
    assert "Resting face: try again" in ward.caregiver.sees("ward")
    assert "0 of 6 clips" in press_calm_right_now(ward, bo)


def test_pressing_twice_begins_one_sitting_and_stopping_keeps_nothing(ward, bo):
    press_calm_right_now(ward, bo)
    press_calm_right_now(ward, bo)
    bo.shows("neutral", seconds=40)
    ward.caregiver.post("resting-face-cancel", bo.pk)
    bo.shows("sad", minutes=1)
    assert (Calibration.objects.count(), Sample.objects.count(), resting_face_of(bo.pk)) == (1, 0, None)


def test_it_cannot_be_taken_without_consent(ward):
    bo = ward.admit("Bo", consent=False, resting_face=False)
    assert "cannot be taken. No consent is recorded" in press_calm_right_now(ward, bo)
    assert not Calibration.objects.exists()


@pytest.mark.parametrize("ending", [withdraw_consent, discharge])
def test_it_is_erased_with_any_samples_and_the_earlier_one(ward, ada, ending):
    retake(ward, ada, "neutral")
    press_calm_right_now(ward, ada)
    ada.shows("neutral", seconds=40)
    assert Sample.objects.exists()
    ending(ada.resident, by=ward.administrator.user)
    assert (resting_face_of(ada.pk), Sample.objects.count(), EarlierRestingFace.objects.count()) == (None, 0, 0)


def test_it_asks_before_replacing_the_face_of_someone_who_looks_distressed(ward, ada):
    ada.has_shown("anger", minutes=3)
    assert "Is the resident really calm?" in press_calm_right_now(ward, ada)
    assert not Calibration.objects.exists()


def test_the_face_from_before_two_bad_tries_can_be_put_back(ward, ada):
    retake(ward, ada, "anger")
    retake(ward, ada, "sad")
    page = text_of(ward.caregiver.post("resting-face-put-back", ada.pk))
    assert (resting_face_of(ada.pk), EarlierRestingFace.objects.count()) == (b"at rest", 0)
    assert ("Taken 5 January" in page, "It worked" in page) == (True, False)
    assert len(resting_face_changes(ada.pk)) == 3


def test_the_earlier_face_is_kept_for_a_day(ward, ada):
    retake(ward, ada, "neutral")
    ward.wait(hours=23)
    delete_expired()
    assert "Put the earlier face back" in ward.caregiver.sees("resting-face", ada.pk)
    ward.wait(hours=1)
    assert "No earlier resting face" in text_of(ward.caregiver.post("resting-face-put-back", ada.pk))
    delete_expired()
    assert (resting_face_of(ada.pk), EarlierRestingFace.objects.count()) == (A_CALM_MINUTE, 0)


@pytest.mark.parametrize(("minutes_ago", "left"), [((30, 15), A_CALM_MINUTE), ((5, 0), None)])
def test_striking_out_the_time_of_either_face_erases_the_earlier_one(ward, bo, minutes_ago, left):
    retake(ward, bo, "happy")
    ward.wait(minutes=20)
    retake(ward, bo, "neutral")
    start, end = (local(minutes=each) for each in minutes_ago)
    ward.caregiver.confirms("strike-out", bo.pk, start=start, end=end)
    assert (resting_face_of(bo.pk), EarlierRestingFace.objects.count()) == (left, 0)


def test_a_try_that_fails_through_a_pause_says_so(ward, ada):
    press_calm_right_now(ward, ada)
    ada.shows(Sight.SEVERAL_PEOPLE, seconds=40)
    ward.caregiver.post("pause", ada.pk)
    ward.wait(minutes=6)
    assert "Capture was off during the try: Paused" in ward.caregiver.sees("resting-face", ada.pk)
