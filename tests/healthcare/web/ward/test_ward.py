import gzip
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from devices.wire import Sight
from healthcare.accounts.models import Role
from healthcare.alerts.models import Policy, Silence
from healthcare.home.services import add_unit
from healthcare.residents.models import Stay
from healthcare.web.ward.presenters.tiles import tiles_for
from tests.healthcare.story import text_of


def state(ward):
    [tile] = tiles_for(list(Stay.objects.current()), timezone.now())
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
    page = ward.caregiver.sees("ward")
    reasons = ["Sensor is silent", "No consent is recorded", "No sensor", "Sensor never connected"]
    for room, reason in enumerate(reasons, 1):
        assert f"Room {room} · Garden {reason}" in page.partition("Not monitored")[2]
    assert "monitoring 0 of 4 residents" in page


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


def test_each_state_says_since_when(ward, ada):
    ada.shows(Sight.NOBODY, seconds=10)
    assert "Not in view Not seen for 4 h or more" in ward.caregiver.sees("ward")
    ada.has_shown("neutral", minutes=5)
    assert "No lasting distress In the last 10 min" in ward.caregiver.sees("ward")
    ada.has_shown("neutral", minutes=32)
    assert "No lasting distress Since about 10:00" in ward.caregiver.sees("ward")
    ward.wait(minutes=20)
    assert "Sensor is silent Since 10:37" in ward.caregiver.sees("ward")
    ada.shows(Sight.NOBODY, seconds=10)
    assert "Not in view Last seen 10:37" in ward.caregiver.sees("ward")
    ada.has_shown("neutral", minutes=20)
    assert "No lasting distress Since about 11:00" in ward.caregiver.sees("ward")  # Not across the gap.
    ward.wait(minutes=40)
    ada.has_shown("sad", minutes=25)
    assert "Looks distressed Since 11:57" in ward.caregiver.sees("ward")


def test_a_time_on_another_day_has_its_date(ward, ada):
    ada.has_shown("neutral", minutes=1)
    ward.wait(hours=15)
    assert "Sensor is silent Since 12 Jan, 10:01" in ward.caregiver.sees("ward")


def test_someone_without_a_resting_face_is_not_counted_as_monitored(ward, ada):
    bo = ward.admit("Bo", resting_face=False)
    ada.shows("neutral", seconds=10)
    bo.shows("neutral", seconds=10)
    assert "monitoring 1 of 2 residents" in ward.caregiver.sees("ward")


def test_a_poll_shows_a_screens_own_units_as_they_are_now(ward, ada):
    ada.shows("neutral", seconds=10)
    assert "Ada Berg" in ward.caregiver.sees("ward-live")
    assert "Ada Berg" not in ward.hire("Hal", Role.CAREGIVER, add_unit("Harbour")).sees("ward-live")
    assert "Paused" in text_of(ward.caregiver.post("pause", ada.pk, next="/ward/"))
    assert "Paused" in ward.clinician.sees("ward-live")


def test_the_next_poll_shows_that_someone_is_going(ward, ada):
    ada.has_shown("sad", minutes=10)
    assert "Nobody is going yet" in ward.clinician.sees("ward-live")
    ward.caregiver.post("alert-going", ada.open_alert().pk)
    assert "Cara is going" in ward.clinician.sees("ward-live")


@pytest.mark.parametrize("route", ["ward", "ward-live"])
def test_the_compressed_ward_repeats_nothing_from_its_address(ward, ada, route):
    ward.caregiver.is_let_in()
    response = ward.caregiver.browser.get(reverse(route), {"next": "a-guess"}, headers={"Accept-Encoding": "gzip"})
    page = gzip.decompress(response.content).decode()
    assert ("Ada Berg" in page, "a-guess" in page) == (True, False)


def test_a_frown_on_coming_into_view_is_no_alarm(ward, ada):
    ada.has_shown("sad", seconds=40)
    ada.has_shown("neutral", seconds=30)
    assert state(ward) == "Some signs of distress"


def test_in_a_silent_trial_the_ward_says_so_and_nothing_chimes(ward, ada):
    Policy.objects.update_or_create(defaults={"trial_until": timezone.now() + timedelta(days=1)})
    ada.has_shown("sad", minutes=10)
    page = ward.caregiver.get("ward")
    assert "Silent trial until 13 January, 10:00" in text_of(page)
    assert ("I'm going" in page.text, 'data-sounding=""' in page.text) == (True, True)


def test_a_silenced_alert_does_not_chime(ward, ada):
    ada.has_shown("sad", minutes=10)
    assert f'data-sounding="{ada.open_alert().pk} "' in ward.caregiver.get("ward").text
    Silence.objects.create(
        resident=ada.resident,
        by=ward.caregiver.user,
        starts_at=timezone.now(),
        ends_at=timezone.now() + timedelta(hours=1),
    )
    assert 'data-sounding=""' in ward.caregiver.get("ward").text


def test_a_ward_of_many_costs_no_more_queries_and_shows_each_as_they_are(ward, ada):
    def poll():
        ward.caregiver.get("ward-live")  # The first after an arrival is logged.
        with CaptureQueriesContext(connection) as queries:
            return text_of(ward.caregiver.browser.get(reverse("ward-live"))), len(queries)

    ada.shows("neutral", seconds=10)
    ward.caregiver.post("pause", ward.admit("Bo").pk)
    _page, few = poll()
    for number in range(25):
        ward.admit(f"Resident {number}").agent.sends("neutral")
    ward.work()
    page, many = poll()
    assert many == few
    assert ("monitoring 26 of 27 residents" in page, "Bo Room 2 · Garden Paused" in page) == (True, True)


def test_a_tile_follows_a_change_of_its_rooms_name(ward, ada):
    assert "Ada Berg Room 1 ·" in ward.caregiver.sees("ward-live")
    ward.administrator.post("room", ada.chair.room_id, name="7")
    assert "Ada Berg Room 7 ·" in ward.caregiver.sees("ward-live")
