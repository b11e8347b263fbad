import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from devices.wire import Sight


def state(ward):
    [tile] = ward.caregiver.get("ward").context["ward"].tiles
    return str(tile.state.word)


@pytest.mark.parametrize(
    ("look", "words"),
    [
        ("happy", "No lasting distress"),
        (Sight.NOBODY, "Not in view"),
        (Sight.SEVERAL_PEOPLE, "Someone else is there"),
        ("turned away", "Face cannot be read"),
        (Sight.SENSOR_FAULT, "Sensor fault"),
        (Sight.NOT_WATCHING, "No recent reading"),
    ],
)
def test_earlier_calm_never_covers_for_what_is_happening_now(ward, ada, look, words):
    ada.has_shown("neutral", minutes=10)
    ada.shows(look, seconds=70)
    assert state(ward) == words


def test_the_words_follow_distress_as_it_builds_and_then_goes_out_of_sight(ward, ada):
    ada.shows("neutral", seconds=10)
    assert state(ward) == "Just came into view"
    ada.has_shown("neutral", minutes=1)
    ada.has_shown("sad", minutes=1)
    assert state(ward) == "Some signs of distress"
    ada.has_shown("sad", minutes=1)
    assert state(ward) == "Looks distressed"
    ada.shows(Sight.NOBODY, seconds=70)
    assert state(ward) == "Looked distressed, now out of sight"
    assert "Worth a look Ada Berg" in ward.caregiver.sees("ward")


def test_everyone_who_is_not_monitored_is_listed_with_the_reason(ward, ada):
    ada.has_shown("neutral", minutes=5)
    ward.admit("Bo", consent=False)
    ward.admit("Cy", sensor=False)
    ward.admit("Di")
    ward.wait(minutes=2)
    page = ward.caregiver.get("ward")
    reasons = [str(tile.state.word) for tile in page.context["ward"].not_monitored]
    assert reasons == ["Sensor is silent", "No consent is recorded", "No sensor", "Sensor never connected"]
    assert "monitoring 0 of 4 residents" in page.text


def test_a_dead_sensor_is_not_hidden_by_one_that_sees_nobody(ward, ada):
    ada.add_bed_sensor().sends(Sight.NOBODY)
    ada.shows(Sight.NOBODY, seconds=130)
    assert state(ward) == "Sensor is silent"


def test_a_dead_worker_does_not_look_like_a_quiet_ward(ward, ada):
    ada.has_shown("neutral", minutes=5)
    for _ in range(8):
        ward.wait(seconds=10)
        ada.agent.sends("sad")
    assert "Mien is behind with its reading" in ward.caregiver.sees("ward")
    assert state(ward) == "No recent reading"
    ward.work()
    assert "behind" not in ward.caregiver.sees("ward")


def test_more_residents_cost_no_more_queries(ward, ada):
    def queries():
        ward.caregiver.get("ward")
        with CaptureQueriesContext(connection) as captured:
            ward.caregiver.browser.get("/ward/")
        return len(captured)

    ada.has_shown("sad", minutes=5)
    with_one = queries()
    for name in "BCD":
        ward.admit(name).has_shown("sad", minutes=5)
    assert queries() == with_one
